//! Fills the slots of a text, such as `{actor}` and `{keep}`, as the spin has it.

use super::{Command, ItemId, Noun, Person, World};
use crate::front::language::english::{
    CONJUNCTIONS, FIRST_PERSON, Pronoun, Role, SECOND_PERSON, Subject, Tense, analyse, conjugate,
    possessive,
};
use crate::front::language::{ends_sentence, first_letter};
use crate::front::levels::core::Opening;
use crate::model::program::Name;
use crate::support::diagnostic::{Code, Diagnostic, capitalised};

fn slot_error(slot: &str, problem: &str, hint: &str) -> Diagnostic {
    Diagnostic::error(Code::UnknownName, format!("`{{{slot}}}` {problem}")).hint(hint)
}

enum Slot<'t> {
    /// An item by its name. `None` leaves the role to its place in the sentence.
    Named(Noun, Option<Role>),
    /// A pronoun for the player.
    Pronoun(Role),
    /// A verb, with its past if the author gives one.
    Verb(&'t str, Option<&'t str>),
}

#[derive(Default)]
struct Sentence {
    /// The latest subject, with where it ends in the text.
    subject: Option<(Subject, usize)>,
    /// The latest of a command's nouns to be named.
    topic: Option<ItemId>,
    /// Where the latest slot ends.
    end: usize,
}

impl Sentence {
    /// Whether a verb that comes after `text` agrees with the subject: it is at most a word away, or follows an "and".
    fn governs(&self, as_written: Subject, text: &str) -> bool {
        let Some((_, end)) = self.subject else {
            return false;
        };
        let mut words = text[end..].split_whitespace().rev();
        let is_joined = |word: &str| word.ends_with(',') || CONJUNCTIONS.contains(&word);
        (end == self.end && words.clone().nth(1).is_none())
            || (as_written == Subject::Many && words.next().is_some_and(is_joined))
    }
}

/// The slot that `text` starts with, and what follows it.
fn braced(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix('{')?;
    let (inside, rest) = text.split_at(text.find(['{', '}'])?);
    let is_word = inside.starts_with(char::is_alphabetic)
        && inside
            .chars()
            .all(|c| c.is_alphabetic() || "-/'’ ".contains(c));
    (is_word
        || inside
            .get(..4)
            .is_some_and(|start| start.eq_ignore_ascii_case("the ")))
    .then_some((inside, rest.strip_prefix('}')?))
}

/// In `“Stop!” you say`, the sentence goes on.
fn ends_a_sentence(html: &str) -> bool {
    let mut html = html.trim_end_matches(['“', '‘']).trim_end();
    while let Some((before, tag)) = html
        .strip_suffix('>')
        .and_then(|rest| rest.rsplit_once('<'))
    {
        if tag.eq_ignore_ascii_case("p") {
            return true;
        }
        html = before.trim_end();
    }
    ends_sentence(html)
        && !["!”", "?”", "!\"", "?\""]
            .iter()
            .any(|end| html.ends_with(end))
}

impl World {
    /// A warning for an author's text with a slot that gives English, in a game of another language.
    pub(super) fn foreign_slot(&self, html: &str) -> Option<Diagnostic> {
        let slots = html
            .match_indices('{')
            .filter_map(|(at, _)| Some(braced(&html[at..])?.0));
        let slot = slots
            .filter(|_| !self.language.is_told_in_english())
            .find(|slot| !slot.to_lowercase().starts_with("the "))?;
        let hint =
            "write the words out; {the ITEM} works in any language, and &#123; gives a plain brace";
        Some(slot_error(slot, "follows the spin, which works only in English", hint).into_warning())
    }

    /// With a `command`, `{the noun}` and `{the second}` are its nouns.
    pub(super) fn fill(
        &self,
        template: &str,
        command: Option<&Command>,
        opening: Opening,
    ) -> Result<String, Diagnostic> {
        let (mut text, mut rest, mut sentence) = (String::new(), template, Sentence::default());
        while let Some(at) = rest.find('{') {
            text.push_str(&rest[..at]);
            let Some((inside, after)) = braced(&rest[at..]) else {
                text.push('{');
                rest = &rest[at + 1..];
                continue;
            };
            rest = after;
            let between = &text[sentence.end..];
            let is_start = sentence.end == 0
                && first_letter(between).is_none()
                && !self.language.typography().starts_with_closing_mark(between);
            let is_first = if is_start {
                opening == Opening::Sentence
            } else {
                ends_a_sentence(between)
            };
            if is_first || between.contains(['.', '!', '?']) {
                sentence = Sentence::default();
            }
            let has_verb = || {
                braced(rest.trim_start())
                    .is_some_and(|(next, _)| matches!(self.slot(next, command), Ok(Slot::Verb(..))))
            };
            let (words, subject) = match self.slot(inside, command)? {
                Slot::Verb(verb, past) => {
                    let (plain, as_written) = analyse(&verb.to_lowercase());
                    sentence.subject = sentence
                        .subject
                        .filter(|_| sentence.governs(as_written, &text));
                    if command.is_none() && sentence.subject.is_none() && past.is_none() {
                        self.could_be_verb(verb)?;
                    }
                    let subject = sentence.subject.map_or(as_written, |(subject, _)| subject);
                    let own_past = past.filter(|_| self.spin.tense == Tense::Past);
                    (
                        own_past.map_or_else(
                            || conjugate(&plain, subject, self.spin.tense),
                            str::to_owned,
                        ),
                        None,
                    )
                }
                Slot::Pronoun(role) => self.pronoun(self.noun(ItemId::PLAYER), role),
                Slot::Named(noun, role) => {
                    let role = role.unwrap_or(if is_first || has_verb() {
                        Role::Subject
                    } else {
                        Role::Object
                    });
                    let is_topic = command.is_some()
                        && noun.item != ItemId::PLAYER
                        && sentence.topic.replace(noun.item) == Some(noun.item);
                    let role =
                        if noun.item == ItemId::PLAYER && role == Role::Object && command.is_some()
                        {
                            Role::Reflexive
                        } else {
                            role
                        };
                    let is_itself = is_topic
                        && role == Role::Object
                        && command.is_some_and(|command| command.noun == command.second);
                    let role = if is_itself { Role::Reflexive } else { role };
                    if is_topic || role == Role::Reflexive {
                        self.pronoun(noun, role)
                    } else {
                        self.named(noun, role)
                    }
                }
            };
            let is_capital = is_first || (inside != "I" && inside.starts_with(char::is_uppercase));
            text.push_str(&if is_capital {
                capitalised(&words)
            } else {
                words
            });
            (sentence.subject, sentence.end) = (
                subject
                    .map(|subject| (subject, text.len()))
                    .or(sentence.subject),
                text.len(),
            );
        }
        Ok(text + rest)
    }

