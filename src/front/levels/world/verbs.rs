//! The built-in verbs, and what the world knows of any verb, whether built in or the author's own.

use super::command::{Arity, OwnVerb, Verb, VerbKind};
use super::registry::World;
use crate::front::language::Language;
use crate::model::program::{Expr, Name};

pub(super) struct BuiltInVerb {
    verb: Verb,
    /// The verb's name in level files and in the catalogue's keys.
    pub(super) name: &'static str,
    kind: VerbKind,
    arity: Arity,
}

const fn built_in(verb: Verb, name: &'static str, kind: VerbKind, arity: Arity) -> BuiltInVerb {
    BuiltInVerb {
        verb,
        name,
        kind,
        arity,
    }
}

static BUILT_IN: [BuiltInVerb; 25] = {
    use VerbKind::{Behave, Configure, Modify, Sense};
    [
        built_in(Verb::Go, "go", Configure, Arity::NoNoun),
        built_in(Verb::Look, "look", Sense, Arity::NoNoun),
        built_in(Verb::Inventory, "inventory", Sense, Arity::NoNoun),
        built_in(Verb::Wait, "wait", Behave, Arity::NoNoun),
        built_in(Verb::Examine, "examine", Sense, Arity::OneNoun),
        built_in(Verb::Read, "read", Sense, Arity::OneNoun),
        built_in(Verb::Talk, "talk", Behave, Arity::OneNoun),
        built_in(Verb::Ask, "ask", Behave, Arity::TwoNouns),
        built_in(Verb::Take, "take", Configure, Arity::NounAndMeans),
        built_in(Verb::Wear, "wear", Configure, Arity::OneNoun),
        built_in(Verb::Remove, "remove", Configure, Arity::NounAndMeans),
        built_in(Verb::Unlock, "unlock", Modify, Arity::NounAndMeans),
        built_in(Verb::Open, "open", Modify, Arity::NounAndMeans),
        built_in(Verb::Close, "close", Modify, Arity::OneNoun),
        built_in(Verb::Lock, "lock", Modify, Arity::NounAndMeans),
        built_in(Verb::Light, "light", Modify, Arity::NounAndMeans),
        built_in(Verb::Extinguish, "extinguish", Modify, Arity::OneNoun),
        built_in(Verb::Fill, "fill", Configure, Arity::TwoNouns),
        built_in(Verb::Drink, "drink", Behave, Arity::OneNoun),
        built_in(Verb::Pour, "pour", Configure, Arity::OneOrTwoNouns),
        built_in(Verb::Use, "use", Behave, Arity::NounAndMeans),
        built_in(Verb::Climb, "climb", Behave, Arity::OneNoun),
        built_in(Verb::Put, "put", Configure, Arity::TwoNouns),
        built_in(Verb::Give, "give", Configure, Arity::TwoNouns),
        built_in(Verb::Drop, "drop", Configure, Arity::OneNoun),
    ]
};

pub(super) enum VerbDefinition<'w> {
    BuiltIn(&'static BuiltInVerb),
    Own(&'w OwnVerb),
}

impl World {
    pub(super) fn verb_definition(&self, verb: Verb) -> VerbDefinition<'_> {
        if let Verb::Own(index) = verb {
            return VerbDefinition::Own(&self.own_verbs[index]);
        }
        let entry = BUILT_IN.iter().find(|entry| entry.verb == verb);
        VerbDefinition::BuiltIn(entry.expect("each verb has an entry"))
    }

    /// Each verb, with its name in level files. An author's verb named `ask` replaces the built-in
    /// verb of that name.
    pub(crate) fn verbs(&self) -> impl Iterator<Item = (&str, Verb)> {
        let ask = Name::new("ask");
        let is_ask_replaced = self.own_verbs.contains_key(&ask) || self.aliases.contains_key(&ask);
        let built_in = BUILT_IN
            .iter()
            .filter(move |entry| entry.verb != Verb::Ask || !is_ask_replaced)
            .map(|entry| (entry.name, entry.verb));
        let own = self
            .own_verbs
            .keys()
            .enumerate()
            .map(|(index, name)| (name.as_str(), Verb::Own(index)));
        built_in.chain(own)
    }

    pub(super) fn verb_kind(&self, verb: Verb) -> VerbKind {
        match self.verb_definition(verb) {
            VerbDefinition::BuiltIn(built_in) => built_in.kind,
            VerbDefinition::Own(own) => own.kind,
        }
    }

    /// Which nouns a verb takes.
    pub(crate) fn arity(&self, verb: Verb) -> Arity {
        match self.verb_definition(verb) {
            VerbDefinition::BuiltIn(built_in) => built_in.arity,
            VerbDefinition::Own(own) => own.arity,
        }
    }

    /// The words that may stand between a verb's nouns.
    pub(crate) fn joiners(&self, verb: Verb, language: &Language) -> Vec<String> {
        match self.verb_definition(verb) {
            VerbDefinition::BuiltIn(built_in) => match built_in.arity {
                Arity::NoNoun | Arity::OneNoun => Vec::new(),
                _ => language.list(&format!("joiners-{}", built_in.name)),
            },
            VerbDefinition::Own(own) => own.joiners.clone(),
        }
    }

    /// The words that a player may type for a verb.
    pub(crate) fn words(&self, verb: Verb, language: &Language) -> Vec<String> {
        let mut words = match self.verb_definition(verb) {
            VerbDefinition::BuiltIn(built_in) => language.list(&format!("words-{}", built_in.name)),
            VerbDefinition::Own(own) => own.words.clone(),
        };
        for synonym in &self.synonyms {
            if synonym.verb == verb {
                words.push(synonym.word.clone());
            }
        }
        words
    }

    /// The condition under which the player knows a verb. Only an author's verb can be unknown.
    pub(crate) fn knows(&self, verb: Verb) -> Expr {
        let Some(player) = self.behaviours.first() else {
            return Expr::TRUE;
        };
        let conditions = player
            .known_verbs
            .iter()
            .filter(|known| known.verb == verb)
            .map(|known| known.when.clone());
        Expr::all_of(conditions)
    }
}
