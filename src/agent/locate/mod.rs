//! Which one thing on a screen some words mean. No step follows that could show a mistake, so a match needs a reason.

mod customary;
mod described;
mod readings;
mod reason;

use std::sync::LazyLock;

use crate::domain::words::{mentions, stems};
use crate::domain::{Element, Intent, Rect, Result, Risk, Screen, least_trust};
use crate::ground::custom;
use crate::language;
use crate::verify::{Finder, Found, History};

/// Neither is measured by the verifier: the trust in a thing's customary place, and in a caption that the words merely contain.
const BY_CUSTOM: f32 = 0.7;
const BY_MENTION: f32 = 0.45;
/// These say how to act or what sort of thing is meant, and so name no caption by themselves.
const GENERAL: &str = "click double right left press tap select choose pick open find locate go enter type use view \
    button icon menu option tab bar box field page window text screen it this that and or with from at is you your";

pub struct Aim<'a> {
    /// None where nothing is a good match.
    pub bounds: Option<Rect>,
    pub trust: f32,
    /// The most trusted first.
    pub matches: Vec<Found<'a>>,
}

pub struct Seeker<'a> {
    pub finder: &'a Finder,
    pub words: &'a str,
    /// The first that the words state.
    pub intent: Option<&'a Intent>,
}

impl Seeker<'_> {
    pub fn aim<'s>(&self, screen: &'s Screen) -> Result<Aim<'s>> {
        if let Some(bounds) = self.by_custom(screen) {
            return Ok(Aim { bounds: Some(bounds), trust: BY_CUSTOM, matches: Vec::new() });
        }
        let trust = |found: &[Found]| found.first().map_or(0.0, |best| best.trust);
        let (mut found, mut name) = (Vec::<Found>::new(), None);
        for query in self.queries(screen) {
            if trust(&found) >= least_trust(Risk::Commits) {
                break;
            }
            let mut these = self.finder.find(&query, screen, &History::default())?;
            for one in &mut these {
                if !self.has_a_reason(&query, one.element, screen)? {
                    one.trust *= 0.9 * least_trust(Risk::None);
                }
            }
            these.sort_by(|one, other| other.trust.total_cmp(&one.trust));
            if trust(&these) > trust(&found) {
                (found, name) = (these, query.target.name);
            }
        }
        if trust(&found) < least_trust(Risk::None)
            && let Some(element) = self.by_its_words(screen)?
        {
            found.retain(|other| other.element.id != element.id);
            found.insert(0, Found { element, score: BY_MENTION, trust: BY_MENTION });
        }
        if trust(&found) < least_trust(Risk::None)
            && let Some(bounds) = self.means_a_workspace().then(|| custom::blank_space(screen)).flatten()
        {
            return Ok(Aim { bounds: Some(bounds), trust: BY_MENTION, matches: found });
        }
        let trust = trust(&found);
        let best = (trust >= least_trust(Risk::None)).then(|| found[0].element);
        let bounds = best.map(|best| match (custom::picture_over(screen, best), name) {
            (Some(picture), _) => picture.bounds.union(best.bounds),
            (_, Some(name)) if best.kind.is_text() => best.bounds_of(&name),
            _ => best.bounds,
        });
        Ok(Aim { bounds, trust, matches: found })
    }

    fn value(&self) -> Option<String> {
        self.intent?.given().map(ToString::to_string)
    }

    /// The words without what is quoted, which is the user's own text.
    fn says(&self, phrases: &str) -> bool {
        let own = language::quotations(self.words)
            .fold(self.words.to_owned(), |own, quoted| own.replace(quoted, ""));
        mentions(&own, phrases)
    }

    fn means_a_workspace(&self) -> bool {
        let nouns = "document|editor|canvas|text area|editing area|workspace|anywhere";
        let mut named =
            self.intent.into_iter().flat_map(|intent| [&intent.target.name, &intent.target.noun]).flatten();
        self.says("click on|click in|click inside|click anywhere")
            && !self.says("icon|button|option|menu|file")
            && named.any(|words| mentions(words, nouns))
    }

    fn types(&self) -> bool {
        self.says("type|enter|input|write|fill|paste")
    }

    /// A window's title repeats words of its page, and a taskbar repeats the desktop's programs.
    fn may_mean(&self, screen: &Screen, element: &Element) -> bool {
        if custom::is_at_the_foot(screen, element) {
            return !self.says("double click|double-click");
        }
        !custom::is_in_the_title_bar(screen, element)
            || self.says("tab|tabs|window|title|close|minimize|minimise|maximize|maximise")
    }
}

fn is_general(name: &str) -> bool {
    static STEMS: LazyLock<Vec<String>> = LazyLock::new(|| stems(GENERAL));
    stems(name).iter().all(|stem| STEMS.contains(stem))
}
