//! Finds the commands that a room's page may offer as links.

use std::collections::BTreeSet;

use super::behaviour::Pattern;
use super::command::{Arity, Command, Noun, Verb};
use super::item::{ItemId, ItemKind, Place, Relation};
use super::scope::RoomScope;

/// What follows the first noun of a command.
struct Complement {
    /// The relation matters only to `put`.
    relation: Relation,
    second: Option<ItemId>,
}

impl Complement {
    fn new(relation: Relation, second: Option<ItemId>) -> Self {
        Self { relation, second }
    }
}

impl RoomScope<'_> {
    /// The topics that reactions name for asking an item. `None` stands for all other topics, and
    /// is there if asking about them changes something.
    pub(crate) fn topics(&self, asked: ItemId) -> BTreeSet<Option<ItemId>> {
        let mut topics = BTreeSet::new();
        if asked == ItemId::PLAYER {
            return topics;
        }
        // A reaction that does not say who is asked is meant for actors only.
        let asks_this_item = |pattern: &Pattern| match pattern.main_item() {
            Some(item) => item == asked,
            None => self.world[asked].kind == ItemKind::Actor,
        };
        let reactions = self.reactions_where(|reaction| {
            reaction.pattern_for(Verb::Ask).is_some_and(asks_this_item)
        });
        for reaction in reactions {
            let pattern = reaction.specific_pattern();
            let topic = pattern.and_then(|pattern| pattern.second);
            if topic.is_some() || reaction.action.changes_something() {
                topics.insert(topic);
            }
        }
        topics
    }

    /// The commands with this first noun, or with no noun, that a page may offer. Going is not
    /// among them.
    pub(super) fn commands(&self, first: Option<ItemId>) -> Vec<Command> {
        let world = self.world;
        let first_nouns = self.noun_choices(first);
        let vessels = match first {
            Some(first) => self.vessel_choices(first),
            None => Vec::new(),
        };
        let mut commands = Vec::new();
        for (_, verb) in world.verbs() {
            let takes_noun = world.arity(verb) != Arity::NoNoun;
            if verb == Verb::Go || takes_noun != first.is_some() {
                continue;
            }
            let vessels = match verb {
                Verb::Pour => &vessels[..],
                _ => &[None],
            };
            for complement in self.complements(verb, first) {
                let second_nouns = self.noun_choices(complement.second);
                for &noun in &first_nouns {
                    for &second in &second_nouns {
                        commands.extend(vessels.iter().map(|&vessel| Command {
                            vessel,
                            relation: complement.relation,
                            ..Command::new(verb, noun, second)
                        }));
                    }
                }
            }
        }
        commands.retain(|command| self.may_have_use(command));
        commands
    }

    fn may_have_use(&self, command: &Command) -> bool {
        self.has_reaction_to(command)
            || command.verb == Verb::Wait
            || self.rule(command).is_sensible()
    }

    /// The ways to fill one noun of a command: with each name of the item, or else with nothing.
    fn noun_choices(&self, item: Option<ItemId>) -> Vec<Option<Noun>> {
        let Some(item) = item else {
            return vec![None];
        };
        let names = self.world.names_of(item);
        names.map(|name| Some(name.noun)).collect()
    }

    /// Each name of each vessel from which a substance might be poured here.
    fn vessel_choices(&self, substance: ItemId) -> Vec<Option<Noun>> {
        self.holders(substance)
            .filter(|holder| self.world[holder.item].contents.is_some())
            .flat_map(|vessel| self.noun_choices(Some(vessel.item)))
            .collect()
    }

    /// The complements with which the world or a reaction gives a verb and its first noun a use.
    fn complements(&self, verb: Verb, first: Option<ItemId>) -> Vec<Complement> {
        let takes = self.world.arity(verb);
        let mut complements = Vec::new();
        if takes != Arity::TwoNouns {
            complements.push(Complement::new(Relation::In, None));
        }
        let Some(first) = first else {
            return complements;
        };
        if takes == Arity::OneNoun {
            return complements;
        }
        if verb == Verb::Ask {
            let topics = self.topics(first).into_iter();
            return topics
                .map(|topic| Complement::new(Relation::In, topic))
                .collect();
        }

        let patterns: Vec<Pattern> = self
            .reactions_where(|reaction| reaction.pattern_for(verb).is_some())
            .filter_map(|reaction| reaction.specific_pattern().cloned())
            .collect();
        for second in self.candidates() {
            if second == first || second == ItemId::PLAYER {
                continue;
            }
            let may_have_use = !patterns.is_empty() || self.can_combine(first, second);
            if !may_have_use || !self.can_be_noticed(second) {
                continue;
            }
            let has_reaction = patterns
                .iter()
                .any(|pattern| calls_for_second(pattern, takes, second));
            if verb == Verb::Put {
                let resting = self.resting_relations(first, second);
                complements.extend(resting.map(|relation| Complement::new(relation, Some(second))));
                if has_reaction && let Some(relation) = self.extra_put_relation(first, second) {
                    complements.push(Complement::new(relation, Some(second)));
                }
            } else if has_reaction || self.is_natural_second(verb, first, second) {
                complements.push(Complement::new(Relation::On, Some(second)));
            }
        }
        complements
    }

    /// Whether any built-in rule might have a use for two items together.
    fn can_combine(&self, first: ItemId, second: ItemId) -> bool {
        let world = self.world;
        let mut places = world[first].places.iter();
        places.any(|place| place.holder() == Some(second))
            || world[first].vessel_for.contains(&second)
            || world[second].vessel_for.contains(&first)
    }

    /// Whether the built-in rule of a verb other than `put` has a use for these two nouns.
    fn is_natural_second(&self, verb: Verb, first: ItemId, second: ItemId) -> bool {
        let world = self.world;
        match verb {
            Verb::Give => world[first].takers.contains(&second),
            Verb::Fill => world[first].vessel_for.contains(&second),
            Verb::Pour => world[second].vessel_for.contains(&first),
            _ => false,
        }
    }

    /// Those of `in` and `on` by which an item can rest in or on a target.
    fn resting_relations(&self, item: ItemId, target: ItemId) -> impl Iterator<Item = Relation> {
        let places = &self.world[item].places;
        [Relation::In, Relation::On]
            .into_iter()
            .filter(move |&relation| places.contains(&Place::Item(relation, target)))
    }

    /// The relation with which to offer `put` only for the sake of a reaction. A target that holds
    /// things needs none if the item can rest there, since the command is then offered anyway.
    fn extra_put_relation(&self, item: ItemId, target: ItemId) -> Option<Relation> {
        let Some(&usual) = self.world[target].holds.first() else {
            return Some(Relation::On);
        };
        if self.resting_relations(item, target).next().is_some() {
            return None;
        }
        Some(usual)
    }
}

/// Whether a reaction's pattern is a reason to try `second` as the second noun of its verb.
fn calls_for_second(pattern: &Pattern, takes: Arity, second: ItemId) -> bool {
    match takes {
        Arity::TwoNouns => true,
        Arity::OneOrTwoNouns => pattern.second == Some(second) || pattern.involving == Some(second),
        Arity::NoNoun | Arity::OneNoun | Arity::NounAndMeans => pattern.second == Some(second),
    }
}
