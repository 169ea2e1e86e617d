//! What a room's page lists: the items in view, and the commands worth offering for each.

use html_escape::{encode_double_quoted_attribute, encode_text};
use serde::Serialize;

use super::{
    Command, Flame, ItemId, ItemKind, Latch, Noun, Opening, Pattern, Place, Relation, RoomScope, Second,
    Verb, World,
};
use crate::diagnostic::capitalised;
use crate::language::Expr;

/// One of the two lists on a room's page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Shelf {
    Seen,
    Carried,
}

/// An item's line in a list, for one of its places.
pub(in crate::language) struct Line {
    pub(in crate::language) when: Expr,
    pub(in crate::language) shelf: Shelf,
    pub(in crate::language) html: String,
}

impl World {
    pub(in crate::language) fn heading(&self, shelf: Shelf) -> String {
        let template = if shelf == Shelf::Seen { "{actor} {see}" } else { "{actor} {have}" };
        self.remark(template, None)
    }

    pub(in crate::language) fn usual_darkness(&self) -> String {
        self.remark("It {is} too dark to see.", None)
    }

    /// A sentence of the world's own, in which `{the noun}` is `noun`.
    pub(crate) fn remark(&self, template: &str, noun: Option<Noun>) -> String {
        self.tell(template, &Command::new(Verb::Look, noun, None), Opening::Sentence)
    }

    /// As HTML that may stand in an attribute: the words of a command's link, and their short form for
    /// beside its first noun.
    pub(in crate::language) fn labels(&self, command: &Command) -> [String; 2] {
        let name = |noun: Option<Noun>| match noun {
            Some(Noun { item: ItemId::PLAYER, .. }) => self.tell("{myself}", command, Opening::Phrase),
            _ => noun.map(|noun| self.name(noun).definite()).unwrap_or_default(),
        };
        let vessels = self
            .items
            .values()
            .filter(|item| command.noun.is_some_and(|noun| item.vessel_for.contains(&noun.item)));
        let from = command
            .vessel
            .filter(|_| vessels.count() > 1)
            .map(|vessel| format!("from {}", name(Some(vessel))));
        let (noun, second) = (
            [Some(name(command.noun)), from.clone()].into_iter().flatten().collect::<Vec<_>>().join(" "),
            name(command.second),
        );
        let short = if command.verb == Verb::Talk {
            "talk".to_owned()
        } else {
            self.spell(command, &from.unwrap_or_default(), &second)
        };
        [capitalised(&self.spell(command, &noun, &second)), short]
            .map(|words| encode_double_quoted_attribute(&words).into_owned())
    }
}

