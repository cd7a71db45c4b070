//! Reads one clause's parts as targets and values.

use std::ops::Range;

use super::clause::{Clause, Part, Role};
use super::source::Source;
use super::terms;
use super::words::Word;
use crate::domain::{Target, Value};

const PRONOUNS: [&str; 8] = ["it", "that", "this", "them", "these", "those", "that one", "the same"];

#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub clause: &'a Clause,
    pub words: &'a [Word<'a>],
    pub source: &'a Source<'a>,
}

impl Reading<'_> {
    pub fn said(&self) -> String {
        self.source.prose(self.clause.bytes(self.words))
    }

    pub fn says(&self, any_of: &str) -> bool {
        self.clause.says(any_of, self.words)
    }

    pub fn prose(&self, part: &Part) -> String {
        self.source.prose(part.bytes.clone())
    }

    pub fn first(&self, role: Role) -> Option<String> {
        self.clause.first(role).map(|part| self.prose(part))
    }

    pub fn all(&self, role: Role) -> Vec<String> {
        self.clause.all(role).map(|part| self.prose(part)).collect()
    }

    pub fn joined(&self, role: Role) -> Option<String> {
        self.clause.has(role).then(|| self.all(role).join(" "))
    }

    /// The nearest word before this part that is no article.
    pub fn follows(&self, part: &Part, any_of: &str) -> bool {
        let mut before = self.words[..part.words.start].iter().rev();
        before.find(|word| !word.is_any("the a an")).is_some_and(|word| word.is_any(any_of))
    }

    /// All of a target but its name and record. `None` where the ordinal is not one.
    pub fn unnamed_target(&self) -> Option<Target> {
        let ordinal = match self.first(Role::Ordinal) {
            Some(written) => Some(terms::ordinal(&written)?),
            None => None,
        };
        Some(Target {
            noun: self.joined(Role::Noun),
            place: self.first(Role::Place),
            ordinal,
            side: self.all(Role::Side).iter().find_map(|written| terms::side(written)),
            every: self.clause.has(Role::Every),
            ..Target::default()
        })
    }

    /// One target, whose name is all the clause's verbs and names together.
    pub fn target(&self, unnamed: &Target) -> Target {
        let names = self.clause.all(Role::Caption).chain(self.clause.all(Role::Name));
        let mut names: Vec<String> = names.map(|part| self.name(part.bytes.clone())).collect();
        names.dedup();
        let quoted = self.clause.all(Role::Name).any(|part| part.quoted);
        Target { name: (!names.is_empty()).then(|| names.join(" ")), quoted, ..unnamed.clone() }
    }

    /// A target for each thing named: the steps of a path, the items of a list, each ordinal.
    pub fn targets(&self, unnamed: &Target, role: Role) -> Vec<Target> {
        let named = |part| self.steps(part).into_iter().map(move |step| (step, part.quoted));
        let mut targets: Vec<Target> = (self.clause.all(role).flat_map(named))
            .map(|(step, quoted)| Target { name: Some(self.name(step)), quoted, ..unnamed.clone() })
            .collect();
        if targets.is_empty() {
            targets.push(unnamed.clone());
        }
        if let Some(verb) = self.joined(Role::Caption) {
            // The verb goes with the name that follows it.
            let start = self.clause.first(Role::Caption).map_or(0, |verb| verb.words.start);
            let before = self
                .clause
                .all(role)
                .filter(|name| name.words.start < start)
                .flat_map(|name| self.steps(name))
                .count();
            let at = if before < targets.len() { before } else { 0 };
            let first = &mut targets[at].name;
            *first = Some(
                first
                    .as_ref()
                    .filter(|name| !name.eq_ignore_ascii_case(&verb))
                    .map_or(verb.clone(), |name| format!("{verb} {name}")),
            );
        }
        let ordinals: Vec<i32> =
            self.all(Role::Ordinal).iter().filter_map(|nth| terms::ordinal(nth)).collect();
        match &targets[..] {
            [only] if ordinals.len() > 1 => {
                ordinals.into_iter().map(|nth| Target { ordinal: Some(nth), ..only.clone() }).collect()
            }
            _ => targets,
        }
    }

    /// A part cut at its arrows. Only what the user wrote is cut, never a variable's value.
    pub fn steps(&self, part: &Part) -> Vec<Range<usize>> {
        let mut steps = Vec::new();
        let mut start = part.bytes.start;
        for arrow in self.source.arrows(part.bytes.clone()) {
            steps.push(start..arrow.start);
            start = arrow.end;
        }
        steps.push(start..part.bytes.end);
        // An arrow with nothing on one side is part of a caption, as in "Next >".
        let is_path = steps.iter().all(|step| !self.name(step.clone()).is_empty());
        if is_path { steps } else { vec![part.bytes.clone()] }
    }

    fn name(&self, bytes: Range<usize>) -> String {
        // A stop of a path may have quotation marks of its own.
        let name = self.source.prose(bytes);
        let name = name.strip_prefix("> ").unwrap_or(&name);
        let quoted = name.trim().strip_prefix(['"', '“']).and_then(|rest| rest.strip_suffix(['"', '”']));
        quoted.filter(|inside| !inside.contains(['"', '“', '”'])).unwrap_or(name.trim()).to_owned()
    }

    /// Each value with its role. Conditions on one option come as one value.
    pub fn values(&self) -> Vec<(Role, Value)> {
        let value = |part: &Part| match part.role {
            Role::Value | Role::User | Role::Password => {
                Some(Value::Given(self.source.text(part.bytes.clone())))
            }
            Role::Like => Some(Value::Like(self.prose(part))),
            Role::Fact => {
                let words = self.prose(part);
                Some(Value::Noted(if PRONOUNS.contains(&words.to_lowercase().as_str()) {
                    String::new()
                } else {
                    words
                }))
            }
            _ => None,
        };
        let mut values: Vec<_> =
            self.clause.parts.iter().filter_map(|part| Some((part.role, value(part)?))).collect();
        let [starts, ends, holds] = [Role::Starts, Role::Ends, Role::Holds].map(|role| self.first(role));
        if starts.is_some() || ends.is_some() || holds.is_some() {
            values.push((Role::Value, Value::Fitting { starts, ends, holds }));
        }
        values
    }
}
