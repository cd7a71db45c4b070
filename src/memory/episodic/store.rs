//! Episodes in SQLite.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use rusqlite::{
    Connection, ErrorCode, OptionalExtension, Params, Row, Transaction, TransactionBehavior, params,
};
use serde::de::DeserializeOwned;
use serde_json::json;

use super::episode::{Episode, Move};
use crate::domain::{Error, Result};
use crate::memory::Summary;

/// The store's version is the number of these that it has had.
const MIGRATIONS: [&str; 1] = [include_str!("../../../memory/0001_episodes.sql")];
const APPLICATION_ID: i64 = 0x6865_7965;
const WAIT_FOR_A_WRITER: Duration = Duration::from_secs(10);
const USUAL_CAP_MEGABYTES: i64 = 256;

pub struct Store {
    connection: Mutex<Connection>,
    path: PathBuf,
    cap_bytes: i64,
}

type Failure = Box<dyn std::error::Error>;

impl Store {
    pub fn open(home: &Path) -> Result<Self> {
        let (path, cap_bytes) = (home.join("memory.sqlite"), cap_bytes()?);
        let connection =
            std::fs::create_dir_all(home).map_err(Failure::from).and_then(|()| Ok(Connection::open(&path)?));
        let store =
            Self { connection: connection.map_err(|why| unusable(&path, &why))?.into(), path, cap_bytes };
        match store.with(prepare)? {
            version if version > MIGRATIONS.len() => Err(Error::new(
                format!(
                    "The memory {} has format {version}, and this handeye reads up to {}",
                    store.path.display(),
                    MIGRATIONS.len()
                ),
                "Update handeye, or pass another --home",
            )),
            _ => Ok(store),
        }
    }

    /// Each takes the place of an older episode of the same task and outcome. A success also ends the task's warning.
    pub fn add(&self, episodes: &[Episode]) -> Result<()> {
        self.add_each(episodes.iter().cloned().map(Ok)).map(drop)
    }

    /// Adds all or none, and gives how many.
    pub fn add_each(&self, episodes: impl Iterator<Item = Result<Episode>>) -> Result<usize> {
        self.with(|connection| {
            let (change, mut count) = (connection.transaction_with_behavior(TransactionBehavior::Immediate)?, 0);
            for episode in episodes {
                match episode {
                    Ok(episode) => insert(&change, &episode)?,
                    Err(unreadable) => return Ok(Err(unreadable)),
                }
                count += 1;
            }
            let evict = "DELETE FROM episodes WHERE id IN (SELECT id FROM \
                (SELECT id, sum(bytes) OVER (ORDER BY used DESC, id DESC) AS with_the_newer FROM episodes) WHERE with_the_newer > ?)";
            change.execute(evict, [self.cap_bytes])?;
            change.commit()?;
            Ok(Ok(count))
        })?
    }

    pub fn mark_used(&self, ids: &[i64]) -> Result<()> {
        let mark = "UPDATE episodes SET used = (SELECT max(used) + 1 FROM episodes) WHERE id IN (SELECT value FROM json_each(?))";
        self.with(|connection| Ok(connection.execute(mark, [json!(ids).to_string()]).map(drop)?))
    }

    /// With no id, all of them.
    pub fn remove(&self, id: Option<i64>) -> Result<usize> {
        self.with(|connection| {
            let count = connection.execute("DELETE FROM episodes WHERE id = coalesce(?, id)", [id])?;
            connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?;
            Ok(count)
        })
    }

    pub fn summaries(&self, id: Option<i64>) -> Result<Vec<Summary>> {
        let all =
            "SELECT id, app, task, done, learned FROM episodes WHERE id = coalesce(?, id) ORDER BY id DESC";
        self.rows(all, [id], |row| {
            Ok(Summary {
                id: row.get(0)?,
                app: row.get(1)?,
                task: row.get(2)?,
                done: row.get(3)?,
                learned: row.get(4)?,
            })
        })
    }

    pub fn episode(&self, id: i64) -> Result<Option<Episode>> {
        let moves = self.bodies("SELECT episode, body FROM moves WHERE episode = ? ORDER BY id", [id])?;
        let episode = self.bodies("SELECT id, body FROM episodes WHERE id = ?", [id])?.pop();
        Ok(episode.map(|(_, episode)| Episode {
            moves: moves.into_iter().map(|(_, step)| step).collect(),
            ..episode
        }))
    }

