//! The folder that an export makes: its splits and its pictures. It gets its name only once it is whole.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::{self, File};
use std::io::{BufWriter, Cursor, Write};
use std::path::{Path, PathBuf};

use image::{ImageFormat, RgbImage};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use super::parquet::{Shape, Table};
use crate::collect::disk::{check_is_unused, unwritable};
use crate::collect::store::{Rollout, Shot};
use crate::collect::{digest, seed_of};
use crate::domain::{Error, Result};

const IMAGES: &str = "images";

pub enum Layout {
    Lines,
    Parquet(Vec<(&'static str, Shape)>),
    /// A file for each rollout.
    Documents,
}

enum Split {
    Lines(BufWriter<File>),
    Parquet(Box<Table>),
}

pub struct Dataset {
    out: PathBuf,
    staging: TempDir,
    layout: Layout,
    test_tasks: BTreeSet<String>,
    splits: BTreeMap<&'static str, Split>,
    seen: HashSet<u64>,
    pub rows: BTreeMap<&'static str, usize>,
    pub duplicates: usize,
}

impl Dataset {
    pub fn create(out: &Path, layout: Layout, test_tasks: BTreeSet<String>) -> Result<Self> {
        let failed = |why| unwritable(out, why);
        check_is_unused(out)?;
        let out = std::path::absolute(out).map_err(failed)?;
        let parent = out.parent().unwrap_or(&out);
        fs::create_dir_all(parent).map_err(failed)?;
        let staging =
            tempfile::Builder::new().prefix(".handeye-export-").tempdir_in(parent).map_err(failed)?;
        fs::create_dir(staging.path().join(IMAGES)).map_err(failed)?;
        let (splits, seen, rows) = Default::default();
        Ok(Self { out, staging, layout, test_tasks, splits, seen, rows, duplicates: 0 })
    }

    /// False, and counted, if the same was asked about before.
    pub fn is_new(&mut self, essence: &Json) -> bool {
        let is_new = self.seen.insert(seed_of(&[&essence.to_string()]));
        self.duplicates += usize::from(!is_new);
        is_new
    }

    /// Gives its path in the export.
    pub fn screenshot(&self, rollout: &Rollout, shot: &Shot) -> Result<String> {
        let source = rollout.file_of(shot);
        let path = format!("{IMAGES}/{}", source.file_name().unwrap_or_default().display());
        if !self.staging.path().join(&path).exists() {
            let missing = |why| {
                let mend = format!("Remove {}, and collect it again", rollout.record.key);
                Error::new(format!("Cannot read {}: {why}", source.display()), mend)
            };
            self.write(&path, &fs::read(&source).map_err(missing)?)?;
        }
        Ok(path)
    }

    pub fn crop(&self, picture: &RgbImage) -> Result<String> {
        let mut png = Cursor::new(Vec::new());
        picture.write_to(&mut png, ImageFormat::Png).map_err(|why| unwritable(&self.out, why))?;
        let path = format!("{IMAGES}/crop-{}.png", digest(&[png.get_ref()]));
        self.write(&path, png.get_ref()).map(|()| path)
    }

    pub fn add(&mut self, rollout: &Rollout, mut row: Json) -> Result<()> {
        let (key, folder) = (&rollout.record.key, self.staging.path());
        let split = if self.test_tasks.contains(&key.task) { "test" } else { "train" };
        *self.rows.entry(split).or_default() += 1;
        let failed = |why: &dyn std::fmt::Display| unwritable(&self.out, why);
        if !self.splits.contains_key(split) {
            let path = folder.join(self.file_of(split));
            let opened = match &self.layout {
                Layout::Lines => {
                    Split::Lines(BufWriter::new(File::create(path).map_err(|why| failed(&why))?))
                }
                Layout::Parquet(columns) => {
                    let columns =
                        [columns.clone(), vec![("task", Shape::Text), ("rollout", Shape::Text)]].concat();
                    Split::Parquet(Box::new(Table::create(&path, columns).map_err(|why| failed(&why))?))
                }
                Layout::Documents => {
                    fs::create_dir_all(folder.join(split)).map_err(|why| failed(&why))?;
                    let name = format!("{split}/{}.json", key.to_string().replace('/', "."));
                    return self.write(&name, format!("{row:#}\n").as_bytes());
                }
            };
            self.splits.insert(split, opened);
        }
        (row["task"], row["rollout"]) = (json!(key.task), json!(key.to_string()));
        match self.splits.get_mut(split).expect("it was just opened") {
            Split::Lines(file) => writeln!(file, "{row}").map_err(|why| failed(&why)),
            Split::Parquet(table) => table.add(&row, folder).map_err(|why| failed(&why)),
        }
    }

    /// A pattern, where a split has many files.
    pub fn file_of(&self, split: &str) -> String {
        match self.layout {
            Layout::Lines => format!("{split}.jsonl"),
            Layout::Parquet(_) => format!("{split}.parquet"),
            Layout::Documents => format!("{split}/*.json"),
        }
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        fs::write(self.staging.path().join(name), bytes).map_err(|why| unwritable(&self.out, why))
    }

    pub fn finish(self) -> Result<()> {
        let failed = |why: &dyn std::fmt::Display| unwritable(&self.out, why);
        for split in self.splits.into_values() {
            match split {
                Split::Lines(mut file) => file.flush().map_err(|why| failed(&why))?,
                Split::Parquet(table) => table.close().map_err(|why| failed(&why))?,
            }
        }
        if matches!(self.layout, Layout::Parquet(_)) {
            fs::remove_dir_all(self.staging.path().join(IMAGES)).map_err(|why| failed(&why))?;
        }
        _ = fs::remove_dir(&self.out);
        fs::rename(self.staging.path(), &self.out).map_err(|why| failed(&why))
    }
}
