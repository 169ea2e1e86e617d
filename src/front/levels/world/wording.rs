//! Puts the world's commands, and what comes of them, into the words of the catalogue. All of the
//! text here is HTML.

use html_escape::encode_text;

use super::command::{Arity, Command, Noun, Verb};
use super::item::{ItemId, Relation};
use super::registry::World;
use super::verbs::VerbDefinition;
use crate::front::language::{SPIN_END, SPIN_START, Slots, words};
use crate::front::levels::core::Opening;
use crate::model::program::Message;
use crate::support::diagnostic::capitalised;

/// How the catalogue's slots `$noun` and `$second` are filled.
#[derive(Clone, Copy)]
enum Naming {
    /// The spin chooses between a name and a pronoun, once the sentence is whole.
    BySpin,
    /// Each item but the player is called by its name.
    Plain,
}

/// The words of a command's link. Both forms are safe inside an HTML attribute.
pub(super) struct LinkLabels {
    /// The whole command.
    pub(super) long: String,
    /// The form that stands beside the command's first noun, and so leaves that noun out.
    pub(super) short: String,
}

/// Marks a slot that is left for [`World::apply_spin`] to fill.
fn spin_slot(slot: &str) -> String {
    format!("{SPIN_START}{slot}{SPIN_END}")
}

fn first_or_empty(words: &[String]) -> &str {
    words.first().map_or("", String::as_str)
}

