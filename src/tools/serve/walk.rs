//! Plays an author's clicks on one build of the game, which may have been edited since they were
//! made. A click is found again by the rule of saved games, so no other link ever stands in for it.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::trail::{NamedState, Trail, TrailStep};
use crate::build::pipeline::BuiltGame;
use crate::front::{Arrival, link_names};
use crate::model::machine::{Chance, Luck, Narration, Page, State, seed_number};
use crate::model::program::{ModifierId, Name, Variable, VertexId, VertexName};
use crate::output::render::Position;
use crate::support::diagnostic::NamedStep;
use crate::tools::history::{Checksum, Click, Made, Referee, Scene, script_of};

/// A play of one build. Nothing is pruned from its state.
#[derive(Clone)]
pub(super) struct Walk<'b> {
    pub(super) build: &'b BuiltGame,
    pub(super) state: State,
    /// What the last step told, while that is on show.
    pub(super) message: Option<String>,
    /// What the last click told. This outlasts its own page, and a change of a variable.
    pub(super) last_told: Option<String>,
    /// Stands for all that the author has just read.
    pub(super) text: Checksum,
    /// Whether a click has passed through a win that has no page.
    pub(super) has_passed_win: bool,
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

fn referee_of(build: &BuiltGame) -> Referee<'_> {
    Referee {
        game: build.game(),
        machine: build.machine(),
        renames: &build.checker.inputs.page_settings.renames,
        luck: scripted(&[]),
    }
}

/// Whether the way from `state` to the next page, with this luck, comes to a win.
fn passes_win(build: &BuiltGame, state: State, luck: &[usize]) -> bool {
    let wins = build.wins();
    let mut outcomes = build.machine().outcomes_until(state, wins).into_iter();
    outcomes.any(|it| luck.starts_with(&it.script) && wins.binary_search(&it.state.vertex).is_ok())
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
    /// The walk as far as the steps can be played.
    pub(super) walk: Walk<'b>,
    /// The first step that cannot be played on this build.
    pub(super) failed_step: Option<&'t TrailStep>,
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
            text: referee_of(build).scene_of(&arrival).text,
            has_passed_win: passes_win(build, machine.start(), luck),
            last_told: arrival.message.clone(),
            state: arrival.state,
            message: arrival.message,
            last_link: None,
            steps: Vec::new(),
            opening_luck: luck.to_vec(),
        })
    }

    /// Plays a trail from the start, as far as it holds.
    pub(super) fn replay<'t>(build: &'b BuiltGame, trail: &'t Trail) -> Option<Replay<'b, 't>> {
        let mut walk = Self::begin_with(build, &trail.opening_luck)?;
        let is_same_logic = trail.logic == build.logic_stamp();
        let failed_step = trail.steps.iter().find(|step| match step {
            TrailStep::Click(click) => !walk.try_click_again(click, is_same_logic),
            _ => !walk.try_change(step),
        });
        if !trail.is_reading || failed_step.is_some() {
            walk.message = None;
        }
        Some(Replay { walk, failed_step })
    }

    /// As `replay`, for a caller that does not care whether all steps hold.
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
            logic: self.build.logic_stamp().to_owned(),
            text: self.text,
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
        let made = referee_of(self.build).click(&self.scene(), index, luck);
        made.and_then(|made| self.take(made)).is_some()
    }

    fn scene(&self) -> Scene {
        Scene {
            state: self.state.clone(),
            text: self.text,
        }
    }

    fn take(&mut self, Made { click, arrival }: Made) -> Option<()> {
        let link = self.page()?.links.get(click.position)?.link;
        let luck = script_of(&click.rolls);
        let next = self.build.machine().step(&self.state, link).ok()?;
        self.has_passed_win |= passes_win(self.build, next, &luck);
        self.last_link = Some(FollowedLink {
            from: std::mem::replace(&mut self.state, arrival.state),
            modifier: link.modifier,
            luck,
        });
        self.text = click.after;
        self.last_told.clone_from(&arrival.message);
        self.message = arrival.message;
        self.steps.push(TrailStep::Click(click));
        Some(())
    }

    #[must_use]
    fn try_click_again(&mut self, old: &Click, is_same_logic: bool) -> bool {
        let mut sought = old.clone();
        if self.is_renamed(&old.place, old.before) {
            sought.place = self.vertex().as_written().to_owned();
        }
        let made = referee_of(self.build).click_again(&self.scene(), &sought, is_same_logic);
        if made.and_then(|made| self.take(made)).is_some() {
            return true;
        }
        // A click that changed nothing is not missed. It stays in the trail, as its link may return.
        if old.is_idle {
            self.steps.push(TrailStep::Click(old.clone()));
        }
        old.is_idle
    }

    /// Whether the walk is at a place that once had another name. Before a game is published, its
    /// author has no reason to list that under `[renamed]`, so the same text is proof enough.
    pub(super) fn is_renamed(&self, old_place: &str, old_text: Checksum) -> bool {
        self.text == old_text && self.build.game().id(&VertexName::new(old_place)).is_none()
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

    /// Makes a step that is no click.
    #[must_use]
    pub(super) fn try_change(&mut self, step: &TrailStep) -> bool {
        let new_state = match step {
            TrailStep::Click(_) => None,
            TrailStep::Jump(target) => self.state_after_jump(target),
            TrailStep::Set { name, value } => self.state_after_setting(name, value),
        };
        let Some(state) = new_state else {
            return false;
        };
        if matches!(step, TrailStep::Jump(_)) {
            self.last_told = None;
            self.has_passed_win = false;
        }
        self.text = referee_of(self.build)
            .scene_of(&Arrival::at(state.clone()))
            .text;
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
        let changed = state_holding(self.build, self.state.vertex, &held);
        Some(self.state.with_row_of(&changed))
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
