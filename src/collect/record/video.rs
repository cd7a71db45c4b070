//! The key frames of a screen recording, through ffmpeg: the screens that stood still, each unlike the one before.

use std::path::Path;
use std::process::Stdio;

use image::RgbImage;
use tokio::io::AsyncReadExt;
use tokio::process::Command;

use crate::domain::{Error, Result};
use crate::sight::picture;

const SAMPLING: &str = "fps=2";
const LONGEST_SECONDS: &str = "1800";
const MOST_KEY_FRAMES: usize = 16;
/// Frames are compared as grey thumbnails of this size.
const THUMBNAIL: (usize, usize) = (320, 180);
/// More of a thumbnail's pixels than a pointer or a caret changes, and fewer than a word does.
const LEAST_CHANGE: usize = 24;
/// A screen that never stands still is taken as it is after so many samples.
const LONGEST_MOTION: usize = 10;

type Thumbnail = Vec<u8>;

#[derive(Default)]
struct Picker {
    /// Each with the number of its sample.
    keys: Vec<(usize, Thumbnail)>,
    last: Option<(usize, Thumbnail)>,
    in_motion: usize,
}

impl Picker {
    fn see(&mut self, next: Thumbnail) {
        let number = self.last.as_ref().map_or(0, |(last, _)| last + 1);
        let Some(last) = self.last.replace((number, next.clone())) else { return };
        self.in_motion =
            if change(&last.1, &next) < LEAST_CHANGE { 0 } else { (self.in_motion + 1) % LONGEST_MOTION };
        if self.in_motion == 0 {
            self.offer(last);
        }
    }

    /// With too many, the one that adds least goes, but never the first or the latest.
    fn offer(&mut self, sample: (usize, Thumbnail)) {
        let is_new = self.keys.last().is_none_or(|(_, key)| change(key, &sample.1) >= LEAST_CHANGE);
        self.keys.extend(is_new.then_some(sample));
        if self.keys.len() > MOST_KEY_FRAMES {
            let to_the_next = |index: &usize| change(&self.keys[*index].1, &self.keys[index + 1].1);
            let least = (1..MOST_KEY_FRAMES).min_by_key(to_the_next);
            if let Some(index) = least {
                self.keys.remove(index);
            }
        }
    }

    /// A recording may stop the moment that its outcome shows.
    fn numbers(mut self) -> Vec<usize> {
        if let Some(last) = self.last.take() {
            self.offer(last);
        }
        self.keys.into_iter().map(|(number, _)| number).collect()
    }
}

fn change(one: &[u8], other: &[u8]) -> usize {
    if one == other { 0 } else { one.iter().zip(other).filter(|(old, new)| old.abs_diff(**new) > 16).count() }
}

pub async fn key_frames(video: &Path) -> Result<Vec<RgbImage>> {
    let unreadable = |why: &dyn std::fmt::Display| {
        Error::new(
            format!("Cannot read the video {}: {why}", video.display()),
            "Give a file that ffmpeg can play",
        )
    };
    // Opening a pipe could wait for ever.
    if !video.metadata().map_err(|why| unreadable(&why))?.is_file() {
        return Err(unreadable(&"it is not a file"));
    }
    let folder = tempfile::tempdir().map_err(|why| unreadable(&why))?;
    let log = folder.path().join("log");
    let start = |filters: String, output: &[&str]| {
        let mut ffmpeg = Command::new("ffmpeg");
        // A playlist could name an address.
        ffmpeg.args(["-nostdin", "-v", "error", "-protocol_whitelist", "file", "-t", LONGEST_SECONDS, "-i"]);
        ffmpeg
            .arg(std::path::absolute(video)?)
            .args(["-an", "-vf", &format!("{SAMPLING},{filters}")])
            .args(output);
        ffmpeg.current_dir(folder.path()).stdout(Stdio::piped()).stderr(std::fs::File::create(&log)?);
        ffmpeg.kill_on_drop(true).spawn()
    };
    let not_started = |why| {
        Error::new(
            format!("ffmpeg, which --video needs, did not start: {why}"),
            "Install it: on Debian, `apt install ffmpeg`",
        )
    };
    let complaint = || {
        let said = std::fs::read_to_string(&log).unwrap_or_default();
        unreadable(
            &said.lines().last().and_then(|line| line.rsplit(": ").next()).unwrap_or("it has no pictures"),
        )
    };

    let (width, height) = THUMBNAIL;
    let shrinking = format!("scale={width}:{height}:flags=area,format=gray");
    let mut sampling = start(shrinking, &["-f", "rawvideo", "-"]).map_err(not_started)?;
    let mut samples = sampling.stdout.take().expect("stdout is piped");
    let (mut picker, mut thumbnail) = (Picker::default(), vec![0; width * height]);
    while samples.read_exact(&mut thumbnail).await.is_ok() {
        picker.see(thumbnail.clone());
    }
    let numbers = picker.numbers();
    if !sampling.wait().await.is_ok_and(|status| status.success()) || numbers.is_empty() {
        return Err(complaint());
    }

    let chosen: Vec<String> = numbers.iter().map(|number| format!("eq(n,{number})")).collect();
    let choosing = format!("select='{}',setpts=N/TB,scale='min(1920,iw)':-1", chosen.join("+"));
    let mut saving = start(choosing, &["-r", "1", "-pix_fmt", "rgb24", "%d.png"]).map_err(not_started)?;
    if !saving.wait().await.is_ok_and(|status| status.success()) {
        return Err(complaint());
    }
    (1..=numbers.len()).map(|number| picture::open(&folder.path().join(format!("{number}.png")))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn picked(shades: impl IntoIterator<Item = u8>) -> Vec<usize> {
        let mut picker = Picker::default();
        shades.into_iter().for_each(|shade| picker.see(vec![shade; 100]));
        picker.numbers()
    }

    #[test]
    fn a_passing_frame_is_no_key_frame_but_the_last_is() {
        assert_eq!(picked([0, 0, 0, 50, 100, 100, 101, 200]), [0, 4, 7]);
    }

    #[test]
    fn a_long_recording_keeps_its_beginning_and_its_end() {
        let numbers = picked((0..400u32).map(|sample| (sample / 2 % 5 * 50) as u8));
        assert_eq!((numbers.len(), numbers[0], numbers[MOST_KEY_FRAMES - 1]), (MOST_KEY_FRAMES, 0, 398));
    }
}
