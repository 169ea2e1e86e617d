//! Plays a whole game one state at a time, with no exploring and no pruning.

use std::sync::Arc;

use smallvec::smallvec;

use super::effects::Effects;
use super::{
    CompiledVertex, Fallible, Link, Narration, Page, Row, RuntimeFault, StateLayout, Values,
    VertexCompiler, evaluate, run_to_end,
};
use crate::model::program::{
    Condition, Effect, Expr, GameLogic, ModifierId, ModifierLogic, Program, Target, Variable,
    VertexId, VertexLogic,
};

/// A vertex, with a value for every variable of the game.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct State {
    pub(crate) vertex: VertexId,
    row: Row,
}

impl State {
    pub(crate) fn row(&self) -> &[u64] {
        &self.row
    }

    /// The same vertex, with all but the bits of `mask` at their start.
    pub(crate) fn masked(&self, mask: &[u64]) -> Self {
        Self {
            vertex: self.vertex,
            row: self
                .row
                .iter()
                .zip(mask)
                .map(|(word, mask)| word & mask)
                .collect(),
        }
    }

    /// The same vertex and the same bits of `mask`, with all other bits from `base`.
    pub(crate) fn overlaid(&self, mask: &[u64], base: &Self) -> Self {
        let words = self.row.iter().zip(&base.row).zip(mask);
        Self {
            vertex: self.vertex,
            row: words
                .map(|((own, base), mask)| own & mask | base & !mask)
                .collect(),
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

pub(crate) struct Interpreter {
    program: Arc<Program>,
    layout: Arc<StateLayout>,
    vertexes: Vec<CompiledVertex>,
}

impl Interpreter {
    /// `declared` are variables that a state should hold even if no modifier mentions them.
    pub(crate) fn new(program: Arc<Program>, declared: impl Iterator<Item = Variable>) -> Self {
        let logic = &program.logic;
        let modifiers =
            VertexLogic::distinct_groups(logic.vertexes()).flat_map(|group| group.iter());
        let layout: Arc<StateLayout> =
            Arc::new(modifiers.flat_map(variables).chain(declared).collect());
        let (mut compiler, all): (_, Row) = (
            VertexCompiler::new(layout.clone()),
            smallvec![u64::MAX; layout.width()],
        );
        let compile = |vertex: &VertexLogic| {
            compiler.compile(
                vertex,
                std::iter::repeat_n(all.clone(), 1 + vertex.targets.len()),
            )
        };
        Self {
            vertexes: logic.vertexes().map(compile).collect(),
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
        self.state_at(
            self.program
                .start
                .expect("a game with no error has a start"),
            [],
        )
    }

    /// A state with these values, each within its range. All other variables are at their start.
    pub(crate) fn state_at(
        &self,
        vertex: VertexId,
        values: impl IntoIterator<Item = (Variable, i64)>,
    ) -> State {
        let mut row = self.layout.empty_row();
        values
            .into_iter()
            .for_each(|(variable, value)| self.layout.write(&variable, value, &mut row));
        State { vertex, row }
    }

    pub(crate) fn values<'a>(&'a self, state: &'a State) -> Values<'a> {
        self.layout.read(&state.row)
    }

    /// A condition that meets a fault does not hold.
    pub(crate) fn holds(&self, condition: &Expr, state: &State) -> bool {
        evaluate(condition, &self.values(state)).is_ok_and(|value| value != 0)
    }

    pub(crate) fn view(&self, state: &State) -> Result<Page<'_>, RuntimeFault> {
        let vertex = &self.vertexes[state.vertex.0];
        vertex.fault_on_page(&state.row).map_or_else(
            || Ok(vertex.view(self.program.prose(state.vertex), &state.row)),
            Err,
        )
    }

    /// Whether the guard of a modifier of the state's vertex holds.
    pub(crate) fn applies(&self, modifier: ModifierId, state: &State) -> bool {
        self.vertexes[state.vertex.0].applies(modifier, &state.row)
    }

    /// Follows a link of the state's page.
    pub(crate) fn step(&self, state: &State, link: Link<'_>) -> Result<State, StepError> {
        let vertex = self
            .program
            .logic
            .target(state.vertex, link.target)
            .ok_or(StepError::NoTarget(link.modifier, link.target))?;
        let mut row = self.layout.empty_row();
        self.vertexes[state.vertex.0]
            .step(link, &state.row, &mut row)
            .map_err(StepError::Fault)?;
        Ok(State { vertex, row })
    }

    /// Follows a link and tells its message.
    pub(crate) fn step_telling<'a>(
        &'a self,
        state: &State,
        link: Link<'_>,
        told: &mut Narration<'a>,
    ) -> Result<State, StepError> {
        let next = self.step(state, link)?;
        self.code(state.vertex)
            .tell(self.program.prose(state.vertex), link, &next.row, told);
        Ok(next)
    }

    /// Goes on from a state to the first one that has a page. An error comes with the vertex at which it happens.
    pub(crate) fn settle<'a>(
        &'a self,
        state: State,
        told: &mut Narration<'a>,
    ) -> Result<State, (VertexId, StepError)> {
        let mut failure = None;
        let end = run_to_end(state, |state| {
            let code = self.logic()[state.vertex]
                .is_transient
                .then(|| self.code(state.vertex))?;
            let next = match code.fault_on_page(&state.row) {
                Some(fault) => Err(StepError::Fault(fault)),
                None => self.step_telling(
                    state,
                    code.pass(self.program.prose(state.vertex), &state.row, told),
                    told,
                ),
            };
            next.map_err(|error| failure = Some((state.vertex, error)))
                .ok()
        });
        failure.map_or(end.map_err(|state| (state.vertex, StepError::Endless)), Err)
    }

    /// Follows a modifier's link, if the state shows it and it leads somewhere.
    pub(crate) fn follow(&self, state: &State, modifier: ModifierId) -> Option<State> {
        let code = self.code(state.vertex);
        let link = code
            .link(modifier)
            .filter(|&link| code.shows(link, &state.row))?;
        self.step(state, link).ok()
    }

    /// `from`, and the state after each link for as long as they can be followed.
    pub(crate) fn states_along(&self, from: State, links: &[ModifierId]) -> Vec<State> {
        let mut links = links.iter();
        std::iter::successors(Some(from), |state| self.follow(state, *links.next()?)).collect()
    }

    /// Each link that leads to another state, with that state.
    pub(crate) fn successors<'a>(
        &'a self,
        state: &State,
    ) -> impl Iterator<Item = (Link<'a>, State)> + use<'a> {
        self.successors_where(state, |_| true).into_iter()
    }

    pub(crate) fn successors_where<'a>(
        &'a self,
        state: &State,
        is_wanted: impl Fn(Link<'a>) -> bool,
    ) -> Vec<(Link<'a>, State)> {
        let (mut links, is_wanted) = (Vec::new(), |link: Link<'a>| {
            (link.has_effects() || link.target != Target(0)) && is_wanted(link)
        });
        self.code(state.vertex)
            .find_links(&state.row, is_wanted, &mut links);
        let stepped = links
            .into_iter()
            .filter(|&link| is_wanted(link))
            .filter_map(|link| Some((link, self.step(state, link).ok()?)));
        stepped.filter(|(_, next)| next != state).collect()
    }

    /// The state that a link with these effects and this target would lead to.
    pub(crate) fn step_with(
        &self,
        state: &State,
        effects: &[Effect],
        vertex: VertexId,
    ) -> Fallible<State> {
        let mut row = self.layout.empty_row();
        Effects::compile(effects, &self.layout).apply(&state.row, &state.row, &mut row)?;
        Ok(State { vertex, row })
    }
}

/// A saved game may hold a property that is no longer added anywhere, so those that are only read count too.
fn variables(modifier: &ModifierLogic) -> impl Iterator<Item = Variable> {
    let plain = modifier
        .guard
        .iter()
        .filter(|condition| condition.test().is_none())
        .flat_map(Condition::reads);
    let exprs = modifier
        .guard
        .iter()
        .filter_map(Condition::test)
        .chain(&modifier.shows);
    let read = exprs
        .chain(modifier.effects().filter_map(Effect::expr))
        .flat_map(Expr::reads)
        .cloned();
    plain
        .cloned()
        .map(Variable::Property)
        .chain(read)
        .chain(modifier.effects().filter_map(Effect::written))
}
