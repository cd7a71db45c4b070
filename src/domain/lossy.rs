//! Paths in results. Serde refuses one that is not UTF-8, and the result of work that was done must not be lost for that.

use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};

fn mended(path: &Path) -> PathBuf {
    path.to_string_lossy().into_owned().into()
}

pub fn path<S: Serializer>(path: &Path, out: S) -> Result<S::Ok, S::Error> {
    mended(path).serialize(out)
}

pub fn optional_path<S: Serializer>(path: &Option<PathBuf>, out: S) -> Result<S::Ok, S::Error> {
    path.as_deref().map(mended).serialize(out)
}

pub fn paths<S: Serializer>(paths: &[PathBuf], out: S) -> Result<S::Ok, S::Error> {
    out.collect_seq(paths.iter().map(|path| mended(path)))
}
