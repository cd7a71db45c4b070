//! Keeps keys and a URL's credentials out of whatever a server says.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::percent_decode_str;
use url::Url;

const HIDDEN: &str = "[hidden]";
/// A word that shares this many letters in a row with a secret is taken for a part of it.
const TELLING_RUN: usize = 8;
/// Servers show as few letters as this from either end of a key.
const SHORTEST_END: usize = 4;
/// A shorter key may be a placeholder such as `ollama`, which a reply can hold for good reasons.
const SHORTEST_REAL_KEY: usize = 12;
const MOST_READ: usize = 4000;
const MOST_QUOTED: usize = 400;

pub struct Redactor(Vec<String>);

impl Redactor {
    pub fn new(key: Option<&str>, url: &Url) -> Self {
        let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let (user, password) = (url.username(), url.password().unwrap_or_default());
        let mut secrets = vec![key.unwrap_or_default().to_owned()];
        if !user.is_empty() || !password.is_empty() {
            secrets.push(STANDARD.encode(format!("{}:{}", decoded(user), decoded(password))));
        }
        let in_query = url.query().unwrap_or_default().split('&').filter_map(|pair| pair.split_once('='));
        for written in in_query.map(|(_, value)| value).chain([user, password]) {
            secrets.extend([written.to_owned(), decoded(written)]);
        }
        secrets.retain(|secret| !secret.is_empty());
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        Self(secrets)
    }

    /// A server's words as one short line, with no secret in it, whole or in part.
    pub fn quote(&self, said: &str) -> String {
        let said = self.without_whole(&said[..said.floor_char_boundary(MOST_READ)], SHORTEST_END);
        let in_word = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
        let mut clean = String::new();
        for piece in said.split_inclusive(|letter| !in_word(letter)) {
            let word = piece.trim_end_matches(|letter| !in_word(letter));
            clean.push_str(if self.0.iter().any(|secret| tells(word, secret)) { HIDDEN } else { word });
            clean.push_str(&piece[word.len()..]);
        }
        let words = clean.split(|letter: char| letter.is_whitespace() || letter.is_control());
        let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
        match line.char_indices().nth(MOST_QUOTED) {
            Some((end, _)) => format!("{}…", &line[..end]),
            None => line,
        }
    }

    /// A model's reply, which has to stay as it is but for a whole key.
    pub fn reply(&self, text: &str) -> String {
        self.without_whole(text, SHORTEST_REAL_KEY)
    }

    fn without_whole(&self, text: &str, shortest: usize) -> String {
        let secrets = self.0.iter().filter(|secret| secret.len() >= shortest);
        secrets.fold(text.to_owned(), |text, secret| text.replace(secret, HIDDEN))
    }
}

fn tells(word: &str, secret: &str) -> bool {
    let shares = |run: &[u8]| secret.as_bytes().windows(TELLING_RUN).any(|other| other == run);
    word == secret
        || (word.len() >= SHORTEST_END && (secret.starts_with(word) || secret.ends_with(word)))
        || word.as_bytes().windows(TELLING_RUN).any(shares)
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEY: &str = "sk-proj-Zq81LmNo77PvXw42";

    fn redactor(key: &str, url: &str) -> Redactor {
        Redactor::new(Some(key), &url.parse().unwrap())
    }

    #[test]
    fn a_key_is_hidden_whole_and_in_part() {
        let redactor = redactor(KEY, "http://host.test/v1");
        for (said, shown) in [
            ("Bad key sk-proj-Zq81LmNo77PvXw42.", "Bad key [hidden]."),
            ("Incorrect key: sk-proj-Z********Xw42.", "Incorrect key: [hidden]********[hidden]."),
            ("the key ending in ...Xw42", "the key ending in ...[hidden]"),
            ("got x81LmNo77Px", "got [hidden]"),
            ("no\n such\u{1b} project", "no such project"),
        ] {
            assert_eq!(redactor.quote(said), shown);
        }
    }

    #[test]
    fn the_credentials_of_a_url_are_hidden_in_every_spelling() {
        let redactor = redactor("", "http://ada:p%40ss%20w@host.test/v1?token=t0k3n");
        let basic = STANDARD.encode("ada:p@ss w");
        let shown = redactor.quote(&format!("ada p@ss w p%40ss%20w {basic} t0k3n"));
        assert_eq!(shown, [HIDDEN; 5].join(" "));
    }

    #[test]
    fn a_placeholder_key_spoils_nothing() {
        assert_eq!(redactor("x", "http://host.test").quote("context exceeded"), "context exceeded");
        assert_eq!(redactor("ollama", "http://host.test").reply("Click ollama"), "Click ollama");
    }

    #[test]
    fn a_long_text_is_cut_after_the_key_is_hidden() {
        let shown = redactor(KEY, "http://host.test").quote(&format!("{}{KEY}", "é".repeat(395)).repeat(9));
        assert!(shown.ends_with("é[hidd…"), "{shown}");
    }
}
