//! Plays an author's clicks on one build of the game, which may have been edited since they were
//! made.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::trail::{Click, NamedState, Trail, TrailStep};
use crate::build::pipeline::BuiltGame;
use crate::front::link_names;
use crate::model::machine::{Chance, Luck, Narration, Page, State, seed_number};
use crate::model::program::{ModifierId, Name, Variable, VertexId, VertexName};
use crate::output::render::Position;
use crate::support::diagnostic::NamedStep;

/// Two texts count as one link's old and new words if they are this alike, on a scale of 0 to 1.
const MIN_SIMILARITY: f64 = 0.6;

/// A play of one build. Nothing is pruned from its state.
#[derive(Clone)]
pub(super) struct Walk<'b> {
    pub(super) build: &'b BuiltGame,
    pub(super) state: State,
    /// What the last step told, while that is on show.
    pub(super) message: Option<String>,
    /// The link of the last step, if that step was a click.
    pub(super) last_link: Option<FollowedLink>,
    pub(super) steps: Vec<TrailStep>,
    pub(super) opening_luck: Vec<usize>,
}

/// A walk has no seed, so that its trail alone says where it leads.
fn scripted(script: &[usize]) -> Luck<'_> {
    Luck {
        script,
        otherwise: Chance::First,
        follows_route: true,
    }
}

#[derive(Clone)]
pub(super) struct FollowedLink {
    /// The state in which the link was clicked.
    pub(super) from: State,
    pub(super) modifier: ModifierId,
    pub(super) luck: Vec<usize>,
}

/// The outcome of playing a trail.
pub(super) struct Replay<'b, 't> {
    /// The walk after all the steps that could be played.
    pub(super) walk: Walk<'b>,
    pub(super) first_failure: Option<FailedStep<'b, 't>>,
}

/// A step of a trail that cannot be played on this build.
pub(super) struct FailedStep<'b, 't> {
    pub(super) step: &'t TrailStep,
    /// The walk as far as that step.
    pub(super) before: Walk<'b>,
}

/// How well a link fits a recorded click. Of two fits the greater is better, so the fields are in
/// the order of their weight.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct LinkFit {
    has_same_target: bool,
    has_same_words: bool,
    has_same_position: bool,
    similarity_percent: u8,
    /// The link's index on its page.
    index: usize,
}

impl<'b> Walk<'b> {
    /// Starts a play. Returns `None` if the game has a fault before its first page.
    pub(super) fn begin(build: &'b BuiltGame) -> Option<Self> {
        Self::beginnings(build).next()
    }

    /// A start for each way in which the chance steps before the first page can fall.
    pub(super) fn beginnings(build: &'b BuiltGame) -> impl Iterator<Item = Self> {
        let machine = build.machine();
        let outcomes = machine.outcomes(machine.start()).into_iter();
        outcomes.filter_map(|outcome| Self::begin_with(build, &outcome.script))
    }

    pub(super) fn begin_with(build: &'b BuiltGame, luck: &[usize]) -> Option<Self> {
        let game = build.game();
        let machine = build.machine();
        let arrival = game
            .settle(
                machine,
                machine.start(),
                scripted(luck),
                Narration::default(),
            )
            .ok()?;
        Some(Self {
            build,
            state: arrival.state,
            message: arrival.message,
            last_link: None,
            steps: Vec::new(),
            opening_luck: luck.to_vec(),
        })
    }

