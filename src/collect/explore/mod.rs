//! Walks an application breadth first, maps its screens, and writes task files. `docs/tuning.md` describes it.

mod atlas;
mod draft;
mod invent;
mod place;
mod probe;

use std::collections::{HashSet, VecDeque};
use std::path::PathBuf;
use std::time::Duration;

use futures::future::join_all;
use serde::Serialize;
use tokio_util::sync::CancellationToken;

use atlas::{Atlas, Way};
use draft::Draft;
use place::Place;
use probe::{Probe, Prober};

use super::label::Labeller;
use crate::agent::{Agent, Options, Planner};
use crate::domain::{Error, Intent, Result, Status, Target, Verb};
use crate::policy::Wariness;
use crate::task::{self, Task};

pub struct Expedition {
    /// Says where the application is, and how to get into it.
    pub base: Task,
    pub out: PathBuf,
    pub depth: usize,
    pub most_screens: usize,
    pub most_probes: usize,
    pub may_commit: bool,
    pub workers: usize,
}

#[derive(Debug, Serialize)]
pub struct Explored {
    pub screens: usize,
    pub tasks: Vec<String>,
    pub probes: usize,
    /// The controls that might have changed something.
    pub left_alone: usize,
    /// The controls that a limit or an interruption kept it from trying.
    pub untried: usize,
}

struct Walk<'a> {
    wish: &'a Expedition,
    prober: Prober<'a>,
    /// The lines that every task file starts with.
    heading: String,
    atlas: Atlas,
    /// Where every task begins, before the base's steps. No validator may pass there.
    entrance: Option<Place>,
    places: Vec<Place>,
    /// Each place and the control to press there.
    frontier: VecDeque<(usize, Intent)>,
    /// A menu that stands on every screen is walked once.
    met: HashSet<String>,
    left_alone: usize,
    tell: &'a dyn Fn(&str),
}

pub async fn explore(
    wish: &Expedition,
    options: Options,
    tell: impl Fn(&str),
    interrupted: impl Future<Output = ()>,
) -> Result<Explored> {
    if wish.may_commit && !wish.base.resets() {
        let mend = "Give a task file with a `setup` or a `reset`, or with `isolated: true` if each browser has a state of its own";
        return Err(Error::new("--may-commit changes the application's data, and nothing resets it", mend));
    }
    super::refuse_a_shared_browser(&options)?;
    let labeller = Labeller::new(&options, false)?;
    // Its routes are to work for anybody, with no model and no memory.
    let local = Options {
        model: None,
        model_url: None,
        grounder: None,
        grounder_url: None,
        samples: None,
        ..options
    };
    let agent = Agent::new(Options { memory: false, ask: None, planner: Planner::Local, ..local }).await?;
    let (atlas, stop) = (Atlas::create(&wish.out)?, CancellationToken::new());
    let (folder, wariness) = (atlas.folder.clone(), Wariness::new(wish.base.step_count(), wish.may_commit));
    let mut walk = Walk {
        wish,
        prober: Prober { agent: &agent, wariness, folder: &folder, stop: &stop },
        heading: wish.base.heading(&folder, &agent.secrets_of(&wish.base))?,
        atlas,
        entrance: None,
        places: Vec::new(),
        frontier: VecDeque::new(),
        met: HashSet::new(),
        left_alone: 0,
        tell: &tell,
    };
    let walking = async {
        let probes = walk.walk().await?;
        if let Some(labeller) = &labeller {
            stop.run_until_cancelled(walk.invent(labeller)).await.transpose()?;
        }
        Ok::<_, Error>(probes)
    };
    let probes = super::heeding(interrupted, &stop, walking).await?;
    let Walk { atlas, places, frontier, left_alone, .. } = walk;
    atlas.write_map(&places)?;
    Ok(Explored { screens: places.len(), tasks: atlas.tasks, probes, left_alone, untried: frontier.len() })
}

