//! Which one thing on a screen some words mean. No step follows that could show a mistake, so a match needs a reason.

use crate::domain::words::{mentions, stems};
use crate::domain::{Element, Intent, Kind, Rect, Result, Risk, Screen, Target, Value, Verb};
use crate::ground::{Phrase, Query, Want, colour_named, custom, kinds_named, record};
use crate::language;
use crate::verify::{Finder, Found, History, least_trust};

/// Neither is measured by the verifier: the trust in a thing's customary place, and in a caption that the words merely contain.
const BY_CUSTOM: f32 = 0.7;
const BY_MENTION: f32 = 0.45;
/// The cosine from which MiniLM's words mean the same, and from which one may describe the other.
const CLOSE: f32 = 0.5;
const RELATED: f32 = 0.42;
const SURE_ICON: f32 = 0.7;
/// These say how to act or what sort of thing is meant, and so name no caption by themselves.
const GENERAL: &str = "click double right left press tap select choose pick open find locate go enter type use view \
    button icon menu option tab bar box field page window text screen it this that and or with from at is you your";

pub struct Aim<'a> {
    /// None where nothing is a good match.
    pub bounds: Option<Rect>,
    pub trust: f32,
    pub others: Vec<Found<'a>>,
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
            return Ok(Aim { bounds: Some(bounds), trust: BY_CUSTOM, others: Vec::new() });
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
        let trust = trust(&found);
        let best = (trust >= least_trust(Risk::None)).then(|| found.remove(0).element);
        let bounds = best.map(|best| match (custom::picture_over(screen, best), name) {
            (Some(picture), _) => picture.bounds.union(best.bounds),
            (_, Some(name)) if best.kind.is_text() => best.bounds_of(&name),
            _ => best.bounds,
        });
        Ok(Aim { bounds, trust, others: found })
    }

    fn value(&self) -> Option<String> {
        match &self.intent?.value {
            Some(Value::Given(text)) => Some(text.to_string()),
            _ => None,
        }
    }

    /// The words without what is quoted, which is the user's own text.
    fn says(&self, phrases: &str) -> bool {
        let own = language::quotations(self.words)
            .fold(self.words.to_owned(), |own, quoted| own.replace(quoted, ""));
        mentions(&own, phrases)
    }

    fn types(&self) -> bool {
        self.says("type|enter|input|write|fill|paste")
    }

    fn by_custom(&self, screen: &Screen) -> Option<Rect> {
        let (verb, nothing) = (self.intent.map(|intent| &intent.verb), Target::default());
        let target = self.intent.map_or(&nothing, |intent| &intent.target);
        let called =
            Vec::from_iter([&target.name, &target.noun].into_iter().flatten().map(String::as_str)).join(" ");
        let names_a_field = target
            .name
            .as_ref()
            .is_some_and(|name| Some(name) != self.value().as_ref() && !mentions(name, "website|url"));
        let names_a_site = self.says("website|web site") || self.words.split(' ').any(custom::is_an_address);
        let goes_to_a_site = matches!(verb, Some(Verb::Visit { .. }))
            || names_a_site && (self.says("go to|visit") || self.types() && !names_a_field);
        let means_its_own_address = self.types()
            && self.says("address")
            && !screen
                .elements
                .iter()
                .any(|it| it.label.as_ref().is_some_and(|label| mentions(label, "address")))
            && !names_a_field;
        let is_a_bar = !self.says("button|icon") || self.types();
        let searches = self.says("search bar|search box|search field|search input") && is_a_bar
            || verb == Some(&Verb::Search) && !self.says("result|results")
            || self.types() && !names_a_field && self.value().is_some();
        let key = || self.value().iter().chain([&called]).find_map(|name| custom::key(screen, name));
        let address = || {
            custom::address_bar(screen).filter(|_| {
                goes_to_a_site
                    || means_its_own_address
                    || self.says("address bar|url|location bar") && is_a_bar
            })
        };
        let result = || {
            let is_wanted = self.says("result|results")
                && !target.quoted
                && !self.types()
                && !self.says("button|icon|filter|sort|option|options");
            let (titles, nth) = (custom::results(screen), target.ordinal.unwrap_or(1));
            titles
                .get(usize::try_from(if nth < 0 { titles.len() as i32 + nth } else { nth - 1 }).ok()?)
                .copied()
                .filter(|_| is_wanted)
        };
        let element = key()
            .or_else(address)
            .or_else(|| custom::search_bar(screen).filter(|_| searches))
            .or_else(result);
        let starts = self.says("start menu|start button")
            && mentions(&called, "start")
            && !screen.elements.iter().any(|it| it.text == "Start");
        element.map(|it| it.bounds).or_else(|| custom::start_button(screen).filter(|_| starts))
    }

    /// The readings of the words as one target, the most literal first.
    fn queries(&self, screen: &Screen) -> Vec<Query> {
        let whole = Query::named(Want::Press, self.words.trim().trim_end_matches('.'));
        let Some(intent) = self.intent else { return vec![whole] };
        let record = intent.target.record.clone().filter(|name| !record::mentions(screen, name).is_empty());
        let (target, value) = (Target { record, ..intent.target.clone() }, self.value());
        let pressing = |name: &str| {
            Query::new(Want::Press, Target { name: Some(name.to_owned()), record: None, ..target.clone() })
        };
        let is_a_field = target
            .noun
            .as_deref()
            .is_some_and(|noun| mentions(noun, "field|input|text box|search bar|search box"));
        let want = match intent.verb {
            Verb::Set | Verb::Search => Want::Enter,
            Verb::Check | Verb::Uncheck => Want::Toggle,
            _ if is_a_field => Want::Enter,
            _ => Want::Press,
        };
        // What the skills would look for, where the words name the deed and not its control.
        let usual: &[&str] = match intent.verb {
            Verb::Dismiss if !target.quoted || self.says("dialog|window|box") => &["close", "cancel"],
            Verb::Confirm => &["ok", "yes", "confirm"],
            Verb::Submit => &["save", "submit", "ok", "finish"],
            _ if self.says("wizard") && !target.quoted => &["next", "finish"],
            _ => &[],
        };
        let mut usual = usual.iter().map(|name| Query::named(Want::Press, name));
        let mut queries =
            Vec::from_iter(usual.by_ref().take(if matches!(intent.verb, Verb::Confirm | Verb::Submit) {
                0
            } else {
                2
            }));
        // An option that shows is meant, and not the list that it would be chosen in.
        let chosen = value.as_ref().filter(|value| !self.types() && screen.shows(value));
        queries.extend(chosen.map(|value| Query::named(Want::Press, value)));
        if target.name.is_some() || target.noun.is_some() {
            queries.push(Query { value: value.clone(), ..Query::new(want, target.clone()) });
        }
        let names = [
            &target.name,
            &value.clone().filter(|_| !self.types()),
            &intent.target.record,
            &target
                .noun
                .clone()
                .filter(|_| target.name.is_none() && target.ordinal.is_none() && value.is_none()),
        ];
        queries.extend(names.into_iter().flatten().map(|name| pressing(name)));
        queries.into_iter().chain(usual).chain((!target.quoted).then_some(whole)).collect()
    }

    /// The grounder ranks whatever there is. Its choice counts if its name is like the one sought, or if the words single it out.
    fn has_a_reason(&self, query: &Query, element: &Element, screen: &Screen) -> Result<bool> {
        let Target { name, noun, record, ordinal, side, place, .. } = &query.target;
        if !self.may_mean(screen, element) || noun.as_deref().is_some_and(|noun| belies(noun, element)) {
            return Ok(false);
        }
        let Some(name) = name else {
            let noun = noun.as_deref().unwrap_or_default();
            let is_placed =
                ordinal.is_some() || side.is_some() || record.is_some() || colour_named(noun).is_some();
            let is_near = place.as_deref().is_some_and(|place| screen.shows(place));
            return Ok(
                kinds_named(noun).is_some() && (is_placed || is_near || query.admitted(screen).len() == 1)
            );
        };
        // What was typed into a field is not its name.
        let caption = Some(&element.text)
            .filter(|_| element.kind != Kind::Field || element.state.hint || query.want == Want::Enter);
        let beside = screen.left_of(element).filter(|_| element.kind.is_input()).map(|text| &text.text);
        let names =
            [caption, beside, element.label.as_ref(), element.column.as_ref().filter(|_| record.is_some())];
        let names: Vec<&str> = names
            .into_iter()
            .flatten()
            .chain(&element.icon)
            .map(String::as_str)
            .filter(|it| !it.is_empty())
            .collect();
        let (sought, is_literal) =
            (Phrase::new(name), query.target.quoted || Some(name) == self.value().as_ref());
        let is_alike = |own: &&str| {
            let like = sought.compare(own);
            match is_literal {
                true => like.recall > 0.65 || like.spelling > 0.7,
                false => {
                    like.recall > 0.9 && like.precision > 0.2
                        || like.recall + like.precision > 1.2 && !is_general(own)
                }
            }
        };
        let short = Vec::from_iter(
            names.iter().copied().filter(|own| own.split(' ').count() < 5 && own.len() > 2 && !is_literal),
        );
        Ok(names.iter().any(is_alike)
            || self.finder.closeness(name, &short)?.iter().any(|cosine| *cosine > CLOSE))
    }

    /// A window's title repeats words of its page.
    fn may_mean(&self, screen: &Screen, element: &Element) -> bool {
        !custom::is_in_the_title_bar(screen, element)
            || self.says("tab|tabs|window|title|close|minimize|minimise|maximize|maximise")
    }

    /// For words that describe their target, or whose name the grounder doubts.
    fn by_its_words<'s>(&self, screen: &'s Screen) -> Result<Option<&'s Element>> {
        let target = self.intent.map(|intent| &intent.target);
        if target.is_some_and(|target| target.ordinal.is_some() || target.record.is_some()) || self.types() {
            return Ok(None);
        } else if let Some(name) =
            target.filter(|target| target.quoted).and_then(|target| target.name.as_deref())
        {
            return Ok(self.spelling(name, screen));
        } else if let Some(element) = self.mentioned(screen) {
            return Ok(Some(element));
        }
        // A program's icon may be asked for by what it does.
        let programs =
            Vec::from_iter(screen.elements.iter().filter(|it| custom::picture_over(screen, it).is_some()));
        let purpose =
            Vec::from_iter(self.words.split(' ').filter(|word| !is_general(word) && word.len() > 3))
                .join(" ");
        Ok(self
            .finder
            .closest_in_meaning(&purpose, &programs)?
            .filter(|it| it.score > RELATED)
            .map(|it| it.element))
    }

    /// The short caption that holds the name, or all but a mark of it.
    fn spelling<'s>(&self, name: &str, screen: &'s Screen) -> Option<&'s Element> {
        let sought = Phrase::new(name);
        let spells = |it: &&Element| {
            let like = sought.compare(&it.text);
            !it.kind.is_input()
                && self.may_mean(screen, it)
                && (like.spelling > 0.85 || like.recall == 1.0 && like.precision >= 0.5)
        };
        screen.elements.iter().filter(spells).min_by_key(|it| it.words.len())
    }

    /// The one caption or icon of which the words hold most.
    fn mentioned<'s>(&self, screen: &'s Screen) -> Option<&'s Element> {
        let said = stems(self.words);
        let held = |name: &String| {
            let own = stems(name.trim_end_matches(['…', '.']));
            let telling = own.iter().filter(|stem| stem.len() > 2).collect::<Vec<_>>();
            let at =
                said.windows(telling.len().max(1)).position(|run| run.iter().eq(telling.iter().copied()))?;
            (!is_general(name) && own.len() <= telling.len() + 1)
                .then_some((telling.len(), std::cmp::Reverse(at)))
        };
        let targets = screen.elements.iter().filter(|it| {
            !it.state.disabled && !it.state.heading && it.kind != Kind::Field && self.may_mean(screen, it)
        });
        let mut scored = Vec::from_iter(targets.filter_map(|it| {
            Some((
                it.icon
                    .iter()
                    .filter(|_| it.confidence > SURE_ICON)
                    .chain([&it.text])
                    .filter_map(held)
                    .max()?,
                it,
            ))
        }));
        scored.sort_by_key(|(score, _)| std::cmp::Reverse(*score));
        match scored[..] {
            [(best, _), (next, _), ..] if best == next => None,
            _ => scored.first().map(|(_, element)| *element),
        }
    }
}

/// No icon is a sentence, and no bar is square.
fn belies(noun: &str, element: &Element) -> bool {
    let is_long = element.bounds.width() > 2.0 * element.bounds.height();
    mentions(noun, "icon") && element.words.len() > 3
        || mentions(noun, "bar") && element.kind.is_input() && !is_long
}

fn is_general(name: &str) -> bool {
    let general = stems(GENERAL);
    stems(name).iter().all(|stem| general.contains(stem))
}
