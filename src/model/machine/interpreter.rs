//! Plays a whole game one state at a time, with no exploring and no pruning.

use std::sync::Arc;

use super::chance::{SEED_MODULUS, seed_from, seed_number};
use super::effects::Effects;
use super::eval::evaluate;
use super::fault::{Fallible, FaultSite, RuntimeFault};
use super::layout::{StateLayout, Values};
use super::narration::Narration;
use super::open::{OpenValues, compute};
use super::page::Page;
use super::row::{BitField, Row};
use super::vertex::{CompiledVertex, Link, VertexCompiler};
use crate::model::program::{
    Condition, Effect, Expr, GameLogic, ModifierId, ModifierLogic, OpenVariable, Program, Target,
    Value, Variable, VertexId, VertexLogic,
};

/// A vertex, with a value for every variable of the game.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct State {
    pub(crate) vertex: VertexId,
    row: Row,
    pub(super) open: OpenValues,
}

impl State {
    pub(crate) fn set_open(&mut self, variable: &OpenVariable, value: Value) {
        self.open.set(variable, value);
    }

    /// About how many bytes the state takes.
    pub(crate) fn size(&self) -> usize {
        size_of::<Self>() + size_of_val(self.row()) + self.open.size()
    }

    pub(crate) fn row(&self) -> &[u64] {
        &self.row
    }

    /// This state with only the bits of `mask`. All other variables are at their start.
    pub(crate) fn masked(&self, mask: &[u64]) -> Self {
        let words = self.row.iter().zip(mask);
        Self {
            vertex: self.vertex,
            row: words.map(|(word, mask)| word & mask).collect(),
            open: self.open.clone(),
        }
    }

    /// This state's vertex and its open values, with all other values taken from `other`.
    pub(crate) fn with_row_of(&self, other: &Self) -> Self {
        Self {
            row: other.row.clone(),
            ..self.clone()
        }
    }

    /// This state's vertex and its bits within `mask`, with all other bits taken from `base`.
    pub(crate) fn overlaid(&self, mask: &[u64], base: &Self) -> Self {
        let words = self.row.iter().zip(&base.row).zip(mask);
        Self {
            vertex: self.vertex,
            row: words
                .map(|((own, base), mask)| (own & mask) | (base & !mask))
                .collect(),
            open: self.open.clone(),
        }
    }
}

/// Why a player cannot go on from a vertex.
pub(crate) enum StepError {
    Fault(RuntimeFault),
    /// The link names a vertex that the game lacks.
    NoTarget(ModifierId, Target),
    /// The vertex is transient, and the player would come round to it for ever.
    Endless,
}

/// A whole program, compiled for one layout that has all its variables.
pub(crate) struct Interpreter {
    pub(super) program: Arc<Program>,
    layout: Arc<StateLayout>,
    vertexes: Vec<CompiledVertex>,
    /// Only a game with chance has a seed, and only if that is among the declared variables.
    seed_field: Option<BitField>,
    /// Whether links set open variables. They do not for a prover, nor in a game that has none.
    sets_open: bool,
}

/// The variables that a program reads or writes, with repeats.
fn variables_in(program: &Program) -> impl Iterator<Item = Variable> {
    VertexLogic::distinct_modifiers(program.logic.vertexes()).flat_map(variables_of)
}

impl Interpreter {
    /// Plays the game exactly. `declared` are variables that a state should hold even if no
    /// modifier mentions them.
    pub(crate) fn new(program: Arc<Program>, declared: impl Iterator<Item = Variable>) -> Self {
        let layout = StateLayout::wide(variables_in(&program).chain(declared));
        let sets_open = program.logic.needs_player();
        Self::with_layout(program, layout, sets_open)
    }

    /// Plays the game as the provers see it: with no open values, and with every number kept to
    /// its range.
    pub(crate) fn for_prover(program: Arc<Program>) -> Self {
        let layout = variables_in(&program).collect();
        Self::with_layout(program, layout, false)
    }

    /// Plays the game with no open values, but lets a number leave a range that is a guess.
    pub(crate) fn without_open_values(program: Arc<Program>) -> Self {
        let layout = StateLayout::wide(variables_in(&program));
        Self::with_layout(program, layout, false)
    }

