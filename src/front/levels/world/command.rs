//! Commands, which are what a player can try, and the verbs and nouns that they are made of.

use super::item::{ItemId, Relation};
use crate::model::program::{Direction, Expr};

/// An item as the player takes it to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Noun {
    pub(crate) item: ItemId,
    /// An index into the item's names.
    pub(crate) alias: usize,
}

/// A noun that the player can use only in some states.
pub(crate) struct GuardedNoun {
    pub(crate) noun: Noun,
    pub(crate) when: Expr,
}

/// A class of verbs. A reaction can name a whole class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum VerbKind {
    /// Changes nothing by itself.
    Behave,
    /// Moves something.
    Configure,
    /// Changes an item's state, as opening or lighting it does.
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
    /// One of the author's verbs, with its index among them.
    Own(usize),
}

/// How many nouns a verb takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arity {
    NoNoun,
    OneNoun,
    /// A second noun only says how, as in "with the key". A bare verb in the key's reactions does
    /// not match a command in which the key is only the means.
    NounAndMeans,
    OneOrTwoNouns,
    TwoNouns,
}

/// A verb that the author has declared.
#[derive(Debug)]
pub(super) struct OwnVerb {
    /// What a player may type for the verb. The game itself uses the first word.
    pub(super) words: Vec<String>,
    pub(super) kind: VerbKind,
    pub(super) arity: Arity,
    /// The words that may stand between the verb's nouns.
    pub(super) joiners: Vec<String>,
}

/// A further word that a player may type for a verb.
#[derive(Debug)]
pub(super) struct Synonym {
    pub(super) word: String,
    pub(super) verb: Verb,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Command {
    pub(crate) verb: Verb,
    pub(crate) noun: Option<Noun>,
    pub(crate) second: Option<Noun>,
    /// What a substance is poured from.
    pub(crate) vessel: Option<Noun>,
    /// Whether something is put in or on the second noun.
    pub(crate) relation: Relation,
    /// The direction of a `go`.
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
        match self.verb {
            Verb::Ask => self.second,
            _ => None,
        }
    }

    /// The second noun if it must be at hand, as any but a topic must.
    pub(super) fn physical_second(&self) -> Option<Noun> {
        match self.verb {
            Verb::Ask => None,
            _ => self.second,
        }
    }

    pub(crate) fn nouns(&self) -> impl Iterator<Item = Noun> + use<> {
        self.noun.into_iter().chain(self.second)
    }
}
