//! The results file, which is also the record of which rows are done.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use super::dialect::written;
use super::journal::{Change, Journal};
use super::sheet::Sheet;
use crate::collect::disk::{unwritable, write_whole};
use crate::domain::{Error, Result};

pub const STATUS: &str = "run_status";
pub const REASON: &str = "run_reason";
pub const RUN_DIR: &str = "run_dir";
const ROW_ID: &str = "row_id";
/// The file is rewritten once it lacks a change for every so many rows, so that a change costs as much in any sheet.
const ROWS_FOR_A_CHANGE: usize = 100;

type Cells = BTreeMap<String, String>;

pub struct Results {
    path: PathBuf,
    delimiter: u8,
    header: Vec<String>,
    /// Those of rows that have since left the sheet stay too.
    rows: Vec<Cells>,
    by_id: HashMap<String, usize>,
    journal: Journal,
    /// How many changes the file lacks.
    pending: usize,
    _lock: File,
}

impl Results {
    /// `lock` is a file that stands for this one, which is replaced as it changes.
    pub fn open(path: &Path, lock: &Path, sheet: &Sheet) -> Result<Self> {
        let made = lock.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| File::create(lock));
        let lock = made.map_err(|why| unwritable(lock, why))?;
        if matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(Error::new(
                format!("Another run is writing {}", path.display()),
                "Wait for it, or stop it",
            ));
        }
        let (mut header, mut rows) = (Vec::new(), Vec::<Cells>::new());
        if path.exists() {
            let not_ours = |fault: Error| Error::new(fault.problem(), "Mend it, or give another --results");
            let earlier = Sheet::read(path, &BTreeSet::from([ROW_ID.to_owned()])).map_err(not_ours)?;
            rows = earlier
                .rows
                .into_iter()
                .map(|(_, cells)| earlier.header.iter().cloned().zip(cells).collect())
                .collect();
            header = earlier.header;
        }
        let by_id =
            rows.iter().enumerate().filter_map(|(at, row)| Some((row.get(ROW_ID)?.clone(), at))).collect();
        let (journal, delimiter) = (Journal::beside(path), sheet.delimiter);
        let mut results =
            Self { path: path.to_owned(), delimiter, header, rows, by_id, journal, pending: 0, _lock: lock };
        let own = [STATUS, REASON, RUN_DIR, ROW_ID];
        sheet.header.iter().map(String::as_str).chain(own).for_each(|name| results.head(name, None));
        results.recover().map(|()| results)
    }

    /// Takes in the journal of a call that was killed. It counts for nothing where the user has since deleted the file, or
    /// marked the row as done.
    fn recover(&mut self) -> Result<()> {
        let mut changes = if self.path.exists() { self.journal.read()? } else { Vec::new() };
        changes.retain(|(id, _)| !self.cell(id, STATUS).eq_ignore_ascii_case("done"));
        changes.into_iter().for_each(|change| self.apply(change));
        self.catch_up()
    }

    pub fn close(mut self) -> Result<()> {
        self.catch_up()
    }

    pub fn cell(&self, id: &str, column: &str) -> &str {
        self.by_id.get(id).and_then(|at| self.rows[*at].get(column)).map_or("", String::as_str)
    }

    /// Stores the cells at once, in the file or in its journal.
    pub fn set(&mut self, id: &str, cells: impl IntoIterator<Item = (String, String)>) -> Result<()> {
        let change: Change = (id.to_owned(), cells.into_iter().collect());
        self.apply(change.clone());
        // A journal that outlives the rewriting must not undo the last change.
        if self.rows.len() > ROWS_FOR_A_CHANGE {
            self.journal.append(&change)?;
        }
        if self.pending * ROWS_FOR_A_CHANGE < self.rows.len() { Ok(()) } else { self.catch_up() }
    }

    fn apply(&mut self, (id, cells): Change) {
        let at = *self.by_id.entry(id.clone()).or_insert(self.rows.len());
        self.rows.resize_with(self.rows.len().max(at + 1), || [(ROW_ID.to_owned(), id.clone())].into());
        for (column, value) in cells {
            self.head(&column, Some(REASON));
            self.rows[at].insert(column, value);
        }
        self.pending += 1;
    }

    fn catch_up(&mut self) -> Result<()> {
        if self.pending > 0 {
            let line = |row: &Cells| {
                self.header.iter().map(|name| row.get(name).cloned().unwrap_or_default()).collect()
            };
            let lines: Vec<Vec<String>> = self.rows.iter().map(line).collect();
            write_whole(&self.path, &written(self.delimiter, [&self.header].into_iter().chain(&lines)))?;
            self.pending = 0;
        }
        self.journal.remove()
    }

    fn head(&mut self, name: &str, before: Option<&str>) {
        if !self.header.iter().any(|known| known == name) {
            let at = self.header.iter().position(|known| Some(known.as_str()) == before);
            self.header.insert(at.unwrap_or(self.header.len()), name.to_owned());
        }
    }
}