    fn with_layout(program: Arc<Program>, layout: StateLayout, sets_open: bool) -> Self {
        let logic = &program.logic;
        let layout = Arc::new(layout);
        let mut compiler = VertexCompiler::new(layout.clone());
        let vertexes = logic
            .vertexes()
            .map(|vertex| compiler.compile(vertex, std::iter::empty()))
            .collect();
        Self {
            vertexes,
            seed_field: layout.field(&Variable::Number(seed_number())),
            sets_open,
            layout,
            program,
        }
    }

    pub(crate) fn logic(&self) -> &GameLogic {
        &self.program.logic
    }

    pub(crate) fn layout(&self) -> &StateLayout {
        &self.layout
    }

    pub(crate) fn code(&self, vertex: VertexId) -> &CompiledVertex {
        &self.vertexes[vertex.0]
    }

    pub(crate) fn start(&self) -> State {
        let vertex = self.program.start;
        self.state_at(vertex.expect("a game with no error has a start"), [])
    }

    /// The same state, with the luck that follows from `number`.
    pub(crate) fn with_luck(&self, mut state: State, number: u64) -> State {
        self.set_seed(&mut state, seed_from(number));
        state
    }

    pub(crate) fn seed(&self, state: &State) -> u64 {
        self.seed_field.map_or(0, |field| field.read(&state.row))
    }

    pub(crate) fn set_seed(&self, state: &mut State, seed: u64) {
        if let Some(field) = self.seed_field {
            field.write(seed % SEED_MODULUS, &mut state.row);
        }
    }

    /// The state that follows `before`. The seed outlasts even a link that resets all variables.
    fn state_after(&self, before: &State, vertex: VertexId, row: Row) -> State {
        let open = before.open.clone();
        let mut state = State { vertex, row, open };
        self.set_seed(&mut state, self.seed(before));
        state
    }

    /// A state with these values, each within its range. All other variables are at their start.
    pub(crate) fn state_at(
        &self,
        vertex: VertexId,
        values: impl IntoIterator<Item = (Variable, i64)>,
    ) -> State {
        let mut row = self.layout.empty_row();
        for (variable, value) in values {
            self.layout.write(&variable, value, &mut row);
        }
        let open = OpenValues::default();
        State { vertex, row, open }
    }

    pub(crate) fn values<'a>(&'a self, state: &'a State) -> Values<'a> {
        let mut values = self.layout.read(&state.row);
        values.open = &state.open;
        values
    }

    /// A condition that meets a fault does not hold.
    pub(crate) fn holds(&self, condition: &Expr, state: &State) -> bool {
        evaluate(condition, &self.values(state)).is_ok_and(|value| value != 0)
    }

