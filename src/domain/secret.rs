//! Text that may hold secrets by name, and the values behind those names.

use std::collections::BTreeMap;
use std::fmt;

use super::{Error, Result};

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
pub struct Secrets(BTreeMap<String, String>);

impl Secrets {
    pub fn insert(&mut self, name: impl Into<String>, value: impl Into<String>) {
        self.0.insert(name.into(), value.into());
    }

    pub fn absorb(&mut self, more: &Self) {
        self.0.extend(more.0.clone());
    }

    pub fn names(&self) -> Vec<&str> {
        self.0.keys().map(String::as_str).collect()
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// Keeps a value that was written out in an instruction, and gives the name it now goes by.
    pub fn lift(&mut self, value: &str) -> String {
        if let Some((name, _)) = self.0.iter().find(|(_, known)| *known == value) {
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
            self.0.keys().filter_map(|name| Some((rest.find(&format!("{{{name}}}"))?, name))).min()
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
        let characters = text.0.iter().map(|piece| match piece {
            Piece::Plain(plain) => Ok(plain.as_str()),
            Piece::Secret(name) => self.0.get(name).map(String::as_str).ok_or_else(|| {
                Error::new(format!("The secret `{name}` is not set"), format!("Pass --secret {name}=ENV_VAR"))
            }),
        });
        characters.collect()
    }

    /// Puts each secret's name where its value stands, also where an address has encoded it.
    pub fn scrub(&self, text: &str) -> String {
        let mut spellings: Vec<(String, &str)> = (self.0.iter())
            .filter(|(_, value)| !value.is_empty())
            .flat_map(|(name, value)| spellings(value).map(|spelling| (spelling, name.as_str())))
            .collect();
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
}

fn spellings(value: &str) -> [String; 4] {
    let in_form: String = url::form_urlencoded::byte_serialize(value.as_bytes()).collect();
    let strict = percent_encoding::utf8_percent_encode(value, percent_encoding::NON_ALPHANUMERIC);
    [value.to_owned(), in_form.replace('+', "%20"), in_form, strict.to_string()]
}

impl fmt::Debug for Secrets {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_set().entries(self.0.keys()).finish()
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
        assert_eq!(format!("{secrets:?}"), r#"{"password", "password2"}"#);
    }
}