/// A list takes a line for each item.
fn text(value: &Json) -> String {
    match value {
        Json::Array(items) => items.iter().map(text).collect::<Vec<_>>().join("\n"),
        single => single.as_str().unwrap_or_default().to_owned(),
    }
}

pub fn cells_of(answer: &Json) -> Vec<(String, String)> {
    match answer {
        Json::Null => Vec::new(),
        Json::Object(fields) => {
            fields.iter().map(|(name, value)| (format!("answer_{name}"), text(value))).collect()
        }
        single => vec![("answer".to_owned(), text(single))],
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    const ROWS: usize = 10 * ROWS_FOR_A_CHANGE;

    fn open(folder: &Path) -> Results {
        let sheet = Sheet { delimiter: b',', header: vec!["name".into()], rows: Vec::new() };
        Results::open(&folder.join("r.csv"), &folder.join("lock"), &sheet).unwrap()
    }

    fn mark(results: &mut Results, id: &str, status: &str) {
        results.set(id, [(STATUS.to_owned(), status.to_owned())]).unwrap();
    }

    /// A folder with a long results file, in which every row has failed.
    fn long_file() -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        let rows: String = (0..ROWS).map(|row| format!("failed,r{row}\n")).collect();
        fs::write(folder.path().join("r.csv"), format!("{STATUS},{ROW_ID}\n{rows}")).unwrap();
        folder
    }

    #[test]
    fn a_long_file_is_rewritten_only_now_and_then_and_is_whole_at_the_end() {
        let folder = long_file();
        let mut results = open(folder.path());
        let done = || fs::read_to_string(folder.path().join("r.csv")).unwrap().matches("done").count();
        (0..25).for_each(|row| mark(&mut results, &format!("r{row}"), "done"));
        assert_eq!(done(), 20);
        results.close().unwrap();
        assert!(done() == 25 && !folder.path().join("r.csv.journal").exists());
    }

    #[test]
    fn a_kill_loses_no_change_and_undoes_none_of_the_user_s() {
        let folder = long_file();
        let (file, journal) = (folder.path().join("r.csv"), folder.path().join("r.csv.journal"));
        let mut killed = open(folder.path());
        for (id, status) in [("r1", "started"), ("r1", "done"), ("r2", "started"), ("new", "started")] {
            mark(&mut killed, id, status);
        }
        drop(killed);
        let torn = fs::read_to_string(&journal).unwrap() + "\n[\"r3\",[[\"run_st";
        fs::write(&journal, &torn).unwrap();
        fs::write(&file, fs::read_to_string(&file).unwrap().replace("failed,r2\n", "Done,r2\n")).unwrap();
        let next = open(folder.path());
        assert_eq!(
            ["r1", "r2", "r3", "new"].map(|id| next.cell(id, STATUS)),
            ["done", "Done", "failed", "started"]
        );

        drop(next);
        fs::remove_file(file).unwrap();
        fs::write(&journal, torn).unwrap();
        assert!(open(folder.path()).cell("r1", STATUS).is_empty() && !journal.exists());
    }
}
