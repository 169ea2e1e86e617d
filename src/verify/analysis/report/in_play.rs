//! Words the findings that a player can run into: hidden links, traps and dead ends.

use std::collections::BTreeSet;

use super::reporter::{Finding, Reporter, numbers_read_by};
use crate::front::Authorship;
use crate::model::machine::{Env, Move, State};
use crate::model::program::{Condition, ModifierId, Name, Number, Variable, VertexId};
use crate::support::diagnostic::{Route, listed, plain_text};
use crate::verify::analysis::{Event, Goal, Replay};

impl Reporter<'_> {
    pub(super) fn hidden(&self, vertex: VertexId, link: ModifierId) -> Finding {
        let game = self.game;
        let replay = self
            .replayer
            .play_to(&[Goal::new(vertex, Event::Hidden(link))]);
        let mut hints = Vec::new();
        if let Some(replay) = &replay
            && let Some(shown) = self.link_shown_instead(replay.end(), link)
        {
            let location = game.locate(game.modifier_origins(vertex, shown).words);
            hints.push(format!(
                "the one at {location} is shown; give them conditions that exclude each other"
            ));
        }
        let label = &game.prose(vertex).link(link).label;
        let name = self.name(vertex);
        Finding {
            cure: None,
            message: format!(
                "two `{label}` links of `{name}` are true at once, and this one is hidden"
            ),
            origin: game.modifier_origins(vertex, link).words,
            hints,
            route: replay.map(|replay| replay.route),
        }
    }

    /// The link that a state shows in the direction of one of its hidden links.
    fn link_shown_instead(&self, state: &State, hidden: ModifierId) -> Option<ModifierId> {
        let hidden = self.game.logic(state.vertex)[hidden].link.as_ref();
        let direction = hidden.and_then(|link| link.direction);
        let code = self.replayer.machine().code(state.vertex);
        let links = code.links(state.row());
        let shown = links.iter().find(|link| link.direction() == direction)?;
        Some(shown.modifier)
    }

    pub(super) fn trap(&self, vertex: VertexId, link: ModifierId) -> Finding {
        let game = self.game;
        let route = self.replayer.route_through(vertex, Event::Trap(link), link);
        if let Some(face) = self.face_of(vertex, link) {
            return self.fatal_roll(vertex, link, face, route);
        }
        // The route's last label is what the player clicks, with any values filled in.
        let label = match route.as_ref().and_then(|route| route.labels.last()) {
            Some(label) => label,
            None => &game.prose(vertex).link(link).label,
        };
        let words = plain_text(label);
        let name = self.name(vertex);
        Finding {
            cure: None,
            message: format!("after “{words}” in `{name}`, a player may be unable to win"),
            origin: game.modifier_origins(vertex, link).words,
            hints: vec![
                "at the end of this route the game goes on, but no win can be reached".to_owned(),
                game.front_end.wording().trap_hint.to_owned(),
            ],
            route,
        }
    }

    /// Bad luck is no excuse, so a roll that strands a player is reported as a link would be.
    fn fatal_roll(
        &self,
        vertex: VertexId,
        link: ModifierId,
        face: usize,
        route: Option<Route>,
    ) -> Finding {
        let name = self.name(vertex);
        Finding {
            cure: None,
            message: format!("after a roll of {face} in `{name}`, a player may be unable to win"),
            origin: self.game.modifier_origins(vertex, link).words,
            hints: vec![
                "at the end of this route the game goes on, but no win can be reached".to_owned(),
                "let the player try again, add another way on, or lead on to a `lose` ending"
                    .to_owned(),
            ],
            route,
        }
    }

    pub(super) fn dead_end(&self, vertex: VertexId) -> Finding {
        let name = self.name(vertex);
        let replay = self.replayer.play_to(&[Goal::new(vertex, Event::NoLink)]);
        let mut hints = Vec::new();
        if let Some(replay) = &replay {
            hints.push(self.why_no_link(replay.end()));
            if self.can_pass_player_on(name) {
                hints.push(format!(
                    "a `go` outside a link happens only on arrival; give a link (go {name}) to \
                     arrive again"
                ));
            }
            hints.extend(self.last_chance_to_win(replay));
        }
        Finding {
            cure: None,
            message: format!("a player can be left in `{name}` with no link to follow"),
            origin: self.game.name_origin(vertex),
            hints,
            route: replay.map(|replay| replay.route),
        }
    }

    fn why_no_link(&self, state: &State) -> String {
        let phrases = self.describe_what_links_test(state);
        if phrases.is_empty() {
            let hint = "if the game ends here, list it as a `win` or a `lose` under [endings] in \
                        advgen.toml";
            return hint.to_owned();
        }
        let player = phrases.join(" and ");
        format!("none of its links shows to a player who {player}")
    }

    /// Describes a state by the variables that its vertex's links test. Each phrase completes "a
    /// player who …".
    fn describe_what_links_test(&self, state: &State) -> Vec<String> {
        let conditions = self.written_link_conditions(state.vertex);
        let (onces, properties): (BTreeSet<&Name>, BTreeSet<&Name>) = conditions
            .iter()
            .flat_map(|condition| condition.reads())
            .filter(|name| !self.game.is_number(name))
            .partition(|name| name.is_once());
        let values = self.replayer.machine().values(state);
        let all_held: BTreeSet<&Name> = values.held().collect();
        let (held, lacking): (Vec<&Name>, Vec<&Name>) = properties
            .into_iter()
            .partition(|name| all_held.contains(name));

        let mut phrases = Vec::new();
        if !held.is_empty() {
            phrases.push(format!("holds {}", list_names(&held)));
        }
        if !lacking.is_empty() {
            phrases.push(format!("lacks {}", list_names(&lacking)));
        }
        for number in numbers_read_by(conditions.iter().filter_map(|condition| condition.test())) {
            let value = values.read(&Variable::Number(number.clone()));
            phrases.push(describe_value(number, value));
        }
        if !onces.is_disjoint(&all_held) {
            phrases.push("has used up each `once`".to_owned());
        }
        phrases
    }

    /// The conditions of a vertex's links, except for the links that a front end added by itself.
    fn written_link_conditions(&self, vertex: VertexId) -> Vec<&Condition> {
        let logic = self.game.logic(vertex);
        let mut conditions = Vec::new();
        for (link, ..) in logic.links() {
            if self.game.modifier_origins(vertex, link).authorship != Authorship::Implied {
                conditions.extend(&logic[link].guard);
            }
        }
        conditions
    }

    /// Whether the actions of a written vertex can send a player who arrives on to another vertex.
    fn can_pass_player_on(&self, name: &str) -> bool {
        self.game.ids().any(|vertex| {
            let logic = self.game.logic(vertex);
            logic.is_transient
                && !logic.name.is_throw()
                && self.name(vertex) == name
                && logic.targets.iter().any(|to| to.as_written() != name)
        })
    }

    /// Names the link of a play after which the game cannot be won, unless that is its last link.
    fn last_chance_to_win(&self, replay: &Replay) -> Option<String> {
        if !self.knows_traps {
            return None;
        }
        let winnable_moves = self.replayer.engine.winnable_prefix_len(&replay.moves);
        if winnable_moves == 0 || winnable_moves >= replay.moves.len() {
            return None;
        }
        let Move { vertex, link } = replay.moves[winnable_moves - 1];
        let link = self.cite_link(vertex, link);
        Some(format!(
            "on this route, the last chance to win goes with {link}"
        ))
    }
}

fn list_names(names: &[&Name]) -> String {
    listed(names.iter().map(|name| name.as_str()))
}

/// Completes "a player who …" for the value of one number.
fn describe_value(number: &Number, value: i64) -> String {
    let name = &number.name;
    let value = number.spell(value);
    if let Some(item) = name.owner() {
        format!("finds `{item}` ({value})")
    } else if let Some(counted) = name.counted_vertex() {
        format!("has arrived at `{counted}` {value} times")
    } else if name.is_scratch() {
        format!("has rolled {value}")
    } else {
        format!("has `{name}` at {value}")
    }
}
