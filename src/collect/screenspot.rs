//! Scores `locate` on a folder in the format of ScreenSpot, ScreenSpot-v2 or ScreenSpot-Pro.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::disk;
use crate::agent::{Agent, Located, Picture};
use crate::domain::{Error, Point, Rect, Result};

const LARGEST_BYTES: u64 = 64 << 20;
const MEND: &str = "Give a folder as docs/commands.md describes it, or an image and the words to find";

#[derive(Deserialize)]
struct Annotation {
    img_filename: PathBuf,
    instruction: String,
    bbox: [f32; 4],
    /// With this, the box is left, top, width and height.
    data_type: Option<String>,
    /// ScreenSpot-Pro's name for the same. With this, the box is left, top, right and bottom.
    ui_type: Option<String>,
}

/// One target, and where `locate` pointed.
#[derive(Serialize)]
pub struct Attempt {
    #[serde(serialize_with = "crate::domain::lossy::path")]
    image: PathBuf,
    instruction: String,
    #[serde(rename = "box")]
    bounds: [i32; 4],
    point: Option<[i32; 2]>,
    /// The box of what was found.
    found: Option<[i32; 4]>,
    hit: bool,
    #[serde(skip)]
    group: String,
}

/// What is neither a hit nor wrong had no good match.
#[derive(Serialize, Default, Clone, Copy)]
pub struct Hits {
    /// Points inside the target's box.
    pub hits: usize,
    /// Points outside it.
    pub wrong: usize,
    /// All targets.
    pub of: usize,
}

/// The result for a folder.
#[derive(Serialize, Default)]
pub struct Scored {
    /// Over all groups.
    #[serde(flatten)]
    pub all: Hits,
    /// By annotation file and sort of target.
    pub groups: BTreeMap<String, Hits>,
    targets: Vec<Attempt>,
}

/// The targets of a folder.
pub struct Annotated(Vec<Attempt>);

impl Annotated {
    /// The annotations and the images may each be in the folder, or in one directly inside it.
    pub fn read(folder: &Path) -> Result<Self> {
        let inside = |folder: &Path| {
            let mut paths: Vec<_> = disk::inside(folder).collect();
            paths.sort();
            paths
        };
        let folders: Vec<PathBuf> =
            [folder.to_owned()].into_iter().chain(inside(folder)).filter(|it| it.is_dir()).collect();
        let files = folders.iter().flat_map(|folder| inside(folder));
        let mut targets = Vec::new();
        for file in
            files.filter(|file| file.extension().is_some_and(|ending| ending == "json") && file.is_file())
        {
            for annotation in annotations_in(&file)? {
                targets.push(annotation.placed(&file, &folders)?);
            }
        }
        if targets.is_empty() {
            return Err(Error::new(format!("There are no annotations in {}", folder.display()), MEND));
        }
        targets.sort_by(|one, other| one.image.cmp(&other.image));
        Ok(Self(targets))
    }

    /// `progress` hears how many targets are done, and of how many.
    pub fn score(self, agent: &Agent, progress: impl Fn(usize, usize)) -> Result<Scored> {
        let (mut scored, count, mut last) = (Scored::default(), self.0.len(), None::<(PathBuf, Picture)>);
        for mut target in self.0 {
            let picture = match last.take().filter(|(path, _)| *path == target.image) {
                Some((_, picture)) => picture,
                None => agent.see(&target.image)?,
            };
            Located { point: target.point, bounds: target.found, .. } =
                agent.locate(&picture, &target.instruction)?;
            target.hit = target
                .point
                .is_some_and(|[x, y]| Rect::of(target.bounds).contains(Point::new(x as f32, y as f32)));
            for counts in [&mut scored.all, scored.groups.entry(target.group.clone()).or_default()] {
                counts.hits += usize::from(target.hit);
                counts.wrong += usize::from(target.point.is_some() && !target.hit);
                counts.of += 1;
            }
            last = Some((target.image.clone(), picture));
            scored.targets.push(target);
            progress(scored.all.of, count);
        }
        Ok(scored)
    }
}

/// A file that holds no list, such as a data set's description, has none.
fn annotations_in(file: &Path) -> Result<Vec<Annotation>> {
    let unreadable =
        |why: &dyn std::fmt::Display| Error::new(format!("Cannot read {}: {why}", file.display()), MEND);
    let text = crate::files::open(file, LARGEST_BYTES)
        .and_then(std::io::read_to_string)
        .map_err(|why| unreadable(&why))?;
    match text.trim_start_matches('\u{feff}').trim_start() {
        list if list.starts_with('[') => serde_json::from_str(list).map_err(|why| unreadable(&why)),
        _ => Ok(Vec::new()),
    }
}

impl Annotation {
    fn placed(self, file: &Path, folders: &[PathBuf]) -> Result<Attempt> {
        let Self { img_filename: name, instruction, bbox: [left, top, third, fourth], data_type, ui_type } =
            self;
        let faulty =
            |fault: &str| Error::new(format!("In {}, {} {fault}", file.display(), name.display()), MEND);
        let stays_inside =
            name.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        let image =
            folders.iter().map(|folder| folder.join(&name)).find(|path| stays_inside && path.is_file());
        let (sort, bounds) = match (ui_type, data_type) {
            (Some(sort), _) => (sort, Rect::new(left, top, third, fourth)),
            (_, Some(sort)) => (sort, Rect::new(left, top, left + third, top + fourth)),
            _ => return Err(faulty("has neither `data_type` nor `ui_type`, which tell how to read its box")),
        };
        // Some copies hold shares of the image's size, which would silently score nothing.
        if bounds.right <= 1.0 && bounds.bottom <= 1.0 {
            return Err(faulty("has a box that is not in pixels"));
        }
        let (image, stem) =
            (image.ok_or_else(|| faulty("is not in the folder"))?, file.file_stem().unwrap_or_default());
        let group = format!("{} {sort}", stem.display());
        Ok(Attempt {
            image,
            instruction,
            bounds: bounds.rounded(),
            point: None,
            found: None,
            hit: false,
            group,
        })
    }
}
