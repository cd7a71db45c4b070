//! A collection in the formats that trainers load. `docs/export.md` describes them.

mod agentnet;
mod atif;
mod chat;
mod code;
mod dataset;
mod grounding;
mod lesson;
mod parquet;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::Serialize;
use serde_json::json;

pub use code::Coordinates;
use dataset::{Dataset, Layout};
use lesson::{Lesson, Teacher};

use super::seed_of;
use super::store::{Index, Key, Record, Rollout, Store, Verdict};
use crate::domain::{Error, Result};

const CARD: &str = include_str!("../../../assets/data-card.md");
/// What trainers take for a picture, a film or a sound.
const PLACEHOLDERS: [&str; 3] = ["<image>", "<video>", "<audio>"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    /// TRL's supervised fine-tuning: a row for each sound step of a success
    TrlSft,
    /// TRL's preference pairs
    TrlDpo,
    /// LLaMA-Factory's supervised fine-tuning
    LlamaFactory,
    /// LLaMA-Factory's preference pairs
    LlamaFactoryDpo,
    /// OpenCUA's AgentNet: a row for each rollout, failures included
    Agentnet,
    /// Harbor's ATIF: a file for each rollout, with the rejected candidates
    Atif,
    /// Words, the box that they mean, and a crop of it
    Grounding,
}

pub struct Export {
    pub format: Format,
    pub out: PathBuf,
    pub parquet: bool,
    pub coordinates: Option<Coordinates>,
    /// Of the tasks.
    pub test_share: f64,
    /// Only the rollouts that best-of-N selected.
    pub best: bool,
}

#[derive(Debug, Default, Serialize)]
pub struct Exported {
    /// By split.
    pub rows: BTreeMap<&'static str, usize>,
    pub duplicates: usize,
    pub test_tasks: BTreeSet<String>,
    pub rollouts: usize,
    pub judged_by_a_model: usize,
    /// The models that wrote reasoning.
    pub writers: BTreeSet<String>,
}

pub async fn export(store: &Store, wish: &Export) -> Result<Exported> {
    let (layout, coordinates, index) = (wish.layout()?, wish.coordinates()?, store.filled_index().await?);
    let wanted: Vec<&Record> = index.records.values().filter(|record| wish.wants(record, &index)).collect();
    let mut exported = Exported { test_tasks: test_tasks(&index, wish.test_share), ..Exported::default() };
    let mut dataset = Dataset::create(&wish.out, layout, exported.test_tasks.clone())?;
    for of_a_task in wanted.chunk_by(|one, other| one.key.task == other.key.task) {
        // A success for each instruction.
        let mut successes: BTreeMap<String, Key> = BTreeMap::new();
        for record in of_a_task {
            let rollout = store.open(&record.key).await?;
            exported.count(&rollout.record);
            wish.add(&rollout, coordinates, &mut dataset)?;
            if wish.format.has_pairs() {
                successes.entry(rollout.instruction()).or_insert(record.key.clone());
            }
        }
        let is_a_failure =
            |record: &&Record| record.key.task == of_a_task[0].key.task && record.outcome == Verdict::Fail;
        for record in index.records.values().filter(is_a_failure).filter(|_| !successes.is_empty()) {
            let failure = store.open(&record.key).await?;
            let Some(key) = successes.get(&failure.instruction()) else { continue };
            let success = store.open(key).await?;
            wish.teach(&success, Teacher::new(&success, coordinates).fork(&failure), &mut dataset)?;
        }
    }
    (exported.rows, exported.duplicates) = (dataset.rows.clone(), dataset.duplicates);
    exported.test_tasks.retain(|_| exported.rows.contains_key("test"));
    if exported.rows.is_empty() {
        return Err(wish.lack_in(store, wanted.is_empty()));
    }
    wish.describe(&exported, coordinates, &dataset)?;
    dataset.finish().map(|()| exported)
}

impl Format {
    fn has_pairs(self) -> bool {
        matches!(self, Self::TrlDpo | Self::LlamaFactoryDpo)
    }
}

impl Export {
    fn layout(&self) -> Result<Layout> {
        Ok(match self.format {
            Format::Atif if self.parquet => {
                return Err(Error::new("ATIF is a JSON file for each rollout", "Leave out --parquet"));
            }
            Format::Atif => Layout::Documents,
            _ if !self.parquet => Layout::Lines,
            Format::Agentnet => Layout::Parquet(agentnet::columns()),
            Format::Grounding => Layout::Parquet(grounding::columns()),
            format => Layout::Parquet(chat::columns(format)),
        })
    }

    fn coordinates(&self) -> Result<Coordinates> {
        let usual = if self.format == Format::Agentnet { Coordinates::Unit } else { Coordinates::Pixels };
        match self.coordinates {
            Some(other) if other != usual && matches!(self.format, Format::Agentnet | Format::Atif) => {
                Err(Error::new(
                    format!("This format has its points in {}", usual.in_words()),
                    "Leave out --coordinates",
                ))
            }
            asked => Ok(asked.unwrap_or(usual)),
        }
    }