    /// Plays a trail from the start, and passes over the steps that cannot be played.
    pub(super) fn replay<'t>(build: &'b BuiltGame, trail: &'t Trail) -> Option<Replay<'b, 't>> {
        let mut walk = Self::begin_with(build, &trail.opening_luck)?;
        let mut first_failure = None;
        for step in &trail.steps {
            let was_played = walk.try_step(step);
            if !was_played && first_failure.is_none() {
                let before = walk.clone();
                first_failure = Some(FailedStep { step, before });
            }
        }
        if !trail.is_reading {
            walk.message = None;
        }
        Some(Replay {
            walk,
            first_failure,
        })
    }

    /// As `replay`, for a caller that does not care which steps were passed over.
    pub(super) fn along(build: &'b BuiltGame, trail: &Trail) -> Option<Self> {
        Some(Self::replay(build, trail)?.walk)
    }

    /// The page of the walk's state, unless showing it has a fault.
    pub(super) fn page(&self) -> Option<Page<'b>> {
        self.build.machine().view(&self.state).ok()
    }

    pub(super) fn vertex(&self) -> &'b VertexName {
        &self.build.game().logic(self.state.vertex).name
    }

    pub(super) fn held(&self) -> BTreeSet<String> {
        held_in(self.build, &self.state)
    }

    pub(super) fn position(&self) -> Position {
        Position {
            vertex: self.vertex().clone(),
            held: self.held(),
            message: self.message.clone(),
        }
    }

    pub(super) fn trail(&self) -> Trail {
        Trail {
            opening_luck: self.opening_luck.clone(),
            steps: self.steps.clone(),
            end: NamedState {
                vertex: self.vertex().clone(),
                held: self.held(),
            },
            is_reading: self.message.is_some(),
        }
    }

    /// Follows the link at `index` on the page. Like the other `try_` methods, this returns `false`
    /// and leaves the walk as it was if that cannot be done.
    #[must_use]
    pub(super) fn try_click(&mut self, index: usize, luck: &[usize]) -> bool {
        let game = self.build.game();
        let Some(page) = self.page() else {
            return false;
        };
        let Some(shown) = page.links.get(index) else {
            return false;
        };
        let Ok(arrival) = game.step(
            self.build.machine(),
            &self.state,
            shown.link,
            scripted(luck),
        ) else {
            return false;
        };
        self.steps.push(TrailStep::Click(Click {
            name: link_names(&page).swap_remove(index),
            position: [index, page.links.len()],
            from: self.vertex().clone(),
            to: game.logic(arrival.state.vertex).name.clone(),
            luck: luck.to_vec(),
        }));
        self.last_link = Some(FollowedLink {
            from: std::mem::replace(&mut self.state, arrival.state),
            modifier: shown.link.modifier,
            luck: luck.to_vec(),
        });
        self.message = arrival.message;
        true
    }

    /// Follows one step of a route, which has a link's name and perhaps its luck.
    #[must_use]
    pub(super) fn try_route_step(&mut self, text: &str) -> bool {
        let Some(page) = self.page() else {
            return false;
        };
        let names = link_names(&page);
        let step = NamedStep::read(text, |text| names.iter().any(|name| name == text));
        if step.name.is_empty() {
            let Some(start) = Self::begin_with(self.build, &step.luck) else {
                return false;
            };
            *self = start;
            return true;
        }
        match names.iter().position(|name| name == step.name) {
            Some(index) => self.try_click(index, &step.luck),
            None => false,
        }
    }

    #[must_use]
    pub(super) fn try_step(&mut self, step: &TrailStep) -> bool {
        let new_state = match step {
            TrailStep::Click(click) => {
                return match self.find_link(click) {
                    Some(index) => self.try_click(index, &click.luck),
                    None => false,
                };
            }
            TrailStep::Jump(target) => self.state_after_jump(target),
            TrailStep::Set { name, value } => self.state_after_setting(name, value),
        };
        let Some(state) = new_state else {
            return false;
        };
        self.state = state;
        self.message = None;
        self.last_link = None;
        self.steps.push(step.clone());
        true
    }

    /// Returns `None` unless the game has a vertex of that name which can have a page.
    fn state_after_jump(&self, target: &NamedState) -> Option<State> {
        let game = self.build.game();
        let vertex = game.id(&target.vertex)?;
        if game.logic(vertex).is_transient {
            return None;
        }
        Some(state_holding(self.build, vertex, &target.held))
    }

    /// Returns `None` unless the game has a variable of that name which can take `value`.
    fn state_after_setting(&self, name: &Name, value: &str) -> Option<State> {
        let layout = self.build.machine().layout();
        let (variable, _) = layout
            .fields()
            .find(|(variable, _)| variable.name() == name)?;
        let prefix = format!("{name}=");
        let mut held = self.held();
        held.retain(|word| word != name.as_str() && !word.starts_with(&prefix));
        match variable {
            Variable::Property(_) => {
                if value == "true" {
                    held.insert(name.to_string());
                }
            }
            Variable::Number(number) => {
                let spelling = number.spell(number.parse_value(value)?);
                held.insert(prefix + &spelling);
            }
        }
        Some(state_holding(self.build, self.state.vertex, &held))
    }

    /// Finds the index of the link that a click meant. Since the click, the link may have been
    /// reworded or moved, or its target may have been renamed.
    fn find_link(&self, click: &Click) -> Option<usize> {
        let page = self.page()?;
        // After a click that failed, the walk may be on a page that has nothing to do with this
        // click, and yet has a link with the same words.
        if *self.vertex() != click.from && self.has_vertex(&click.from) {
            return None;
        }
        let names = link_names(&page);
        let best = names
            .iter()
            .enumerate()
            .filter_map(|(index, name)| self.link_fit(click, &page, index, name))
            .max()?;
        Some(best.index)
    }

    /// Rates the link at `index`, whose words are `name`. Returns `None` if the link cannot be the
    /// one that `click` meant.
    fn link_fit(
        &self,
        click: &Click,
        page: &Page<'_>,
        index: usize,
        name: &str,
    ) -> Option<LinkFit> {
        let game = self.build.game();
        let link = page.links[index].link;
        let arrival = game
            .step(
                self.build.machine(),
                &self.state,
                link,
                scripted(&click.luck),
            )
            .ok()?;

        let has_same_target = game.logic(arrival.state.vertex).name == click.to;
        let has_same_words = name == click.name;
        let has_same_position = click.position == [index, page.links.len()];
        let similarity = strsim::normalized_levenshtein(name, &click.name);
        // Many links may stay at a vertex, and several directions may lead to one neighbour. Any
        // other link is likely to be the only way to its target.
        let target_tells_link = click.from != click.to && link.direction().is_none();
        let is_reworded = has_same_target
            && (has_same_position || target_tells_link || similarity >= MIN_SIMILARITY);
        let is_target_renamed = has_same_position && !self.has_vertex(&click.to);
        if !(has_same_words || is_reworded || is_target_renamed) {
            return None;
        }
        Some(LinkFit {
            has_same_target,
            has_same_words,
            has_same_position,
            similarity_percent: (similarity * 100.0) as u8,
            index,
        })
    }

    fn has_vertex(&self, name: &VertexName) -> bool {
        self.build.game().id(name).is_some()
    }
}

