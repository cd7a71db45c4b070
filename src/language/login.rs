//! Gathers credentials, wherever they stand, into the clause that logs in with them.

use super::clause::{Act, Clause, Role};
use super::source::Source;
use super::words::Word;

const CREDENTIALS: [Role; 2] = [Role::User, Role::Password];

/// Afterwards no `Credentials` clause is left, and each `Login` stands where the form is to be sent.
pub fn gather(clauses: &mut Vec<Clause>, source: &Source) {
    let mut unprompted = None;
    while let Some(at) = clauses.iter().position(|clause| clause.act == Act::Credentials) {
        let stated: Vec<Role> = CREDENTIALS.into_iter().filter(|&role| clauses[at].has(role)).collect();
        let lacks_them =
            |login: &Clause| login.act == Act::Login && !stated.iter().any(|&role| login.has(role));
        let login =
            clauses[..at].iter().rposition(lacks_them).or_else(|| clauses.iter().position(lacks_them));
        match login {
            _ if stated.is_empty() => clauses[at].act = Act::Info,
            Some(login) => {
                let parts = clauses[at].parts.clone();
                clauses[login].parts.extend(parts.into_iter().filter(|part| stated.contains(&part.role)));
                clauses.remove(at);
            }
            None => {
                clauses[at].act = Act::Login;
                unprompted.get_or_insert(at);
            }
        }
    }
    // Credentials that end the text are needed for the orders before them.
    if let Some(at) = unprompted
        && !clauses[at + 1..].iter().any(|clause| clause.act.is_order())
        && !clauses[..at].iter().any(|clause| clause.act == Act::Login || is_login_button(clause, source))
    {
        let first = clauses.iter().position(|clause| clause.act.is_order() && clause.act != Act::Visit);
        clauses[first.unwrap_or(at)..=at].rotate_right(1);
    }
    // In "Sign in first (user …, password …)" the brackets hold the same log-in's details.
    let announces = |pair: &[Clause]| {
        pair.iter().all(|it| it.act == Act::Login) && !has_credentials(&pair[0]) && has_credentials(&pair[1])
    };
    while let Some(at) = clauses.windows(2).position(announces) {
        clauses.remove(at);
    }
    // "Log in: type this as the user and that as the password" sends the form after the typing.
    let is_typed = |clause: &&Clause| clause.act == Act::Set && has_credentials(clause);
    for at in (0..clauses.len()).rev() {
        if clauses[at].act == Act::Login {
            let typed = clauses[at + 1..].iter().take_while(is_typed).count();
            if typed > 0 && !has_credentials(&clauses[at]) {
                clauses[at..=at + typed].rotate_left(1);
            }
        }
    }
}

/// A log-in that is mentioned in passing, after the goal or in brackets, comes before all else.
pub fn hoist(clauses: &mut [Clause], words: &[Word]) {
    let Some(at) = clauses.iter().position(|clause| clause.act == Act::Login) else { return };
    let leads_to_it = |clause: &Clause| {
        matches!(clause.act, Act::Visit | Act::Dismiss | Act::Tab)
            || has_credentials(clause)
            || clause.act.is_order()
                && clause.holds("log sign login logout checkout basket cart avatar cookies", words)
    };
    let Some(first) = clauses[..at].iter().position(|clause| clause.act.is_order()) else { return };
    let link = words.get(clauses[at - 1].words.end..clauses[at].words.start).unwrap_or_default();
    let is_next_in_turn = link
        .iter()
        .any(|word| word.is_any("and then next finally") || word.text.starts_with(char::is_numeric))
        && !clauses[at].holds("first after before need", words);
    if has_credentials(&clauses[at]) && !is_next_in_turn && !clauses[..at].iter().any(leads_to_it) {
        clauses[first..=at].rotate_right(1);
    }
}

fn has_credentials(clause: &Clause) -> bool {
    CREDENTIALS.iter().any(|&role| clause.has(role))
}

/// Whether the clause after a login sends the form itself.
pub fn sends_the_form(next: &Clause, source: &Source) -> bool {
    match next.act {
        Act::Login => !has_credentials(next),
        Act::Key => is_called(next, Role::Value, &["enter", "return"], source),
        Act::Submit if !next.has(Role::Caption) => true,
        _ => is_login_button(next, source),
    }
}

fn is_login_button(clause: &Clause, source: &Source) -> bool {
    let names = ["login", "logon", "signin", "signon", "submit"];
    matches!(clause.act, Act::Click | Act::Submit)
        && [Role::Name, Role::Caption].into_iter().any(|role| is_called(clause, role, &names, source))
}

fn is_called(clause: &Clause, role: Role, names: &[&str], source: &Source) -> bool {
    let squeezed = |name: String| name.to_lowercase().replace([' ', '-'], "");
    clause.all(role).any(|part| names.contains(&squeezed(source.prose(part.bytes.clone())).as_str()))
}
