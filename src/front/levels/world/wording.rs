//! Has the catalogue put the world's commands and what comes of them into words. All of it is HTML.

use html_escape::encode_text;

use super::{Command, ItemId, Noun, Relation, Second, Verb, World};
use crate::front::language::{SPIN_END, SPIN_START, Slots, words};
use crate::front::levels::core::Opening;
use crate::model::program::Message;
use crate::support::diagnostic::capitalised;

/// How the slots `$noun` and `$second` are filled.
#[derive(Clone, Copy)]
enum Naming {
    /// The spin chooses between a name and a pronoun, once the sentence is whole.
    Spun,
    Plain,
}

impl World {
    fn slots(&self, nouns: [Option<Noun>; 2], naming: Naming) -> Slots<'_> {
        let spun = |slot: &str| format!("{SPIN_START}{slot}{SPIN_END}");
        let named = |noun: Option<Noun>, slot: &str| match (noun, naming) {
            (None, _) => String::new(),
            (_, Naming::Spun) => spun(slot),
            (
                Some(Noun {
                    item: ItemId::PLAYER,
                    ..
                }),
                _,
            ) => spun("myself"),
            (Some(noun), _) => self.name(noun).forms.definite().to_owned(),
        };
        self.language
            .noun_slots(nouns.map(|noun| Some(&self.name(noun?).forms)))
            .with("noun", named(nouns[0], "the noun"))
            .with("second", named(nouns[1], "the second"))
            .with("actor", spun("actor"))
            .with("I", spun("I"))
    }

    /// Applies the spin to a message of the catalogue.
    fn spun(&self, html: String, command: &Command, opening: Opening) -> String {
        if !html.contains(SPIN_START) {
            return html;
        }
        let template = html
            .replace('{', "&#123;")
            .replace(SPIN_START, "{")
            .replace(SPIN_END, "}");
        self.fill(&template, Some(command), opening)
            .unwrap_or(template)
    }

    /// What follows `command-` in a command's key.
    fn variant(&self, command: &Command) -> String {
        let name = command.verb.entry().map_or("own", |entry| entry.1);
        let Some(second) = command.second else {
            return name.to_owned();
        };
        let is_vessel = command
            .noun
            .is_some_and(|poured| self[second.item].vessel_for.contains(&poured.item));
        let joiner = match command.verb {
            Verb::Fill | Verb::Give => return name.to_owned(),
            Verb::Put if command.relation == Relation::In => "in",
            Verb::Pour if is_vessel => "into",
            Verb::Put | Verb::Pour => "on",
            Verb::Take | Verb::Remove => "from",
            Verb::Ask => "about",
            Verb::Own(_) => "joined",
            _ => "with",
        };
        format!("{name}-{joiner}")
    }

    /// `slots` has the command's nouns, and `from` the words for its vessel.
    fn spell(&self, command: &Command, slots: Slots<'_>, from: &str) -> String {
        let way = command
            .direction
            .map(|way| self.language.of_direction("way", way));
        let own = command.verb.entry().err().map(|at| &self.verbs[at]);
        let [verb, joiner] = [own.map(|own| &own.words), own.map(|own| &own.joiners)]
            .map(|all| all.and_then(|all| all.first()).map_or("", String::as_str));
        let slots = slots
            .with("way", way.unwrap_or_default())
            .with("from", from.to_owned())
            .with("verb", encode_text(verb).into_owned())
            .with("joiner", encode_text(joiner).into_owned())
            .with("plain-joiner", words(joiner).concat());
        let html = self
            .language
            .format(&format!("command-{}", self.variant(command)), &slots);
        html.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// A sentence about a command. `reason` is the key of why it fails.
    pub(super) fn report(&self, key: &str, command: &Command, reason: Option<&str>) -> Message {
        let slots = || self.slots([command.noun, command.second], Naming::Spun);
        let reason = reason
            .map(|reason| self.language.format(reason, &slots()))
            .unwrap_or_default();
        let slots = slots()
            .with("command", self.spell(command, slots(), ""))
            .with("reason", reason);
        let html = self.spun(
            self.language.format(key, &slots),
            command,
            Opening::Sentence,
        );
        Message::of(self.language.typography().piece(&capitalised(&html)))
    }

    /// The key of the sentence for a command that has changed something.
    pub(super) fn done_key(&self, command: &Command) -> String {
        let second = command
            .second
            .filter(|_| self.second(command.verb) != Second::Means);
        format!("done-{}", self.variant(&Command { second, ..*command }))
    }

    /// A sentence or a heading of the catalogue, which may be about one item.
    pub(crate) fn remark(&self, key: &str, noun: Option<Noun>) -> String {
        let html = self
            .language
            .format(key, &self.slots([noun, None], Naming::Spun));
        capitalised(&self.spun(
            html,
            &Command::new(Verb::Look, noun, None),
            Opening::Sentence,
        ))
    }

    /// A note on an item's line, such as "on the hook".
    pub(super) fn note(&self, key: &str, noun: Noun, holder: Option<Noun>) -> String {
        let html = self
            .language
            .format(key, &self.slots([Some(noun), holder], Naming::Plain));
        self.spun(
            html,
            &Command::new(Verb::Look, Some(noun), holder),
            Opening::Phrase,
        )
    }

    /// The words of a command's link, and their short form for beside its first noun. Both may stand in an attribute.
    pub(super) fn labels(&self, command: &Command) -> [String; 2] {
        let slots =
            |first: Option<Noun>, second: Option<Noun>| self.slots([first, second], Naming::Plain);
        let holds_it = |noun: Noun| {
            self.items
                .values()
                .filter(move |item| item.vessel_for.contains(&noun.item))
        };
        let vessel = command
            .vessel
            .filter(|_| command.noun.is_some_and(|noun| holds_it(noun).count() > 1));
        let from = vessel
            .map(|_| self.language.format("from-vessel", &slots(None, vessel)))
            .unwrap_or_default();
        let short = match command.verb {
            Verb::Talk => self.language.html("button-talk"),
            _ => self.spell(command, slots(None, command.second), &from),
        };
        let [long, short] = [
            self.spell(command, slots(command.noun, command.second), &from),
            short,
        ]
        .map(|html| {
            self.spun(html, command, Opening::Phrase)
                .replace('"', "&quot;")
        });
        [capitalised(&long), short]
    }
}
