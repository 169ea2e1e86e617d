//! What a player can try.

use super::{ItemId, Relation, World};
use crate::program::Direction;

/// An item as the player takes it to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Noun {
    pub(crate) item: ItemId,
    /// A position among the item's names.
    pub(crate) alias: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum VerbKind {
    /// Changes nothing by itself.
    Behave,
    /// Moves something.
    Configure,
    /// Changes how something stands.
    Modify,
    /// Takes no time.
    Sense,
}

impl VerbKind {
    pub(super) const ALL: [(&str, Self); 4] = [
        ("behave", Self::Behave),
        ("configure", Self::Configure),
        ("modify", Self::Modify),
        ("sense", Self::Sense),
    ];
}

/// The verbs, in the order in which a page lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verb {
    Go,
    Look,
    Inventory,
    Wait,
    Examine,
    Read,
    Talk,
    Take,
    Wear,
    Remove,
    Unlock,
    Open,
    Close,
    Lock,
    Light,
    Extinguish,
    Fill,
    Drink,
    Pour,
    Use,
    Climb,
    Put,
    Give,
    Drop,
    /// One of the author's verbs, with its position among those.
    Own(usize),
}

/// What may follow a verb's first noun.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Second {
    /// The verb takes no noun at all.
    NoNoun,
    None,
    /// A second noun only says how, as in "with the key". A bare verb in that item's reactions does not mean this.
    Means,
    Optional,
    Needed,
}

#[derive(Debug)]
pub(super) struct OwnVerb {
    /// The first is the one that the game uses.
    pub(super) words: Vec<String>,
    pub(super) kind: VerbKind,
    pub(super) second: Second,
    pub(super) joiners: Vec<String>,
}

