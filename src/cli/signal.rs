//! The signals that end a command in good order.

/// Ctrl+C, a terminal that closes, or the polite signal of a service manager.
pub async fn interrupted() {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        // SAFETY: plain system calls, of which the second undoes the first. `nohup` has the signal ignored.
        let heeds_hang_up = unsafe {
            let before = libc::signal(libc::SIGHUP, libc::SIG_IGN);
            libc::signal(libc::SIGHUP, before);
            before == libc::SIG_DFL
        };
        let hang_up = if heeds_hang_up { SignalKind::hangup() } else { SignalKind::terminate() };
        if let (Ok(mut terminate), Ok(mut hang_up)) = (signal(SignalKind::terminate()), signal(hang_up)) {
            return tokio::select! {
                _ = terminate.recv() => (),
                _ = hang_up.recv() => (),
                Ok(()) = tokio::signal::ctrl_c() => (),
            };
        }
    }
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending().await
    }
}
