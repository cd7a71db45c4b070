//! Text that may hold secrets by name, and the values behind those names.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::{Error, Result, Totp};

/// What a browser encodes in an address's path.
const IN_A_PATH: &percent_encoding::AsciiSet = &percent_encoding::CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Piece {
    Plain(String),
    /// The name of a secret.
    Secret(String),
}

/// Safe to print and store: a secret shows as `{name}`.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Text(pub Vec<Piece>);

impl Text {
    pub fn plain(text: impl Into<String>) -> Self {
        Self(vec![Piece::Plain(text.into())])
    }

    pub fn secret(name: impl Into<String>) -> Self {
        Self(vec![Piece::Secret(name.into())])
    }

    pub fn has_secret(&self) -> bool {
        self.0.iter().any(|piece| matches!(piece, Piece::Secret(_)))
    }
}

impl fmt::Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|piece| match piece {
            Piece::Plain(text) => out.write_str(text),
            Piece::Secret(name) => write!(out, "{{{name}}}"),
        })
    }
}

/// The values of a run's secrets. `Debug` shows only their names.
#[derive(Clone, Default)]
pub struct Secrets {
    values: BTreeMap<String, String>,
    /// Those of the values that are seeds. What is typed for one is its latest code.
    seeds: BTreeMap<String, Totp>,
    /// Names and values that are scrubbed and never typed.
    concealed: Vec<(String, String)>,
    /// The codes made so far, by name. Every copy must scrub them, so all share the list.
    codes: Arc<Mutex<Vec<(String, String)>>>,
}

impl Secrets {
    pub fn insert(&mut self, name: impl Into<String>, value: impl Into<String>) {
        self.values.insert(name.into(), value.into());
    }

    /// Makes the secret of this name stand for one-time codes.
    pub fn take_as_a_seed(&mut self, name: &str) -> Result<()> {
        let totp = Totp::parse(self.values.get(name).map_or("", String::as_str)).map_err(|why| {
            let mend = "Give the key that the site showed when two-factor login was set up, or its otpauth:// address";
            Error::new(format!("The seed for `{name}` cannot be used: {why}"), mend)
        })?;
        self.conceal(name, &totp.seed());
        self.seeds.insert(name.to_owned(), totp);
        Ok(())
    }

    pub fn is_a_seed(&self, name: &str) -> bool {
        self.seeds.contains_key(name)
    }

    pub fn conceal(&mut self, name: &str, value: &str) {
        self.concealed.push((name.to_owned(), value.to_owned()));
    }

    /// How long to wait so that no code in the text is about to expire. `now` counts from the Unix epoch.
    pub fn pause_before(&self, text: &Text, now: Duration) -> Option<Duration> {
        self.seeds_in(text).filter_map(|(_, totp)| totp.pause(now)).max()
    }

    /// Fixes the codes that the text stands for, so that what is read back is what was typed.
    pub fn issue_codes(&self, text: &Text, now: Duration) {
        self.codes().extend(self.seeds_in(text).map(|(name, totp)| (name.clone(), totp.code(now))));
    }

    fn seeds_in(&self, text: &Text) -> impl Iterator<Item = (&String, &Totp)> {
        self.seeds.iter().filter(|(name, _)| text.0.contains(&Piece::Secret((*name).clone())))
    }

    fn codes(&self) -> MutexGuard<'_, Vec<(String, String)>> {
        self.codes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn absorb(&mut self, more: &Self) {
        self.values.extend(more.values.clone());
        self.seeds.extend(more.seeds.clone());
        self.concealed.extend(more.concealed.clone());
    }

    pub fn names(&self) -> Vec<&str> {
        self.values.keys().map(String::as_str).collect()
    }

    pub fn has(&self, name: &str) -> bool {
        self.values.contains_key(name)
    }

    /// Keeps a value that was written out in an instruction, and gives the name it now goes by.
    pub fn lift(&mut self, value: &str) -> String {
        if let Some((name, _)) = self.values.iter().find(|(_, known)| *known == value) {
            return name.clone();
        }
        let mut name = "password".to_owned();
        for number in 2.. {
            if !self.has(&name) {
                break;
            }
            name = format!("password{number}");
        }
        self.insert(&name, value);
        name
    }

    /// Text in which `{name}` stands for a secret, if there is one of that name.
    pub fn named_in(&self, written: &str) -> Text {
        let (mut pieces, mut rest) = (Vec::new(), written);
        let next = |rest: &str| {
            self.values.keys().filter_map(|name| Some((rest.find(&format!("{{{name}}}"))?, name))).min()
        };
        while let Some((at, name)) = next(rest) {
            pieces.extend((at > 0).then(|| Piece::Plain(rest[..at].to_owned())));
            pieces.push(Piece::Secret(name.clone()));
            rest = &rest[at + name.len() + 2..];
        }
        pieces.extend((!rest.is_empty() || pieces.is_empty()).then(|| Piece::Plain(rest.to_owned())));
        Text(pieces)
    }