/// Spells the variables of a state, as `NamedState::held` has them. A walk has no seed, so this
/// leaves out that of a state which comes from the player.
pub(super) fn held_in(build: &BuiltGame, state: &State) -> BTreeSet<String> {
    static SEED_PREFIX: LazyLock<String> = LazyLock::new(|| format!("{}=", seed_number().name));
    let words = build.machine().values(state).words();
    words
        .filter(|word| !word.starts_with(&*SEED_PREFIX))
        .collect()
}

/// Whether the page at `position` stands for `state`. A page may leave out of a state what pruning
/// forgets, and nothing else.
pub(super) fn page_shows_state(build: &BuiltGame, position: &Position, state: &State) -> bool {
    build.game().logic(state.vertex).name == position.vertex
        && position.held.is_subset(&held_in(build, state))
        && held_in(build, &build.pruned(state)).is_subset(&position.held)
}

/// The state at `vertex` whose variables `held` spells. A variable that it does not spell, or
/// spells with a value that the game no longer has, is at its start.
fn state_holding(build: &BuiltGame, vertex: VertexId, held: &BTreeSet<String>) -> State {
    let machine = build.machine();
    let values = machine.layout().fields().filter_map(|(variable, _)| {
        let value = value_in(held, variable)?;
        Some((variable.clone(), value))
    });
    machine.state_at(vertex, values)
}

fn value_in(held: &BTreeSet<String>, variable: &Variable) -> Option<i64> {
    match variable {
        Variable::Property(name) if held.contains(name.as_str()) => Some(1),
        Variable::Property(_) => None,
        Variable::Number(number) => {
            let prefix = format!("{}=", number.name);
            let word = held.range(prefix.clone()..).next()?;
            number.parse_value(word.strip_prefix(&prefix)?)
        }
    }
}
