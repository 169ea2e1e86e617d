//! Words the findings that a player can run into.

use std::collections::BTreeSet;

use super::{Finding, Reporter, numbers_in};
use crate::front::Authorship;
use crate::model::machine::Env;
use crate::model::program::{Condition, ModifierId, Name, VertexId};
use crate::support::diagnostic::{listed, plain_text};
use crate::verify::analysis::{Event, Replay};

impl Reporter<'_> {
    pub(super) fn hidden(&self, vertex: VertexId, link: ModifierId) -> Finding {
        let (game, replay) = (
            self.game,
            self.replayer.play_to(&[(vertex, Event::Hidden(link))]),
        );
        let direction = game.logic(vertex)[link]
            .link
            .as_ref()
            .and_then(|link| link.direction);
        let winner = replay.as_ref().and_then(|replay| {
            let (code, row) = self.replayer.code(replay.end());
            code.links(row)
                .into_iter()
                .find(|link| link.direction() == direction)
        });
        let winner = winner.map(|winner| game.locate(game.origins(vertex, winner.modifier).words));
        let (label, name) = (&game.prose(vertex).link(link).label, self.name(vertex));
        let hint = winner.map(|at| {
            format!("the one at {at} is shown; give them conditions that exclude each other")
        });
        Finding {
            message: format!(
                "two `{label}` links of `{name}` are true at once, and this one is hidden"
            ),
            place: game.origins(vertex, link).words,
            hints: hint.into_iter().collect(),
            route: replay.map(|replay| replay.route),
        }
    }

    pub(super) fn trap(&self, vertex: VertexId, link: ModifierId) -> Finding {
        let (game, route) = (
            self.game,
            self.replayer.route(vertex, Event::Trap(link), Some(link)),
        );
        let label = route
            .as_ref()
            .and_then(|route| route.labels.last())
            .unwrap_or(&game.prose(vertex).link(link).label);
        let (words, name) = (plain_text(label), self.name(vertex));
        Finding {
            message: format!("after “{words}” in `{name}`, a player may be unable to win"),
            place: game.origins(vertex, link).words,
            hints: vec![
                "at the end of this route the game goes on, but no win can be reached".to_owned(),
                game.front_end.wording().trap_hint.to_owned(),
            ],
            route,
        }
    }

    pub(super) fn dead_end(&self, vertex: VertexId) -> Finding {
        let replay = self.replayer.play_to(&[(vertex, Event::NoLink)]);
        Finding {
            message: format!(
                "a player can be left in `{}` with no link to follow",
                self.name(vertex)
            ),
            place: self.game.name_origin(vertex),
            hints: replay
                .as_ref()
                .map(|replay| self.why_no_link(vertex, replay))
                .unwrap_or_default(),
            route: replay.map(|replay| replay.route),
        }
    }

    fn why_no_link(&self, vertex: VertexId, replay: &Replay) -> Vec<String> {
        let (game, logic, reading) = (
            self.game,
            self.game.logic(vertex),
            self.replayer.machine().values(replay.end()),
        );
        let held: BTreeSet<&Name> = reading.held().collect();
        let written = || {
            logic
                .links()
                .filter(|&(link, ..)| game.origins(vertex, link).authorship != Authorship::Implied)
        };
        let guards = || written().flat_map(|(link, ..)| &logic[link].guard);
        let (onces, tested): (BTreeSet<&Name>, BTreeSet<&Name>) = guards()
            .flat_map(Condition::reads)
            .filter(|name| !game.is_number(name))
            .partition(|name| name.is_once());
        let numbers = numbers_in(guards().filter_map(Condition::test)).into_iter();
        let numbers =
            numbers.filter_map(|variable| Some((variable.number()?, reading.read(variable))));
        let parts = [("holds", &tested & &held), ("lacks", &tested - &held)];
        let parts: Vec<String> = (parts.iter().filter(|(_, names)| !names.is_empty()))
            .map(|(verb, names)| {
                format!("{verb} {}", listed(names.iter().map(|name| name.as_str())))
            })
            .chain(numbers.map(|(number, value)| {
                match (number.name.owner(), number.spell(value)) {
                    (Some(item), state) => format!("finds `{item}` ({state})"),
                    (None, value) if let Some(place) = number.name.counted_vertex() => {
                        format!("has arrived at `{place}` {value} times")
                    }
                    (None, value) => format!("has `{}` at {value}", number.name),
                }
            }))
            .chain((!onces.is_disjoint(&held)).then(|| "has used up each `once`".to_owned()))
            .collect();
        let mut hints = vec![match parts.is_empty() {
            true => "if the game ends here, list it as a `win` or a `lose` under [endings] in advgen.toml"
                .to_owned(),
            false => format!("none of its links shows to a player who {}", parts.join(" and ")),
        }];
        let goes_on = |step: VertexId| {
            game.logic(step).is_transient
                && game.name(step) == game.name(vertex)
                && game
                    .logic(step)
                    .targets
                    .iter()
                    .any(|to| to.as_written() != game.name(vertex))
        };
        hints.extend(game.ids().any(goes_on).then(|| {
            format!(
                "a `go` outside a link happens only on arrival; give a link (go {}) to arrive again",
                game.name(vertex)
            )
        }));
        let hopeful = if self.knows_traps {
            self.replayer.engine.hopeful_moves(&replay.moves)
        } else {
            0
        };
        if (1..replay.moves.len()).contains(&hopeful) {
            let (vertex, link) = replay.moves[hopeful - 1];
            hints.push(format!(
                "on this route, the last chance to win goes with {}",
                self.link(vertex, link)
            ));
        }
        hints
    }
}
