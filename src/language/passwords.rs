//! Lifts written-out passwords into secrets, before any text is copied into the plan.

use std::ops::Range;

use super::clause::{Act, Clause, Part, Role};
use super::source::Source;
use super::words::Word;
use crate::domain::Secrets;

const SECRET_NAMES: &str = "password passwd pwd pw passphrase passcode pin token secret passwort kennwort contraseña senha \
    wachtwoord";

pub fn lift(clauses: &mut [Clause], words: &[Word], source: &mut Source, secrets: &mut Secrets) {
    let mut found = Vec::new();
    for clause in clauses.iter_mut() {
        let is_for_secret = match clause.act {
            Act::Set => names_a_secret(clause, words, source),
            Act::Login | Act::Credentials => !clause.has(Role::Password) && clause.has(Role::User),
            _ => false,
        };
        for part in &mut clause.parts {
            // In a list of an account's details, the address is no password.
            let is_address = is_email(&source.prose(part.bytes.clone()))
                && !words[..part.words.start].iter().rev().take(2).any(|word| word.is_any(SECRET_NAMES));
            if matches!(part.role, Role::Value | Role::Password) && is_address {
                part.role = Role::Value;
            } else if part.role == Role::Value && is_for_secret {
                part.role = Role::Password;
            }
            if part.role == Role::Password {
                take_in_glued(part, words);
                found.push(part.bytes.clone());
            }
        }
    }
    found.extend(announced(clauses, words));
    let values: Vec<String> = found.into_iter().filter_map(|bytes| source.lift(bytes, secrets)).collect();
    // A password may be said twice. A control, record or address that merely has the same word must keep it.
    let mut names = Vec::new();
    for clause in clauses.iter().filter(|clause| clause.act.is_order()) {
        let is_name = |part: &&Part| {
            clause.act == Act::Visit
                || matches!(part.role, Role::Name | Role::Caption | Role::Place | Role::Record)
        };
        names.extend(clause.parts.iter().filter(is_name));
    }
    for bytes in values.iter().flat_map(|value| source.occurrences(value)).collect::<Vec<_>>() {
        if !names.iter().any(|name| name.bytes.contains(&bytes.start)) {
            source.lift(bytes, secrets);
        }
    }
}

fn is_email(text: &str) -> bool {
    let ending = text.split_once('@').and_then(|(_, host)| host.rsplit_once('.')).map(|(_, ending)| ending);
    ending.is_some_and(|ending| ending.len() > 1 && ending.chars().all(|letter| letter.is_ascii_lowercase()))
}

fn names_a_secret(clause: &Clause, words: &[Word], source: &Source) -> bool {
    let is_secret = |part: &Part| {
        let name = source.prose(part.bytes.clone()).to_lowercase();
        let mut terms = name.split(|c: char| !c.is_alphanumeric());
        name.ends_with("api key") || terms.any(|term| SECRET_NAMES.split(' ').any(|known| known == term))
    };
    if clause.has(Role::Name) {
        clause.all(Role::Name).any(is_secret)
    } else {
        clause.says(SECRET_NAMES, words)
    }
}

/// A password runs on to the next space, less the punctuation that ends a clause.
fn take_in_glued(part: &mut Part, words: &[Word]) {
    if !part.quoted {
        part.bytes.end = unspaced(part.words.end - 1, words).end;
    }
}

fn unspaced(first: usize, words: &[Word]) -> Range<usize> {
    if words[first].quoted {
        return words[first].inside();
    }
    let glued = &words[first + 1..][..words[first + 1..].iter().take_while(|word| word.glued).count()];
    let last = glued.iter().rfind(|word| !word.is_any(". , ; : ) ? — –")).unwrap_or(&words[first]);
    words[first].start..last.end()
}

/// What follows "password" in a clause where the tagger found none, if it is no ordinary word.
fn announced(clauses: &[Clause], words: &[Word]) -> Vec<Range<usize>> {
    let is_tagged = |at: usize| {
        let mut parts =
            clauses.iter().filter(|clause| clause.act.is_order()).flat_map(|clause| &clause.parts);
        parts.any(|part| {
            part.words.contains(&at)
                && !(matches!(part.role, Role::User | Role::Record)
                    && at > 0
                    && words[at - 1].is_any("password"))
        })
    };
    let after = |name: usize| {
        let at = (name + 1..words.len()).find(|&at| !words[at].is_any("is was to : ="))?;
        let word = words[at];
        let is_odd = word.quoted || word.is_opaque() || word.text.contains(|c: char| c.is_ascii_digit());
        (is_odd && !word.starts_line && !is_tagged(at)).then(|| unspaced(at, words))
    };
    (0..words.len()).filter(|&at| words[at].is_any(SECRET_NAMES)).filter_map(after).collect()
}