    fn wants(&self, record: &Record, index: &Index) -> bool {
        let is_selected = index.selections.get(&record.key.first()).is_some_and(|it| it.best == record.key);
        let takes_failures = matches!(self.format, Format::Agentnet | Format::Atif | Format::Grounding);
        (is_selected || !self.best)
            && record.outcome != Verdict::Error
            && (takes_failures || record.outcome == Verdict::Pass)
    }

    fn add(&self, rollout: &Rollout, coordinates: Coordinates, dataset: &mut Dataset) -> Result<()> {
        let episode = match self.format {
            Format::Grounding => {
                return grounding::add_pairs(rollout, coordinates, dataset);
            }
            Format::Agentnet => agentnet::episode,
            Format::Atif => atif::document,
            format => {
                let teacher = Teacher::new(rollout, coordinates);
                return self.teach(
                    rollout,
                    if format.has_pairs() { teacher.preferences() } else { teacher.imitations() },
                    dataset,
                );
            }
        };
        let actions: Vec<_> =
            rollout.moves().iter().map(|it| json!([it.taken.summary, it.taken.actions])).collect();
        if dataset.is_new(&json!([rollout.instruction(), actions, rollout.record.outcome]))
            && let Some(row) = episode(rollout, dataset)?
        {
            dataset.add(rollout, row)?;
        }
        Ok(())
    }

    fn teach<'a>(
        &self,
        rollout: &Rollout,
        lessons: impl IntoIterator<Item = Lesson<'a>>,
        dataset: &mut Dataset,
    ) -> Result<()> {
        for lesson in lessons {
            // By what the screen shows and by the code, since a caret blinks and reasoning is worded anew.
            let shown: Vec<&str> = lesson.shot.elements.iter().map(|element| element.text.as_str()).collect();
            let code = lesson.right.rsplit("```python").next();
            if dataset.is_new(&json!([shown, lesson.question, code, lesson.wrong])) {
                let image = dataset.screenshot(rollout, &lesson.shot)?;
                dataset.add(rollout, chat::row(self.format, &lesson, &image))?;
            }
        }
        Ok(())
    }

    fn describe(&self, exported: &Exported, coordinates: Coordinates, dataset: &Dataset) -> Result<()> {
        let files = || exported.rows.keys().map(|split| (*split, dataset.file_of(split)));
        if matches!(self.format, Format::LlamaFactory | Format::LlamaFactoryDpo) {
            dataset.write(
                "dataset_info.json",
                format!("{:#}\n", chat::dataset_info(self.format, files())).as_bytes(),
            )?;
        }
        let mut facts = json!(exported);
        (facts["format"], facts["parquet"]) = (json!(self.format), json!(self.parquet));
        (facts["files"], facts["points"]) = (files().collect(), json!(coordinates.in_words()));
        facts["version"] = json!(env!("CARGO_PKG_VERSION"));
        // `datasets` keys its cache by the folder's name and the card's header, and would give an earlier export's rows.
        facts["time"] = json!(jiff::Timestamp::now());
        let card = minijinja::Environment::new().render_str(CARD, minijinja::value::Serde(facts));
        let card = card.map_err(|why| {
            Error::new(format!("The data card cannot be made: {why}"), "Please report this")
        })?;
        dataset.write("README.md", (card + "\n").as_bytes())
    }

    fn lack_in(&self, store: &Store, of_rollouts: bool) -> Error {
        let (lack, mend) = match of_rollouts {
            true if self.best => {
                ("no selected rollout that fits", "Collect with --best-of, or leave out --best")
            }
            true => ("no rollout that passed", "Give the tasks a validator, and see `handeye stats`"),
            false if self.format.has_pairs() => {
                ("no step with a rival, and no fork", "Collect with --extra, or --samples")
            }
            false => ("no step to export", "See `handeye stats`"),
        };
        Error::new(format!("{} has {lack}", store.name), mend)
    }
}

impl Exported {
    fn count(&mut self, record: &Record) {
        self.rollouts += 1;
        self.judged_by_a_model += usize::from(record.judge.is_some());
        self.writers.extend(record.reflection.iter().map(|reflection| reflection.written_by.clone()));
    }
}

/// The same for every format of one collection. Of several tasks with a success, one at least goes to each side.
fn test_tasks(index: &Index, share: f64) -> BTreeSet<String> {
    let passed = index.records.values().filter(|record| record.outcome == Verdict::Pass);
    let mut tasks: Vec<&String> = passed.map(|record| &record.key.task).collect();
    tasks.dedup();
    tasks.sort_by_key(|task| seed_of(&[task]));
    let count = ((share * tasks.len() as f64).ceil() as usize).min(tasks.len().saturating_sub(1));
    tasks.into_iter().take(count).cloned().collect()
}
