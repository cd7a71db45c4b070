//! The desktop: real programs, through the system's own input. `docs/desktop.md` describes it.
//!
//! The system's calls block, so an [`Operator`] makes them on a thread of its own.

mod focus;
mod gesture;
mod launch;
mod layout;
mod operator;
mod person;
#[cfg(any(not(target_os = "linux"), feature = "wayland"))]
mod portable;
#[cfg(target_os = "linux")]
mod private;
mod process;
mod settle;
mod started;
mod system;
mod typing;
mod watch;
#[cfg(target_os = "linux")]
mod x11;

use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use async_trait::async_trait;
use tokio::sync::oneshot;
use tokio::sync::watch::{Receiver, channel};
use tokio_util::sync::CancellationToken;

use self::operator::Operator;
pub use self::person::STOP_KEY;
use super::{Activity, Control, Delivery, Frame, Input, Surface, Watched};
use crate::domain::{Action, Error, Program, Result, Secrets};

/// How often an idle operator looks for a person.
const VIGIL: Duration = Duration::from_millis(20);
const ANSWER_LIMIT: Duration = Duration::from_secs(40);
/// A display that has stopped answering must not keep the process alive.
const EXIT_LIMIT: Duration = Duration::from_secs(8);

#[derive(Debug, Clone, Default)]
pub struct DesktopOptions {
    /// A program and its arguments. Empty where the run takes the desktop as it is.
    pub launch: Vec<String>,
    /// Where the program starts.
    pub folder: Option<PathBuf>,
    /// The folder that it is to take for the user's, so that it keeps its settings there.
    pub home: Option<PathBuf>,
    /// The size of a private display to use in place of the user's.
    pub private: Option<(u32, u32)>,
    /// The name of a program to go on with, which must still be open.
    pub rejoin: Option<String>,
}

type Job = Box<dyn FnOnce(&mut Operator) + Send>;

/// Dropping it lets go of all that is held, and ends a private display.
pub struct Desktop {
    jobs: Option<mpsc::Sender<Job>>,
    /// Disconnects once the operator has tidied up.
    ended: mpsc::Receiver<()>,
    control: Receiver<Control>,
    program: Option<Program>,
}

impl Desktop {
    /// Returns once the program's window is at rest.
    pub async fn open(options: DesktopOptions) -> Result<Self> {
        Self::connect(options.clone()).await?.begin(options).await
    }

    /// The system, its monitors and its windows, in words. Touches nothing, but for launching a program.
    pub async fn describe(options: DesktopOptions) -> Result<String> {
        let connected = tokio::time::timeout(ANSWER_LIMIT, Self::connect(options.clone())).await;
        let silent = |_| Error::new("The display does not answer", "Check that its session is running");
        let desktop = connected.map_err(silent)??;
        let mut desktop = if options.launch.is_empty() { desktop } else { desktop.begin(options).await? };
        tokio::time::timeout(ANSWER_LIMIT, desktop.ask(Operator::describe)).await.map_err(silent)?
    }

    async fn begin(mut self, options: DesktopOptions) -> Result<Self> {
        self.program = self.ask(move |operator| operator.begin(&options)).await?;
        Ok(self)
    }

    async fn connect(options: DesktopOptions) -> Result<Self> {
        let ((jobs, queue), (alive, ended)) = (mpsc::channel(), mpsc::channel());
        let ((tell, control), (opened, opening)) = (channel(Control::Agent), oneshot::channel());
        let desktop = Self { jobs: Some(jobs), ended, control, program: None };
        let abandoned = CancellationToken::new();
        let _on_drop = abandoned.clone().drop_guard();
        let work = move || {
            let _alive = alive;
            match Operator::open(&options, tell, abandoned) {
                Ok(operator) => {
                    _ = opened.send(Ok(()));
                    serve(operator, &queue);
                }
                Err(error) => _ = opened.send(Err(error)),
            }
        };
        std::thread::Builder::new().spawn(work).map_err(no_thread)?;
        opening.await.map_err(|_| closed())??;
        Ok(desktop)
    }

    /// The program that was launched, or was active at the start.
    pub fn program(&self) -> Option<&Program> {
        self.program.as_ref()
    }

    /// Work whose answer is no longer awaited stops at its next stroke or poll.
    async fn ask<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&mut Operator) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (abandoned, (answer, answered)) = (CancellationToken::new(), oneshot::channel());
        let _on_drop = abandoned.clone().drop_guard();
        let job = move |operator: &mut Operator| {
            operator.abandoned = abandoned;
            _ = answer.send(work(operator));
        };
        self.jobs.as_ref().and_then(|jobs| jobs.send(Box::new(job)).ok()).ok_or_else(closed)?;
        answered.await.map_err(|_| closed())?
    }

    fn end(&mut self) {
        if self.jobs.take().is_some() {
            _ = self.ended.recv_timeout(EXIT_LIMIT);
        }
    }
}

fn serve(mut operator: Operator, queue: &mpsc::Receiver<Job>) {
    loop {
        match queue.recv_timeout(VIGIL) {
            Ok(job) => job(&mut operator),
            // A fault here meets the next job too, which reports it.
            Err(RecvTimeoutError::Timeout) => _ = operator.notice_a_person(),
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}

fn no_thread(cause: std::io::Error) -> Error {
    Error::new(format!("Cannot start a thread: {cause}"), "Close some programs")
}

fn closed() -> Error {
    Error::new("The desktop is no longer being driven", "Please report this, with the run's folder")
}

impl Drop for Desktop {
    fn drop(&mut self) {
        self.end();
    }
}

#[async_trait]
impl Surface for Desktop {
    async fn capture(&mut self) -> Result<Frame> {
        self.ask(Operator::capture).await
    }

    async fn perform(&mut self, action: &Action, secrets: &Secrets) -> Result<Delivery> {
        let (action, secrets) = (action.clone(), secrets.clone());
        self.ask(move |operator| operator.perform(&action, &secrets)).await
    }

    async fn settle(&mut self, limit: Duration) -> Result<Activity> {
        self.ask(move |operator| operator.settle(limit)).await
    }

    async fn selection(&mut self) -> Result<Option<String>> {
        self.ask(Operator::selection).await
    }

    async fn keyboard_program(&mut self) -> Result<Option<Program>> {
        self.ask(|operator| Ok(operator.focus.program().cloned())).await
    }

    fn control(&self) -> Option<Receiver<Control>> {
        Some(self.control.clone())
    }

    async fn shows_to_a_person(&mut self) -> Result<bool> {
        self.ask(|operator| Ok(operator.person.is_possible())).await
    }

    async fn lend(&mut self) -> Result<()> {
        self.ask(|operator| {
            operator.person.expect();
            Ok(())
        })
        .await
    }

    async fn stop_key_was_tapped(&mut self) -> Result<bool> {
        self.ask(|operator| operator.notice_a_person().map(|()| operator.person.take_tap())).await
    }

    async fn take_back(&mut self) -> Result<()> {
        self.ask(Operator::take_back).await
    }

    async fn close(&mut self) {
        self.end();
    }
}

#[async_trait]
impl Watched for Desktop {
    async fn overhear(&mut self) -> Result<Vec<Input>> {
        self.ask(Operator::overhear).await
    }

    async fn has_ended(&mut self) -> Result<bool> {
        let has_quit = self.program().and_then(|program| program.process).is_some_and(process::has_ended);
        Ok(has_quit || self.stop_key_was_tapped().await?)
    }

    fn shows_our_terminal(&self, frame: &Frame) -> bool {
        frame.active_window().is_some_and(|window| focus::Focus::new().is_our_terminal(window))
    }
}
