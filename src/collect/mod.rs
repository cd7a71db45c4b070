//! Many runs at once, and what is made of them: collections, exports, tuned models, results by row, and recordings.

mod disk;
mod explore;
mod export;
mod gather;
mod harvest;
mod label;
mod record;
mod rows;
mod runs;
mod screenspot;
mod stats;
mod stopwatch;
mod store;
mod tune;

use std::path::Path;

use sha2::{Digest, Sha256};
use tokio_util::sync::CancellationToken;

use crate::agent::{Agent, Manner, Options, Outcome};
use crate::domain::{Error, Result, Status};
use crate::task::Fixture;
pub use explore::{Expedition, Explored, explore};
pub use export::{Coordinates, Export, Format, export};
pub use gather::{Entry, News, Order, Shard, Tally, collect};
pub use harvest::harvest;
pub use record::{Recorded, follow_video, record};
pub use rows::{Batch, RowNews, RowTally};
pub use runs::{Pruned, Pruning, latest_run, prune};
pub use screenspot::{Annotated, Hits, Scored};
pub use stats::{Comparison, Counts, Estimate, Statistics, compare, statistics, write_junit, write_overview};
pub use stopwatch::time_looks;
pub use store::{Store, Verdict};
pub use tune::{Answers, Tuned, tune};

fn refuse_a_shared_browser(options: &Options) -> Result<()> {
    let problem = "With --cdp or --profile, the runs would share their cookies";
    match options.cdp.is_some() || options.profile.is_some() {
        true => {
            Err(Error::new(problem, "Leave it out, and log in as a step of the task or with --storage-state"))
        }
        false => Ok(()),
    }
}

/// Sets the fixture up and runs its task. The reset is the caller's.
async fn run_in(
    fixture: &mut Fixture,
    agent: &Agent,
    home: &Path,
    manner: Manner<'_>,
    stop: &CancellationToken,
) -> Result<Outcome> {
    fixture.set_up(stop.cancelled()).await?;
    let start = agent.start(&fixture.task, home, stop.cancelled()).await?;
    let outcome = agent.carry_out(start, manner, drop, stop.cancelled()).await?;
    if outcome.status == Status::Error {
        fixture.check_the_background()?;
    }
    Ok(outcome)
}

/// An interruption only asks the work to stop, so that it can close its browsers and reset its applications.
async fn heeding<T>(
    interrupted: impl Future<Output = ()>,
    stop: &CancellationToken,
    work: impl Future<Output = T>,
) -> T {
    let heed = async {
        interrupted.await;
        stop.cancel();
        std::future::pending().await
    };
    tokio::select! {
        biased;
        never = heed => never,
        made = work => made,
    }
}

/// The same on every machine and in every release, so that it may be stored.
fn seed_of(texts: &[impl AsRef<[u8]>]) -> u64 {
    let hash =
        texts.iter().fold(Sha256::new(), |hash, text| hash.chain_update(text).chain_update([0])).finalize();
    hash[..8].iter().fold(0, |seed, byte| seed << 8 | u64::from(*byte))
}

fn digest(texts: &[impl AsRef<[u8]>]) -> String {
    format!("{:016x}", seed_of(texts))
}
