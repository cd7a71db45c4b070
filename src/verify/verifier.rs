//! The chance that each of the grounder's best elements is the one meant. `models/verifier.md` describes the tensors.

use crate::domain::words::stems;
use crate::domain::{
    Candidate, Element, ElementId, Kind, Result, Risk, Screen, least_trust, lexicon, reaches_the_bar,
};
use crate::ground::{FEATURES, Grounder, Query, Want};
use crate::onnx::{Model, Runtime, Tensor, Weights};

pub const WEIGHTS: Weights =
    Weights { file: "verifier.onnx", built_in: include_bytes!("../../models/verifier.onnx") };
pub const RIVALS: usize = 5;
pub const HISTORY: usize = 4;
/// The cosine that MiniLM gives two words that have nothing in common.
const UNRELATED: f32 = 0.28;
/// Also the most that a rewording is trusted.
const SURE: f32 = 0.8;
const MOST_REWORDINGS: usize = 3;

pub fn is_trusted(candidate: &Candidate) -> bool {
    reaches_the_bar(candidate.trust, candidate.bar())
}

/// What the run has done to the elements of the present screen.
#[derive(Debug, Default)]
pub struct History {
    /// Acted on for this intent, with no effect.
    pub tried: Vec<ElementId>,
    /// Given a value by an earlier intent.
    pub filled: Vec<ElementId>,
    /// Brought up by the last action.
    pub fresh: Vec<ElementId>,
}

#[derive(Debug, Clone, Copy)]
pub struct Found<'a> {
    pub element: &'a Element,
    /// The grounder's score, from 0 to 1.
    pub score: f32,
    pub trust: f32,
}

/// The grounder and the verifier together: nothing is found without being judged.
pub struct Finder {
    grounder: Grounder,
    verifier: Model,
}

impl Finder {
    pub fn load(runtime: &Runtime) -> Result<Self> {
        Ok(Self { grounder: Grounder::load(runtime)?, verifier: runtime.load(&WEIGHTS)? })
    }

    /// The likeliest elements, the most trusted first.
    pub fn find<'a>(&self, query: &Query, screen: &'a Screen, history: &History) -> Result<Vec<Found<'a>>> {
        self.find_among(query, screen, &query.admitted(screen), history)
    }

    /// The cosine of the words with each of the texts.
    pub fn closeness(&self, words: &str, texts: &[&str]) -> Result<Vec<f32>> {
        self.grounder.closeness(words, texts)
    }

    /// For a task that asks for likeness itself. Trust is the lead over the runner-up.
    pub fn closest_in_meaning<'a>(&self, words: &str, among: &[&'a Element]) -> Result<Option<Found<'a>>> {
        let closeness =
            self.closeness(words, &among.iter().map(|element| element.name()).collect::<Vec<_>>())?;
        let weight = |closeness: &f32| (20.0 * closeness).exp();
        let total = closeness.iter().chain(&[UNRELATED]).map(weight).sum::<f32>();
        let closest = among.iter().zip(&closeness).max_by(|one, other| one.1.total_cmp(other.1));
        Ok(closest.map(|(element, score)| Found { element, score: *score, trust: weight(score) / total }))
    }

    /// Where the name finds nothing sure, a caption that says the same in other words may.
    pub fn find_among<'a>(
        &self,
        query: &Query,
        screen: &'a Screen,
        among: &[&Element],
        history: &History,
    ) -> Result<Vec<Found<'a>>> {
        let mut best = self.judge(query, screen, among, history)?;

        let trust = |found: &[Found]| found.first().map_or(0.0, |first| first.trust);
        let Some(name) = query.target.name.as_deref().filter(|_| !query.target.quoted && trust(&best) < SURE)
        else {
            return Ok(best);
        };
        let captions: Vec<Vec<String>> = among
            .iter()
            .filter(|it| query.want != Want::Press || !it.kind.is_input())
            .map(|element| stems(element.name()))
            .collect();
        if captions.contains(&stems(name)) && trust(&best) >= least_trust(Risk::Commits) {
            return Ok(best);
        }
        let mut is_its_own = true;
        for other in rewordings_shown(name, query.want, screen, &captions) {
            let mut reworded = query.clone();
            reworded.target.name = Some(other);
            let mut found = self.judge(&reworded, screen, among, history)?;

            found.iter_mut().for_each(|found| found.trust *= SURE);
            // A caption that says it all in other words beats one that has only some of them.
            let says_it_all =
                |it: &Found| stems(name).iter().all(|stem| stems(it.element.name()).contains(stem));
            let is_fuller = name.contains(' ')
                && trust(&found) >= least_trust(Risk::Commits)
                && !best.first().is_some_and(says_it_all);
            if trust(&found) > trust(&best) + 0.05 || is_fuller && is_its_own {
                (best, is_its_own) = (found, false);
            }
        }
        Ok(best)
    }

    fn judge<'a>(
        &self,
        query: &Query,
        screen: &'a Screen,
        among: &[&Element],
        history: &History,
    ) -> Result<Vec<Found<'a>>> {
        let mut rivals = self.grounder.rank(query, screen, among)?;
        rivals.truncate(RIVALS);
        if rivals.is_empty() {
            return Ok(Vec::new());
        }
        let count = rivals.len();
        let features = rivals.iter().flat_map(|rival| rival.features.iter().copied()).collect();
        let past = rivals.iter().flat_map(|rival| {
            let [tried, filled, fresh] =
                [&history.tried, &history.filled, &history.fresh].map(|ids| ids.contains(&rival.element));
            [tried, filled, fresh, screen.elements[rival.element].state.disabled]
                .map(|flag| f32::from(u8::from(flag)))
        });
        let mut outputs = self.verifier.run(vec![
            ("features", Tensor::floats(&[1, count, FEATURES], features)),
            ("scores", Tensor::floats(&[1, count], rivals.iter().map(|rival| rival.score).collect())),
            ("history", Tensor::floats(&[1, count, HISTORY], past.collect())),
        ])?;
        let trust = outputs.take("trust", &[Some(1), Some(count)])?.values;
        let mut found: Vec<Found> = (rivals.iter().zip(trust))
            .map(|(rival, trust)| Found {
                element: &screen.elements[rival.element],
                score: 1.0 / (1.0 + (-rival.score).exp()),
                trust,
            })
            .collect();
        found.sort_by(|one, other| other.trust.total_cmp(&one.trust));
        credit_the_spelling(query, among, history, &mut found);
        Ok(found)
    }
}