    /// The application's latest such episodes, without their moves.
    pub fn with_routes_or_warnings(&self, app: &str, most: usize) -> Result<Vec<(i64, Episode)>> {
        self.bodies(
            "SELECT id, body FROM episodes WHERE app = ? AND has_routes ORDER BY used DESC LIMIT ?",
            params![app, most as i64],
        )
    }

    /// With their episodes' ids, the newest episode's first.
    pub fn moves(&self, app: &str, wording: &str, most: usize) -> Result<Vec<(i64, Move)>> {
        let latest =
            "SELECT episode, body FROM moves WHERE app = ? AND wording = ? ORDER BY episode DESC LIMIT ?";
        self.bodies(latest, params![app, wording, most as i64])
    }

    /// One move for each wording among the application's latest.
    pub fn wordings(&self, app: &str, most: usize) -> Result<Vec<(i64, Move)>> {
        let latest = "SELECT episode, body FROM moves WHERE id IN \
            (SELECT max(id) FROM (SELECT id, wording FROM moves WHERE app = ? ORDER BY id DESC LIMIT ?) GROUP BY wording)";
        self.bodies(latest, params![app, most as i64])
    }

    fn bodies<T: DeserializeOwned>(&self, query: &str, values: impl Params) -> Result<Vec<(i64, T)>> {
        self.rows(query, values, |row| Ok((row.get(0)?, serde_json::from_str(row.get_ref(1)?.as_str()?)?)))
    }

    fn rows<T>(
        &self,
        query: &str,
        values: impl Params,
        read: impl Fn(&Row) -> std::result::Result<T, Failure>,
    ) -> Result<Vec<T>> {
        self.with(|connection| connection.prepare_cached(query)?.query_and_then(values, read)?.collect())
    }

    fn with<T>(&self, work: impl FnOnce(&mut Connection) -> std::result::Result<T, Failure>) -> Result<T> {
        work(&mut self.connection.lock().unwrap_or_else(PoisonError::into_inner))
            .map_err(|why| unusable(&self.path, &why))
    }
}

fn cap_bytes() -> Result<i64> {
    let Some(given) = std::env::var("HANDEYE_MEMORY_MB").ok().filter(|given| !given.is_empty()) else {
        return Ok(USUAL_CAP_MEGABYTES << 20);
    };
    match given.parse::<i64>() {
        Ok(megabytes) if (1..1 << 20).contains(&megabytes) => Ok(megabytes << 20),
        _ => Err(Error::new("HANDEYE_MEMORY_MB is no size", "Set it to a whole number from 1")),
    }
}

fn unusable(path: &Path, why: &dyn Display) -> Error {
    let problem = format!("Cannot use the memory {}: {why}", path.display());
    Error::new(problem, "Free some space if the disk is full, or else move that file away to start afresh")
}

/// Gives the version that the store had. Nothing is written to one that is newer, or not ours.
fn prepare(connection: &mut Connection) -> std::result::Result<usize, Failure> {
    connection.busy_timeout(WAIT_FOR_A_WRITER)?;
    let version = |connection: &Connection| -> std::result::Result<usize, Failure> {
        let facts = "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version, pragma_application_id";
        match connection.query_row(facts, [], |row| {
            Ok((row.get::<_, u32>(0)?, row.get::<_, i64>(1)?, row.get::<_, i64>(2)?))
        })? {
            (version, APPLICATION_ID, _) | (version @ 0, 0, 0) => Ok(version as usize),
            _ => Err("it is another program's database".into()),
        }
    };
    let found = version(connection)?;
    if found < MIGRATIONS.len() {
        write_ahead(connection)?;
        let change = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        // Another process may have got here first.
        for (done, migration) in (1..).zip(MIGRATIONS).skip(version(&change)?) {
            change.execute_batch(&format!(
                "{migration}; PRAGMA user_version = {done}; PRAGMA application_id = {APPLICATION_ID}"
            ))?;
        }
        change.commit()?;
    }
    connection
        .execute_batch("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL")?;
    Ok(found)
}

/// SQLite does not wait for the lock that this change needs.
fn write_ahead(connection: &Connection) -> rusqlite::Result<()> {
    let began = Instant::now();
    loop {
        match connection.query_row("PRAGMA journal_mode = WAL", [], |_| Ok(())).optional() {
            Err(why)
                if why.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
                    && began.elapsed() < WAIT_FOR_A_WRITER =>
            {
                std::thread::sleep(Duration::from_millis(10))
            }
            ended => return ended.map(drop),
        }
    }
}