    /// The characters to type. Nothing but a surface's keyboard may take the result.
    pub fn reveal(&self, text: &Text) -> Result<String> {
        let codes = self.codes();
        let characters = text.0.iter().map(|piece| match piece {
            Piece::Plain(plain) => Ok(plain.as_str()),
            Piece::Secret(name) if self.is_a_seed(name) => {
                let latest = codes.iter().rfind(|(of, _)| of == name).map(|(_, code)| code.as_str());
                latest
                    .ok_or_else(|| Error::new(format!("No code was made for `{name}`"), "Type it in a step"))
            }
            Piece::Secret(name) => self.values.get(name).map(String::as_str).ok_or_else(|| {
                Error::new(format!("The secret `{name}` is not set"), format!("Pass --secret {name}=ENV_VAR"))
            }),
        });
        characters.collect()
    }

    /// Puts each secret's name where its value stands, also where an address or JSON has encoded it.
    pub fn scrub(&self, text: &str) -> String {
        let codes = self.codes();
        let others = self.concealed.iter().chain(codes.iter()).map(|(name, value)| (name, value));
        let mut spellings: Vec<(String, &str)> = (self.values.iter().chain(others))
            .filter(|(_, value)| !value.is_empty())
            .flat_map(|(name, value)| spellings(value).map(|spelling| (spelling, name.as_str())))
            .collect();
        // A field for a code may show it in two halves.
        spellings.extend(codes.iter().flat_map(|(name, code)| {
            let (first, second) = code.split_at(code.len() / 2);
            [" ", "-"].map(|gap| (format!("{first}{gap}{second}"), name.as_str()))
        }));
        spellings.sort_by_key(|(spelling, _)| std::cmp::Reverse(spelling.len()));
        // One pass, so that a name put in is never scrubbed in its turn.
        let (mut scrubbed, mut rest) = (String::new(), text);
        while let Some(next) = rest.chars().next() {
            let known = spellings.iter().find(|(spelling, _)| rest.starts_with(spelling));
            match known {
                Some((_, name)) => scrubbed.push_str(&format!("{{{name}}}")),
                None => scrubbed.push(next),
            }
            rest = &rest[known.map_or(next.len_utf8(), |(spelling, _)| spelling.len())..];
        }
        scrubbed
    }

    /// Also replaces words that are nearly a secret, for text that was read from pixels with no witness.
    pub fn scrub_misread(&self, text: &str) -> String {
        let text = self.scrub(text);
        let mut words: Vec<String> = text.split(' ').map(str::to_owned).collect();
        for (name, value) in self.values.iter().chain(self.codes().iter().map(|(name, code)| (name, code))) {
            let length = value.split(' ').count();
            let is_near = |run: &[String]| strsim::normalized_levenshtein(&run.join(" "), value) >= 0.7;
            let mut from = 0;
            while let Some(at) = words[from..].windows(length).position(is_near).map(|at| from + at) {
                words.splice(at..at + length, [format!("{{{name}}}")]);
                from = at + 1;
            }
        }
        words.join(" ")
    }
}

fn spellings(value: &str) -> [String; 6] {
    let in_form: String = url::form_urlencoded::byte_serialize(value.as_bytes()).collect();
    let strict = percent_encoding::utf8_percent_encode(value, percent_encoding::NON_ALPHANUMERIC);
    let in_json = serde_json::Value::from(value).to_string();
    let in_json = in_json[1..in_json.len() - 1].to_owned();
    let in_path = percent_encoding::utf8_percent_encode(value, IN_A_PATH).to_string();
    [value.to_owned(), in_form.replace('+', "%20"), in_form, strict.to_string(), in_json, in_path]
}

impl fmt::Debug for Secrets {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_set().entries(self.values.keys()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_scrubbed_as_typed_and_as_encoded() {
        let mut secrets = Secrets::default();
        assert_eq!(secrets.lift("a b&word"), "password");
        assert_eq!(secrets.lift("word"), "password2");
        assert_eq!(secrets.scrub("a b&word /?p=a+b%26word word"), "{password} /?p={password} {password2}");
        assert_eq!(secrets.scrub_misread("No, a b&w0rd is wrong"), "No, {password} is wrong");
        assert_eq!(format!("{secrets:?}"), r#"{"password", "password2"}"#);
    }
}