    /// The page of a state, or the first fault on that page.
    pub(crate) fn view(&self, state: &State) -> Result<Page<'_>, RuntimeFault> {
        let code = self.code(state.vertex);
        if let Some(fault) = code.fault_on_page(&state.row) {
            return Err(fault);
        }
        Ok(self.page_of(state))
    }

    /// The page of a state, without the words that meet a fault.
    pub(crate) fn page_of(&self, state: &State) -> Page<'_> {
        let prose = self.program.prose(state.vertex);
        self.code(state.vertex).view_of(prose, self.values(state))
    }

    /// Whether the guard of a modifier of the state's vertex holds.
    pub(crate) fn applies(&self, modifier: ModifierId, state: &State) -> bool {
        self.code(state.vertex).applies(modifier, &state.row)
    }

    /// Follows a link of the state's page.
    pub(crate) fn step(&self, state: &State, link: Link<'_>) -> Result<State, StepError> {
        let Some(vertex) = self.logic().target(state.vertex, link.target) else {
            return Err(StepError::NoTarget(link.modifier, link.target));
        };
        let mut row = self.layout.empty_row();
        self.code(state.vertex)
            .step(link, &state.row, &mut row)
            .map_err(StepError::Fault)?;
        let mut next = self.state_after(state, vertex, row);
        if self.sets_open {
            self.assign_open(state, link.modifier, &mut next)
                .map_err(StepError::Fault)?;
        }
        Ok(next)
    }

    /// Gives `next` the open values that a link computes from `state`.
    fn assign_open(
        &self,
        state: &State,
        modifier: ModifierId,
        next: &mut State,
    ) -> Result<(), RuntimeFault> {
        for effect in self.logic()[state.vertex][modifier].effects() {
            let Effect::Assign(variable, formula) = effect else {
                continue;
            };
            let value = compute(formula, &self.values(state)).map_err(|fault| RuntimeFault {
                modifier,
                site: FaultSite::Link,
                fault,
            })?;
            next.open.set(variable, value);
        }
        if !self.logic()[next.vertex].is_transient {
            next.open.forget_fleeting();
        }
        Ok(())
    }

    /// Follows a link and tells its message.
    pub(crate) fn step_telling<'a>(
        &'a self,
        state: &State,
        link: Link<'_>,
        told: &mut Narration<'a>,
    ) -> Result<State, StepError> {
        let next = self.step(state, link)?;
        let prose = self.program.prose(state.vertex);
        if let Some(message) = &prose.link(link.modifier).message {
            told.add_message(message, &self.values(&next));
        }
        Ok(next)
    }

    /// Follows a modifier's link, if the state shows that link and it leads somewhere.
    pub(crate) fn follow(&self, state: &State, modifier: ModifierId) -> Option<State> {
        let code = self.code(state.vertex);
        let link = code.link(modifier)?;
        if !code.shows(link, &state.row) {
            return None;
        }
        self.step(state, link).ok()
    }

    /// `from`, and then the state after each of `links`, up to the first link that cannot be
    /// followed.
    pub(crate) fn states_along(&self, from: State, links: &[ModifierId]) -> Vec<State> {
        let mut states = vec![from];
        for &link in links {
            let Some(next) = self.follow(&states[states.len() - 1], link) else {
                break;
            };
            states.push(next);
        }
        states
    }

    /// Each link that leads to a different state, with that state.
    pub(crate) fn successors<'a>(
        &'a self,
        state: &State,
    ) -> impl Iterator<Item = (Link<'a>, State)> + use<'a> {
        self.successors_where(state, |_| true).into_iter()
    }

    /// As [`Self::successors`], for only the wanted links.
    pub(crate) fn successors_where<'a>(
        &'a self,
        state: &State,
        is_wanted: impl Fn(Link<'a>) -> bool,
    ) -> Vec<(Link<'a>, State)> {
        let is_candidate = |link: Link<'a>| {
            let may_change_state = link.has_effects() || link.target != Target::OWN_VERTEX;
            may_change_state && is_wanted(link)
        };
        let mut links = Vec::new();
        self.code(state.vertex)
            .find_links(&state.row, is_candidate, &mut links);

        let mut successors = Vec::new();
        for link in links {
            // `find_links` gives links with a direction even when they are not wanted.
            if is_candidate(link)
                && let Ok(next) = self.step(state, link)
                && next != *state
            {
                successors.push((link, next));
            }
        }
        successors
    }

    /// The state that a link with these effects and this target would lead to.
    pub(crate) fn step_with(
        &self,
        state: &State,
        effects: &[Effect],
        vertex: VertexId,
    ) -> Fallible<State> {
        let effects = Effects::compile(effects, &self.layout);
        // A row that is its own mask keeps all its bits.
        let kept = &state.row;
        let mut row = self.layout.empty_row();
        effects.apply(kept, &state.row, &mut row)?;
        Ok(self.state_after(state, vertex, row))
    }
}

/// The variables that a modifier reads or writes, with repeats. A variable that is only read counts
/// too, because a saved game may hold a property that the game no longer adds anywhere.
fn variables_of(modifier: &ModifierLogic) -> impl Iterator<Item = Variable> {
    let guard = &modifier.guard;
    let plain_properties = guard
        .iter()
        .filter_map(Condition::plain_property)
        .map(|name| Variable::Property(name.clone()));
    let exprs = guard
        .iter()
        .filter_map(Condition::test)
        .chain(&modifier.shows)
        .chain(modifier.effects().filter_map(Effect::expr));
    let read = exprs.flat_map(Expr::reads).cloned();
    let written = modifier.effects().filter_map(Effect::written);
    plain_properties.chain(read).chain(written)
}
