//! Words the findings that a player can run into.

use std::collections::BTreeSet;

use super::{Finding, Reporter, numbers_in};
use crate::analysis::coverage::Event;
use crate::analysis::graph::StateId;
use crate::analysis::winnability::Outlook;
use crate::diagnostic::{listed, plain_text};
use crate::front::Authorship;
use crate::machine::Env;
use crate::program::{Condition, ModifierId, Name, VertexId};

impl Reporter<'_> {
    pub(super) fn hidden(&self, vertex: VertexId, link: ModifierId) -> Finding {
        let (game, routes, state) = (self.game, (self.routes)(), self.first(vertex, Event::Hidden(link)));
        let (reached, row) = routes.graph.state(state);
        let direction = game.logic(vertex)[link].link.as_ref().and_then(|link| link.direction);
        let winner = reached.code.links(row).into_iter().find(|link| link.direction() == direction);
        let winner =
            game.locate(game.origins(vertex, winner.expect("a hidden link has a rival").modifier).words);
        let (label, name) = (routes.graph.label((state, link)), self.name(vertex));
        let hint = format!("the one at {winner} is shown; give them conditions that exclude each other");
        Finding {
            message: format!("two `{label}` links of `{name}` are true at once, and this one is hidden"),
            place: game.origins(vertex, link).words,
            hints: vec![hint],
            route: Some(routes.route(state)),
        }
    }

    pub(super) fn trap(&self, vertex: VertexId, link: ModifierId) -> Finding {
        let (game, routes) = (self.game, (self.routes)());
        let winnability = self.winnability.expect("traps come from the winnability analysis");
        let state = routes.nearest([vertex], |node, state| {
            let mut is_trap = false;
            winnability.traps_in(node, state, |trap| is_trap |= trap == link);
            is_trap
        });
        let state = state.expect("the trap was found in some state");
        let label = routes.graph.label((state, link));
        let (words, name) = (plain_text(&label), self.name(vertex));
        Finding {
            message: format!("after “{words}” in `{name}`, a player may be unable to win"),
            place: game.origins(vertex, link).words,
            hints: vec![
                "at the end of this route the game goes on, but no win can be reached".to_owned(),
                "give the link a condition, add a way back, or lead on to a `lose` ending".to_owned(),
            ],
            route: Some([routes.route(state), vec![label]].concat()),
        }
    }

    pub(super) fn dead_end(&self, vertex: VertexId) -> Finding {
        let (game, routes, state) = (self.game, (self.routes)(), self.first(vertex, Event::NoLink));
        let (logic, node) = (game.logic(vertex), routes.graph.node_of(state));
        let reading = node.vertex.code.layout().read(node.row(state));
        let held: BTreeSet<&Name> = reading.held().collect();
        let written = || {
            logic.links().filter(|&(link, ..)| game.origins(vertex, link).authorship != Authorship::Implied)
        };
        let guards = || written().flat_map(|(link, ..)| &logic[link].guard);
        let tested: BTreeSet<&Name> =
            guards().flat_map(Condition::reads).filter(|name| !game.is_number(name)).collect();
        let numbers = numbers_in(guards().filter_map(Condition::test)).into_iter();
        let numbers = numbers.filter_map(|variable| Some((variable.number()?, reading.read(variable))));
        let parts = [("holds", &tested & &held), ("lacks", &tested - &held)];
        let parts: Vec<String> = (parts.iter().filter(|(_, names)| !names.is_empty()))
            .map(|(verb, names)| format!("{verb} {}", listed(names.iter().map(|name| name.as_str()))))
            .chain(numbers.map(|(number, value)| match (number.name.owner(), number.spell(value)) {
                (Some(item), state) => format!("finds `{item}` ({state})"),
                (None, value) => format!("has `{}` at {value}", number.name),
            }))
            .collect();
        let mut hints = vec![match parts.is_empty() {
            true => "if the game ends here, list it as a `win` or a `lose` under [endings] in advgen.toml"
                .to_owned(),
            false => format!("none of its links shows to a player who {}", parts.join(" and ")),
        }];
        let can_win = |state: StateId| self.winnability.is_some_and(|all| all.of(state) == Outlook::Winnable);
        let moves = routes.moves(state);
        let last_chance = moves.iter().rposition(|&(state, _)| can_win(state));
        if let Some(at) = last_chance.filter(|at| at + 1 < moves.len()) {
            let (state, link) = moves[at];
            let link = self.link(routes.graph.state(state).0.id, link);
            hints.push(format!("on this route, the last chance to win goes with {link}"));
        }
        Finding {
            message: format!("a player can be left in `{}` with no link to follow", logic.name),
            place: game.name_origin(vertex),
            hints,
            route: Some(routes.route(state)),
        }
    }
}
