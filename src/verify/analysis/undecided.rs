//! Gathers the questions that an engine has left undecided, each with the line that it is about.

use std::collections::BTreeSet;

use super::faults::{ask_of_faults, ask_of_loops};
use super::unresolved::ask_of_unresolved;
use super::{Coverage, Criteria, Engine, Event, Goal, Obstacle};
use crate::front::syntax::Origin;
use crate::front::{Authorship, Game};
use crate::model::machine::Move;
use crate::model::program::VertexId;

/// What is not known about a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Doubt {
    /// Whether it fails, or sends a player round for ever.
    Mistake,
    DeadEnd,
    Trap,
    /// Whether any player sees it.
    Unseen,
    Assertion,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct OpenQuestion {
    pub(super) doubt: Doubt,
    pub(super) origin: Origin,
    pub(super) vertex: VertexId,
}

/// `traps` are the links that may or may not be traps.
pub(super) fn open_questions(
    game: &Game,
    engine: &dyn Engine,
    coverage: &Coverage,
    traps: &BTreeSet<Move>,
    criteria: &Criteria,
) -> BTreeSet<OpenQuestion> {
    let stops = criteria.stops_in(game);
    let proper_ends = criteria.proper_ends_in(game);
    // The engine remembers its answers, so to ask again costs no search.
    let errors = [
        ask_of_unresolved(game, engine),
        ask_of_faults(game, engine),
        ask_of_loops(&game.program.logic.transient_cycles(), engine),
    ];
    let mut open = BTreeSet::new();
    let mut add = |doubt, goal: Goal| {
        let origin = origin_of(game, goal);
        let vertex = goal.vertex;
        open.insert(OpenQuestion {
            doubt,
            origin,
            vertex,
        });
    };

    // A front end reports these stops by itself.
    let is_stuck = |vertex| {
        stops.contains(&vertex) && !proper_ends.contains(&vertex) && !game.logic(vertex).has_links()
    };
    for &goal in errors.iter().flat_map(Coverage::undecided) {
        add(Doubt::Mistake, goal);
    }
    for &goal in coverage.undecided() {
        match goal.event {
            Event::NoLink if stops.contains(&goal.vertex) => {}
            Event::NoLink => add(Doubt::DeadEnd, goal),
            Event::Arrival if is_stuck(goal.vertex) => add(Doubt::DeadEnd, goal),
            Event::Arrival => add(Doubt::Unseen, goal),
            // The vertex stands for all of its lines.
            _ if !coverage.reaches(goal.vertex) => {}
            Event::Applies(modifier)
                if game.has_items()
                    && game.modifier_origins(goal.vertex, modifier).authorship
                        == Authorship::Implied => {}
            _ => add(Doubt::Unseen, goal),
        }
    }
    for &Move { vertex, link } in traps {
        let logic = game.logic(vertex);
        let has_one_way = logic.is_transient && !logic.forks();
        if !has_one_way && !stops.contains(&vertex) {
            add(Doubt::Trap, Goal::new(vertex, Event::Trap(link)));
        }
    }
    // Text behind an open test is not checked, since that test counts as able to go either way.
    let is_open = engine
        .cutoff()
        .is_some_and(|it| it.obstacle == Obstacle::OpenValues);
    // But a doubt about whether the game can be won must stay.
    let wins = criteria.endings_in(game).wins;
    let is_won = wins.iter().any(|&win| coverage.reaches(win));
    let has_ended = proper_ends.iter().any(|&end| coverage.reaches(end));
    if is_open && (is_won || (wins.is_empty() && has_ended)) {
        open.retain(|question| question.doubt != Doubt::Unseen);
    }
    open
}

fn origin_of(game: &Game, Goal { vertex, event }: Goal) -> Origin {
    match event {
        Event::Arrival | Event::NoLink | Event::Endless => game.name_origin(vertex),
        Event::Applies(modifier) => game.modifier_origins(vertex, modifier).condition,
        Event::Offered(link) | Event::Hidden(link) | Event::Trap(link) => {
            game.modifier_origins(vertex, link).words
        }
        Event::Fault(kind) => game.fault_origin(vertex, kind),
    }
}