fn insert(change: &Transaction, episode: &Episode) -> std::result::Result<(), Failure> {
    let Episode { app, task, warning, routes, .. } = episode;
    let body = json!(Episode { moves: Vec::new(), ..episode.clone() }).to_string();
    let moves: Vec<(&str, String)> =
        episode.moves.iter().map(|step| (step.wording.as_str(), json!(step).to_string())).collect();
    let bytes = body.len() + moves.iter().map(|(_, body)| body.len()).sum::<usize>();
    let (done, now) = (warning.is_none(), format!("{:.0}", jiff::Timestamp::now()));
    change
        .prepare_cached("DELETE FROM episodes WHERE app = ? AND task = ? AND done <= ?")?
        .execute(params![app, task, done])?;
    let add = "INSERT INTO episodes (app, task, done, has_routes, learned, used, bytes, body) \
        VALUES (?, ?, ?, ?, ?, (SELECT coalesce(max(used), 0) + 1 FROM episodes), ?, ?)";
    let id = change.prepare_cached(add)?.insert(params![
        app,
        task,
        done,
        !done || !routes.is_empty(),
        now,
        bytes as i64,
        body
    ])?;
    let mut add =
        change.prepare_cached("INSERT INTO moves (episode, app, wording, body) VALUES (?, ?, ?, ?)")?;
    moves.iter().try_for_each(|(wording, body)| Ok(add.execute(params![id, app, wording, body]).map(drop)?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::memory::episodic::episode::Bytes;

    fn episode(task: &str, bytes: usize) -> Episode {
        let meaning = Bytes(vec![1; bytes]);
        Episode {
            app: "app".into(),
            task: task.into(),
            meaning,
            warning: None,
            routes: vec![],
            moves: vec![],
        }
    }

    fn tasks(store: &Store) -> Vec<String> {
        store.summaries(None).unwrap().into_iter().map(|summary| summary.task).collect()
    }

    #[test]
    fn many_writers_share_a_new_store() {
        let home = tempfile::tempdir().unwrap();
        std::thread::scope(|threads| {
            for writer in 0..8 {
                let home = home.path();
                threads.spawn(move || {
                    (0..5).for_each(|run| {
                        Store::open(home).unwrap().add(&[episode(&format!("{writer} {run}"), 9)]).unwrap()
                    })
                });
            }
        });
        assert_eq!(tasks(&Store::open(home.path()).unwrap()).len(), 40);
    }

    #[test]
    fn the_least_recently_used_is_evicted() {
        let home = tempfile::tempdir().unwrap();
        let store = Store { cap_bytes: 3500, ..Store::open(home.path()).unwrap() };
        store.add(&[episode("first", 1000), episode("second", 1000)]).unwrap();
        store.mark_used(&[1]).unwrap();
        store.add(&[episode("third", 1000)]).unwrap();
        assert_eq!(tasks(&store), ["third", "first"]);
    }

    #[test]
    fn a_full_disk_loses_nothing_that_was_stored() {
        let home = tempfile::tempdir().unwrap();
        let store = Store::open(home.path()).unwrap();
        store.add(&[episode("task", 9)]).unwrap();
        store
            .with(|connection| Ok(connection.query_row("PRAGMA max_page_count = 1", [], |_| Ok(()))?))
            .unwrap();
        assert!(store.add(&[episode("task", 1 << 20)]).unwrap_err().to_string().contains("full"));
        assert_eq!(Store::open(home.path()).unwrap().episode(1).unwrap().unwrap().meaning.0.len(), 9);
    }

    #[test]
    fn a_damaged_foreign_or_newer_store_is_left_as_it_is() {
        let newer = format!("PRAGMA user_version = 99; PRAGMA application_id = {APPLICATION_ID}");
        for (made, told) in [
            (None, "not a database"),
            (Some("CREATE TABLE theirs (x)"), "another program"),
            (Some(&*newer), "Update handeye"),
        ] {
            let home = tempfile::tempdir().unwrap();
            let path = home.path().join("memory.sqlite");
            match made {
                Some(statements) => Connection::open(&path).unwrap().execute_batch(statements).unwrap(),
                None => std::fs::write(&path, "torn ".repeat(999)).unwrap(),
            }
            let before = std::fs::read(&path).unwrap();
            assert!(Store::open(home.path()).err().unwrap().to_string().contains(told), "{told}");
            assert_eq!(std::fs::read(&path).unwrap(), before);
        }
    }
}