impl World {
    /// The catalogue's slots for the player and for up to two nouns.
    fn slots(&self, noun: Option<Noun>, second: Option<Noun>, naming: Naming) -> Slots<'_> {
        let forms = [noun, second].map(|noun| noun.map(|noun| &self.name(noun).forms));
        self.language
            .noun_slots(forms)
            .with("noun", self.noun_html(noun, "the noun", naming))
            .with("second", self.noun_html(second, "the second", naming))
            .with("actor", spin_slot("actor"))
            .with("I", spin_slot("I"))
    }

    /// What stands for a noun in a message. `slot` is the spin's name for that noun.
    fn noun_html(&self, noun: Option<Noun>, slot: &str, naming: Naming) -> String {
        let Some(noun) = noun else {
            return String::new();
        };
        match naming {
            Naming::BySpin => spin_slot(slot),
            Naming::Plain if noun.item == ItemId::PLAYER => spin_slot("myself"),
            Naming::Plain => self.name(noun).forms.definite().to_owned(),
        }
    }

    /// Fills the slots that a message of the catalogue has left for the spin.
    fn apply_spin(&self, html: String, command: &Command, opening: Opening) -> String {
        if !html.contains(SPIN_START) {
            return html;
        }
        let template = html
            .replace('{', "&#123;")
            .replace(SPIN_START, "{")
            .replace(SPIN_END, "}");
        self.fill_template(&template, Some(command), opening)
            .unwrap_or(template)
    }

    /// What follows `command-` or `done-` in the catalogue's keys for a command, such as `put-in`.
    fn key_suffix(&self, command: &Command) -> String {
        let name = match self.verb_definition(command.verb) {
            VerbDefinition::BuiltIn(built_in) => built_in.name,
            VerbDefinition::Own(_) => "own",
        };
        let Some(second) = command.second else {
            return name.to_owned();
        };
        let second_is_vessel = command
            .noun
            .is_some_and(|poured| self[second.item].vessel_for.contains(&poured.item));
        let joiner = match command.verb {
            Verb::Fill | Verb::Give => return name.to_owned(),
            Verb::Put if command.relation == Relation::In => "in",
            Verb::Pour if second_is_vessel => "into",
            Verb::Put | Verb::Pour => "on",
            Verb::Take | Verb::Remove => "from",
            Verb::Ask => "about",
            Verb::Own(_) => "joined",
            _ => "with",
        };
        format!("{name}-{joiner}")
    }

    /// A command in words. `slots` has the command's nouns, and `from` the words for its vessel.
    fn spell_command(&self, command: &Command, slots: Slots<'_>, from: &str) -> String {
        let direction = match command.direction {
            Some(direction) => self.language.of_direction("way", direction),
            None => String::new(),
        };
        let own_verb = match self.verb_definition(command.verb) {
            VerbDefinition::Own(own) => Some(own),
            VerbDefinition::BuiltIn(_) => None,
        };
        let verb = own_verb.map_or("", |own| first_or_empty(&own.words));
        let joiner = own_verb.map_or("", |own| first_or_empty(&own.joiners));
        let slots = slots
            .with("way", direction)
            .with("from", from.to_owned())
            .with("verb", encode_text(verb).into_owned())
            .with("joiner", encode_text(joiner).into_owned())
            .with("plain-joiner", words(joiner).concat());
        let key = format!("command-{}", self.key_suffix(command));
        let html = self.language.format(&key, &slots);
        // An empty slot leaves spaces behind.
        html.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// The catalogue's sentence `key` about a command. `reason` is the key of why it fails.
    pub(super) fn report(&self, key: &str, command: &Command, reason: Option<&str>) -> Message {
        let noun_slots = || self.slots(command.noun, command.second, Naming::BySpin);
        let reason = match reason {
            Some(reason) => self.language.format(reason, &noun_slots()),
            None => String::new(),
        };
        let slots = noun_slots()
            .with("command", self.spell_command(command, noun_slots(), ""))
            .with("reason", reason);
        let html = self.language.format(key, &slots);
        let html = self.apply_spin(html, command, Opening::Sentence);
        Message::of(self.language.typography().piece(&capitalised(&html)))
    }

    /// The key of the sentence for a command that has changed something. That sentence leaves out a
    /// second noun that is only the means.
    pub(super) fn done_key(&self, command: &Command) -> String {
        let mut command = *command;
        if self.arity(command.verb) == Arity::NounAndMeans {
            command.second = None;
        }
        format!("done-{}", self.key_suffix(&command))
    }

    /// A sentence or a heading of the catalogue, which may be about one item.
    pub(crate) fn remark(&self, key: &str, noun: Option<Noun>) -> String {
        let slots = self.slots(noun, None, Naming::BySpin);
        let html = self.language.format(key, &slots);
        let command = Command::new(Verb::Look, noun, None);
        capitalised(&self.apply_spin(html, &command, Opening::Sentence))
    }

    /// A note on an item's line, such as "on the hook".
    pub(super) fn note(&self, key: &str, noun: Noun, holder: Option<Noun>) -> String {
        let slots = self.slots(Some(noun), holder, Naming::Plain);
        let html = self.language.format(key, &slots);
        let command = Command::new(Verb::Look, Some(noun), holder);
        self.apply_spin(html, &command, Opening::Phrase)
    }

    pub(super) fn link_labels(&self, command: &Command) -> LinkLabels {
        let from = self.vessel_phrase(command);
        let spell_with = |first: Option<Noun>| {
            let slots = self.slots(first, command.second, Naming::Plain);
            self.spell_command(command, slots, &from)
        };
        let long = spell_with(command.noun);
        let short = match command.verb {
            Verb::Talk => self.language.html("button-talk"),
            _ => spell_with(None),
        };
        LinkLabels {
            long: capitalised(&self.finish_label(long, command)),
            short: self.finish_label(short, command),
        }
    }

    fn finish_label(&self, html: String, command: &Command) -> String {
        self.apply_spin(html, command, Opening::Phrase)
            .replace('"', "&quot;")
    }

    /// The words that say which vessel a substance is poured from. They are empty unless the world
    /// has several vessels for that substance.
    fn vessel_phrase(&self, command: &Command) -> String {
        let Some(substance) = command.noun else {
            return String::new();
        };
        let Some(vessel) = command.vessel else {
            return String::new();
        };
        let vessel_count = self
            .items
            .values()
            .filter(|item| item.vessel_for.contains(&substance.item))
            .count();
        if vessel_count <= 1 {
            return String::new();
        }
        let slots = self.slots(None, Some(vessel), Naming::Plain);
        self.language.format("from-vessel", &slots)
    }
}
