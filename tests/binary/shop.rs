//! Small applications and their task files, for the tests of collections.

use std::path::PathBuf;

use serde_json::Value;

use crate::rig::{Ended, Home, Site};

/// Keeps what was saved in the tab. The second "Notes" is the one that works.
pub const FORM: &str = "<script>let saved = null, opened = null</script><label>Town <input id=town></label>
    <button onclick='saved = town.value; told.innerText = saved + ` was saved`'>Save</button><p id=told></p>
    <p><a href=#a onclick='opened = 1; told.innerText = `First page`'>Notes</a>
    <p style='margin-top: 90px'><a href=#b onclick='opened = 2; told.innerText = `Second page`'>Notes</a>";
pub const SAVING: &str =
    "isolated: true\ndraw: { town: { pattern: L??? } }\ndo: [fill: { Town: '{town}' }, click: Save]\n";
pub const SAVED: &str = "validate: [page: saved === vars.town]\n";

pub struct Shop {
    pub home: Home,
    pub site: Site,
}

impl Shop {
    pub fn new() -> Self {
        Self { home: Home::new(), site: Site::new(FORM, "") }
    }

    pub fn path(&self, name: &str) -> String {
        self.home.0.path().join(name).to_str().unwrap().to_owned()
    }

    /// Into the collection `out`.
    pub fn command(&self, tasks: &[&str], more: &[&str]) -> std::process::Command {
        self.home.command(
            &[&["collect"], tasks, &["--url", &self.site.url, "--out", &self.path("out")], more].concat(),
        )
    }

    pub fn collect(&self, tasks: &[&str], more: &[&str]) -> Ended {
        Ended::from(self.command(tasks, more).output().unwrap())
    }

    pub fn folder_of(&self, rollout: &str) -> PathBuf {
        [&self.path("out/rollouts"), rollout].iter().collect()
    }

    pub fn record(&self, rollout: &str) -> Value {
        serde_json::from_slice(&std::fs::read(self.folder_of(rollout).join("rollout.json")).unwrap()).unwrap()
    }

    /// The rows of both splits.
    pub fn export(&self, format: &str, more: &[&str]) -> Vec<Value> {
        let out = self.path(&[format, &more.concat()].concat());
        let ended = self
            .home
            .json(&[&["export", &self.path("out"), "--format", format, "--out", &out], more].concat());
        assert_eq!(ended.code, Some(0), "{}", ended.json);
        let splits = ["train", "test"]
            .map(|split| std::fs::read_to_string(format!("{out}/{split}.jsonl")).unwrap_or_default());
        splits.concat().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// The numbers under these keys.
#[track_caller]
pub fn counts<const N: usize>(ended: &Ended, keys: [&str; N]) -> [u64; N] {
    keys.map(|key| ended.json[key].as_u64().unwrap_or_else(|| panic!("{}\n{}", ended.json, ended.progress)))
}
