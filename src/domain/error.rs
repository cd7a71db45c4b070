use std::fmt::Display;

/// A result whose failure is an [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Bad input or a broken set-up: what is wrong, and how to mend it.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{problem}. {mend}.")]
pub struct Error {
    problem: String,
    mend: String,
    /// A budget ran out, which ends a run and is no fault.
    pub(crate) is_limit: bool,
}

impl Error {
    pub(crate) fn new(problem: impl Display, mend: impl Display) -> Self {
        let sentence = |text: String| text.trim().trim_end_matches('.').to_owned();
        Self { problem: sentence(problem.to_string()), mend: sentence(mend.to_string()), is_limit: false }
    }

    pub(crate) fn limit(problem: impl Display, mend: impl Display) -> Self {
        Self { is_limit: true, ..Self::new(problem, mend) }
    }

    /// What is wrong.
    pub fn problem(&self) -> &str {
        &self.problem
    }

    /// What the user can do about it.
    pub fn mend(&self) -> &str {
        &self.mend
    }
}
