//! Words each finding for the author, with its place and its route.

use std::collections::BTreeSet;

use super::causes::{Cause, Fact, contradiction};
use super::coverage::{Coverage, Event};
use super::graph::StateId;
use super::prospects::{Prospect, Prospects};
use super::usage::{Mention, Usage, Uses};
use super::{Criteria, Explored, Routes};
use crate::diagnostic::{Code, Diagnostic, Origin, counted, listed, plain_text};
use crate::explore::{Guard, PlaceId};
use crate::language::{Authorship, Condition, Formula, ModifierId, Number, Property, State, VertexId};

pub(super) struct Adviser<'a> {
    pub(super) explored: &'a Explored,
    pub(super) coverage: &'a Coverage,
    pub(super) usage: &'a Usage<'a>,
    pub(super) prospects: Option<&'a Prospects<'a>>,
    /// Walks the whole game when first called, which most clean games never need.
    pub(super) routes: &'a dyn Fn() -> &'a Routes<'a>,
}

/// A finding in words.
struct Advice {
    message: String,
    place: Origin,
    hints: Vec<String>,
    route: Option<Vec<String>>,
}

impl Adviser<'_> {
    pub(super) fn describe(&self, code: Code, cause: &Cause<'_>) -> Diagnostic {
        let Advice { message, place, hints, route } = match cause.fact {
            Fact::NeverAdded(at, property) => self.never_added(at, property),
            Fact::NeverTested(at, property) => self.never_tested(at, property),
            Fact::NeverTrue(vertex, modifier)
                if self.explored.game.origins(vertex, modifier).authorship == Authorship::Echo =>
            {
                self.unheard(vertex, modifier)
            }
            Fact::NeverTrue(vertex, modifier) => self.never_true(vertex, modifier),
            Fact::Hidden(vertex, link) => self.hidden(vertex, link),
            Fact::Unreached(vertex) => self.unreached(vertex),
            Fact::Trap(vertex, link) => self.trap(vertex, link),
            Fact::DeadEnd(vertex) => self.dead_end(vertex),
            Fact::Template(_) | Fact::Undrawn(..) | Fact::Unobtained(_) => {
                unreachable!("these are never causes")
            }
        };
        let finding = Diagnostic::error(code, message).into_warning().on(&place);
        Diagnostic { route, ..finding.hints(hints).hints(self.consequences(cause)) }
    }

    /// `orphans` are the wins that nothing leads to, and `others` all other causes.
    pub(super) fn no_win(
        &self,
        criteria: &Criteria,
        orphans: &[Cause<'_>],
        others: &[Cause<'_>],
    ) -> Diagnostic {
        let names = listed(criteria.win.iter().map(|win| win.name.as_str()));
        let is_win = |fact: &Fact<'_>| {
            matches!(*fact, Fact::Unreached(vertex) | Fact::Template(vertex)
                if criteria.win.iter().any(|win| win.name.as_str() == self.name(vertex)))
        };
        let orphans = orphans.iter().filter_map(|cause| match cause.fact {
            Fact::Unreached(vertex) => Some(self.why_unreached(vertex)),
            _ => None,
        });
        let blockers = others.iter().filter(|cause| cause.consequences.iter().any(is_win));
        let blockers = blockers.filter_map(|cause| match cause.fact {
            Fact::NeverAdded(_, property) => {
                Some(format!("the way there needs `{property}`, which nothing {}s", self.verbs(property)[0]))
            }
            Fact::NeverTrue(vertex, at)
                if self.explored.game.origins(vertex, at).authorship == Authorship::Echo =>
            {
                Some(format!(
                    "the way there needs what is written at {}, which no player meets",
                    self.explored.game.origins(vertex, at).condition
                ))
            }
            Fact::NeverTrue(vertex, at)
                if self.explored.game.logic(vertex).modifiers[at.0].link.is_none() =>
            {
                Some(format!(
                    "the way there needs the condition at {}, which is never true",
                    self.explored.game.origins(vertex, at).condition
                ))
            }
            Fact::NeverTrue(vertex, link) | Fact::Hidden(vertex, link) => {
                Some(format!("the way there needs {}, which never shows", self.link(vertex, link)))
            }
            Fact::Unreached(vertex) => {
                Some(format!("the way there is through `{}`, which no play reaches", self.name(vertex)))
            }
            _ => None,
        });
        Diagnostic::error(Code::Unwinnable, format!("the game cannot be won: no play reaches {names}"))
            .at(&criteria.source, criteria.win[0].span)
            .hints(orphans.chain(blockers).take(5))
    }

    fn never_added(&self, at: Mention, property: &Property) -> Advice {
        let [add, tested] = self.verbs(property);
        let verb = if self.usage[property].first_test.is_some() { tested } else { "named" };
        let value = if self.explored.game.is_number(property) { " …" } else { "" };
        let hint = self.near_spelling(property, |uses| !uses.adds.is_empty());
        Advice {
            message: format!("`{property}` is {verb} here, but no link {add}s it"),
            place: self.mention(at),
            hints: vec![
                hint.unwrap_or_else(|| format!("give some link the action ({add} {property}{value})")),
            ],
            route: None,
        }
    }

    fn never_tested(&self, at: Mention, property: &Property) -> Advice {
        let hint = self.near_spelling(property, |uses| uses.first_test.is_some());
        let otherwise =
            || format!("if it is a decoy, put never-tested = [{:?}] under [allow]", property.as_str());
        Advice {
            message: match self.explored.game.is_number(property) {
                true => format!("`{property}` is set here, but nothing tests it or shows it"),
                false => format!("`{property}` is added here, but no condition tests it"),
            },
            place: self.mention(at),
            hints: vec![hint.unwrap_or_else(otherwise)],
            route: None,
        }
    }

    /// "add" and "tested", or their like for a number.
    fn verbs(&self, name: &Property) -> [&'static str; 2] {
        if self.explored.game.is_number(name) { ["set", "read"] } else { ["add", "tested"] }
    }

    fn near_spelling(&self, property: &Property, is_candidate: fn(&Uses) -> bool) -> Option<String> {
        let others = self.usage.iter().filter(|(_, uses)| is_candidate(uses)).map(|(name, _)| name.as_str());
        crate::diagnostic::nearest(property.as_str(), others).map(|name| format!("did you mean `{name}`?"))
    }

    fn never_true(&self, vertex: VertexId, modifier: ModifierId) -> Advice {
        let (game, play) = (&self.explored.game, self.explored.play(vertex).expect("the vertex is reached"));
        let (guard, alphabet) = (&game.logic(vertex).modifiers[modifier.0].guard, &play.rules.alphabet);
        let never_holds = |condition: &&Condition| {
            Guard::compile(std::slice::from_ref(*condition), alphabet).is_none_or(|guard| {
                !play.states().unpack(alphabet).rows().any(|row| guard.holds(alphabet, &row))
            })
        };
        const AROUND: &str =
            "that counts the conditions around it, and those of a `cond` that come before it";
        let origins = game.origins(vertex, modifier);
        let why = match (contradiction(guard), guard.iter().find(never_holds)) {
            (Some(property), _) => format!("it both needs and forbids `{property}`"),
            (_, Some(Condition::NotHeld(property))) => {
                format!("every player who gets here holds `{property}`")
            }
            (_, Some(Condition::Held(property))) => {
                let adds = &self.usage[property].adds;
                let places: BTreeSet<&str> = adds.iter().map(|add| self.name(add.vertex)).collect();
                let how = match adds.iter().any(|add| self.coverage.is_followed(add.vertex, add.modifier)) {
                    true => format!("; it is added in {}", listed(places)),
                    false if adds.is_empty() => String::new(),
                    false => format!("; it is added in {}, but no player gets that far", listed(places)),
                };
                format!("no player who gets here holds `{property}`{how}")
            }
            (_, Some(Condition::Test(test))) => {
                let seen = |number: &Number| {
                    let states = play.states().unpack(alphabet);
                    let values: BTreeSet<i64> =
                        states.rows().map(|row| play.read(&row).value(number)).collect();
                    let spelt: Vec<String> = values.iter().map(|&value| number.spell(value)).collect();
                    match spelt.as_slice() {
                        _ if number.name.item().is_some() => {
                            format!(
                                "; here `{}` is only ever {}",
                                number.name.item().unwrap_or_default(),
                                spelt.join(" or ")
                            )
                        }
                        [low, .., high] => format!("; here `{}` is from {low} to {high}", number.name),
                        only => format!("; here `{}` is always {}", number.name, only[0]),
                    }
                };
                format!(
                    "one of its tests fails for every player who gets here{}",
                    numbers_in([&**test]).into_iter().map(seen).collect::<String>()
                )
            }
            (None, None) => "each part of it is true for some player, but never all at once".to_owned(),
        };
        Advice {
            message: format!(
                "this condition is never true, so no player sees this part of `{}`",
                self.name(vertex)
            ),
            place: origins.condition.clone(),
            hints: [why].into_iter().chain(origins.inherits.then(|| AROUND.to_owned())).collect(),
            route: Some((self.routes)().route(self.first(vertex, Event::Arrival))),
        }
    }

    /// For a line of the world.
    fn unheard(&self, vertex: VertexId, modifier: ModifierId) -> Advice {
        let game = &self.explored.game;
        let (message, hint) = match game.prose(vertex).modifiers[modifier.0].description.entry() {
            Some(entry) => (
                format!("no player ever sees `{}`", game.world()[entry.item].id),
                "it is always shut away, in the dark, not `known`, or nowhere",
            ),
            None => (
                "this never happens, in any room".to_owned(),
                "its condition is never true, its items are never at hand, the action never succeeds, or another reaction always comes first",
            ),
        };
        Advice {
            message,
            place: game.origins(vertex, modifier).condition.clone(),
            hints: vec![hint.to_owned()],
            route: None,
        }
    }

    fn hidden(&self, vertex: VertexId, link: ModifierId) -> Advice {
        let (game, routes, state) =
            (&self.explored.game, (self.routes)(), self.first(vertex, Event::Hidden(link)));
        let node = routes.graph.node_of(state);
        let direction = game.logic(vertex).modifiers[link.0].link.as_ref().and_then(|link| link.direction);
        let winner =
            node.play.rules.shown(PlaceId::FIRST, node.row(state)).find(|link| link.direction == direction);
        let winner = &game.origins(vertex, winner.expect("a hidden link has a rival").modifier).words;
        let label = routes.graph.label((state, link));
        Advice {
            message: format!(
                "two `{label}` links of `{}` are true at once, and this one is hidden",
                self.name(vertex)
            ),
            place: game.origins(vertex, link).words.clone(),
            hints: vec![format!(
                "the one at {winner} is shown; give them conditions that exclude each other"
            )],
            route: Some(routes.route(state)),
        }
    }

    fn unreached(&self, vertex: VertexId) -> Advice {
        Advice {
            message: format!("no play reaches `{}`", self.name(vertex)),
            place: self.explored.game.name_origin(vertex),
            hints: vec![self.why_unreached(vertex)],
            route: None,
        }
    }

    fn why_unreached(&self, vertex: VertexId) -> String {
        let (game, name) = (&self.explored.game, &self.explored.game.logic(vertex).name);
        let leads_here = |&from: &VertexId| game.logic(from).links().any(|(_, link)| link.target == *name);
        let sources: Vec<&str> = game
            .ids()
            .filter(|&from| from != vertex)
            .filter(leads_here)
            .map(|from| self.name(from))
            .collect();
        match sources.is_empty() {
            true => format!("no link leads to `{name}`"),
            false => format!(
                "the only links to `{name}` are in {}, and no player gets to follow them",
                listed(sources)
            ),
        }
    }

    fn trap(&self, vertex: VertexId, link: ModifierId) -> Advice {
        let (game, routes) = (&self.explored.game, (self.routes)());
        let prospects = self.prospects.expect("traps come from prospects");
        let state = routes.nearest([vertex], |node, state| {
            let mut is_trap = false;
            prospects.traps_in(node, state, |trap| is_trap |= trap == link);
            is_trap
        });
        let state = state.expect("the trap was found in some state");
        let label = routes.graph.label((state, link));
        Advice {
            message: format!(
                "after “{}” in `{}`, a player may be unable to win",
                plain_text(&label),
                self.name(vertex)
            ),
            place: game.origins(vertex, link).words.clone(),
            hints: vec![
                "at the end of this route the game goes on, but no win can be reached".to_owned(),
                "give the link a condition, add a way back, or lead on to a `lose` ending".to_owned(),
            ],
            route: Some([routes.route(state), vec![label]].concat()),
        }
    }

    fn dead_end(&self, vertex: VertexId) -> Advice {
        let (game, routes, state) = (&self.explored.game, (self.routes)(), self.first(vertex, Event::NoLink));
        let (logic, node) = (game.logic(vertex), routes.graph.node_of(state));
        let reading = node.play.read(node.row(state));
        let held: BTreeSet<&Property> = reading.held().collect();
        let written = || {
            logic.links().filter(|&(link, _)| game.origins(vertex, link).authorship != Authorship::Implied)
        };
        let guards = || written().flat_map(|(link, _)| &logic.modifiers[link.0].guard);
        let tested: BTreeSet<&Property> =
            guards().flat_map(Condition::reads).filter(|name| !game.is_number(name)).collect();
        let numbers = numbers_in(guards().filter_map(Condition::test)).into_iter();
        let parts = [("holds", &tested & &held), ("lacks", &tested - &held)];
        let parts: Vec<String> = (parts.iter().filter(|(_, names)| !names.is_empty()))
            .map(|(verb, names)| format!("{verb} {}", listed(names.iter().map(|name| name.as_str()))))
            .chain(numbers.map(|number| match (number.name.item(), number.spell(reading.value(number))) {
                (Some(item), state) => format!("finds `{item}` ({state})"),
                (None, value) => format!("has `{}` at {value}", number.name),
            }))
            .collect();
        let mut hints = vec![match parts.is_empty() {
            true => "if the game ends here, list it as a `win` or a `lose` under [endings] in advgen.toml"
                .to_owned(),
            false => format!("none of its links shows to a player who {}", parts.join(" and ")),
        }];
        let can_win = |state: StateId| self.prospects.is_some_and(|all| all.of(state) == Prospect::Winnable);
        let moves = routes.moves(state);
        if let Some(at) =
            moves.iter().rposition(|&(state, _)| can_win(state)).filter(|at| at + 1 < moves.len())
        {
            let (state, link) = moves[at];
            let link = self.link(routes.graph.node_of(state).vertex, link);
            hints.push(format!("on this route, the last chance to win goes with {link}"));
        }
        Advice {
            message: format!("a player can be left in `{}` with no link to follow", logic.name),
            place: game.name_origin(vertex),
            hints,
            route: Some(routes.route(state)),
        }
    }

    fn consequences(&self, cause: &Cause<'_>) -> Vec<String> {
        let (mut unreached, mut unseen) = (Vec::new(), Vec::new());
        let is_outermost = |vertex: VertexId, modifier: ModifierId| {
            let parent = self.explored.game.origins(vertex, modifier).parent;
            self.explored.game.origins(vertex, modifier).authorship == Authorship::Written
                && parent.is_none_or(|parent| self.coverage.has(vertex, Event::Applies(parent)))
        };
        for fact in &cause.consequences {
            match *fact {
                Fact::Unreached(vertex) => unreached.push(self.name(vertex)),
                Fact::NeverTrue(vertex, modifier) if is_outermost(vertex, modifier) => {
                    unseen.push(self.name(vertex))
                }
                _ => {}
            }
        }
        let modifiers = counted(unseen.len() as u64, "condition");
        unseen.dedup();
        let hints = [
            (!unreached.is_empty()).then(|| format!("as a result, no play reaches {}", listed(unreached))),
            (!unseen.is_empty())
                .then(|| format!("as a result, {modifiers} in {} can never be true", listed(unseen))),
        ];
        hints.into_iter().flatten().collect()
    }

    /// The nearest state in which something happens that is known to.
    fn first(&self, vertex: VertexId, event: Event) -> StateId {
        let state =
            (self.routes)().nearest([vertex], |node, state| event.happens(node.play, node.row(state)));
        state.expect("the event was witnessed")
    }

    fn name(&self, vertex: VertexId) -> &str {
        self.explored.game.logic(vertex).name.as_str()
    }

    /// A link that is not the one pointed at.
    fn link(&self, vertex: VertexId, link: ModifierId) -> String {
        let game = &self.explored.game;
        let label = game.prose(vertex).modifiers[link.0].link.as_ref().map_or("", |text| &text.label);
        format!("“{}” ({})", plain_text(label), game.origins(vertex, link).words)
    }

    fn mention(&self, at: Mention) -> Origin {
        self.explored.game.origins(at.vertex, at.modifier).mentions[at.position].origin.clone()
    }
}

fn numbers_in<'a>(tests: impl IntoIterator<Item = &'a Formula>) -> BTreeSet<&'a Number> {
    let parts = tests.into_iter().flat_map(Formula::all);
    parts.filter_map(|part| if let Formula::Number(number) = part { Some(number) } else { None }).collect()
}