    /// Refuses the name of an item or a number in a slot that has no subject, where it is no verb.
    fn could_be_verb(&self, word: &str) -> Result<(), Diagnostic> {
        let (meant, example) = match Name::new(word) {
            name if self.id(&name).is_some() => {
                (format!("item, write {{the {word}}}"), "{ring/rang}")
            }
            name if self.author_numbers.contains(&name) => (
                format!("number, end the string and write (show {word})"),
                "{score/scored}",
            ),
            _ => return Ok(()),
        };
        let hint = format!("for the {meant}; for the verb, give its past too, as in {example}");
        Err(slot_error(word, "would be told as a verb", &hint))
    }

    fn slot<'t>(&self, inside: &'t str, command: Option<&Command>) -> Result<Slot<'t>, Diagnostic> {
        let lower = inside.to_lowercase().replace('’', "'");
        let (name, role) = lower
            .strip_suffix("'s")
            .map_or((&*lower, None), |name| (name, Some(Role::Owner)));
        if let Some(id) = name.strip_prefix("the ").map(str::trim) {
            let bound = command.and_then(|command| {
                if id == "noun" {
                    command.noun
                } else {
                    command.second
                }
            });
            let noun = bound.or_else(|| Some(self.noun(self.id(&Name::new(id))?)));
            return noun
                .map(|noun| Slot::Named(noun, role))
                .ok_or_else(|| self.no_such_item(id));
        }
        Ok(match name {
            "actor" => Slot::Named(self.noun(ItemId::PLAYER), role.or(Some(Role::Subject))),
            "i" => Slot::Pronoun(Role::Subject),
            "me" => Slot::Pronoun(Role::Object),
            "my" => Slot::Pronoun(Role::Owner),
            "myself" => Slot::Pronoun(Role::Reflexive),
            _ if strsim::osa_distance(name, "actor") == 1
                || ["you", "your", "player"].contains(&name) =>
            {
                let hint = "for the player, write {actor}, {actor's}, {I}, {me}, {my} or {myself}";
                return Err(slot_error(inside, "stands for nothing", hint));
            }
            _ if name.contains(' ') => {
                let hint =
                    "a verb's slot holds one word, as in {do} not; for a plain brace, write &#123;";
                return Err(slot_error(inside, "stands for nothing", hint));
            }
            _ => inside
                .split_once('/')
                .map_or(Slot::Verb(inside, None), |(verb, past)| {
                    Slot::Verb(verb, Some(past))
                }),
        })
    }

    fn person(&self, item: ItemId) -> Person {
        let focus = self
            .spin
            .focus
            .as_ref()
            .and_then(|name| self.id(name))
            .unwrap_or(ItemId::PLAYER);
        if item == focus {
            self.spin.person
        } else {
            Person::Third
        }
    }

    /// Also gives what a verb would have to agree with.
    fn pronoun(&self, noun: Noun, role: Role) -> (String, Option<Subject>) {
        let (forms, subject) = match (self.person(noun.item), self.name(noun).pronoun) {
            (Person::First, _) => (FIRST_PERSON, Subject::I),
            (Person::Second, _) => (SECOND_PERSON, Subject::Many),
            (Person::Third, own) => (
                own.forms(),
                if own == Pronoun::They {
                    Subject::Many
                } else {
                    Subject::One
                },
            ),
        };
        (
            forms[role as usize].to_owned(),
            (role == Role::Subject).then_some(subject),
        )
    }

    fn named(&self, noun: Noun, role: Role) -> (String, Option<Subject>) {
        if self.person(noun.item) != Person::Third {
            return self.pronoun(noun, role);
        }
        let name = &self.name(noun).forms;
        let words = name.definite().to_owned();
        match role {
            Role::Owner => (possessive(&words, name.is_plural), None),
            Role::Subject => (
                words,
                Some(if name.is_plural {
                    Subject::Many
                } else {
                    Subject::One
                }),
            ),
            Role::Object | Role::Reflexive => (words, None),
        }
    }
}
