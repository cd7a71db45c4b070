//! Tunes the grounder and the verifier on a collection. `docs/tuning.md` describes it.

mod network;
mod questions;
mod tape;
mod train;

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::Path;

use fastrand::Rng;
use serde::Serialize;

use network::{GROUNDER, Network, VERIFIER};
use questions::{Answer, Question, View};
use train::{Example, Models};

use super::disk::{check_is_unused, inside, unwritable, write_whole};
use super::seed_of;
use super::store::Store;
use crate::agent::Agent;
use crate::domain::{Error, Result, Risk, least_trust};
use crate::verify::{Finder, History};
use crate::{ground, verify};

#[derive(Debug, Serialize)]
pub struct Tuned {
    pub pages: usize,
    pub pages_kept_back: Vec<String>,
    /// Those that were trained on, and how many of them the models got wrong at first.
    pub questions: usize,
    pub failures: usize,
    pub before: Measure,
    pub after: Measure,
}

/// On the pages that were kept back.
#[derive(Debug, Default, Serialize)]
pub struct Measure {
    pub present: Answers,
    /// Those of the present targets whose names were not trained on.
    pub new_names: Answers,
    pub absent: Answers,
}

/// What would be clicked. The rest would be reported as not found.
#[derive(Debug, Default, Clone, Copy, Serialize)]
pub struct Answers {
    pub of: usize,
    pub right: usize,
    pub wrong: usize,
}

impl Measure {
    pub fn merit(&self) -> isize {
        self.present.right.cast_signed() - (self.present.wrong + self.absent.wrong).cast_signed()
    }
}

/// `share` of the pages is kept back.
pub async fn tune(
    agent: &Agent,
    store: &Store,
    out: &Path,
    share: f64,
    seed: u64,
    tell: impl Fn(&str),
) -> Result<Tuned> {
    let (runtime, mut dice) = (&agent.runtime, Rng::with_seed(seed));
    let read = |weights, plan| Network::read(runtime.bytes_of(weights)?.into_owned(), plan);
    let mut models =
        Models { grounder: read(&ground::WEIGHTS, GROUNDER)?, verifier: read(&verify::WEIGHTS, VERIFIER)? };
    check_is_unused(out)?;
    let views = questions::views(store, &agent.sight, &mut dice, &tell).await?;
    let (pages, pages_kept_back) = keep_back(&views, share, seed)?;
    let (mut kept_back, mut taught): (Vec<_>, Vec<_>) =
        views.into_iter().partition(|view| pages_kept_back.contains(&view.page));
    [&mut taught, &mut kept_back]
        .into_iter()
        .for_each(|views| questions::add_absent_targets(views, &mut dice));

    let mut examples = Vec::new();
    for (view, question) in asked(&taught) {
        let Some(example) = Example::of(question, view, &runtime.encoder())? else { continue };
        // The networks here must be the ones in the files, or their gradients would mean nothing.
        if examples.is_empty()
            && (models.choice(&example).1 - answer(&agent.finder, view, question)?.1).abs() > 0.01
        {
            return Err(network::of_another_make());
        }
        examples.push(example);
    }
    tell(&format!("training on {} questions about {} screens", examples.len(), taught.len()));
    let failures = models.tune(&examples, &mut dice);

    write_models(models, agent.options.models.as_deref(), out)?;

    let names = asked(&taught).filter(|(_, it)| it.is_labelled()).map(|(_, it)| it.name()).collect();
    let before = measure(&agent.finder, &kept_back, &names)?;
    let after = measure(&Finder::load(&runtime.with_models(out))?, &kept_back, &names)?;
    let tuned = Tuned { pages, pages_kept_back, questions: examples.len(), failures, before, after };
    write_whole(&out.join("tuning.json"), format!("{:#}\n", serde_json::json!(tuned)).as_bytes())
        .map(|()| tuned)
}

/// The other files of the `given` folder come along, so that `out` can take its place as `--models`.
fn write_models(models: Models, given: Option<&Path>, out: &Path) -> Result<()> {
    fs::create_dir_all(out).map_err(|why| unwritable(out, why))?;
    for file in given.into_iter().flat_map(inside).filter(|file| file.is_file()) {
        fs::copy(&file, out.join(file.file_name().unwrap_or_default()))
            .map_err(|why| unwritable(out, why))?;
    }
    write_whole(&out.join(ground::WEIGHTS.file), &models.grounder.into_file())?;
    write_whole(&out.join(verify::WEIGHTS.file), &models.verifier.into_file())
}

fn asked(views: &[View]) -> impl Iterator<Item = (&View, &Question)> {
    views.iter().flat_map(|view| view.questions.iter().map(move |question| (view, question)))
}

/// How many pages have labels, and which of them are not trained on.
fn keep_back(views: &[View], share: f64, seed: u64) -> Result<(usize, Vec<String>)> {
    let labelled = asked(views).filter(|(_, question)| question.is_labelled());
    let mut pages = Vec::from_iter(labelled.map(|(view, _)| view.page.clone()).collect::<BTreeSet<_>>());
    let (all, count) = (pages.len(), (share * pages.len() as f64).ceil() as usize);
    if count >= all {
        let problem = format!("The collection has labels on too few pages to keep some back: {all}");
        return Err(Error::new(problem, "Collect on more of them, or pass --keep-back 0"));
    }
    pages.sort_by_key(|page| seed_of(&[page, &seed.to_string()]));
    pages.truncate(count);
    Ok((all, pages))
}

/// Through the ONNX files, just as a run would ask. Gives whether the best element is right, and its trust.
fn answer(finder: &Finder, view: &View, question: &Question) -> Result<(bool, f32)> {
    let found = finder.find(&question.query, &view.screen, &History::default())?;
    Ok(found.first().map_or((false, 0.0), |best| (question.is_met_by(best.element), best.trust)))
}

fn measure(finder: &Finder, views: &[View], names_taught: &HashSet<String>) -> Result<Measure> {
    let mut measure = Measure::default();
    for (view, question) in asked(views) {
        let counted = match question.answer {
            Answer::AsBefore => continue,
            Answer::Absent => vec![&mut measure.absent],
            Answer::In(_) if names_taught.contains(&question.name()) => vec![&mut measure.present],
            Answer::In(_) => vec![&mut measure.present, &mut measure.new_names],
        };
        let (is_right, trust) = answer(finder, view, question)?;
        for answers in counted {
            answers.of += 1;
            *if is_right { &mut answers.right } else { &mut answers.wrong } +=
                usize::from(trust >= least_trust(Risk::None));
        }
    }
    Ok(measure)
}
