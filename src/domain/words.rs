//! Comparing words as people do: letter case, spacing and ornament aside.

use unicode_normalization::UnicodeNormalization;

/// Lower case, with single spaces and one form of each accent, quote and dash.
pub fn fold(text: &str) -> String {
    let plain = text.nfkc().map(|letter| match letter {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '‐'..='―' | '−' => '-',
        other => other,
    });
    plain.collect::<String>().to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Folded, and without the marks that an interface puts around a name: `Name: *`, `"Ada",`.
pub fn bare(text: &str) -> String {
    let folded = fold(text);
    let inner = folded.trim_matches(|mark: char| " :*.,;!?\"'()[]›»«‹>|".contains(mark));
    if inner.is_empty() { folded } else { inner.to_owned() }
}

/// Whether two names or numbers are the same, letter case and spacing aside.
pub fn same_name(one: &str, other: &str) -> bool {
    !one.trim().is_empty() && bare(one).replace(' ', "") == bare(other).replace(' ', "")
}

/// The same, for a text that was read from a picture. Most typefaces draw a capital I as they do a small l.
pub fn looks_the_same(read: &str, name: &str) -> bool {
    same_name(read, name) || same_name(&read.replace('I', "l"), &name.replace('I', "l"))
}

/// What is left of a text when the letters that a reader cannot tell apart are made one, and the spaces are gone.
pub fn shape(text: &str) -> String {
    let letters = fold(&text.replace(['I', '1', '|'], "l")).replace('0', "o").replace('i', "l");
    letters.chars().filter(|mark| !matches!(mark, ' ' | '_')).collect()
}

/// The words that carry meaning, each cut to a stem that its plural and tenses share.
pub fn stems(text: &str) -> Vec<String> {
    const FILLERS: [&str; 12] = ["the", "a", "an", "of", "to", "in", "on", "for", "as", "by", "my", "s"];
    let folded = fold(text).replace("e-mail", "email");
    let all: Vec<&str> =
        folded.split(|mark: char| !mark.is_alphanumeric()).filter(|w| !w.is_empty()).collect();
    let telling: Vec<&str> = all.iter().copied().filter(|word| !FILLERS.contains(word)).collect();
    match (telling.is_empty(), all.is_empty()) {
        (false, _) => telling.into_iter().map(stem).collect(),
        (true, false) => all.into_iter().map(str::to_owned).collect(),
        (true, true) => folded.split_whitespace().map(str::to_owned).collect(),
    }
}

fn stem(word: &str) -> String {
    const ENDINGS: [(&str, &str); 7] =
        [("ies", "y"), ("ss", "ss"), ("ing", ""), ("ed", ""), ("es", ""), ("s", ""), ("e", "")];
    let cut = |(ending, kept): (&str, &str)| {
        word.strip_suffix(ending).filter(|rest| rest.len() >= 3).map(|rest| format!("{rest}{kept}"))
    };
    ENDINGS.into_iter().find_map(cut).unwrap_or_else(|| word.to_owned())
}

/// Whether the text holds any of the phrases as whole words. `|` separates the phrases.
pub fn mentions(text: &str, phrases: &str) -> bool {
    let spaced = format!(" {} ", words_alone(text));
    phrases.split('|').any(|phrase| spaced.contains(&format!(" {phrase} ")))
}

/// The same for one phrase from a task or a screen, which may have capitals and punctuation of its own.
pub fn spells_out(text: &str, phrase: &str) -> bool {
    let phrase = words_alone(phrase);
    !phrase.is_empty() && mentions(text, &phrase)
}

fn words_alone(text: &str) -> String {
    let spaced = fold(text).replace(|mark: char| !mark.is_alphanumeric() && mark != '\'', " ");
    spaced.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A plain number, with any currency sign, per cent sign or commas between thousands.
pub fn number(text: &str) -> Option<f64> {
    let folded = fold(text);
    let digits = folded.trim_matches(|mark: char| "$€£¥% ".contains(mark));
    let whole = digits.split('.').next()?;
    let grouped = whole.split(',').skip(1).all(|group| group.len() == 3);
    let numeric = digits.chars().all(|mark| mark.is_ascii_digit() || "+-.,".contains(mark));
    (grouped && numeric).then(|| digits.replace(',', "").parse().ok())?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_match_in_all_but_case_and_spacing() {
        assert!(same_name("Zoe\u{308}  O’Neil", "ZOË O'NEIL:"));
        assert!(!same_name("Zoe O'Neil", "Zoë O'Neil"));
        assert!(!same_name("A-104", "A-1040") && !same_name("-5", "5") && !same_name("", ""));
    }

    #[test]
    fn a_phrase_is_spelt_out_whatever_its_punctuation_and_is_never_a_choice() {
        assert!(spells_out("Type it under Terms & Conditions.", "under Terms & conditions"));
        assert!(spells_out("It goes out by e-mail", "by E-mail"));
        assert!(!spells_out("Sign out", "in|out") && !spells_out("+", "+") && !spells_out("Drafts", "Draft"));
    }

    #[test]
    fn stems_join_plurals_and_tenses() {
        assert_eq!(stems("Archive the entries"), stems("archived entry"));
        assert_eq!(stems("To"), ["to"]);
        assert_eq!(stems("+"), ["+"]);
    }

    #[test]
    fn a_decimal_comma_is_not_taken_for_a_thousands_mark() {
        assert_eq!(number("$1,250.50"), Some(1250.5));
        assert_eq!(number("12,50"), None);
        assert_eq!(number("inf"), None);
    }
}
