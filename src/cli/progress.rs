//! What stderr shows while a run or a download is under way.

use std::sync::{Mutex, PoisonError};

use handeye::Event;
use indicatif::{ProgressBar, ProgressStyle};

use super::output::note;

pub fn show(event: Event) {
    progress_line(event).iter().for_each(|line| note(line));
}

pub fn progress_line(event: Event) -> Option<String> {
    Some(match event {
        Event::Step { number, summary, trust, recalled, .. } => {
            format!("{number:>3}. {summary} ({trust:.2}{})", if recalled { ", recalled" } else { "" })
        }
        Event::Asking { model, .. } => format!("     asking {model}"),
        Event::Effect { expected: false, seen, .. } => format!("     {seen}"),
        Event::Paused { hand_back, .. } => format!("     paused, since you took over. {hand_back}"),
        Event::HandedOver { request, .. } => format!("     {request}"),
        Event::Resumed => "     going on".into(),
        _ => return None,
    })
}

/// One bar for each download. Where stderr is no terminal, a line in its place.
pub fn download_bar() -> impl Fn(&str, u64, Option<u64>) + Send + Sync {
    let bars: Mutex<Vec<(String, ProgressBar)>> = Mutex::default();
    move |name, bytes, total| {
        let mut bars = bars.lock().unwrap_or_else(PoisonError::into_inner);
        if bars.last().is_none_or(|(shown, _)| shown != name) {
            let style = ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes}")
                .unwrap_or(ProgressStyle::default_bar());
            let bar = ProgressBar::no_length().with_style(style).with_message(format!("Downloading {name}"));
            if bar.is_hidden() && bars.iter().all(|(shown, _)| shown != name) {
                note(&bar.message());
            }
            bars.push((name.to_owned(), bar));
        }
        if let Some((_, bar)) = bars.last() {
            total.into_iter().for_each(|total| bar.set_length(total));
            bar.set_position(bytes);
            if total == Some(bytes) {
                bar.finish_and_clear();
            }
        }
    }
}
