//! What a caller may choose, within what the user has set up.

use crate::agent::Agent;
use crate::domain::{Error, Result};
use crate::policy::Origins;
use crate::task::Task;
use crate::task::spelling::is_a_misspelling;

/// Refuses an address that a caller may not choose, where the user has set the place up as `place`.
pub fn check_address(agent: &Agent, place: &Task, address: &str) -> Result<()> {
    let (options, url) = (&agent.options, Origins::parse(address)?);
    let place = place.with_only(&[], None).resolve()?;
    let gate = agent.gate(&place, &agent.settings(&place, None), 0)?;
    let own = place.url.as_deref().map(Origins::parse).transpose()?;
    let is_fenced = own.is_some() || !options.allow.is_empty();
    let (problem, mend): (String, _) = match () {
        _ if place.desktop.is_some() => ("The server works on the desktop".into(), "Leave the address out"),
        _ if is_fenced && !gate.origins.allows(url.as_str()) => {
            (gate.origins.refusal(url.as_str()), "Only whoever starts the server can do that")
        }
        _ if options.http_auth.is_some() && own.is_none_or(|own| own.origin() != url.origin()) => {
            ("--http-auth is for the origin of the server's --url alone".into(), "Begin there")
        }
        _ if !is_fenced && !place.secrets.names().is_empty() => (
            "The server holds secrets, and so opens only origins that it was given".into(),
            "Start it with --url or --allow",
        ),
        _ if !is_fenced && url.scheme() == "file" => (
            "The server opens files only in folders that it was given".into(),
            "Start it with --allow file:///FOLDER/",
        ),
        _ => return Ok(()),
    };
    Err(Error::new(problem, mend))
}

/// Variables reach the environment of a task file's commands, so a caller may set only those that the task has.
pub fn with_variable(task: Task, name: String, value: String) -> Result<Task> {
    let known = task.variables();
    if known.contains(&name) {
        return Ok(task.var(name, value));
    }
    let mend = match known.iter().find(|meant| is_a_misspelling(&name, meant)) {
        Some(meant) => format!("Write `{meant}` if you meant that"),
        None => "Leave it out".into(),
    };
    Err(Error::new(format!("The task has no variable `{name}`"), mend))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_caller_s_unknown_variable_is_refused_with_its_near_spelling() {
        let mend = |name: &str| {
            with_variable(Task::from_words("Open {who}"), name.into(), "Bo".into())
                .unwrap_err()
                .mend()
                .to_owned()
        };
        assert_eq!([mend("woh"), mend("PATH")], ["Write `who` if you meant that", "Leave it out"]);
    }
}
