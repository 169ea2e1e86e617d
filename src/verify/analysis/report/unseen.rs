//! Words the findings about what no player sees.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::{Finding, Reporter, numbers_in};
use crate::front::levels::blocks::BlockMap;
use crate::front::levels::world::Place;
use crate::front::syntax::Origin;
use crate::model::program::{Condition, Expr, ModifierId, Name, Variable, VertexId, VertexName};
use crate::support::diagnostic::listed;
use crate::verify::analysis::Event;
use crate::verify::analysis::causes::contradiction;
use crate::verify::analysis::usage::{Mention, Uses};

impl Reporter<'_> {
    pub(super) fn never_added(&self, at: Mention, property: &Name) -> Finding {
        let [add, tested] = self.verbs(property);
        let verb = if self.usage[property].first_test.is_some() {
            tested
        } else {
            "named"
        };
        let value = if self.game.is_number(property) {
            " …"
        } else {
            ""
        };
        let is_verb = ["has", "have", "holds", "holding", "carrying"].contains(&property.as_str());
        let two = is_verb.then(|| {
            format!("({property} key) needs two properties, `{property}` and `key`; to test for one, write (when key …)")
        });
        let hint = two.or_else(|| self.near_spelling(property, |uses| !uses.adds.is_empty()));
        let hint =
            hint.unwrap_or_else(|| format!("give some link the action ({add} {property}{value})"));
        let message = format!("`{property}` is {verb} here, but no link {add}s it");
        Finding {
            message,
            place: self.mention(at),
            hints: vec![hint],
            route: None,
        }
    }

    pub(super) fn never_tested(&self, at: Mention, property: &Name) -> Finding {
        let hint = self.near_spelling(property, |uses| uses.first_test.is_some());
        let otherwise = || {
            format!(
                "if it is a decoy, put never-tested = [{:?}] under [allow]",
                property.as_str()
            )
        };
        let message = match self.game.is_number(property) {
            true => format!("`{property}` is set here, but nothing tests it or shows it"),
            false => format!("`{property}` is added here, but no condition tests it"),
        };
        Finding {
            message,
            place: self.mention(at),
            hints: vec![hint.unwrap_or_else(otherwise)],
            route: None,
        }
    }

    /// Gives "add" and "tested", or their like for a number.
    pub(super) fn verbs(&self, name: &Name) -> [&'static str; 2] {
        if self.game.is_number(name) {
            ["set", "read"]
        } else {
            ["add", "tested"]
        }
    }

    fn near_spelling(&self, property: &Name, is_candidate: fn(&Uses) -> bool) -> Option<String> {
        let others = self
            .usage
            .iter()
            .filter(|(_, uses)| is_candidate(uses))
            .map(|(name, _)| name.as_str());
        crate::support::diagnostic::nearest(property.as_str(), others)
            .map(|name| format!("did you mean `{name}`?"))
    }

    pub(super) fn never_true(&self, vertex: VertexId, modifier: ModifierId) -> Finding {
        let (game, values) = (self.game, |expr: &Expr| {
            self.replayer.engine.values(vertex, expr)
        });
        let guard = &game.logic(vertex)[modifier].guard;
        let never_holds = |condition: &&Condition| {
            !values(&Expr::of_guard(std::slice::from_ref(*condition))).contains(&1)
        };
        const AROUND: &str =
            "that counts the conditions around it, and those of a `cond` that come before it";
        let origins = game.origins(vertex, modifier);
        let why = match (contradiction(guard), guard.iter().find(never_holds)) {
            (Some(property), _) => format!("it both needs and forbids `{property}`"),
            (_, Some(Condition::NotHeld(property))) if property.is_once() => {
                "every player who gets here has chosen it already".to_owned()
            }
            (_, Some(Condition::NotHeld(property))) => {
                format!("every player who gets here holds `{property}`")
            }
            (_, Some(Condition::Held(property))) => {
                let adds = &self.usage[property].adds;
                let places: BTreeSet<&str> = adds.iter().map(|add| self.name(add.vertex)).collect();
                let how = match adds
                    .iter()
                    .any(|add| self.coverage.is_followed(add.vertex, add.modifier))
                {
                    true => format!("; it is added in {}", listed(places)),
                    false if adds.is_empty() => String::new(),
                    false => format!(
                        "; it is added in {}, but no player gets that far",
                        listed(places)
                    ),
                };
                format!("no player who gets here holds `{property}`{how}")
            }
            (_, Some(Condition::Test(test))) => {
                let seen = |variable: &Variable| {
                    let number = variable.number().expect("only numbers are asked for");
                    let spelt = Vec::from_iter(
                        values(&Expr::number(number))
                            .into_iter()
                            .map(|value| number.spell(value)),
                    );
                    let (name, written) = (&number.name, number.name.as_written());
                    match spelt.as_slice() {
                        all if name.owner().is_some() => {
                            format!("; here `{written}` is only ever {}", all.join(" or "))
                        }
                        all if !number.labels.is_empty() => {
                            format!("; here `{name}` is only ever {}", all.join(" or "))
                        }
                        all if let Some(place) = name.counted_vertex() => {
                            format!(
                                "; here the count of arrivals at `{place}` is only ever {}",
                                all.join(" or ")
                            )
                        }
                        [low, .., high] => format!("; here `{name}` is from {low} to {high}"),
                        only => format!("; here `{name}` is always {}", only.concat()),
                    }
                };
                let values: String = numbers_in([&**test]).into_iter().map(seen).collect();
                format!("one of its tests fails for every player who gets here{values}")
            }
            (None, None) => {
                "each part of it is true for some player, but never all at once".to_owned()
            }
        };
        let name = self.name(vertex);
        Finding {
            message: format!(
                "this condition is never true, so no player sees this part of `{name}`"
            ),
            place: origins.condition,
            hints: [why]
                .into_iter()
                .chain(origins.inherits.then(|| AROUND.to_owned()))
                .collect(),
            route: self.replayer.route(vertex, Event::Arrival, None),
        }
    }

    /// Words a line of the world that applies in no room.
    pub(super) fn unused_line(&self, vertex: VertexId, modifier: ModifierId) -> Finding {
        let game = self.game;
        let (message, hint) = match game.prose(vertex)[modifier].text.list_item().and_then(|line| game.world().id(&line.subject)) {
            Some(item) => (
                format!("no player ever sees `{}`", game.world()[item].id),
                match game.world()[item].places.first() {
                    Some(Place::Room(_, room)) if !self.is_reached(room) => format!("it starts in `{room}`, which no play reaches"),
                    _ => "it is always shut away, in the dark, not `known`, or nowhere".to_owned(),
                },
            ),
            None => (
                "this never happens, in any room".to_owned(),
                "its condition is never true, its items are never at hand, the action never succeeds, or an earlier reaction, `says` or `description` always applies instead".to_owned(),
            ),
        };
        Finding {
            message,
            place: game.origins(vertex, modifier).condition,
            hints: vec![hint],
            route: None,
        }
    }

    pub(super) fn unreached(&self, vertex: VertexId) -> Finding {
        let game = self.game;
        let is_entered =
            |map: &BlockMap| map.entrance().is_some_and(|start| self.is_reached(&start));
        let is_home = |map: &BlockMap| {
            game.prose(vertex)
                .figure
                .as_ref()
                .is_some_and(|figure| figure.picture.path == map.picture_path())
        };
        let map = game
            .block_maps()
            .map(|(map, _)| map)
            .find(|map| is_home(map) && is_entered(map));
        Finding {
            message: format!("no play reaches `{}`", self.name(vertex)),
            place: game.name_origin(vertex),
            hints: map.map_or_else(
                || vec![self.why_unreached(vertex)],
                |map| map.why_cut_off().into(),
            ),
            route: None,
        }
    }

    pub(super) fn why_unreached(&self, vertex: VertexId) -> String {
        let (game, name) = (self.game, &self.game.logic(vertex).name);
        let leads_here = |&from: &VertexId| {
            game.logic(from)
                .targets
                .iter()
                .any(|to| to.as_written() == name.as_str())
        };
        let sources = game.ids().filter(leads_here).map(|from| self.name(from));
        let sources: IndexSet<&str> = sources.filter(|&from| from != name.as_str()).collect();
        match sources.is_empty() {
            true if game.has_passage(name) => {
                format!("each passage to `{name}` is always blocked, or has no other end")
            }
            true => format!("no link leads to `{name}`"),
            false => {
                let sources = listed(sources);
                format!(
                    "the only links to `{name}` are in {sources}, and no player gets to follow them"
                )
            }
        }
    }

    fn is_reached(&self, name: &VertexName) -> bool {
        self.game
            .places(name)
            .into_iter()
            .any(|vertex| self.coverage.has(vertex, Event::Arrival))
    }

    fn mention(&self, at: Mention) -> Origin {
        self.game.origins(at.vertex, at.modifier).mentions[at.position].origin
    }
}
