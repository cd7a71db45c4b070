//! One task for each row of a spreadsheet. `docs/rows.md` describes it.

mod defaults;
mod dialect;
mod journal;
mod results;
mod sheet;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use futures::FutureExt;
use serde::Serialize;

use results::{REASON, RUN_DIR, Results, STATUS};
use sheet::Sheet;

use super::digest;
use crate::agent::{Agent, Event, Outcome};
use crate::domain::{Error, Result, Secrets, Status};
use crate::task::Task;
use crate::trajectory::Trajectory;

const STARTED: &str = "started";
const ERRORS_IN_A_ROW: usize = 3;

pub struct Batch {
    task: Task,
    sheet: Sheet,
    /// The task's variables, each with its column.
    columns: BTreeMap<String, usize>,
    pub results: PathBuf,
    /// What the user should know before the first row.
    pub warning: Option<String>,
}

pub enum RowNews<'a> {
    Begun {
        number: usize,
        of: usize,
    },
    Step(Event),
    Ended(&'a Outcome),
    /// Why it is not run, or could not be.
    Left {
        line: u64,
        why: String,
    },
}

#[derive(Debug, Default, Serialize)]
pub struct RowTally {
    pub rows: usize,
    /// In this call or an earlier one.
    pub done: usize,
    /// Done in an earlier call.
    pub skipped: usize,
    pub steps: usize,
    pub recalled_steps: usize,
    pub model_calls: usize,
}

enum Next {
    Skip,
    Leave(&'static str),
    Start,
    Resume(PathBuf),
}

impl Batch {
    /// Checks every row, and runs none. `fixed` names the variables that are meant to be the same for all rows.
    pub fn read(task: Task, fixed: &[String], rows: &Path, results: Option<PathBuf>) -> Result<Self> {
        let wanted = task.variables();
        if wanted.is_empty() {
            return Err(Error::new(
                "The task has no variables for the rows to fill",
                "Write {name} for the column Name",
            ));
        }
        let sheet = Sheet::read(rows, &wanted)?;
        let columns: BTreeMap<String, usize> =
            wanted.iter().filter_map(|name| Some((name.clone(), sheet.column(name)?))).collect();
        let takes_its_default = |name: &&String| {
            task.has_a_value_for(name) && !columns.contains_key(*name) && !fixed.contains(name)
        };
        let defaulted: Vec<&str> = wanted.iter().filter(takes_its_default).map(String::as_str).collect();
        let warning =
            defaults::check(&defaulted, &sheet.headings_beside(&wanted), &rows.display().to_string())?;
        let results = results.unwrap_or_else(|| rows.with_extension("results.csv"));
        if results.canonicalize().is_ok_and(|results| rows.canonicalize().is_ok_and(|rows| rows == results)) {
            return Err(Error::new("The results would replace the rows", "Give --results another file"));
        }
        let batch = Self { task, sheet, columns, results, warning };
        for (line, cells) in batch.sheet.rows.iter().filter(|_| !batch.task.has_a_setup()) {
            let at_its_line = |fault: Error| {
                Error::new(format!("{}, line {line}: {}", rows.display(), fault.problem()), fault.mend())
            };
            batch.task_of(cells).with_sample_values().resolve().map_err(at_its_line)?;
        }
        Ok(batch)
    }

    pub fn tasks(&self) -> impl Iterator<Item = Task> {
        self.sheet.rows.iter().map(|(_, cells)| self.task_of(cells))
    }

    fn task_of(&self, cells: &[String]) -> Task {
        self.columns.iter().fold(self.task.clone(), |task, (name, at)| task.var(name, &cells[*at]))
    }

    /// A row is known by the values that the task uses, so that sorting or annotating the sheet repeats nothing.
    fn ids(&self) -> Vec<String> {
        let mut met: HashMap<Vec<&str>, usize> = HashMap::new();
        let ids = self.sheet.rows.iter().map(|(_, cells)| {
            let values: Vec<&str> = self.columns.values().map(|at| cells[*at].as_str()).collect();
            format!("r{}-{}", digest(&values), met.entry(values).and_modify(|times| *times += 1).or_insert(1))
        });
        ids.collect()
    }

