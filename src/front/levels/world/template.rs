//! Fills the slots of a text with names, pronouns and verbs, in the person and tense of the spin.

use super::command::{Command, Noun};
use super::item::ItemId;
use super::registry::World;
use super::slot::{LeadingSlot, Slot, leading_slot};
use super::spin::Person;
use crate::front::language::english::{
    CONJUNCTIONS, FIRST_PERSON, Pronoun, Role, SECOND_PERSON, Subject, Tense, analyse, conjugate,
    possessive,
};
use crate::front::language::{ends_sentence, first_letter};
use crate::front::levels::core::Opening;
use crate::support::diagnostic::{Diagnostic, capitalised};

/// The words that fill one slot.
struct Phrase {
    words: String,
    /// What a verb must agree with, if these words are the subject of their sentence.
    subject: Option<Subject>,
}

impl Phrase {
    fn in_role(words: String, role: Role, agreement: Subject) -> Self {
        let subject = match role {
            Role::Subject => Some(agreement),
            Role::Object | Role::Owner | Role::Reflexive => None,
        };
        Self { words, subject }
    }
}

/// What the slots so far have told of the current sentence. Offsets count in the filled text.
#[derive(Default)]
struct Sentence {
    subject: Option<Subject>,
    /// The offset at which the latest subject ends.
    subject_end: usize,
    /// The latest of a command's nouns to be named.
    last_named: Option<ItemId>,
    /// The offset at which the latest slot ends.
    slot_end: usize,
}

impl Sentence {
    /// Whether a verb that comes after `text` belongs to the latest subject. It does if it is at
    /// most one word away, or if it is written in its plain form after a comma or an "and".
    fn subject_governs_verb(&self, written_for: Subject, text: &str) -> bool {
        if self.subject.is_none() {
            return false;
        }
        let mut words_between = text[self.subject_end..].split_whitespace();
        if self.subject_end == self.slot_end && words_between.clone().nth(1).is_none() {
            return true;
        }
        written_for == Subject::Many
            && words_between
                .next_back()
                .is_some_and(|word| word.ends_with(',') || CONJUNCTIONS.contains(&word))
    }
}

/// Whether a new sentence starts after `html`. After the quotation in `“Stop!” you say`, none does.
fn is_sentence_boundary(html: &str) -> bool {
    let mut html = html.trim_end_matches(['“', '‘']).trim_end();
    while let Some(unclosed) = html.strip_suffix('>')
        && let Some((before, tag)) = unclosed.rsplit_once('<')
    {
        if tag.eq_ignore_ascii_case("p") {
            return true;
        }
        html = before.trim_end();
    }
    let ends_with_quoted_cry = ["!”", "?”", "!\"", "?\""]
        .iter()
        .any(|end| html.ends_with(end));
    ends_sentence(html) && !ends_with_quoted_cry
}

/// The state of filling one text, from left to right.
struct Filler<'a> {
    world: &'a World,
    /// The command that a message of the catalogue is about. An author's text has none.
    command: Option<&'a Command>,
    opening: Opening,
    /// The filled text so far.
    text: String,
    sentence: Sentence,
}

