//! What `/proc` tells of processes. Where there is none, only their ancestors are known.

use std::fs;
use std::path::PathBuf;

/// Whether one of its threads is running, or is waiting for a core or the disk.
pub fn is_at_work(process: u32) -> bool {
    let state = |thread: PathBuf| field(&fs::read_to_string(thread.join("stat")).ok()?, 0);
    threads(process).filter_map(state).any(|state: char| matches!(state, 'R' | 'D'))
}

pub fn has_ended(process: u32) -> bool {
    cfg!(target_os = "linux") && threads(process).next().is_none()
}

/// The process, and all that descend from it.
pub fn family(process: u32) -> Vec<u32> {
    let (mut family, mut next) = (vec![process], 0);
    while let Some(&parent) = family.get(next) {
        let lists = threads(parent).filter_map(|thread| fs::read_to_string(thread.join("children")).ok());
        for list in lists {
            family.extend(list.split_whitespace().filter_map(|child| child.parse::<u32>().ok()));
        }
        next += 1;
    }
    family
}

#[cfg(not(target_os = "linux"))]
pub fn ancestors(process: u32) -> Vec<u32> {
    use sysinfo::{Pid, ProcessRefreshKind, RefreshKind, System};

    let all =
        System::new_with_specifics(RefreshKind::nothing().with_processes(ProcessRefreshKind::nothing()));
    let parent = |child: &Pid| all.process(*child)?.parent();
    // Windows reuses the number of a parent that has ended, which can close a circle.
    let line = std::iter::successors(Some(Pid::from_u32(process)), parent).skip(1).take(64);
    // All that a user starts there descends from Explorer, whose windows are no terminal.
    let is_a_host =
        |id: &Pid| all.process(*id).is_some_and(|host| !host.name().eq_ignore_ascii_case("explorer.exe"));
    line.filter(is_a_host).map(Pid::as_u32).collect()
}

#[cfg(target_os = "linux")]
pub fn ancestors(process: u32) -> Vec<u32> {
    let parent = |child: &u32| field(&fs::read_to_string(format!("/proc/{child}/stat")).ok()?, 1);
    std::iter::successors(Some(process), parent).skip(1).filter(|ancestor| *ancestor > 1).collect()
}

fn threads(process: u32) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten().map(|thread| thread.path())
}

/// Counts from the state, which follows a name that may hold anything.
fn field<T: std::str::FromStr>(stat: &str, index: usize) -> Option<T> {
    stat.rsplit_once(") ")?.1.split(' ').nth(index)?.parse().ok()
}
