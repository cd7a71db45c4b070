//! What exploring leaves in its folder: the task files, a picture of each screen, and the map.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::json;

use super::place::Place;
use crate::collect::disk::{check_is_unused, unwritable, write_whole};
use crate::domain::Result;

const LONGEST_FILE_NAME: usize = 60;

pub struct Atlas {
    pub folder: PathBuf,
    pub tasks: Vec<String>,
    pub ways: Vec<Way>,
    names: HashSet<String>,
}

/// A control that was pressed, or was left alone.
#[derive(Serialize)]
pub struct Way {
    pub from: usize,
    pub control: String,
    pub to: Option<usize>,
    /// Why it leads to no screen of the map.
    pub note: Option<String>,
}

impl Atlas {
    pub fn create(out: &Path) -> Result<Self> {
        check_is_unused(out)?;
        let folder =
            fs::create_dir_all(out).and_then(|()| out.canonicalize()).map_err(|why| unwritable(out, why))?;
        Ok(Self { folder, tasks: Vec::new(), ways: Vec::new(), names: HashSet::new() })
    }

    /// `title` gives the file its name.
    pub fn add_task(&mut self, title: &str, text: &str) -> Result<()> {
        let lower = title.to_lowercase();
        let words: Vec<&str> =
            lower.split(|mark: char| !mark.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let stem: String = words.join("-").chars().take(LONGEST_FILE_NAME).collect();
        let mut names = (1..)
            .map(|count| if count == 1 { format!("{stem}.yaml") } else { format!("{stem}-{count}.yaml") });
        let name = names.find(|name| self.names.insert(name.clone())).expect("the numbers do not end");
        write_whole(&self.folder.join(self.tasks.push_mut(name)), text.as_bytes())
    }

    pub fn add_picture(&self, id: usize, place: &Place) -> Result<()> {
        let path = self.folder.join(picture_of(id));
        fs::create_dir_all(self.folder.join("screens")).map_err(|why| unwritable(&path, why))?;
        place
            .sighting
            .picture
            .iter()
            .try_for_each(|picture| picture.save(&path).map_err(|why| unwritable(&path, why)))
    }

    pub fn write_map(&self, places: &[Place]) -> Result<()> {
        let screen = |(id, place): (usize, &Place)| {
            let route = crate::task::to_steps(&place.route);
            json!({ "id": id, "title": place.title(), "path": place.path(), "route": route, "image": picture_of(id) })
        };
        let screens: Vec<_> = places.iter().enumerate().map(screen).collect();
        let map = json!({ "screens": screens, "ways": self.ways, "tasks": self.tasks });
        write_whole(&self.folder.join("map.json"), format!("{map:#}\n").as_bytes())
    }
}

fn picture_of(id: usize) -> String {
    format!("screens/{id}.png")
}