impl Filler<'_> {
    fn push_slot(&mut self, slot: &LeadingSlot<'_>) -> Result<(), Diagnostic> {
        let since_last_slot = &self.text[self.sentence.slot_end..];
        let starts_sentence = self.starts_sentence_after(since_last_slot);
        if starts_sentence || since_last_slot.contains(['.', '!', '?']) {
            self.sentence = Sentence::default();
        }

        let world = self.world;
        let phrase = match world.parse_slot(slot.inside, self.command)? {
            Slot::Verb { present, past } => Phrase {
                words: self.verb(present, past)?,
                subject: None,
            },
            Slot::Pronoun(role) => world.pronoun(world.noun(ItemId::PLAYER), role),
            Slot::Named { noun, role } => {
                let role = match role {
                    Some(role) => role,
                    None if starts_sentence || self.starts_with_verb(slot.rest) => Role::Subject,
                    None => Role::Object,
                };
                self.refer_to(noun, role)
            }
        };

        let asks_for_capital = slot.inside != "I" && slot.inside.starts_with(char::is_uppercase);
        if starts_sentence || asks_for_capital {
            self.text.push_str(&capitalised(&phrase.words));
        } else {
            self.text.push_str(&phrase.words);
        }
        if phrase.subject.is_some() {
            self.sentence.subject = phrase.subject;
            self.sentence.subject_end = self.text.len();
        }
        self.sentence.slot_end = self.text.len();
        Ok(())
    }

    /// Whether the next slot starts a sentence, given the text since the slot before it.
    fn starts_sentence_after(&self, since_last_slot: &str) -> bool {
        let typography = self.world.language.typography();
        let starts_text = self.sentence.slot_end == 0
            && first_letter(since_last_slot).is_none()
            && !typography.starts_with_closing_mark(since_last_slot);
        if starts_text {
            self.opening == Opening::Sentence
        } else {
            is_sentence_boundary(since_last_slot)
        }
    }

    fn starts_with_verb(&self, template: &str) -> bool {
        let Some(next) = leading_slot(template.trim_start()) else {
            return false;
        };
        let slot = self.world.parse_slot(next.inside, self.command);
        matches!(slot, Ok(Slot::Verb { .. }))
    }

    /// A verb in the spin's tense. It agrees with its subject, or else stays as it is written.
    fn verb(&mut self, present: &str, past: Option<&str>) -> Result<String, Diagnostic> {
        let (plain, written_for) = analyse(&present.to_lowercase());
        if !self.sentence.subject_governs_verb(written_for, &self.text) {
            self.sentence.subject = None;
        }
        if self.command.is_none() && self.sentence.subject.is_none() && past.is_none() {
            self.world.check_meant_as_verb(present)?;
        }
        let tense = self.world.spin.tense;
        if tense == Tense::Past
            && let Some(past) = past
        {
            return Ok(past.to_owned());
        }
        let subject = self.sentence.subject.unwrap_or(written_for);
        Ok(conjugate(&plain, subject, tense))
    }

    /// The words for an item. A sentence about a command uses a pronoun for an item that it has
    /// just named, and a reflexive pronoun for what acts on itself.
    fn refer_to(&mut self, noun: Noun, role: Role) -> Phrase {
        let world = self.world;
        let Some(command) = self.command else {
            return world.name_or_pronoun(noun, role);
        };
        if noun.item == ItemId::PLAYER {
            return match role {
                Role::Object => world.pronoun(noun, Role::Reflexive),
                _ => world.name_or_pronoun(noun, role),
            };
        }
        let previous = self.sentence.last_named.replace(noun.item);
        if previous != Some(noun.item) {
            world.name_or_pronoun(noun, role)
        } else if role == Role::Object && command.noun == command.second {
            world.pronoun(noun, Role::Reflexive)
        } else {
            world.pronoun(noun, role)
        }
    }
}

impl World {
    /// Fills every slot of a text. With a `command`, `{the noun}` and `{the second}` are its nouns.
    pub(super) fn fill_template(
        &self,
        template: &str,
        command: Option<&Command>,
        opening: Opening,
    ) -> Result<String, Diagnostic> {
        let mut filler = Filler {
            world: self,
            command,
            opening,
            text: String::new(),
            sentence: Sentence::default(),
        };
        let mut rest = template;
        while let Some(brace) = rest.find('{') {
            filler.text.push_str(&rest[..brace]);
            if let Some(slot) = leading_slot(&rest[brace..]) {
                filler.push_slot(&slot)?;
                rest = slot.rest;
            } else {
                filler.text.push('{');
                rest = &rest[brace + 1..];
            }
        }
        Ok(filler.text + rest)
    }

    /// The grammatical person in which an item is told.
    fn person(&self, item: ItemId) -> Person {
        let focus = self.spin.focus.as_ref().and_then(|name| self.id(name));
        if item == focus.unwrap_or(ItemId::PLAYER) {
            self.spin.person
        } else {
            Person::Third
        }
    }

    fn pronoun(&self, noun: Noun, role: Role) -> Phrase {
        let pronoun = self.name(noun).pronoun;
        let person = self.person(noun.item);
        let forms = match person {
            Person::First => FIRST_PERSON,
            Person::Second => SECOND_PERSON,
            Person::Third => pronoun.forms(),
        };
        let agreement = match person {
            Person::First => Subject::I,
            Person::Second => Subject::Many,
            Person::Third if pronoun == Pronoun::They => Subject::Many,
            Person::Third => Subject::One,
        };
        Phrase::in_role(forms[role as usize].to_owned(), role, agreement)
    }

    /// An item's name, or its pronoun where a name will not do: in the first or the second person,
    /// and in a reflexive role.
    fn name_or_pronoun(&self, noun: Noun, role: Role) -> Phrase {
        if self.person(noun.item) != Person::Third || role == Role::Reflexive {
            return self.pronoun(noun, role);
        }
        let name = &self.name(noun).forms;
        let words = match role {
            Role::Owner => possessive(name.definite(), name.is_plural),
            _ => name.definite().to_owned(),
        };
        let agreement = if name.is_plural {
            Subject::Many
        } else {
            Subject::One
        };
        Phrase::in_role(words, role, agreement)
    }
}
