//! A policy file: the user's own rules.

use std::path::Path;

use regex::{Regex, RegexBuilder};
use url::Url;

use super::deed::{Deed, DeedKind};
use crate::domain::words::fold;
use crate::domain::{Result, Ruling, Verdict};
use crate::task::yaml::Node;
use crate::task::yaml_file;

const VERDICTS: [(&str, Verdict); 3] =
    [("allow", Verdict::Allow), ("ask", Verdict::Ask), ("deny", Verdict::Deny)];
const LONGEST_PATTERN: usize = 500;

pub struct Policy {
    rules: Vec<Rule>,
    /// None where there is no file.
    otherwise: Option<Verdict>,
}

/// An empty list stands for anything.
struct Rule {
    number: usize,
    verdict: Verdict,
    kinds: Vec<DeedKind>,
    origins: Vec<Regex>,
    targets: Vec<Regex>,
    texts: Vec<Regex>,
}

impl Policy {
    pub fn read(path: Option<&Path>) -> Result<Self> {
        path.map_or(Ok(Self { rules: Vec::new(), otherwise: None }), |path| {
            Self::of(&yaml_file::read(path, "policy")?)
        })
    }

    fn of(root: &Node) -> Result<Self> {
        let (mut rules, mut otherwise) = (Vec::new(), None);
        for (key, value) in root.entries()? {
            match key.text()? {
                "rules" => {
                    rules = (1..)
                        .zip(value.items())
                        .map(|(number, rule)| Rule::of(number, rule))
                        .collect::<Result<_>>()?
                }
                "otherwise" => otherwise = Some(named(value, &VERDICTS)?),
                _ => return Err(key.unknown_key(&["rules", "otherwise"])),
            }
        }
        if otherwise.is_none() {
            let mend = "Add `otherwise: allow`, `otherwise: ask` or `otherwise: deny`";
            return Err(root.error("The policy does not say what holds where no rule matches", mend));
        }
        Ok(Self { rules, otherwise })
    }

    /// Of the rules that match, the strictest decides, whatever their order.
    pub(super) fn rule(&self, deed: &Deed, summary: &str) -> Ruling {
        let strictest =
            self.rules.iter().rev().filter(|rule| rule.matches(deed)).max_by_key(|rule| rule.verdict);
        let (verdict, source) = match (strictest, self.otherwise) {
            (Some(rule), _) => (rule.verdict, format!("Rule {} of the policy", rule.number)),
            (None, Some(verdict)) => (verdict, "The policy's `otherwise`".into()),
            (None, None) => return Ruling::new(Verdict::Allow, "No rule stands against it"),
        };
        let says = match verdict {
            Verdict::Allow => "allows",
            Verdict::Ask => "wants a person's yes to",
            Verdict::Deny => "denies",
        };
        Ruling::new(verdict, format!("{source} {says} `{summary}`"))
    }

    /// Only a rule that names a grave kind of action lifts the default for it.
    pub(super) fn permits(&self, kind: DeedKind, deed: &Deed) -> Option<Ruling> {
        let lifts =
            |rule: &&Rule| rule.verdict == Verdict::Allow && rule.kinds.contains(&kind) && rule.matches(deed);
        let rule = self.rules.iter().find(lifts)?;
        Some(Ruling::new(Verdict::Allow, format!("Rule {} of the policy allows it", rule.number)))
    }

    /// The rule that denies every visit to the address, by a link or a redirect too.
    pub fn bars(&self, address: &str) -> Option<usize> {
        let visit = Deed {
            kinds: vec![DeedKind::Visit],
            address: Some(address.into()),
            targets: Some(Vec::new()),
            text: None,
        };
        let bars =
            |rule: &&Rule| rule.verdict == Verdict::Deny && !rule.origins.is_empty() && rule.matches(&visit);
        self.rules.iter().find(bars).map(|rule| rule.number)
    }
}