    pub async fn run(
        &self,
        agent: &Agent,
        tell: impl Fn(RowNews) + Sync,
        stop: impl Future<Output = ()> + Send,
    ) -> Result<RowTally> {
        let whole_path = std::path::absolute(&self.results).unwrap_or(self.results.clone());
        let lock = agent.options.home.join("rows").join(digest(&[whole_path.to_string_lossy().as_ref()]));
        let mut results = Results::open(&self.results, &lock, &self.sheet)?;
        let (stop, mut errors) = (stop.shared(), 0);
        let mut tally = RowTally { rows: self.sheet.rows.len(), ..RowTally::default() };
        for (number, (id, (line, cells))) in (1..).zip(self.ids().iter().zip(&self.sheet.rows)) {
            let resumed = match next_for(results.cell(id, STATUS), results.cell(id, RUN_DIR)) {
                Next::Skip => {
                    (tally.done, tally.skipped) = (tally.done + 1, tally.skipped + 1);
                    continue;
                }
                _ if errors >= ERRORS_IN_A_ROW || stop.clone().now_or_never().is_some() => continue,
                Next::Leave(why) => {
                    let why = format!(
                        "{why}. See whether it took effect, then write done as its {STATUS}, or clear that"
                    );
                    tell(RowNews::Left { line: *line, why });
                    continue;
                }
                Next::Start => None,
                Next::Resume(run_dir) => Some(run_dir),
            };
            tell(RowNews::Begun { number, of: tally.rows });
            let task = self.task_of(cells);
            // A password in a column has become a secret by now, and stays out of the results.
            let secrets = agent.secrets_of(&task);
            let given = self.sheet.header.iter().cloned().zip(cells.iter().map(|cell| secrets.scrub(cell)));
            results.set(id, given.collect::<Vec<_>>())?;
            let started = |run_dir: &Path| results.set(id, ending(STARTED, "", run_dir));
            let ended = run_row(agent, &task, &secrets, resumed, started, &tell, stop.clone()).await;
            errors = if ended.as_ref().is_ok_and(|it| it.status != Status::Error) { 0 } else { errors + 1 };
            match ended {
                Ok(outcome) => {
                    let cells = ending(&outcome.status.to_string(), &outcome.reason, &outcome.run_dir);
                    results.set(id, cells.into_iter().chain(results::cells_of(&outcome.answer)))?;
                    tally.add(&outcome);
                    tell(RowNews::Ended(&outcome));
                }
                Err(fault) => {
                    let why = secrets.scrub(&fault.to_string());
                    results.set(
                        id,
                        [(STATUS.into(), Status::Error.to_string()), (REASON.into(), why.clone())],
                    )?;
                    tell(RowNews::Left { line: *line, why });
                }
            }
        }
        results.close().map(|()| tally)
    }
}

/// A run whose start cannot be recorded is stopped, since the next call would do it again.
async fn run_row(
    agent: &Agent,
    task: &Task,
    secrets: &Secrets,
    resumed: Option<PathBuf>,
    mut started: impl FnMut(&Path) -> Result<()> + Send,
    tell: &(impl Fn(RowNews) + Sync),
    stop: impl Future<Output = ()> + Send,
) -> Result<Outcome> {
    let unrecorded = tokio::sync::Notify::new();
    let on_event = |event: Event| {
        if let Event::Started { run_dir } = &event
            && started(run_dir).is_err()
        {
            unrecorded.notify_one();
        }
        tell(RowNews::Step(event));
    };
    let stop = async {
        tokio::select! { () = stop => (), () = unrecorded.notified() => () }
    };
    match resumed {
        Some(run_dir) => agent.resume_with(&run_dir, &Task::default(), secrets, on_event, stop).await,
        None => agent.run_until(task, on_event, stop).await,
    }
}

impl RowTally {
    fn add(&mut self, outcome: &Outcome) {
        self.done += usize::from(outcome.status == Status::Done);
        self.steps += outcome.steps;
        self.recalled_steps += outcome.recalled_steps;
        self.model_calls += outcome.model_calls;
    }
}

fn ending(status: &str, reason: &str, run_dir: &Path) -> [(String, String); 3] {
    [(STATUS, status), (REASON, reason), (RUN_DIR, &run_dir.to_string_lossy())]
        .map(|(name, cell)| (name.into(), cell.into()))
}

/// What may have been stored already is never done a second time.
fn next_for(status: &str, run_dir: &str) -> Next {
    match status.to_lowercase().as_str() {
        "done" => return Next::Skip,
        "" => return Next::Start,
        _ if run_dir.is_empty() => return Next::Start,
        _ => {}
    }
    let Ok(run) = Trajectory::read(run_dir) else { return Next::Leave("Its earlier run's folder is gone") };
    match run.ending.as_ref().map(|ending| ending.status) {
        Some(Status::Done) => Next::Skip,
        Some(Status::Unverified) => Next::Leave("Its earlier run took all its actions, and saw no outcome"),
        _ if run.may_have_stored() => Next::Resume(run_dir.into()),
        _ => Next::Start,
    }
}
