//! What a room's page lists: the items in view, and the commands worth offering for each.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::behaviour::{Pattern, Reaction};
use super::item::{Flame, Latch};
use super::{Command, ItemId, ItemKind, Noun, Place, Relation, RoomScope, Second, Verb};
use crate::model::program::{Expr, ListId, ListItem};

/// The two lists on a room's page.
pub(crate) const SEEN: ListId = ListId(0);
pub(crate) const CARRIED: ListId = ListId(1);

/// A line that an item can have in a list.
pub(super) struct Line {
    pub(super) when: Expr,
    pub(super) item: ListItem,
    /// What the line says that the item is in or on.
    pub(super) holder: Option<ItemId>,
}

/// A place in which an item can be noticed.
struct Spot {
    when: Expr,
    list: ListId,
    /// The catalogue's key for the note that says where it is.
    note: Option<&'static str>,
    holder: Option<Noun>,
}

impl RoomScope<'_> {
    /// The candidates but the player, as they were declared, except that each follows what it starts in or on.
    pub(super) fn in_order(&self) -> Vec<ItemId> {
        let outer = |&item: &ItemId| match self.world[item].places.first() {
            Some(&Place::Item(_, outer)) => Some(outer).filter(|&outer| outer != ItemId::PLAYER),
            Some(_) => None,
            None => self.holders(item).last().map(|(holder, _)| holder),
        };
        let mut items: Vec<ItemId> = self
            .candidates()
            .filter(|&item| item != ItemId::PLAYER)
            .collect();
        items.sort_by_cached_key(|&item| {
            Vec::from_iter(
                Vec::from_iter(std::iter::successors(Some(item), outer))
                    .into_iter()
                    .rev(),
            )
        });
        items
    }

    pub(super) fn lines(&self, id: ItemId) -> Vec<Line> {
        let (world, item) = (self.world, &self.world[id]);
        let switched = if let Flame::Switched(_) = item.flame {
            item.is_lit()
        } else {
            Expr::FALSE
        };
        let latches = [
            (item.is(Latch::Open), Some("note-open")),
            (item.is(Latch::Closed), Some("note-closed")),
            (item.is(Latch::Locked), Some("note-locked")),
            (item.latch.is_none().into(), None),
        ];
        let flames = [(switched.clone(), Some("note-lit")), (!switched, None)];
        let headings =
            ["list-seen", "list-carried"].map(|key| Arc::<str>::from(world.remark(key, None)));
        let mut lines = Vec::new();
        for Spot {
            when,
            list,
            note,
            holder,
        } in self.spots(id)
        {
            for (noun, is_believed) in world.names_of(id) {
                let is_there = self.noticed(id) & self.localise(&is_believed) & when.clone();
                for ((is_latched, latch), (is_lit, flame)) in latches
                    .iter()
                    .flat_map(|a| flames.iter().map(move |b| (a, b)))
                {
                    let when = is_there.clone() & is_latched.clone() & is_lit.clone();
                    if when.is_never() {
                        continue;
                    }
                    let notes = [*latch, *flame, note]
                        .into_iter()
                        .flatten()
                        .map(|key| world.note(key, noun, holder));
                    let html = match (
                        world.name(noun).forms.listed(),
                        world.language.join("join-comma", notes),
                    ) {
                        (name, notes) if notes.is_empty() => name.to_owned(),
                        (name, notes) => format!("{name} <i>({notes})</i>"),
                    };
                    let list_heading = headings[usize::from(list.0)].clone();
                    let item = ListItem {
                        list,
                        list_heading,
                        subject: item.id.clone(),
                        html,
                    };
                    lines.push(Line {
                        when,
                        item,
                        holder: holder.map(|holder| holder.item),
                    });
                }
            }
        }
        lines
    }

    fn spots(&self, id: ItemId) -> Vec<Spot> {
        let (world, item) = (self.world, &self.world[id]);
        let mut spots = Vec::new();
        let mut under = |is_there: Expr, relation: Relation, parent: ItemId| {
            let note = Some(match (relation, world[parent].kind) {
                (Relation::On, ItemKind::Actor) => "note-worn-by",
                (Relation::On, _) => "note-on",
                (Relation::In, _) => "note-in",
                (Relation::Of, _) => "note-carried-by",
                (Relation::PartOf, _) => "note-part-of",
            });
            let is_carried = world.is_within(parent, ItemId::PLAYER);
            for (noun, is_believed) in world.names_of(parent).filter(|_| self.is_present(parent)) {
                let (when, holder) = (is_there.clone() & self.localise(&is_believed), Some(noun));
                spots.push(Spot {
                    when: when.clone() & !is_carried.clone(),
                    list: SEEN,
                    note,
                    holder,
                });
                spots.push(Spot {
                    when: when & is_carried.clone(),
                    list: CARRIED,
                    note,
                    holder,
                });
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
        let is_in_hand = |place: &Place| {
            matches!(place, Place::Item(_, ItemId::PLAYER)) && *place != Place::WORN
        };
        let own = [
            (item.is_in(|place| self.has(place)), SEEN, None),
            (
                item.is_in(|place| *place == Place::WORN),
                CARRIED,
                Some("note-worn"),
            ),
            (item.is_in(is_in_hand), CARRIED, None),
        ];
        spots.extend(own.map(|(when, list, note)| Spot {
            when,
            list,
            note,
            holder: None,
        }));
        spots.retain(|spot| !spot.when.is_never());
        spots
    }

    /// The topics that a reaction names for asking an item. `None` stands for all others, if asking changes something.
    pub(crate) fn topics(&self, asked: ItemId) -> BTreeSet<Option<ItemId>> {
        let is_about = |pattern: &Pattern| {
            pattern.verb == Some(Verb::Ask)
                && pattern
                    .noun
                    .or(pattern.involving)
                    .is_none_or(|item| item == asked)
        };
        let reactions = self.reactions_where(|reaction| reaction.pattern().is_some_and(is_about));
        let topic = |reaction: Reaction| {
            let pattern = reaction.pattern()?;
            let is_meant = pattern.noun.or(pattern.involving).is_some()
                || self.world[asked].kind == ItemKind::Actor;
            (is_meant
                && asked != ItemId::PLAYER
                && (pattern.second.is_some() || reaction.action.changes_something()))
            .then_some(pattern.second)
        };
        reactions.filter_map(topic).collect()
    }

    /// The commands with this first noun that a page may offer. Going is not among them.
    pub(super) fn commands(&self, first: Option<ItemId>) -> Vec<Command> {
        let world = self.world;
        let nouns = |item: Option<ItemId>| -> Vec<Option<Noun>> {
            item.map_or(vec![None], |item| {
                world.names_of(item).map(|(noun, _)| Some(noun)).collect()
            })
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
                commands.extend(pairs.map(|(noun, second)| Command {
                    relation,
                    ..Command::new(verb, noun, second)
                }));
            }
        }
        let vessels = first
            .into_iter()
            .flat_map(|first| self.holders(first))
            .filter(|(holder, _)| world[*holder].contents.is_some());
        let vessels: Vec<Option<Noun>> = vessels
            .flat_map(|(holder, _)| nouns(Some(holder)))
            .collect();
        let from_each = |command: Command| {
            let sources = if command.verb == Verb::Pour {
                &vessels[..]
            } else {
                &[None]
            };
            sources
                .iter()
                .map(move |&vessel| Command { vessel, ..command })
        };
        let mut commands: Vec<Command> = commands.into_iter().flat_map(from_each).collect();
        commands.retain(|command| {
            self.reactions_where(|reaction| reaction.fits(world, command))
                .next()
                .is_some()
                || command.verb == Verb::Wait
                || self.rule(command).is_sensible()
        });
        commands
    }

    /// The second nouns that the world or a reaction gives a verb a use with.
    fn seconds(&self, verb: Verb, first: Option<ItemId>) -> Vec<(Relation, Option<ItemId>)> {
        let (world, takes) = (self.world, self.world.second(verb));
        let mut seconds = Vec::from_iter((takes != Second::Needed).then_some((Relation::In, None)));
        let Some(first) = first.filter(|_| takes != Second::None) else {
            return seconds;
        };
        if verb == Verb::Ask {
            return self
                .topics(first)
                .into_iter()
                .map(|topic| (Relation::In, topic))
                .collect();
        }
        let reactions = self.reactions_where(|reaction| {
            reaction.pattern().is_some_and(|own| own.verb == Some(verb))
        });
        let patterns = Vec::from_iter(reactions.filter_map(|reaction| reaction.pattern().cloned()));
        let is_tied = |second: ItemId| {
            world[first]
                .places
                .iter()
                .any(|place| matches!(*place, Place::Item(_, own) if own == second))
                || world[first].vessel_for.contains(&second)
                || world[second].vessel_for.contains(&first)
        };
        let may_serve = |&second: &ItemId| {
            ![first, ItemId::PLAYER].contains(&second) && (!patterns.is_empty() || is_tied(second))
        };
        for second in self
            .candidates()
            .filter(may_serve)
            .filter(|&second| self.is_present(second))
        {
            let rests =
                |relation: Relation| world[first].places.contains(&Place::Item(relation, second));
            let is_named = patterns.iter().any(|pattern| match takes {
                Second::Needed => true,
                Second::Optional => {
                    pattern.second == Some(second) || pattern.involving == Some(second)
                }
                _ => pattern.second == Some(second),
            });
            let is_natural = match verb {
                Verb::Put => {
                    let ways = [Relation::In, Relation::On]
                        .into_iter()
                        .filter(|&way| rests(way));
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
