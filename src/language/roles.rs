//! Where the words around a part show that it has another role, or none, or a word too many.

use super::clause::{Act, Clause, Part, Role};
use super::words::Word;

pub fn mend(clauses: &mut [Clause], words: &[Word]) {
    for clause in clauses {
        let is_a_remark = clause.act == Act::Info;
        clause.parts.retain(|part| !is_no_part(part, is_a_remark, words));
        match clause.act {
            Act::Click => {
                owners_as_places(&mut clause.parts, words);
                opening_as_a_place(&mut clause.parts, words);
            }
            Act::Read | Act::Note => later_names_as_places(clause, words),
            _ => {}
        }
        clause.parts.iter_mut().for_each(|part| trim_linking_words(part, words));
    }
}

/// A relative clause or the tail of a possessive is no noted value, a held key is no target, and a quantity in a remark is no record.
fn is_no_part(part: &Part, is_a_remark: bool, words: &[Word]) -> bool {
    match (part.role, &words[part.words.clone()]) {
        (Role::Fact, [first, second, ..]) => {
            first.is_any("s") || first.is_any("that which") && second.is_any("is are")
        }
        (Role::Name, [key]) => {
            key.is_any("shift ctrl control alt") && part.comes_after("hold holding down", words)
        }
        (Role::Record, [only]) => {
            is_a_remark
                && part.comes_after("is are has have", words)
                && only.text.chars().all(|mark| mark.is_ascii_digit())
        }
        _ => false,
    }
}

/// In "the editor's settings", the owner is only where the other is.
fn owners_as_places(parts: &mut [Part], words: &[Word]) {
    for at in 1..parts.len() {
        let (owner, owned) = (&parts[at - 1], &parts[at]);
        let between = words.get(owner.words.end..owned.words.start);
        let is_owned = matches!(between, Some([mark, s]) if mark.is_any("'") && s.is_any("s"));
        if is_owned && [owner.role, owned.role] == [Role::Name; 2] {
            parts[at - 1].role = Role::Place;
        }
    }
}

/// In "back on Boats, select Skua" the first name is only where the other is.
fn opening_as_a_place(parts: &mut [Part], words: &[Word]) {
    if let [first, next, ..] = parts
        && first.role == Role::Name
        && next.role == Role::Record
        && first.comes_after("on in under", words)
        && first.comes_before(",", words)
    {
        first.role = Role::Place;
    }
}

/// In "read the total from the Summary", only the first name is asked for.
fn later_names_as_places(clause: &mut Clause, words: &[Word]) {
    for name in clause.parts.iter_mut().filter(|part| part.role == Role::Name).skip(1) {
        let link = words[..name.words.start].iter().rfind(|word| !word.is_any("the its their his her ' s"));
        if words[clause.words.start..name.words.start].iter().any(|word| word.is_any("from in under"))
            && !link.is_some_and(|word| word.is_any(", and & plus also as"))
        {
            name.role = Role::Place;
        }
    }
}

fn trim_linking_words(part: &mut Part, words: &[Word]) {
    let trim = |part: &mut Part, front: usize, back: usize| {
        if let Some(shorter) = Part::new(part.role, part.words.start + front..part.words.end - back, words) {
            *part = shorter;
        }
    };
    if let (Role::Record, [_, .., link, article]) = (part.role, &words[part.words.clone()])
        && link.is_any("in on at from under")
        && article.text == "the"
    {
        trim(part, 0, 2);
    }
    // A reason's "as" is no part of a name.
    if let (Role::Record, [first, _, ..]) = (part.role, &words[part.words.clone()])
        && ["as", "since", "and"].contains(&first.text)
    {
        trim(part, 1, 0);
    }
    // "Put Ada in as the owner".
    if let (Role::Value, [_, .., last]) = (part.role, &words[part.words.clone()])
        && (last.is_any("in down on") && part.comes_before("as", words)
            || last.text == "up" && part.comes_before("for", words))
    {
        trim(part, 0, 1);
    }
}
