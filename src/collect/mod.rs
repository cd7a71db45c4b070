//! Many runs at once, and what is made of them: collections, exports, tuned models, results by row, and recordings.

mod gather;
mod harvest;
mod label;
mod record;
mod stats;
mod store;

use sha2::{Digest, Sha256};

pub use gather::{Entry, News, Order, Shard, Tally, collect};
pub use harvest::harvest;
pub use record::{Recorded, follow_video, record};
pub use stats::{Comparison, Counts, Estimate, Statistics, compare, statistics, write_junit};
pub use store::{Store, Verdict};

/// The same on every machine and in every release, so that it may be stored.
fn seed_of(texts: &[&str]) -> u64 {
    let hash = texts.iter().fold(Sha256::new(), |hash, text| hash.chain_update(text).chain_update([0])).finalize();
    hash[..8].iter().fold(0, |seed, byte| seed << 8 | u64::from(*byte))
}

fn digest(texts: &[&str]) -> String {
    format!("{:016x}", seed_of(texts))
}
