//! Where a model came from, so that an error can say what to mend.

use std::fmt::Display;
use std::path::PathBuf;

use crate::domain::Error;

#[derive(Clone)]
pub struct Origin {
    pub file: &'static str,
    /// None for built-in bytes.
    pub path: Option<PathBuf>,
}

impl Origin {
    pub fn error(&self, fault: impl Display) -> Error {
        let card = format!("models/{}.md", self.file.split(['-', '.']).next().unwrap_or_default());
        match &self.path {
            Some(path) => Error::new(
                format!("The model {} {fault}", path.display()),
                format!("Replace it with an ONNX file that has the tensors stated in {card}, or remove it"),
            ),
            None => Error::new(
                format!("The built-in model {} {fault}", self.file),
                format!("Try --device cpu with ORT_DYLIB_PATH unset; its tensors are stated in {card}"),
            ),
        }
    }
}
