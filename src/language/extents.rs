//! Where punctuation says better than the tagger how far a value runs, and what a name is.

use super::clause::{Act, Clause, Part, Role};
use super::words::Word;

const STATES: &str =
    "yes no on off true false ticked unticked checked unchecked enabled disabled tick untick";

const BEFORE_A_FIELD: &str = "set enter type fill change choose select pick put add edit update make give use write in for under then also and the its new";

pub fn mend(clauses: &mut Vec<Clause>, words: &[Word]) {
    // A rule may take later clauses in, so their number changes on the way.
    let mut at = 0;
    while at < clauses.len() {
        as_the_field_s_name(clauses, at, words);
        as_a_listed_field(&mut clauses[at], words);
        to_the_end_of_the_line(clauses, at, words);
        as_a_listed_box(&mut clauses[at], words);
        as_one_more_value(clauses, at, words);
        as_a_thing_to_write(&mut clauses[at], words);
        as_one_more_record(clauses, at, words);
        as_one_name(&mut clauses[at], words);
        to_the_end_of_the_sentence(clauses, at, words);
        from_the_start_of_the_sentence(clauses, at, words);
        at += 1;
    }
}

/// In `replace the text in "Reason" with "Sold"`, the first quotation names the field.
fn as_the_field_s_name(clauses: &mut Vec<Clause>, at: usize, words: &[Word]) -> Option<()> {
    let has_no_field = |clause: &Clause| clause.act == Act::Set && !clause.has(Role::Name);
    let is_a_place = |part: &Part| {
        let follows_its_word = match &words[..part.words.start] {
            [.., last] if last.is_any("into under") => true,
            [.., text, last] => last.is_any("in") && text.is_any("text value is s"),
            _ => false,
        };
        part.role == Role::Value && part.quoted && follows_its_word
    };
    let name = clauses[at].parts.iter().position(is_a_place).filter(|_| has_no_field(&clauses[at]))?;
    if clauses[at].all(Role::Value).count() == 1 {
        clauses.get(at + 1).filter(|next| has_no_field(next))?;
        let next = clauses.remove(at + 1);
        clauses[at].parts.extend(next.parts);
        clauses[at].words.end = next.words.end;
    }
    clauses[at].parts[name].role = Role::Name;
    Some(())
}

/// A line such as "- depth: 4" gives a field its value, whatever the field is called.
fn as_a_listed_field(clause: &mut Clause, words: &[Word]) -> Option<()> {
    let bullet =
        clause.words.start.checked_sub(1).filter(|&at| words[at].starts_line && words[at].is_any("- * •"))?;
    let colon = clause.words.clone().find(|&at| words[at].is_any(":"))?;
    let is_a_state = words[colon..clause.words.end].iter().any(|word| word.is_any(STATES));
    let is_misread = clause.act == Act::Unclear || matches!(clause.act, Act::On | Act::Off) && !is_a_state;
    let name =
        Part::new(Role::Name, bullet + 1..colon, words).filter(|name| is_misread && name.words.len() < 5)?;
    (clause.act, clause.parts) =
        (Act::Set, vec![name, Part::new(Role::Value, colon + 1..clause.words.end, words)?]);
    Some(())
}

/// In "Switch off: Turn "x" into links", all after the colon is one caption.
fn as_a_listed_box(clause: &mut Clause, words: &[Word]) -> Option<()> {
    let colon = clause.words.clone().find(|&at| words[at].is_any(":"))?;
    let caption = colon + 1..clause.words.end;
    let is_one = !words[caption.clone()].iter().any(|word| word.is_any(", and ;") || word.starts_line);
    let is_split = clause.parts.len() > 1 && clause.parts.iter().all(|part| part.words.start > colon);
    if matches!(clause.act, Act::On | Act::Off)
        && is_one
        && is_split
        && words.get(caption.end).is_none_or(|next| next.starts_line)
    {
        clause.parts = vec![Part::new(Role::Name, caption, words)?];
    }
    Some(())
}

/// In `add "Red" and "Blue"`, the second quotation is what the first is.
fn as_one_more_value(clauses: &mut [Clause], at: usize, words: &[Word]) -> Option<()> {
    let [.., before, own] = &mut clauses[..=at] else { return None };
    let last = before
        .parts
        .last()
        .filter(|part| before.act == Act::Set && part.role == Role::Value && part.quoted)?;
    let is_joined = matches!(words.get(last.words.end..own.words.start)?, [link] if link.is_any("and ,"));
    if is_joined && own.words.len() == 1 && words[own.words.start].quoted {
        (own.act, own.parts) = (Act::Set, vec![Part::new(Role::Value, own.words.clone(), words)?]);
    }
    Some(())
}

/// In a list, what follows a line's one colon is all one value, commas and all.
fn to_the_end_of_the_line(clauses: &mut Vec<Clause>, at: usize, words: &[Word]) -> Option<()> {
    let clause = Some(&clauses[at]).filter(|clause| clause.act == Act::Set)?;
    let colon = clause
        .words
        .clone()
        .find(|&at| words[at].is_any(":") && words.get(at + 1).is_some_and(|next| !next.starts_line))?;
    let end =
        (colon + 1..words.len()).find(|&at| words[at].starts_line).or((clauses[0].words.start..colon)
            .any(|at| at > 0 && words[at].starts_line)
            .then_some(words.len()))?;
    let value = &words[colon + 1..end];
    let on_the_line = clauses[at + 1..].iter().take_while(|later| later.words.start < end).count();
    let only_values =
        clauses[at + 1..][..on_the_line].iter().all(|later| matches!(later.act, Act::Set | Act::Unclear));
    let is_plain = !value.iter().any(|word| word.quoted || word.is_opaque() || word.is_any(": ( ;"))
        && !value[..value.len() - 1].iter().any(|word| word.is_any("."));
    let is_a_text = words[clause.words.start..colon].iter().any(|word| {
        word.is_any("sentence text line summary description comment note message subject title body")
    });
    if !(only_values
        && is_plain
        && (is_a_text
            || on_the_line == 0
                && words[clause.words.start.checked_sub(1)?].is_any(". - * )")
                && colon - clause.words.start < 3)
        && clause.all(Role::Name).all(|name| name.words.end <= colon))
    {
        return None;
    }
    let mut whole = Part::new(Role::Value, colon + 1..end, words)?;
    if value.len() > 5 {
        whole.bytes.end = words[end - 1].end();
    }
    clauses.drain(at + 1..at + 1 + on_the_line);
    clauses[at].parts.retain(|part| part.words.end <= colon);
    clauses[at].parts.push(whole);
    clauses[at].words.end = end;
    Some(())
}

