//! What a player can try.

use super::{ItemId, Relation, World};
use crate::front::language::Language;
use crate::model::program::{Direction, Name};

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
    Ask,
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

/// A built-in verb: its name in level files and in the catalogue, its kind, and its nouns.
type BuiltInVerb = (Verb, &'static str, VerbKind, Second);

const BUILT_IN: [BuiltInVerb; 25] = {
    use VerbKind::{Behave, Configure, Modify, Sense};
    [
        (Verb::Go, "go", Configure, Second::NoNoun),
        (Verb::Look, "look", Sense, Second::NoNoun),
        (Verb::Inventory, "inventory", Sense, Second::NoNoun),
        (Verb::Wait, "wait", Behave, Second::NoNoun),
        (Verb::Examine, "examine", Sense, Second::None),
        (Verb::Read, "read", Sense, Second::None),
        (Verb::Talk, "talk", Behave, Second::None),
        (Verb::Ask, "ask", Behave, Second::Needed),
        (Verb::Take, "take", Configure, Second::Means),
        (Verb::Wear, "wear", Configure, Second::None),
        (Verb::Remove, "remove", Configure, Second::Means),
        (Verb::Unlock, "unlock", Modify, Second::Means),
        (Verb::Open, "open", Modify, Second::Means),
        (Verb::Close, "close", Modify, Second::None),
        (Verb::Lock, "lock", Modify, Second::Means),
        (Verb::Light, "light", Modify, Second::Means),
        (Verb::Extinguish, "extinguish", Modify, Second::None),
        (Verb::Fill, "fill", Configure, Second::Needed),
        (Verb::Drink, "drink", Behave, Second::None),
        (Verb::Pour, "pour", Configure, Second::Optional),
        (Verb::Use, "use", Behave, Second::Means),
        (Verb::Climb, "climb", Behave, Second::None),
        (Verb::Put, "put", Configure, Second::Needed),
        (Verb::Give, "give", Configure, Second::Needed),
        (Verb::Drop, "drop", Configure, Second::None),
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
        Self {
            verb,
            noun,
            second,
            vessel: None,
            relation: Relation::In,
            direction: None,
        }
    }

    pub(crate) fn going(direction: Direction) -> Self {
        Self {
            direction: Some(direction),
            ..Self::new(Verb::Go, None, None)
        }
    }

    /// What is asked about, which need not be at hand.
    pub(super) fn topic(&self) -> Option<Noun> {
        self.second.filter(|_| self.verb == Verb::Ask)
    }

    pub(crate) fn nouns(&self) -> impl Iterator<Item = Noun> + use<> {
        self.noun.into_iter().chain(self.second)
    }
}

impl Verb {
    pub(super) fn entry(self) -> Result<&'static BuiltInVerb, usize> {
        match self {
            Self::Own(at) => Err(at),
            _ => Ok(BUILT_IN
                .iter()
                .find(|entry| entry.0 == self)
                .expect("each verb has an entry")),
        }
    }
}

impl World {
    /// Each verb, with its name in level files.
    pub(crate) fn verbs(&self) -> impl Iterator<Item = (&str, Verb)> {
        let own = self
            .verbs
            .keys()
            .enumerate()
            .map(|(at, name)| (name.as_str(), Verb::Own(at)));
        // Games had verbs of their own named `ask` before there was one built in.
        let ask = Name::new("ask");
        let is_replaced = self.verbs.contains_key(&ask) || self.aliases.contains_key(&ask);
        BUILT_IN
            .iter()
            .map(|entry| (entry.1, entry.0))
            .filter(move |&(_, verb)| verb != Verb::Ask || !is_replaced)
            .chain(own)
    }

    pub(super) fn kind(&self, verb: Verb) -> VerbKind {
        verb.entry()
            .map_or_else(|own| self.verbs[own].kind, |entry| entry.2)
    }

    pub(crate) fn second(&self, verb: Verb) -> Second {
        verb.entry()
            .map_or_else(|own| self.verbs[own].second, |entry| entry.3)
    }

    /// The words that may stand between a verb's nouns.
    pub(crate) fn joiners(&self, verb: Verb, language: &Language) -> Vec<String> {
        match verb.entry() {
            Ok((.., Second::NoNoun | Second::None)) => Vec::new(),
            Ok(entry) => language.list(&format!("joiners-{}", entry.1)),
            Err(own) => self.verbs[own].joiners.clone(),
        }
    }

    /// The words that a player may type for a verb.
    pub(crate) fn words(&self, verb: Verb, language: &Language) -> Vec<String> {
        let own = verb.entry().map_or_else(
            |own| self.verbs[own].words.clone(),
            |entry| language.list(&format!("words-{}", entry.1)),
        );
        let added = self
            .synonyms
            .iter()
            .filter(|(_, meant)| *meant == verb)
            .map(|(word, _)| word.clone());
        own.into_iter().chain(added).collect()
    }
}
