//! Times sight by itself, with no start-up and no decoding of files in the figure.

use std::io::{BufRead, Write};
use std::path::PathBuf;
use std::time::Instant;

use image::{RgbImage, imageops};
use serde::Deserialize;
use serde_json::json;

use crate::agent::Agent;
use crate::domain::{Error, Result};
use crate::sight::{Afterimage, Sight, picture};

#[derive(Deserialize)]
struct Trial {
    /// Each is the screenshots of one run, in order. The runs go on at the same time.
    runs: Vec<Vec<PathBuf>>,
    scale: f32,
}

/// Reads one trial from each line, and writes a line with the seconds of each of its looks. `bench/speed/looks.py` is the other end.
pub fn time_looks(agent: &Agent, trials: impl BufRead, mut out: impl Write) -> Result<()> {
    let broken = |cause: &dyn std::fmt::Display| {
        Error::new(format!("The timing broke off: {cause}"), "Run it through `make bench`")
    };
    for line in trials.lines() {
        let Trial { runs, scale } =
            serde_json::from_str(&line.map_err(|why| broken(&why))?).map_err(|why| broken(&why))?;
        let open = |run: &Vec<PathBuf>| run.iter().map(|path| picture::open(path)).collect();
        let runs: Vec<Vec<RgbImage>> = runs.iter().map(open).collect::<Result<_>>()?;
        // A sight of its own knows no line of an earlier trial.
        let sight = Sight::load(&agent.runtime)?;
        // Upside down, a picture warms the models and the memory, and shares no line with itself.
        for first in runs.iter().flatten().take(1) {
            sight.look_after(&mut Afterimage::default(), &imageops::rotate180(first), scale)?;
        }
        let time = |run: &[RgbImage]| {
            let mut last = Afterimage::default();
            let look = |image| {
                let began = Instant::now();
                sight.look_after(&mut last, image, scale).map(|_| began.elapsed().as_secs_f64())
            };
            run.iter().map(look).collect::<Result<Vec<f64>>>()
        };
        let seconds = std::thread::scope(|scope| {
            let workers: Vec<_> = runs.iter().map(|run| scope.spawn(|| time(run))).collect();
            workers
                .into_iter()
                .map(|worker| worker.join().map_err(|_| broken(&"a look failed"))?)
                .collect::<Result<Vec<_>>>()
        })?;
        writeln!(out, "{}", json!({ "seconds": seconds, "provider": agent.provider() }))
            .map_err(|why| broken(&why))?;
    }
    Ok(())
}
