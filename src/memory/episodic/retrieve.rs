//! One run's access to the store. A store that fails is left alone from then on, and the run goes on without it.

use std::sync::{Mutex, OnceLock, PoisonError};

use image::RgbImage;

use super::episode::{Bytes, Episode, Move, Route};
use super::look::Gist;
use super::store::Store;
use crate::domain::{Error, OF_A_RECORD, Result, Screen};
use crate::onnx::Encoder;

const EPISODES_SEARCHED: usize = 500;
const WORDINGS_SEARCHED: usize = 1000;
const WORDINGS_TRIED: usize = 4;
const MOVES_A_WORDING: usize = 24;
/// Cosines. Recall that is only loosely related does harm.
const ALIKE_INTENT: f32 = 0.55;
const RELATED_TASK: f32 = 0.7;
const REWORDED_TASK: f32 = 0.4;
const ROUTES_EXAMINED: usize = 12;
const EPISODES_TOLD: usize = 3;
const CROPS_SHOWN: usize = 3;

pub struct Recollection {
    store: Store,
    pub app: String,
    encoder: Encoder,
    /// Those with a route or a warning, without their moves.
    episodes: Vec<(i64, Episode)>,
    wordings: OnceLock<Vec<(i64, Move)>>,
    used: Mutex<Vec<i64>>,
    failure: OnceLock<Error>,
}

/// Moves made for an intent on screens like the present one.
#[derive(Default)]
pub struct Recalled {
    pub moves: Vec<Move>,
    /// The intent was worded just so, and not only alike.
    pub exact: bool,
}

impl Recollection {
    pub fn new(store: Store, app: String, encoder: Encoder) -> Result<Self> {
        let episodes = store.with_routes_or_warnings(&app, EPISODES_SEARCHED)?;
        Ok(Self {
            store,
            app,
            encoder,
            episodes,
            wordings: OnceLock::new(),
            used: Mutex::default(),
            failure: OnceLock::new(),
        })
    }

    /// The latest route for these very words, with this run's values for its slots. One that they state needs no recalling.
    pub fn route(&self, words: &str) -> Option<(&Route, Vec<String>)> {
        let routes = self
            .episodes
            .iter()
            .flat_map(|(id, episode)| episode.routes.iter().map(move |route| (id, route)));
        let (id, route, values) = routes
            .filter(|(_, route)| route.replayable && (route.borrowed || !route.stated))
            .find_map(|(id, route)| Some((id, route, route.words.values_in(words)?)))?;
        self.mark([*id]);
        Some((route, values))
    }

    /// The first of the closest tasks' routes that `adapt` takes. A borrowed one is not lent on, so that meanings cannot drift.
    pub fn route_like<T>(&self, words: &str, adapt: impl Fn(&Route) -> Option<T>) -> Option<T> {
        let meaning = self.episodes.first().and_then(|_| self.meaning(words))?;
        let scored =
            self.episodes.iter().map(|(id, episode)| (episode.meaning.cosine(&meaning), *id, episode));
        let mut alike: Vec<_> = scored.filter(|(cosine, ..)| *cosine >= REWORDED_TASK).collect();
        alike.sort_by(|one, other| other.0.total_cmp(&one.0));
        let routes = alike
            .into_iter()
            .flat_map(|(_, id, episode)| episode.routes.iter().map(move |route| (id, route)));
        let mut lent = routes.filter(|(_, route)| route.replayable && !route.borrowed).take(ROUTES_EXAMINED);
        let (id, adapted) = lent.find_map(|(id, route)| Some((id, adapt(route)?)))?;
        self.mark([id]);
        Some(adapted)
    }

    pub fn moves(&self, wording: &str, screen: &Screen) -> Recalled {
        let gist = Gist::of(screen);
        let fitting = |wording: &str| {
            let mut moves = self.unless_broken(|| self.store.moves(&self.app, wording, MOVES_A_WORDING));
            moves.retain(|(_, step)| step.screen.resembles(&gist));
            self.mark(moves.first().map(|(id, _)| *id));
            moves.into_iter().map(|(_, step)| step).collect::<Vec<_>>()
        };
        match fitting(wording) {
            moves if !moves.is_empty() => Recalled { moves, exact: true },
            _ => Recalled {
                moves: self.worded_alike(wording).into_iter().flat_map(fitting).collect(),
                exact: false,
            },
        }
    }