/// The other names for `name` that stand among the captions, each of which is given by its stems.
fn rewordings_shown(name: &str, want: Want, screen: &Screen, captions: &[Vec<String>]) -> Vec<String> {
    // On a page about such things, a lone New or Add makes one.
    let is_alone = |verb: &String| captions.iter().filter(|caption| **caption == stems(verb)).count() == 1;
    let (thing, verbs) = lexicon::thing_and_verbs(name).unwrap_or_default();
    let is_about_it =
        screen.elements.iter().any(|text| stems(&text.text).iter().any(|stem| thing.contains(stem)));
    let bare_verbs = verbs.into_iter().filter(|verb| want == Want::Press && is_about_it && is_alone(verb));
    let all = lexicon::rewordings(name).into_iter().chain(bare_verbs);
    all.filter(|other| captions.contains(&stems(other))).take(MOST_REWORDINGS).collect()
}

/// The verifier doubts words that do not look like a control. Where one caption alone spells the name, it is meant.
fn credit_the_spelling(query: &Query, among: &[&Element], history: &History, found: &mut [Found]) {
    let Some(name) = query.target.name.as_deref().filter(|_| query.want == Want::Press) else { return };
    let wanted = stems(name);
    // A count or a number beside a caption is no part of it.
    let extra = |element: &Element| {
        let mut own = stems(&element.text);
        own.retain(|stem| wanted.contains(stem) || !stem.contains(char::is_numeric));
        let is_a_caption = !element.kind.is_input() && !element.state.heading && !element.state.disabled;
        (is_a_caption && !wanted.is_empty() && own.windows(wanted.len()).any(|run| run == wanted))
            .then(|| own.len() - wanted.len())
    };
    let fewest = among.iter().filter_map(|element| extra(element)).min();
    let mut closest = among.iter().filter(|element| fewest.is_some() && extra(element) == fewest);
    let (Some(only), None) = (closest.next(), closest.next()) else { return };
    let floor = match fewest {
        _ if history.tried.contains(&only.id)
            || found.first().is_some_and(|best| best.trust > least_trust(Risk::Commits)) =>
        {
            return;
        }
        Some(0) => 0.7,
        Some(1 | 2) if only.kind != Kind::Text && !query.target.quoted => 0.45,
        _ => return,
    };
    found.iter_mut().filter(|it| it.element.id == only.id).for_each(|it| it.trust = it.trust.max(floor));
    found.sort_by(|one, other| other.trust.total_cmp(&one.trust));
}
