//! What keys leave in a line of text that cannot be read, such as a password that is corrected.

use std::ops::Range;

use crate::domain::{Action, Chord, Key, Modifier};

#[derive(Default)]
pub struct Line {
    characters: Vec<char>,
    caret: usize,
    /// The other end of the selection.
    anchor: usize,
    /// What it held each time that all of it went at once.
    pub discarded: Vec<String>,
    /// A key did what only the program knows, as pasting does.
    pub is_in_doubt: bool,
}

impl Line {
    /// The caret starts at the end of `old`.
    pub fn after<'a>(old: &str, actions: impl IntoIterator<Item = &'a Action>) -> Self {
        let mut line = Self::default();
        line.replace_selection(old);
        for action in actions {
            match action {
                Action::Type { text } => line.replace_selection(&text.to_string()),
                _ if *action == Action::select_all() => (line.anchor, line.caret) = (0, line.end()),
                Action::Press { chord } => line.press(chord),
                _ => line.is_in_doubt = true,
            }
        }
        line
    }

    pub fn text(&self) -> String {
        self.characters.iter().collect()
    }

    fn end(&self) -> usize {
        self.characters.len()
    }

    fn selection(&self) -> Range<usize> {
        self.anchor.min(self.caret)..self.anchor.max(self.caret)
    }

    fn press(&mut self, Chord { holding, key }: &Chord) {
        let (selection, selects) = (self.selection(), holding.contains(&Modifier::Shift));
        // Most password boxes count all their text as one word.
        let by_words = holding.iter().any(|held| *held != Modifier::Shift);
        self.is_in_doubt |= by_words && !matches!(key, Key::Home | Key::End);
        let (back, on) = match by_words {
            true => (0, self.end()),
            false => (self.caret.saturating_sub(1), self.end().min(self.caret + 1)),
        };
        self.caret = match key {
            Key::Home => 0,
            Key::End => self.end(),
            Key::Left if !selects && !selection.is_empty() => selection.start,
            Key::Right if !selects && !selection.is_empty() => selection.end,
            Key::Left | Key::Backspace if selection.is_empty() => back,
            Key::Right | Key::Delete if selection.is_empty() => on,
            Key::Left => back,
            Key::Right => on,
            _ => self.caret,
        };
        match key {
            Key::Backspace | Key::Delete | Key::Character('x' | 'v') => self.replace_selection(""),
            _ if !selects => self.anchor = self.caret,
            _ => {}
        }
    }

    fn replace_selection(&mut self, text: &str) {
        let selection = self.selection();
        if !selection.is_empty() && selection.len() == self.end() {
            self.discarded.push(self.text());
        }
        self.caret = selection.start + text.chars().count();
        self.anchor = self.caret;
        self.characters.splice(selection, text.chars());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::Text;

    /// Keys stand between angle brackets.
    fn line_after(old: &str, script: &str) -> Line {
        let action = |(at, piece): (usize, &str)| match (at % 2, piece) {
            (0, "") => None,
            (0, text) => Some(Action::Type { text: Text::plain(text) }),
            (_, "all") => Some(Action::select_all()),
            (_, key) => Some(Action::Press { chord: key.parse().unwrap() }),
        };
        Line::after(old, &script.split(['<', '>']).enumerate().filter_map(action).collect::<Vec<_>>())
    }

    #[test]
    fn each_way_of_correcting_leaves_the_same_text() {
        for (old, script) in [
            ("", "wrong<all>tidé9"),
            ("", "tié9<Left><Left>d"),
            ("", "xidé<Home><Delete>t<End>9"),
            ("", "tidéxy<Shift+Left><Shift+Left>9"),
            ("", "idé9<all><Left>t"),
            ("", "<Backspace><Left>tidé9<Right><Delete>"),
            ("", "wrong<Shift+Home><Backspace>tidé9"),
            ("tidé8", "<Backspace>9"),
        ] {
            let line = line_after(old, script);
            assert_eq!((line.text().as_str(), line.is_in_doubt), ("tidé9", false), "{script}");
        }
    }

    #[test]
    fn a_whole_text_that_went_is_kept_and_a_key_of_unknown_reach_is_doubted() {
        let line = line_after("", "wrong<Ctrl+Backspace>right");
        assert!(line.text() == "right" && line.discarded == ["wrong"] && line.is_in_doubt);
        assert!(line_after("", "ti<Ctrl+v>9").is_in_doubt);
    }
}