/// A built-in verb: its name in level files, its kind, its nouns, the words that lead to the second,
/// and its own words. Lists are parted by commas, and the game uses the first of each.
type BuiltInVerb = (Verb, &'static str, VerbKind, Second, &'static str, &'static str);

#[rustfmt::skip]
const BUILT_IN: [BuiltInVerb; 24] = {
    use VerbKind::{Behave, Configure, Modify, Sense};
    [
        (Verb::Go, "go", Configure, Second::NoNoun, "", "go,walk,run,head,enter,go through,go to"),
        (Verb::Look, "look", Sense, Second::NoNoun, "", "look around,look,l,look round"),
        (Verb::Inventory, "inventory", Sense, Second::NoNoun, "", "take stock,inventory,i,inv,take inventory"),
        (Verb::Wait, "wait", Behave, Second::NoNoun, "", "wait,z"),
        (Verb::Examine, "examine", Sense, Second::None, "", "examine,x,look at,look in,look inside,look,l,inspect,search"),
        (Verb::Read, "read", Sense, Second::None, "", "read"),
        (Verb::Talk, "talk", Behave, Second::None, "", "talk to,talk,talk with,speak to,speak with,speak,greet"),
        (Verb::Take, "take", Configure, Second::Means, "from,out of,off", "take,get,pick up,grab"),
        (Verb::Wear, "wear", Configure, Second::None, "", "wear,put on,don"),
        (Verb::Remove, "remove", Configure, Second::Means, "from", "take off,remove,doff"),
        (Verb::Unlock, "unlock", Modify, Second::Means, "with,using", "unlock"),
        (Verb::Open, "open", Modify, Second::Means, "with,using", "open"),
        (Verb::Close, "close", Modify, Second::None, "", "close,shut"),
        (Verb::Lock, "lock", Modify, Second::Means, "with,using", "lock"),
        (Verb::Light, "light", Modify, Second::Means, "with,using", "light,turn on,switch on"),
        (Verb::Extinguish, "extinguish", Modify, Second::None, "", "put out,extinguish,turn off,switch off,blow out,douse"),
        (Verb::Fill, "fill", Configure, Second::Needed, "with,from,at,in", "fill"),
        (Verb::Drink, "drink", Behave, Second::None, "", "drink,drink from,sip"),
        (Verb::Pour, "pour", Configure, Second::Optional, "on,onto,over,in,into", "pour,pour out,empty,spill"),
        (Verb::Use, "use", Behave, Second::Means, "on,with,in", "use"),
        (Verb::Climb, "climb", Behave, Second::None, "", "climb,climb up,climb down,climb on"),
        (Verb::Put, "put", Configure, Second::Needed, "in,into,inside,on,onto,upon,at", "put,place,insert,drop"),
        (Verb::Give, "give", Configure, Second::Needed, "to", "give,offer,hand"),
        (Verb::Drop, "drop", Configure, Second::None, "", "drop,put down"),
    ]
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Command {
    pub(crate) verb: Verb,
    pub(crate) noun: Option<Noun>,
    pub(crate) second: Option<Noun>,
    /// What a substance is poured from.
    pub(crate) vessel: Option<Noun>,
    /// Whether something is put in or on the second noun.
    pub(crate) relation: Relation,
    /// The way to go.
    pub(crate) direction: Option<Direction>,
}

impl Command {
    pub(crate) fn new(verb: Verb, noun: Option<Noun>, second: Option<Noun>) -> Self {
        Self { verb, noun, second, vessel: None, relation: Relation::In, direction: None }
    }

    pub(crate) fn going(direction: Direction) -> Self {
        Self { direction: Some(direction), ..Self::new(Verb::Go, None, None) }
    }

    pub(crate) fn nouns(&self) -> impl Iterator<Item = Noun> + use<> {
        self.noun.into_iter().chain(self.second)
    }
}

impl Verb {
    fn entry(self) -> Result<&'static BuiltInVerb, usize> {
        match self {
            Self::Own(at) => Err(at),
            _ => Ok(BUILT_IN.iter().find(|entry| entry.0 == self).expect("each verb has an entry")),
        }
    }
}

impl World {
    /// Each verb, with its name in level files.
    pub(crate) fn verbs(&self) -> impl Iterator<Item = (&str, Verb)> {
        let own = self.verbs.keys().enumerate().map(|(at, name)| (name.as_str(), Verb::Own(at)));
        BUILT_IN.iter().map(|entry| (entry.1, entry.0)).chain(own)
    }

    pub(super) fn kind(&self, verb: Verb) -> VerbKind {
        verb.entry().map_or_else(|own| self.verbs[own].kind, |entry| entry.2)
    }

    pub(crate) fn second(&self, verb: Verb) -> Second {
        verb.entry().map_or_else(|own| self.verbs[own].second, |entry| entry.3)
    }

    /// The words that may stand between a verb's nouns.
    pub(crate) fn joiners(&self, verb: Verb) -> Vec<&str> {
        match verb.entry() {
            Ok(entry) => entry.4.split_terminator(',').collect(),
            Err(own) => self.verbs[own].joiners.iter().map(String::as_str).collect(),
        }
    }

    pub(crate) fn words(&self, verb: Verb) -> Vec<&str> {
        let added = self.synonyms.iter().filter(|(_, meant)| *meant == verb).map(|(word, _)| word.as_str());
        match verb.entry() {
            Ok(entry) => entry.5.split(',').chain(added).collect(),
            Err(own) => self.verbs[own].words.iter().map(String::as_str).chain(added).collect(),
        }
    }

    /// A command in words, with `noun` for its first noun and `second` for its second.
    pub(super) fn spell(&self, command: &Command, noun: &str, second: &str) -> String {
        let verb = match (command.verb, command.second) {
            (Verb::Pour, None) => "pour out",
            (verb, _) => self.words(verb)[0],
        };
        let is_into = |target: Noun| {
            command.noun.is_some_and(|poured| self[target.item].vessel_for.contains(&poured.item))
        };
        let joiner = command.second.map(|target| match command.verb {
            Verb::Put => command.relation.word(),
            Verb::Pour if is_into(target) => "into",
            verb => self.joiners(verb)[0],
        });
        let parts = [
            Some(verb),
            command.direction.map(Direction::name),
            command.noun.map(|_| noun),
            joiner,
            joiner.map(|_| second),
        ];
        parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
    }
}
