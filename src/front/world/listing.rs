//! What a room's page lists: the items in view, and the commands worth offering for each.

use std::sync::Arc;

use html_escape::{encode_double_quoted_attribute, encode_text};

use super::item::{Flame, Latch};
use super::{Command, ItemId, ItemKind, Noun, Place, Relation, RoomScope, Second, Verb, World};
use crate::diagnostic::capitalised;
use crate::front::core::Opening;
use crate::program::{Expr, ListId, ListItem};

/// The two lists on a room's page.
pub(crate) const SEEN: ListId = ListId(0);
pub(crate) const CARRIED: ListId = ListId(1);

impl World {
    pub(super) fn usual_darkness(&self) -> String {
        self.remark("It {is} too dark to see.", None)
    }

    /// A sentence of the world's own, in which `{the noun}` is `noun`.
    pub(crate) fn remark(&self, template: &str, noun: Option<Noun>) -> String {
        self.tell(template, &Command::new(Verb::Look, noun, None), Opening::Sentence)
    }

    /// Gives HTML that may stand in an attribute: the words of a command's link, and their short form for
    /// beside its first noun.
    pub(super) fn labels(&self, command: &Command) -> [String; 2] {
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
    /// The candidates but the player, as they were declared, except that each follows what it starts in or on.
    pub(super) fn in_order(&self) -> Vec<ItemId> {
        let outer = |&item: &ItemId| match self.world[item].places.first() {
            Some(&Place::Item(_, outer)) => Some(outer).filter(|&outer| outer != ItemId::PLAYER),
            Some(_) => None,
            None => self.holders(item).last().map(|(holder, _)| holder),
        };
        let mut items: Vec<ItemId> = self.candidates().filter(|&item| item != ItemId::PLAYER).collect();
        items.sort_by_cached_key(|&item| {
            Vec::from_iter(Vec::from_iter(std::iter::successors(Some(item), outer)).into_iter().rev())
        });
        items
    }

    /// Each line that an item can have in a list, with the condition under which it does.
    pub(super) fn lines(&self, id: ItemId) -> Vec<(Expr, ListItem)> {
        let (world, item) = (self.world, &self.world[id]);
        let switched = if let Flame::Switched(_) = item.flame { item.is_lit() } else { Expr::FALSE };
        let latches =
            [(item.is(Latch::Open), "open"), (item.is_shut(), "closed"), (item.latch.is_none().into(), "")];
        let flames = [(switched.clone(), "lit"), (!switched, "")];
        let headings = ["{actor} {see}", "{actor} {have}"]
            .map(|template| Arc::<str>::from(world.remark(template, None)));
        let mut lines = Vec::new();
        for (noun, is_believed) in world.names_of(id) {
            let is_named = self.noticed(id) & self.localise(&is_believed);
            for (is_there, list, place) in self.spots(id) {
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
                    let list_heading = headings[usize::from(list.0)].clone();
                    let line = ListItem { list, list_heading, subject: item.id.clone(), html };
                    lines.extend((!when.is_never()).then_some((when, line)));
                }
            }
        }
        lines
    }

    /// Each place in which an item can be noticed here: the test for it, its list, and its words.
    fn spots(&self, id: ItemId) -> Vec<(Expr, ListId, String)> {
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
            for (noun, is_believed) in world.names_of(parent).filter(|_| self.is_present(parent)) {
                let when = is_there.clone() & self.localise(&is_believed);
                let words = format!("{word} {}", world.name(noun).definite());
                spots.push((when.clone() & !is_carried.clone(), SEEN, words.clone()));
                spots.push((when & is_carried.clone(), CARRIED, words));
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
        let is_in_hand =
            |place: &Place| matches!(place, Place::Item(_, ItemId::PLAYER)) && *place != Place::WORN;
        spots.extend([
            (item.is_in(|place| self.has(place)), SEEN, String::new()),
            (item.is_in(|place| *place == Place::WORN), CARRIED, "worn".to_owned()),
            (item.is_in(is_in_hand), CARRIED, String::new()),
        ]);
        spots.retain(|(when, ..)| !when.is_never());
        spots
    }

    /// The commands with this first noun that a page may offer. Going is not among them.
    pub(super) fn commands(&self, first: Option<ItemId>) -> Vec<Command> {
        let world = self.world;
        let nouns = |item: Option<ItemId>| -> Vec<Option<Noun>> {
            item.map_or(vec![None], |item| world.names_of(item).map(|(noun, _)| Some(noun)).collect())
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
            self.reactions_where(|reaction| reaction.fits(world, command)).next().is_some()
                || command.verb == Verb::Wait
                || self.rule(command).is_sensible()
        });
        commands
    }

    /// The second nouns that the world or a reaction gives a verb a use with.
    fn seconds(&self, verb: Verb, first: Option<ItemId>) -> Vec<(Relation, Option<ItemId>)> {
        let (world, takes) = (self.world, self.world.second(verb));
        let mut seconds = Vec::from_iter((takes != Second::Needed).then_some((Relation::In, None)));
        let Some(first) = first.filter(|_| takes != Second::None) else { return seconds };
        let reactions =
            self.reactions_where(|reaction| reaction.pattern().is_some_and(|own| own.verb == Some(verb)));
        let patterns = Vec::from_iter(reactions.filter_map(|reaction| reaction.pattern().cloned()));
        let is_tied = |second: ItemId| {
            world[first].places.iter().any(|place| matches!(*place, Place::Item(_, own) if own == second))
                || world[first].vessel_for.contains(&second)
                || world[second].vessel_for.contains(&first)
        };
        let may_serve = |&second: &ItemId| {
            ![first, ItemId::PLAYER].contains(&second) && (!patterns.is_empty() || is_tied(second))
        };
        for second in self.candidates().filter(may_serve).filter(|&second| self.is_present(second)) {
            let rests = |relation: Relation| world[first].places.contains(&Place::Item(relation, second));
            let is_named = patterns.iter().any(|pattern| match takes {
                Second::Needed => true,
                Second::Optional => pattern.second == Some(second) || pattern.involving == Some(second),
                _ => pattern.second == Some(second),
            });
            let is_natural = match verb {
                Verb::Put => {
                    let ways = [Relation::In, Relation::On].into_iter().filter(|&way| rests(way));
                    let needs_usual = is_named && !rests(Relation::In) && !rests(Relation::On);
                    let usual = world[second].holds.first().copied().filter(|_| needs_usual);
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