impl Rule {
    fn of(number: usize, node: &Node) -> Result<Self> {
        let Ok([(verdict, conditions)]) = node.entries() else {
            return Err(
                node.error("A rule is one verdict with its conditions", "Write `- deny: { action: pay }`")
            );
        };
        let verdict = named(verdict, &VERDICTS)?;
        let mut rule =
            Self { number, verdict, kinds: vec![], origins: vec![], targets: vec![], texts: vec![] };
        // What is forbidden may stand anywhere in the words, and what is allowed must be all of them.
        let words = |node: &Node| words_pattern(node, &fold(node.text()?), verdict == Verdict::Allow);
        for (key, values) in conditions.entries()? {
            let items = values.items().iter();
            if values.items().is_empty() {
                return Err(
                    key.error("This list is empty", "Give a value, or leave the key out to match anything")
                );
            }
            match key.text()? {
                "action" => {
                    rule.kinds = items.map(|kind| named(kind, &DeedKind::NAMED)).collect::<Result<_>>()?
                }
                "origin" => rule.origins = items.map(origin_pattern).collect::<Result<_>>()?,
                "target" => rule.targets = items.map(words).collect::<Result<_>>()?,
                "text" => rule.texts = items.map(words).collect::<Result<_>>()?,
                _ => return Err(key.unknown_key(&["action", "origin", "target", "text"])),
            }
        }
        if conditions.entries()?.is_empty() {
            return Err(node.error("This rule has no condition", "Give one, or use `otherwise`"));
        }
        Ok(rule)
    }

    /// What is not known matches every rule that forbids, and none that allows.
    fn matches(&self, deed: &Deed) -> bool {
        let forbids = self.verdict != Verdict::Allow;
        let any =
            |patterns: &[Regex], text: &str| patterns.iter().any(|pattern| pattern.is_match(&fold(text)));
        let origin =
            deed.address.as_deref().and_then(origin_of).map_or(forbids, |origin| any(&self.origins, &origin));
        let target = match &deed.targets {
            None => forbids,
            Some(targets) if forbids => targets.iter().any(|words| any(&self.targets, words)),
            Some(targets) => !targets.is_empty() && targets.iter().all(|words| any(&self.targets, words)),
        };
        (self.kinds.is_empty() || self.kinds.iter().any(|kind| deed.kinds.contains(kind)))
            && (self.origins.is_empty() || origin)
            && (self.targets.is_empty() || target)
            && (self.texts.is_empty() || deed.text.as_deref().is_some_and(|text| any(&self.texts, text)))
    }
}

/// Spelt as the patterns of [`origin_pattern`] expect it.
fn origin_of(address: &str) -> Option<String> {
    let url = Url::parse(address).ok()?;
    let host = url.host_str().unwrap_or_default().trim_end_matches('.');
    let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
    Some(format!("{}://{host}{port}", url.scheme()))
}

fn named<T: Copy>(node: &Node, options: &[(&str, T)]) -> Result<T> {
    let written = node.text()?;
    let known = || options.iter().map(|(name, _)| *name).collect::<Vec<_>>();
    options
        .iter()
        .find(|(name, _)| *name == written)
        .map(|(_, option)| *option)
        .ok_or_else(|| node.unknown_key(&known()))
}

/// A bare host stands for any scheme and any port.
fn origin_pattern(node: &Node) -> Result<Regex> {
    let written = fold(node.text()?);
    let (scheme, host) =
        written.trim_end_matches('/').split_once("://").unwrap_or(("*", written.trim_end_matches('/')));
    if host.contains(['/', ' ', '@']) || !host.is_ascii() {
        return Err(node.error(
            format!("`{written}` is not an origin"),
            "Write one such as https://shop.example or \"*.shop.example\", with no path",
        ));
    }
    let usual_port = [("https", ":443"), ("http", ":80")].into_iter().find(|(usual, _)| *usual == scheme);
    let host = usual_port.and_then(|(_, port)| host.strip_suffix(port)).unwrap_or(host);
    let any_port = if scheme == "*" && !host.contains(':') { r"(:\d+)?" } else { "" };
    compiled(node, &format!("^{}://{}{any_port}$", wild(scheme), wild(host)))
}

