//! Words to intents. A trained tagger finds clauses and their parts; plain code builds the plan from them.

mod acts;
mod announcement;
mod beyond;
mod clause;
mod compose;
mod conditions;
mod decode;
mod extents;
mod guard;
mod held;
mod leftovers;
mod line_items;
mod login;
mod newcomer;
mod passwords;
mod paths;
mod reading;
mod records;
mod referents;
mod remarks;
mod repeats;
mod roles;
mod route;
mod source;
mod tagger;
mod targets;
mod terms;
mod unsaid;
mod values;
mod words;

use clause::Role;
use records::Records;
use source::Source;
use tagger::Tagger;

use crate::domain::{Error, Plan, Result, Secrets};
use crate::onnx::Runtime;
use crate::task::Span;

const MOST_CHARACTERS: usize = 8000;
/// How many of the earlier steps' remarks are searched for a record.
const REMARKS_RECALLED: usize = 4;

/// What stands in quotation marks of any kind, if it is more than a sign or two.
pub fn quotations(text: &str) -> impl Iterator<Item = &str> {
    let quoted = words::split(text).into_iter().filter(|word| word.quoted).map(|word| &text[word.inside()]);
    quoted.filter(|inside| inside.contains(char::is_alphanumeric) && inside.len() > 2)
}

pub struct Language {
    tagger: Tagger,
}

impl Language {
    pub fn load(runtime: &Runtime) -> Result<Self> {
        Ok(Self { tagger: Tagger::load(runtime)? })
    }

    /// Appends what the instruction says to the plan, and gives it back with its passwords as secrets.
    #[tracing::instrument(name = "understand", skip_all)]
    pub fn understand(&self, spans: &[Span], secrets: &mut Secrets, plan: &mut Plan) -> Result<Vec<Span>> {
        let text = source::flatten(spans);
        if text.chars().nth(MOST_CHARACTERS).is_some() {
            return Err(Error::new(
                format!("The instruction is longer than {MOST_CHARACTERS} characters"),
                "Split it into the steps of a task file, and pass long values with --var",
            ));
        }
        let words = words::split(&text);
        let mut source = Source::new(&text, spans);
        let mut clauses = self.tagger.tag(&words)?;
        extents::mend(&mut clauses, &words);
        roles::mend(&mut clauses, &words);
        passwords::lift(&mut clauses, &words, &mut source, secrets);
        remarks::set_apart(&mut clauses, &words, &source);
        guard::overrule(&mut clauses, &words);
        line_items::gather(&mut clauses, &words);
        login::gather(&mut clauses, &source);
        login::hoist(&mut clauses, &words);
        conditions::bracket(&mut clauses, &words);
        repeats::unroll(&mut clauses, &words);
        let records = self.records_of(plan)?;
        compose::compose(&clauses, &words, &source, records, plan);
        if clauses.is_empty() && !words.is_empty() {
            plan.unclear.push(source.prose(0..text.len()).trim().to_owned());
        }
        Ok(source.spans(0..text.len()))
    }

    /// The plan does not say when a remark was made, so its records count as older than the intents'.
    fn records_of(&self, plan: &Plan) -> Result<Records> {
        let mut records = Records::default();
        let remarks = plan.background.iter().rev().take(REMARKS_RECALLED).rev();
        for remark in remarks.filter(|remark| remark.len() <= MOST_CHARACTERS) {
            for clause in self.tagger.tag(&words::split(remark))? {
                for part in clause.all(Role::Record) {
                    records.mention(remark[part.bytes.clone()].to_owned(), part.quoted);
                }
            }
        }
        plan.intents.iter().for_each(|intent| records.learn_from(intent));
        Ok(records)
    }
}

#[cfg(test)]
mod tests;
