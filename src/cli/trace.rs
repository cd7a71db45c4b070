//! `HANDEYE_TRACE`: when each stage began and ended, in the format that Perfetto and Chromium's profiler open.

use std::fs::File;
use std::path::Path;

use tracing_chrome::{ChromeLayerBuilder, FlushGuard, TraceStyle};
use tracing_subscriber::filter::filter_fn;
use tracing_subscriber::prelude::*;

use super::output::note;

/// The file is whole once the guard is dropped. It holds the stages' names and times, and nothing of the task.
pub fn begin() -> Option<FlushGuard> {
    let path = std::env::var_os("HANDEYE_TRACE").filter(|path| !path.is_empty())?;
    let unwritable = |why: &_| {
        note(&format!("warning: Cannot write {}: {why}. Check HANDEYE_TRACE.", Path::new(&path).display()));
    };
    let file = File::create(&path).inspect_err(unwritable).ok()?;
    let builder = ChromeLayerBuilder::new().writer(file).trace_style(TraceStyle::Async);
    let (layer, guard) = builder.include_locations(false).build();
    let ours = filter_fn(|span| span.target().starts_with(env!("CARGO_CRATE_NAME")));
    tracing::subscriber::set_global_default(tracing_subscriber::registry().with(layer.with_filter(ours)))
        .ok()?;
    Some(guard)
}
