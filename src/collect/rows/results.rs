//! The results file, which is also the record of which rows are done.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use super::dialect::written;
use super::sheet::Sheet;
use crate::collect::disk::{unwritable, write_whole};
use crate::domain::{Error, Result};

pub const STATUS: &str = "run_status";
pub const REASON: &str = "run_reason";
pub const RUN_DIR: &str = "run_dir";
const ROW_ID: &str = "row_id";

type Cells = BTreeMap<String, String>;

pub struct Results {
    path: PathBuf,
    delimiter: u8,
    header: Vec<String>,
    /// Those of rows that have since left the sheet stay too.
    rows: Vec<Cells>,
    by_id: HashMap<String, usize>,
    _lock: File,
}

impl Results {
    /// `lock` is a file that stands for this one, which is replaced at each change.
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
        let mut results =
            Self { path: path.to_owned(), delimiter: sheet.delimiter, header, rows, by_id, _lock: lock };
        let own = [STATUS, REASON, RUN_DIR, ROW_ID];
        sheet.header.iter().map(String::as_str).chain(own).for_each(|name| results.head(name, None));
        Ok(results)
    }

    pub fn cell(&self, id: &str, column: &str) -> &str {
        self.by_id.get(id).and_then(|at| self.rows[*at].get(column)).map_or("", String::as_str)
    }

    /// Stores the cells at once.
    pub fn set(&mut self, id: &str, cells: impl IntoIterator<Item = (String, String)>) -> Result<()> {
        let at = *self.by_id.entry(id.to_owned()).or_insert(self.rows.len());
        self.rows.resize_with(self.rows.len().max(at + 1), || [(ROW_ID.to_owned(), id.to_owned())].into());
        for (column, value) in cells {
            self.head(&column, Some(REASON));
            self.rows[at].insert(column, value);
        }
        let line =
            |row: &Cells| self.header.iter().map(|name| row.get(name).cloned().unwrap_or_default()).collect();
        let lines: Vec<Vec<String>> = self.rows.iter().map(line).collect();
        write_whole(&self.path, &written(self.delimiter, [&self.header].into_iter().chain(&lines)))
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