/// "Write a short note" says what is to be written, and "short" is not its text.
fn as_a_thing_to_write(clause: &mut Clause, words: &[Word]) -> Option<()> {
    let (start, [value, name]) = (clause.words.start, &clause.parts[..]) else { return None };
    let describes_it = [value.role, name.role] == [Role::Value, Role::Name]
        && value.words == (start + 2..name.words.start)
        && !value.quoted;
    if clause.act == Act::Set
        && describes_it
        && words[start].is_any("write compose draft")
        && words[start + 1].is_any("a an")
    {
        (clause.act, clause.parts) =
            (Act::Click, vec![Part::new(Role::Caption, start..start + 1, words)?, name.clone()]);
    }
    Some(())
}

/// In `tick the box before "Rope", and that before "Cleat"`, the second order is the first again.
fn as_one_more_record(clauses: &mut [Clause], at: usize, words: &[Word]) -> Option<()> {
    let [.., before, own] = &mut clauses[..=at] else { return None };
    let opening = own.words.clone().find(|at| !words[*at].is_any("and , the"))?;
    let name = own.words.clone().find(|at| words[*at].quoted)?;
    let repeats = matches!(before.act, Act::On | Act::Off)
        && before.has(Role::Record)
        && words[opening].is_any("that one");
    if repeats && own.act == Act::Unclear {
        (own.act, own.parts) = (before.act, vec![Part::new(Role::Record, name..name + 1, words)?]);
    }
    Some(())
}

/// "Skipper's Log.txt" is one record.
fn as_one_name(clause: &mut Clause, words: &[Word]) -> Option<()> {
    let is_owned = |pair: &[Part]| {
        let by_an_s = matches!(words.get(pair[0].words.end..=pair[1].words.start), Some([mark, s, next]) if mark.is_any("'") && s.is_any("s") && next.text.starts_with(char::is_uppercase));
        by_an_s && pair.iter().all(|part| part.role == Role::Record)
    };
    let at = clause.parts.windows(2).position(is_owned)?;
    let whole = Part::new(Role::Record, clause.parts[at].words.start..clause.parts[at + 1].words.end, words)?;
    clause.parts.splice(at..at + 2, [whole]);
    Some(())
}

/// In "Notice: We sail at noon from berth 4.", what follows the colon is all one value.
fn to_the_end_of_the_sentence(clauses: &mut Vec<Clause>, at: usize, words: &[Word]) -> Option<()> {
    let is_cut_short = |part: &Part| {
        part.role == Role::Value
            && part.words.len() > 2
            && part.comes_after(":", words)
            && part.comes_before("in on at for by from to", words)
    };
    let value = clauses[at].parts.iter().position(is_cut_short).filter(|_| clauses[at].act == Act::Set)?;
    let cut = clauses[at].parts[value].words.clone();
    let is_a_stop = |word: &Word| word.starts_line || word.quoted || word.is_any(". , ; : and then");
    let end = (cut.end..words.len()).find(|&at| is_a_stop(&words[at])).unwrap_or(words.len());
    let taken_in = clauses[at + 1..].iter().take_while(|later| later.words.start < end).count();
    let only_sets = clauses[at + 1..][..taken_in].iter().all(|later| later.act == Act::Set);
    let names_its_field = words[cut.end..end].iter().any(|word| word.is_any("field box"));
    if only_sets && !names_its_field && words.get(end).is_none_or(|stop| stop.is_any(".")) {
        let whole = Part::new(Role::Value, cut.start..end, words)?;
        clauses.drain(at + 1..at + 1 + taken_in);
        clauses[at].words.end = clauses[at].words.end.max(end);
        clauses[at].parts.splice(value.., [whole]);
    }
    Some(())
}

/// In "Short Name: Skua", the field's name has both words.
fn from_the_start_of_the_sentence(clauses: &mut [Clause], at: usize, words: &[Word]) -> Option<()> {
    let (earlier, [own, ..]) = clauses.split_at_mut(at) else { return None };
    let name = own.parts.first().filter(|part| own.act == Act::Set && part.role == Role::Name)?.words.clone();
    let first = name.start.checked_sub(1)?;
    let is_a_title = [first, name.start].iter().all(|&at| words[at].text.starts_with(char::is_uppercase));
    let opens = words[first].starts_line || words[..first].last().is_none_or(|stop| stop.is_any("."));
    if is_a_title
        && opens
        && words.get(name.end)?.is_any(":")
        && !words[first].is_any(BEFORE_A_FIELD)
        && earlier.last().is_none_or(|before| before.words.end <= first)
    {
        own.parts[0] = Part::new(Role::Name, first..name.end, words)?;
        own.words.start = own.words.start.min(first);
    }
    Some(())
}
