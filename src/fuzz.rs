//! Each parser of ours as a function of bytes. None may panic, hang or fill the memory.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use crate::agent::{Agent, Options};
use crate::collect::Batch;
use crate::domain::{Chord, Secrets, Totp, calendar, spoken};
use crate::memory::Memory;
use crate::policy::{Origins, Policy};
use crate::surface::StorageState;
use crate::task::{self, Task, TaskStep};
use crate::trajectory::{self, Trajectory};
use crate::{llm, propose};

type Parse = fn(&[u8]);

/// Each has its seeds in `tests/fuzz/NAME`.
pub const PARSERS: [(&str, Parse); 9] = [
    ("task", task_file),
    ("words", words),
    ("values", values),
    ("reply", reply),
    ("csv", |bytes| {
        in_a_file(bytes, "rows.csv", |file| {
            _ = Batch::read(Task::from_words("{name} {town}"), &[], file, None)
        })
    }),
    ("policy", |bytes| {
        in_a_file(bytes, "policy.yaml", |file| {
            _ = Policy::read(Some(file)).map(|policy| policy.bars("https://a.test/"))
        })
    }),
    ("state", |bytes| in_a_file(bytes, "state.json", |file| _ = StorageState::read(file))),
    ("episodes", episodes),
    ("trajectory", stored_run),
];

fn in_a_file(bytes: &[u8], name: &str, read: impl FnOnce(&Path)) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let file: PathBuf = folder.path().join(name);
    std::fs::write(&file, bytes).expect("room for a file");
    read(&file);
}

/// Steps that were read must read the same once they have been written out.
fn task_file(bytes: &[u8]) {
    in_a_file(bytes, "task.yaml", |file| {
        let steps =
            Task::from_file(file).and_then(|task| task.with_sample_values().resolve()).map(|task| task.steps);
        for step in steps.unwrap_or_default() {
            let TaskStep::Intents(intents) = step else { continue };
            for (written, intent) in task::to_steps(&intents).as_array().into_iter().flatten().zip(&intents) {
                assert_eq!(task::intent_of(written, &[]).as_ref().ok(), Some(intent), "{written}");
            }
        }
    });
}

fn words(bytes: &[u8]) {
    static AGENT: LazyLock<Agent> = LazyLock::new(|| {
        let runtime = tokio::runtime::Runtime::new().expect("threads");
        runtime.block_on(Agent::new(Options::default())).expect("the models")
    });
    _ = AGENT.preview(&Task::from_words(String::from_utf8_lossy(bytes)).var("name", "Ada Quill"));
}

fn values(bytes: &[u8]) {
    let text = &*String::from_utf8_lossy(bytes);
    _ = (calendar::date(text, None), calendar::time(text), spoken::whole(text), spoken::amount(text));
    _ = (spoken::day(text, jiff::civil::date(2028, 2, 29)), text.parse::<Chord>(), Origins::parse(text));
    let now = Duration::from_secs(1 << 31);
    _ = Totp::parse(text).map(|totp| (totp.code(now), totp.pause(now)));
    let (secret, page) = text.split_once('\n').unwrap_or((text, text));
    let mut secrets = Secrets::default();
    secrets.insert("pin", secret);
    _ = secrets.reveal(&secrets.named_in(&secrets.scrub(page)));
}

fn reply(bytes: &[u8]) {
    let text = &*String::from_utf8_lossy(bytes);
    llm::read_in_every_dialect(text);
    propose::read_as_a_plan(text);
}

fn episodes(bytes: &[u8]) {
    in_a_file(bytes, "episodes.jsonl", |file| {
        let memory = Memory::open(file.with_file_name("home")).expect("a new memory");
        if memory.import(file).is_ok() {
            for summary in memory.list().expect("what was imported can be listed") {
                memory.show(summary.id).expect("what was imported can be shown");
            }
        }
    });
}

fn stored_run(bytes: &[u8]) {
    in_a_file(bytes, trajectory::FILE, |file| {
        let folder = file.with_file_name("");
        if let Ok(run) = Trajectory::read(&folder) {
            _ = (trajectory::write_report(&folder), run.may_have_stored());
        }
    });
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_seeds_and_all_that_fuzzing_has_found_do_no_harm() {
        for (name, parse) in super::PARSERS {
            let seeds: Vec<_> = std::fs::read_dir(format!("tests/fuzz/{name}")).unwrap().flatten().collect();
            assert!(!seeds.is_empty(), "{name}");
            seeds.iter().for_each(|seed| parse(&std::fs::read(seed.path()).unwrap()));
        }
    }
}