fn words_pattern(node: &Node, written: &str, whole: bool) -> Result<Regex> {
    if written.is_empty() {
        return Err(node.error("This text is blank", "Write some, or \"*\" for any"));
    }
    let edge = |letter: Option<char>| {
        if letter.is_some_and(|letter| letter.is_ascii_alphanumeric()) { r"(?-u:\b)" } else { "" }
    };
    let (start, end) =
        if whole { ("^", "$") } else { (edge(written.chars().next()), edge(written.chars().last())) };
    compiled(node, &format!("{start}{}{end}", wild(written)))
}

fn wild(written: &str) -> String {
    written.split('*').map(regex::escape).collect::<Vec<_>>().join(".*")
}

fn compiled(node: &Node, pattern: &str) -> Result<Regex> {
    let short = node.text()?.len() <= LONGEST_PATTERN;
    let built = short.then(|| RegexBuilder::new(pattern).dot_matches_new_line(true).build().ok()).flatten();
    built.ok_or_else(|| {
        node.error("This pattern is too long", format!("Keep it under {LONGEST_PATTERN} characters"))
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn policy(text: &str) -> Result<Policy> {
        Policy::of(&yaml_file::parse(text.as_bytes(), "policy.yaml")?)
    }

    fn click(address: &str, target: Option<&str>) -> Deed {
        Deed {
            kinds: vec![DeedKind::Click],
            address: Some(address.into()),
            targets: target.map(|words| vec![words.into()]),
            text: None,
        }
    }

    #[test]
    fn the_strictest_rule_wins_and_the_unknown_is_never_allowed() {
        let rules = "otherwise: ask\nrules:\n- allow: { origin: '*.shop.test', target: [Save, 'Next*'] }\n- deny: { target: refund }";
        let verdict = |address, target| policy(rules).unwrap().rule(&click(address, target), "").verdict;
        assert_eq!(verdict("http://eu.shop.test:81/a", Some("SAVE")), Verdict::Allow);
        assert_eq!(verdict("https://eu.shop.test/", Some("Next: refund all")), Verdict::Deny);
        assert_eq!(verdict("https://eu.shop.test/", None), Verdict::Deny);
        assert_eq!(verdict("https://eu.shop.test/", Some("Refunds")), Verdict::Ask);
        assert_eq!(verdict("https://eu.shop.test/", Some("Save and close")), Verdict::Ask);
        assert_eq!(verdict("https://eu.shop.test.evil.test/x.shop.test", Some("Save")), Verdict::Ask);
    }

    #[test]
    fn a_file_that_could_be_misread_is_refused() {
        for (text, told) in [
            ("", "otherwise"),
            ("rules: [{ deny: { action: pay } }]", "otherwise"),
            ("otherwise: allow\nrules:\n- deny: { taget: Pay }", "line 3"),
            ("otherwise: allow\nrules:\n- deny: { action: delet }", "`delete`"),
            ("otherwise: allow\nrules:\n- deny: { action: [] }", "empty"),
            ("otherwise: allow\nrules:\n- deny:\n  action: pay", "one verdict"),
            ("otherwise: allow\nrules:\n- deny: { origin: https://a.test/admin }", "no path"),
        ] {
            let error = policy(text).err().map(|error| error.to_string()).unwrap_or_default();
            assert!(error.contains(told), "{text}: {error}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..Default::default() })]

        #[test]
        fn any_words_are_denied_by_themselves(words in "[!-~é ]{0,8}[a-z?(+]") {
            let rules = format!("otherwise: allow\nrules:\n- deny: {{ target: {} }}", serde_json::json!(words));
            let deed = click("https://a.test/", Some(&format!("then {words} now")));
            prop_assert_eq!(policy(&rules).unwrap().rule(&deed, "").verdict, Verdict::Deny);
        }
    }
}
