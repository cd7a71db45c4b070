//! Tips for a command line that the parser refused, where its own are missing or mislead.

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Arg, Command, Error};

const HEADLESS: &str = "runs are headless already, so leave it out. '--headed' shows the browser's window";
const QUOTES: &str = "put quotes around a task or a value that has spaces, as in \"Open Customers\"";
const PAIRS: [(&str, &str); 3] = [("--var", "VALUE"), ("--secret", "ENV_VAR"), ("--totp", "ENV_VAR")];

/// `words` are the arguments after the program's name.
pub fn with_a_tip(mut misuse: Error, command: &mut Command, words: &[String]) -> Error {
    let (ErrorKind::UnknownArgument, Some(ContextValue::String(unexpected))) =
        (misuse.kind(), misuse.get(ContextKind::InvalidArg))
    else {
        return misuse;
    };
    let command = innermost(command, words);
    let tip = match unexpected.strip_prefix("--") {
        Some(flag) => for_a_flag(flag, command),
        None if unexpected.starts_with('-') => None,
        None => for_a_word(unexpected, command, words),
    };
    if let Some(tip) = tip {
        misuse.remove(ContextKind::SuggestedArg);
        misuse.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
        // The parser's own usage line holds the flag that it would have suggested.
        misuse.insert(ContextKind::Usage, ContextValue::StyledStr(command.render_usage()));
    }
    misuse
}

fn innermost<'a>(command: &'a mut Command, words: &[String]) -> &'a mut Command {
    words.iter().fold(command, |command, word| match command.find_subcommand(word).is_some() {
        true => command.find_subcommand_mut(word).expect("it was just found"),
        false => command,
    })
}

fn for_a_flag(flag: &str, command: &Command) -> Option<String> {
    let mut known = command.get_arguments().filter_map(Arg::get_long);
    match flag {
        "headless" => known.any(|known| known == "headed").then(|| HEADLESS.into()),
        _ => known
            .find(|known| strsim::damerau_levenshtein(known, &flag.to_lowercase()) < 2)
            .map(|nearest| format!("a similar argument exists: '--{nearest}'")),
    }
}

fn for_a_word(word: &str, command: &Command, words: &[String]) -> Option<String> {
    let split_pair = words.windows(3).find_map(|three| {
        let (flag, value) = PAIRS.iter().find(|(flag, _)| three[0] == *flag)?;
        (!three[1].contains('=') || three[1].ends_with('=') && three[2] == word)
            .then(|| format!("join the name and its value with = and no space: '{flag} NAME={value}'"))
    });
    let takes_words =
        command.get_arguments().any(|arg| ["task", "words", "var"].contains(&arg.get_id().as_str()));
    split_pair.or(takes_words.then(|| QUOTES.into()))
}