impl Walk<'_> {
    /// Gives the number of controls that were tried.
    async fn walk(&mut self) -> Result<usize> {
        // A task needs a step.
        let only_look = Intent::new(Verb::Pause(Duration::ZERO), Target::default());
        let Probe { status, reason, sighting, entrance } = self.follow(vec![only_look]).await?;
        self.entrance = entrance.map(|seen| Place::new(seen, Vec::new(), None));
        let no_way_in = || {
            Error::new(
                format!("There is no way into the application: {reason}"),
                "Try the task with `handeye run`",
            )
        };
        let start =
            sighting.filter(|_| matches!(status, Status::Done | Status::Unverified)).ok_or_else(no_way_in)?;
        self.arrive(Place::new(start, Vec::new(), None)).await?;
        let (at_once, mut probes) =
            (if self.wish.base.needs_the_application_alone() { 1 } else { self.wish.workers }, 0);
        while self.places.len() < self.wish.most_screens && !self.prober.stop.is_cancelled() {
            let count = at_once.min(self.frontier.len()).min(self.wish.most_probes - probes);
            let routes: Vec<(usize, Vec<Intent>)> = self
                .frontier
                .drain(..count)
                .map(|(from, press)| (from, [self.places[from].route.clone(), vec![press]].concat()))
                .collect();
            if routes.is_empty() {
                break;
            }
            probes += count;
            let tried = join_all(routes.iter().map(|(_, route)| self.follow(route.clone()))).await;
            for ((from, route), probe) in routes.into_iter().zip(tried) {
                let control = route.last().map(task::line).unwrap_or_default();
                let (to, note) = match probe {
                    Ok(Probe { status: Status::Done | Status::Unverified, sighting: Some(seen), .. }) => {
                        (self.arrive(Place::new(seen, route, Some(from))).await?, None)
                    }
                    Ok(Probe { reason, .. }) => (None, Some(reason)),
                    Err(fault) => (None, Some(fault.to_string())),
                };
                self.atlas.ways.push(Way { from, control, to, note });
            }
            self.atlas.write_map(&self.places)?;
        }
        Ok(probes)
    }

    async fn follow(&self, steps: Vec<Intent>) -> Result<Probe> {
        self.prober
            .probe(&Draft { name: "explore".into(), steps, ..Draft::default() }.text(&self.heading))
            .await
    }

    /// Gives the place's id, unless the map is full.
    async fn arrive(&mut self, place: Place) -> Result<Option<usize>> {
        let (known, id) =
            (self.places.iter().position(|known| known.is_the_same_as(&place)), self.places.len());
        if known.is_some() || id == self.wish.most_screens {
            return Ok(known);
        }
        (self.tell)(&format!("screen {}: {}", id + 1, place.title()));
        self.atlas.add_picture(id, &place)?;
        for draft in self.drafts_for(&place).await {
            self.atlas.add_task(&draft.name, &draft.text(&self.heading))?;
        }
        for (control, press) in
            place.ways_on().into_iter().filter(|(_, press)| self.met.insert(task::line(press)))
        {
            if place.declared(control).is_some_and(|declared| declared.role == "link") {
                self.prober.wariness.know_as_a_link(control);
            }
            if !self.prober.wariness.may_press(control) {
                self.left_alone += 1;
                let note = Some("It may change something".to_owned());
                self.atlas.ways.push(Way { from: id, control: task::line(&press), to: None, note });
            } else if place.route.len() < self.wish.depth {
                self.frontier.push_back((id, press));
            }
        }
        self.places.push(place);
        Ok(Some(id))
    }

    async fn drafts_for(&self, place: &Place) -> Vec<Draft> {
        let earlier = std::iter::successors(place.parent, |id| self.places[*id].parent);
        let on_the_way: Vec<&Place> = earlier.map(|id| &self.places[id]).chain(&self.entrance).collect();
        let mut drafts: Vec<Draft> = Draft::reaching(place, &on_the_way).into_iter().collect();
        // A menu that opens leaves the table and the form under it as they were.
        let is_its_own = |make: &dyn Fn(&Place) -> Vec<Draft>| {
            let gist = |draft: &Draft| (draft.draws.clone(), draft.steps.last().map(task::line));
            let known: Vec<_> = self.places.iter().flat_map(make).map(|draft| gist(&draft)).collect();
            make(place).into_iter().filter(move |draft| !known.contains(&gist(draft)))
        };
        drafts.extend(is_its_own(&Draft::readings));
        for filling in is_its_own(&|place| Draft::filling(place).into_iter().collect()).collect::<Vec<_>>() {
            if self.wish.may_commit {
                drafts.extend(self.saving(place, &filling).await);
            }
            drafts.push(filling);
        }
        drafts
    }

    /// Sends the form once, to learn what shows that it was saved.
    async fn saving(&self, place: &Place, filling: &Draft) -> Option<Draft> {
        let trial = filling.saving(place, None).text(&self.heading);
        let probe = self.prober.probe(&trial).await.ok().filter(|probe| probe.status == Status::Done)?;
        let after = Place::new(probe.sighting.filter(|seen| seen.is_as_wanted)?, Vec::new(), None);
        Some(filling.saving(place, Some(after.mark_against(&[place])?)))
    }

    async fn invent(&mut self, labeller: &Labeller) -> Result<()> {
        let mut tasks = Vec::new();
        for at in 0..self.places.len() {
            (self.tell)(&format!("asking {} about screen {}", labeller.name(), at + 1));
            tasks.extend(invent::on(at, &self.places, self.wish.may_commit, labeller).await?);
        }
        for words in invent::thinned(tasks, &self.prober.agent.runtime.encoder())? {
            let draft = Draft { name: words.clone(), steps: vec![Intent::goal(&words)], ..Draft::default() };
            let credit = format!(
                "# Written by the model {}. It has no validator, and needs --model.\n",
                labeller.name()
            );
            self.atlas.add_task(&format!("goal {words}"), &(credit + &draft.text(&self.heading)))?;
        }
        Ok(())
    }
}
