//! A collection as JUnit XML: a suite for each task, and a case for each rollout.

use std::path::Path;
use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::collect::disk::{unwritable, write_whole};
use crate::collect::store::{Index, Record, Store, Verdict};
use crate::domain::Result;
use crate::trajectory::{self, Trajectory};

pub fn write_junit(store: &Store, index: &Index, path: &Path) -> Result<()> {
    let records: Vec<&Record> = index.records.values().collect();
    let mut report = Report::new("handeye");
    for of_a_task in records.chunk_by(|one, other| one.key.task == other.key.task) {
        let mut suite = TestSuite::new(&of_a_task[0].key.task);
        suite.set_time(time_of(of_a_task)).add_test_cases(of_a_task.iter().map(|record| case(store, record)));
        report.add_test_suite(suite);
    }
    let xml = report.set_time(time_of(&records)).to_string().map_err(|why| unwritable(path, why))?;
    path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(|why| unwritable(path, why))?;
    write_whole(path, xml.as_bytes())
}

fn case(store: &Store, record: &Record) -> TestCase {
    let mut status = match record.outcome {
        Verdict::Pass => TestCaseStatus::success(),
        Verdict::Fail => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Verdict::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
        Verdict::Unknown => TestCaseStatus::skipped(),
    };
    status.set_message(&record.reason);
    if let Some(claim) = &record.claim {
        status.set_description(format!("The agent's claim: {}. {}", claim.status, claim.reason));
    }
    let mut case = TestCase::new(record.key.to_string(), status);
    case.set_classname(&record.key.task).set_time(time_of(&[record]));
    if let Some(folder) = store.folder_of(&record.key).filter(|_| record.outcome == Verdict::Fail)
        && let Some(last) = Trajectory::read(&folder).ok().and_then(|run| run.last)
    {
        case.set_system_out(format!(
            "[[ATTACHMENT|{}]]",
            folder.join(trajectory::IMAGES).join(last.image).display()
        ));
    }
    case
}

fn time_of(records: &[&Record]) -> Duration {
    Duration::try_from_secs_f64(records.iter().map(|record| record.seconds).sum()).unwrap_or_default()
}