    /// The closest first. The way to a record is the same, whatever is then done to it.
    fn worded_alike(&self, wording: &str) -> Vec<&str> {
        let known = self
            .wordings
            .get_or_init(|| self.unless_broken(|| self.store.wordings(&self.app, WORDINGS_SEARCHED)));
        let Some(meaning) = known.first().and_then(|_| self.meaning(wording)) else { return Vec::new() };
        let is_alike = |(cosine, other): &(f32, &str)| {
            let same_deed = deed(other) == deed(wording) && *cosine >= ALIKE_INTENT;
            *other != wording && (same_deed || [*other, wording].iter().all(|it| it.contains(OF_A_RECORD)))
        };
        let scored = known.iter().map(|(_, step)| (step.meaning.cosine(&meaning), step.wording.as_str()));
        let mut alike: Vec<_> = scored.filter(is_alike).collect();
        alike.sort_by(|one, other| other.0.total_cmp(&one.0));
        alike.into_iter().take(WORDINGS_TRIED).map(|(_, other)| other).collect()
    }

    /// What a model should know of related runs, written afresh from their episodes, with crops of nameless targets.
    pub fn briefing(&self, words: &str) -> Option<(String, Vec<(String, RgbImage)>)> {
        let meaning = self.episodes.first().and_then(|_| self.meaning(words))?;
        let same_task =
            |episode: &Episode| episode.routes.iter().any(|route| route.words.values_in(words).is_some());
        let score =
            |episode: &Episode| if same_task(episode) { 1.0 } else { episode.meaning.cosine(&meaning) };
        let mut related: Vec<_> =
            self.episodes.iter().map(|(id, episode)| (score(episode), *id, episode)).collect();
        related.retain(|(score, ..)| *score >= RELATED_TASK);
        related.sort_by(|one, other| other.0.total_cmp(&one.0));
        related.truncate(EPISODES_TOLD);
        let (_, best, _) = *related.first()?;
        let told = related.iter().map(|(.., episode)| {
            let steps: Vec<_> = episode.routes.iter().flat_map(|route| &route.steps).take(40).collect();
            let ended = episode.warning.as_ref().map_or_else(
                || format!("done by {}", serde_json::json!(steps)),
                |why| format!("failed: {why:?}"),
            );
            format!("- {:?} {ended}", episode.task).chars().take(2500).collect::<String>()
        });
        let moves = self
            .unless_broken(|| Ok(self.store.episode(best)?.map(|episode| episode.moves).unwrap_or_default()));
        let mut looks: Vec<_> = moves.iter().filter_map(|step| Some((step, step.look.as_ref()?))).collect();
        looks.sort_by_key(|(_, look)| !look.to_string().starts_with("icon") && !look.name.is_empty());
        let crops =
            looks.into_iter().filter_map(|(step, look)| Some((format!("{:?}", step.wording), look.crop()?)));
        Some((told.collect::<Vec<_>>().join("\n"), crops.take(CROPS_SHOWN).collect()))
    }

    /// Stores what the run taught. Gives the store's failure, if it had one at any time.
    pub fn close(self, learned: impl FnOnce(&str, &Encoder) -> Result<Option<Episode>>) -> Result<()> {
        self.failure.into_inner().map_or(Ok(()), Err)?;
        self.store.mark_used(&self.used.into_inner().unwrap_or_else(PoisonError::into_inner))?;
        self.store.add(learned(&self.app, &self.encoder)?.as_slice())
    }

    fn meaning(&self, words: &str) -> Option<Bytes> {
        Some(Bytes::of_vector(self.encoder.sentences(&[words]).ok()?.first()?))
    }

    fn mark(&self, ids: impl IntoIterator<Item = i64>) {
        self.used.lock().unwrap_or_else(PoisonError::into_inner).extend(ids);
    }

    fn unless_broken<T: Default>(&self, read: impl FnOnce() -> Result<T>) -> T {
        match self.failure.get() {
            Some(_) => T::default(),
            None => read().map_err(|failure| self.failure.set(failure)).unwrap_or_default(),
        }
    }
}

/// A wording's verb, with those that people use for one another taken as one.
fn deed(wording: &str) -> &str {
    match wording.split(' ').next().unwrap_or_default() {
        "submit" | "confirm" | "open" | "find" => "click",
        "type" | "search" => "set",
        "uncheck" => "check",
        "note" => "read",
        verb => verb,
    }
}
