//! A browser that starts before it is wanted. Whoever asks first has it.

use std::sync::Arc;

use tokio::sync::Mutex;
use tokio::task::JoinSet;

use super::BrowserOptions;
use super::launch::Process;
use crate::domain::Result;

type Started = Result<(Process, String)>;

#[derive(Clone, Default)]
pub struct HeadStart(Arc<Mutex<JoinSet<Started>>>);

impl HeadStart {
    pub fn begin(options: BrowserOptions) -> Self {
        Self(Arc::new(Mutex::new(JoinSet::from_iter([async move { Process::start(&options).await }]))))
    }

    /// As [`Process::start`].
    pub(super) async fn or_start(&self, options: &BrowserOptions) -> Started {
        let begun = self.0.lock().await.join_next().await;
        match begun {
            Some(Ok(started)) => started,
            _ => Process::start(options).await,
        }
    }
}
