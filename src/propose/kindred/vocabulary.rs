//! Whether one text says anything that another does not.

use std::sync::LazyLock;

use crate::domain::words::{fold, stems};

/// Words that may come and go between two wordings of one task. Negations, conditions and quantities are not among them.
const IDLE: &str = "and then also first next last finally afterwards after now once when so that this these those it its they them \
    their there here is are was be been being has have had do does done will would should must need ought can could you your we our \
    us i me please kindly thanks just sure with at from into onto over under up down out via through which where what whose one \
    make give put set get go take use let want like become change update enter type choose pick select click press hit open find \
    look see show search scroll tell say call name new button link field box tab menu icon list page row line table form screen \
    record entry item option top bottom left right very further end ll s d re ve";
static IDLE_STEMS: LazyLock<Vec<String>> =
    LazyLock::new(|| stems(&format!("{IDLE} the a an of to in on for as by my")));
/// Two stems that share so many opening letters are forms of one word, as "assign" and "assignee" are.
const SHARED_OPENING: usize = 6;

pub struct Vocabulary(Vec<String>);

impl Vocabulary {
    /// Neighbours count as one word too, since "site map" is also written "sitemap".
    pub fn of(text: &str) -> Self {
        let folded = fold(text);
        let words: Vec<&str> = folded.split_whitespace().collect();
        let joined = words.windows(2).flat_map(|pair| stems(&pair.concat()));
        Self(stems(text).into_iter().chain(joined).collect())
    }

    fn has(&self, stem: &str) -> bool {
        let opening = |word: &str| word.chars().take(SHARED_OPENING).collect::<String>();
        let is_long = stem.chars().count() >= SHARED_OPENING && !stem.contains(char::is_numeric);
        self.0.iter().any(|own| own == stem || is_long && opening(own) == opening(stem))
    }

    /// How many of the text's telling words it has.
    pub fn shares(&self, text: &str) -> usize {
        telling(text).iter().filter(|stem| self.has(stem)).count()
    }

    /// Whether it has all of the text's telling words.
    pub fn covers(&self, text: &str) -> bool {
        let run_together = stems(&text.replace(' ', ""));
        self.shares(text) == telling(text).len() || run_together.iter().all(|stem| self.0.contains(stem))
    }
}

pub fn telling(text: &str) -> Vec<String> {
    let is_idle = |stem: &String| IDLE_STEMS.contains(stem) || !stem.contains(char::is_alphanumeric);
    stems(text).into_iter().filter(|stem| !is_idle(stem)).collect()
}

/// Whether two names are one, where either may shorten words to their initials: "PO number" and "purchase order number".
pub fn name_the_same(one: &str, other: &str) -> bool {
    let shortens = |short: &str, long: &str| {
        // "Number" may be said or left out.
        let [short, long] = [short, long].map(|name| stems(name.trim_end_matches(" number")));
        let initials =
            |words: &[String]| words.iter().filter_map(|word| word.chars().next()).collect::<String>();
        short.first().is_some_and(|first| {
            let length = first.chars().count();
            length > 1
                && long.len() >= length
                && initials(&long[..length]) == *first
                && long[length..] == short[1..]
        })
    };
    let covers = |one: &str, other: &str| Vocabulary::of(one).covers(other);
    let alike = match telling(one).is_empty() {
        true => stems(one) == stems(other),
        false => covers(one, other) && covers(other, one),
    };
    alike || shortens(one, other) || shortens(other, one)
}
