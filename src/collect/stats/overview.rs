//! A collection as one page, with a link to each rollout's report.

use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use crate::collect::store::{Record, Store};
use crate::domain::{Error, Result};
use crate::trajectory::{Template, write_report};

const TEMPLATE: Template = Template {
    html: include_str!("../../../assets/report/collection.html"),
    script: include_str!("../../../assets/report/collection.js"),
};

/// Writes `report.html` into the collection's folder and into each rollout's.
pub async fn write_overview(store: &Store) -> Result<PathBuf> {
    let elsewhere =
        || Error::new("A report needs the screenshots beside it", "Copy the collection into a folder first");
    let (folder, index) = (store.folder().ok_or_else(elsewhere)?, store.filled_index().await?);
    let rows: Vec<Json> = index.records.values().map(|record| row(store, folder, record)).collect();
    let page = json!({
        "name": folder.file_name().map(|name| name.to_string_lossy()),
        "statistics": super::statistics(&index, &[])?,
        "rows": json!(rows).to_string(),
    });
    TEMPLATE.write(folder, &page)
}

fn row(store: &Store, root: &Path, record: &Record) -> Json {
    // A rollout that could not begin has no trajectory.
    let report = store.folder_of(&record.key).and_then(|folder| write_report(folder).ok());
    let path = report.as_deref().and_then(|report| report.strip_prefix(root).ok());
    let claim = record.claim.as_ref();
    json!({
        "key": record.key.to_string(),
        "task": record.key.task,
        "outcome": record.outcome,
        "reason": record.reason,
        "claim": claim.map(|claim| claim.status),
        "account": claim.map(|claim| &claim.reason),
        "steps": claim.map_or(0, |claim| claim.steps),
        "tokens": claim.map_or(0, |claim| claim.tokens.input.saturating_add(claim.tokens.output)),
        "seconds": record.seconds,
        "path": path.map(|path| path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>()),
    })
}
