//! A run's events as progress notifications.

use handeye::Event;
use rmcp::RoleServer;
use rmcp::model::ProgressNotificationParam;
use rmcp::service::RequestContext;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

pub struct Reporter(UnboundedSender<String>);

impl Reporter {
    pub fn sink(self) -> impl FnMut(Event) + Send {
        move |event| _ = crate::cli::progress_line(event).map(|line| self.0.send(line.trim().to_owned()))
    }
}

/// Every notification has gone out before the result is given.
pub async fn reporting<Work: Future>(
    call: &RequestContext<RoleServer>,
    work: impl FnOnce(Reporter) -> Work,
) -> Work::Output {
    let (sender, mut lines) = unbounded_channel();
    let forward = async {
        let mut count = 0.0;
        while let Some((line, token)) = lines.recv().await.zip(call.meta.get_progress_token()) {
            count += 1.0;
            _ = call
                .peer
                .notify_progress(ProgressNotificationParam::new(token, count).with_message(line))
                .await;
        }
    };
    tokio::join!(work(Reporter(sender)), forward).0
}