impl RoomScope<'_> {
    pub(in crate::language) fn listed(&self) -> impl Iterator<Item = ItemId> {
        self.present.keys().copied().filter(|&item| item != ItemId::PLAYER)
    }

    /// As they were declared, except that each follows what it starts in or on.
    pub(in crate::language) fn in_order(&self) -> Vec<ItemId> {
        let outer = |&item: &ItemId| match self.world[item].places.first() {
            Some(&Place::Item(_, outer)) => Some(outer).filter(|&outer| outer != ItemId::PLAYER),
            Some(_) => None,
            None => self.holders(item).last().map(|(holder, _)| holder),
        };
        let mut items: Vec<ItemId> = self.listed().collect();
        items.sort_by_cached_key(|&item| {
            Vec::from_iter(Vec::from_iter(std::iter::successors(Some(item), outer)).into_iter().rev())
        });
        items
    }

    pub(in crate::language) fn lines(&self, id: ItemId) -> Vec<Line> {
        let (world, item) = (self.world, &self.world[id]);
        let switched = if let Flame::Switched(_) = item.flame { item.is_lit() } else { Expr::FALSE };
        let latches =
            [(item.is(Latch::Open), "open"), (item.is_shut(), "closed"), (item.latch.is_none().into(), "")];
        let flames = [(switched.clone(), "lit"), (!switched, "")];
        let mut lines = Vec::new();
        for (noun, is_believed) in world.guises(id) {
            let is_named = self.noticed(id) & self.localise(&is_believed);
            for (is_there, shelf, place) in self.spots(id) {
                for ((is_latched, latch), (is_lit, flame)) in
                    latches.iter().flat_map(|a| flames.iter().map(move |b| (a, b)))
                {
                    let when = is_named.clone() & is_there.clone() & is_latched.clone() & is_lit.clone();
                    let notes: Vec<&str> =
                        [*latch, flame, &place].into_iter().filter(|note| !note.is_empty()).collect();
                    let notes = if notes.is_empty() {
                        String::new()
                    } else {
                        format!(" <i>({})</i>", encode_text(&notes.join(", ")))
                    };
                    let html = format!("{}{notes}", encode_text(&world.name(noun).indefinite()));
                    lines.extend((!when.is_never()).then_some(Line { when, shelf, html }));
                }
            }
        }
        lines
    }

    /// Each place in which an item can be noticed here: the test for it, its list, and its words.
    fn spots(&self, id: ItemId) -> Vec<(Expr, Shelf, String)> {
        let (world, item) = (self.world, &self.world[id]);
        let mut spots = Vec::new();
        let mut under = |is_there: Expr, relation: Relation, parent: ItemId| {
            let word = match (relation, world[parent].kind) {
                (Relation::On, ItemKind::Actor) => "worn by",
                (Relation::Of, _) => "carried by",
                (Relation::PartOf, _) => "part of",
                _ => relation.word(),
            };
            let is_carried = world.is_within(parent, ItemId::PLAYER);
            for (noun, is_believed) in world.guises(parent).filter(|_| self.present.contains_key(&parent)) {
                let when = is_there.clone() & self.localise(&is_believed);
                let words = format!("{word} {}", world.name(noun).definite());
                spots.push((when.clone() & !is_carried.clone(), Shelf::Seen, words.clone()));
                spots.push((when & is_carried.clone(), Shelf::Carried, words));
            }
        };
        for (holder, holds) in self.holders(id) {
            under(holds & self.noticed(holder), Relation::In, holder);
        }
        for (at, place) in item.places.iter().enumerate() {
            if let &Place::Item(relation, parent) = place
                && parent != ItemId::PLAYER
            {
                under(item.is_at(at), relation, parent);
            }
        }
        spots.extend([
            (item.is_in(|place| self.has(place)), Shelf::Seen, String::new()),
            (item.is_in(|place| *place == Place::WORN), Shelf::Carried, "worn".to_owned()),
            (
                item.is_in(|place| matches!(*place, Place::Item(way, ItemId::PLAYER) if way != Relation::On)),
                Shelf::Carried,
                String::new(),
            ),
        ]);
        spots.retain(|(when, ..)| !when.is_never());
        spots
    }

    /// The commands with this first noun that a page may offer. Going is not among them.
    pub(in crate::language) fn commands(&self, first: Option<ItemId>) -> Vec<Command> {
        let world = self.world;
        let nouns = |item: Option<ItemId>| -> Vec<Option<Noun>> {
            item.map_or(vec![None], |item| world.guises(item).map(|(noun, _)| Some(noun)).collect())
        };
        let mut commands = Vec::new();
        for (_, verb) in world.verbs().filter(|&(_, verb)| verb != Verb::Go) {
            if first.is_none() != (world.second(verb) == Second::NoNoun) {
                continue;
            }
            for (relation, second) in self.seconds(verb, first) {
                let seconds = nouns(second);
                let pairs = nouns(first)
                    .into_iter()
                    .flat_map(|noun| seconds.iter().map(move |&second| (noun, second)));
                commands.extend(
                    pairs.map(|(noun, second)| Command { relation, ..Command::new(verb, noun, second) }),
                );
            }
        }
        let vessels = first
            .into_iter()
            .flat_map(|first| self.holders(first))
            .filter(|(holder, _)| world[*holder].contents.is_some());
        let vessels: Vec<Option<Noun>> = vessels.flat_map(|(holder, _)| nouns(Some(holder))).collect();
        let from_each = |command: Command| {
            let sources = if command.verb == Verb::Pour { &vessels[..] } else { &[None] };
            sources.iter().map(move |&vessel| Command { vessel, ..command })
        };
        let mut commands: Vec<Command> = commands.into_iter().flat_map(from_each).collect();
        commands.retain(|command| {
            self.reactions.iter().any(|reaction| reaction.fits(world, command))
                || command.verb == Verb::Wait
                || self.law(command).is_sensible()
        });
        commands
    }

    /// The second nouns that the world or a reaction gives a verb a use with.
    fn seconds(&self, verb: Verb, first: Option<ItemId>) -> Vec<(Relation, Option<ItemId>)> {
        let (world, takes) = (self.world, self.world.second(verb));
        let mut seconds = Vec::from_iter((takes != Second::Needed).then_some((Relation::In, None)));
        let Some(first) = first.filter(|_| takes != Second::None) else { return seconds };
        let patterns: Vec<&Pattern> = self
            .reactions
            .iter()
            .filter_map(|reaction| reaction.pattern())
            .filter(|p| p.verb == Some(verb))
            .collect();
        for second in self.listed().filter(|&second| second != first) {
            let rests = |relation: Relation| world[first].places.contains(&Place::Item(relation, second));
            let is_named = patterns.iter().any(|pattern| match takes {
                Second::Needed => true,
                Second::Optional => pattern.second == Some(second) || pattern.involving == Some(second),
                _ => pattern.second == Some(second),
            });
            let is_natural = match verb {
                Verb::Put => {
                    let ways = [Relation::In, Relation::On].into_iter().filter(|&way| rests(way));
                    let usual = world[second]
                        .holds
                        .first()
                        .copied()
                        .filter(|_| is_named && !rests(Relation::In) && !rests(Relation::On));
                    seconds.extend(ways.chain(usual).map(|way| (way, Some(second))));
                    if !world[second].holds.is_empty() {
                        continue;
                    }
                    false
                }
                Verb::Give => world[first].takers.contains(&second),
                Verb::Fill => world[first].vessel_for.contains(&second),
                Verb::Pour => world[second].vessel_for.contains(&first),
                _ => false,
            };
            seconds.extend((is_natural || is_named).then_some((Relation::On, Some(second))));
        }
        seconds
    }
}
