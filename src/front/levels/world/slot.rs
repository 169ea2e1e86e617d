//! Finds the slots of a text, such as `{actor}` and `{keep}`, and says what each stands for.

use std::ops::Range;

use super::command::{Command, Noun};
use super::item::ItemId;
use super::registry::World;
use crate::front::language::english::Role;
use crate::model::program::Name;
use crate::support::diagnostic::{Code, Diagnostic};

pub(super) enum Slot<'t> {
    /// An item by its name.
    Named {
        noun: Noun,
        /// With no role given, the slot's place in the sentence decides.
        role: Option<Role>,
    },
    /// A pronoun for the player.
    Pronoun(Role),
    Verb {
        present: &'t str,
        /// The past tense, if the author gives it.
        past: Option<&'t str>,
    },
}

/// A text that starts with a slot, split after that slot.
pub(super) struct LeadingSlot<'t> {
    /// What is between the braces.
    pub(super) inside: &'t str,
    /// What follows the closing brace.
    pub(super) rest: &'t str,
}

/// Splits off the slot that `text` starts with. Braces make a slot only if they hold nothing but
/// words, or if they start with "the ".
pub(super) fn leading_slot(text: &str) -> Option<LeadingSlot<'_>> {
    let text = text.strip_prefix('{')?;
    let (inside, rest) = text.split_at(text.find(['{', '}'])?);
    let rest = rest.strip_prefix('}')?;
    let is_words = inside.starts_with(char::is_alphabetic)
        && inside
            .chars()
            .all(|c| c.is_alphabetic() || "-/'’ ".contains(c));
    let names_item = inside
        .get(..4)
        .is_some_and(|start| start.eq_ignore_ascii_case("the "));
    if !is_words && !names_item {
        return None;
    }
    Some(LeadingSlot { inside, rest })
}

fn slot_error(slot: &str, problem: &str, hint: &str) -> Diagnostic {
    Diagnostic::error(Code::UnknownName, format!("`{{{slot}}}` {problem}")).hint(hint)
}

impl World {
    /// Reads what is between a slot's braces. With a `command`, `{the noun}` and `{the second}` are
    /// the command's nouns.
    pub(super) fn parse_slot<'t>(
        &self,
        inside: &'t str,
        command: Option<&Command>,
    ) -> Result<Slot<'t>, Diagnostic> {
        let lower = inside.to_lowercase().replace('’', "'");
        let (name, role) = match lower.strip_suffix("'s") {
            Some(name) => (name, Some(Role::Owner)),
            None => (lower.as_str(), None),
        };
        if let Some(item) = name.strip_prefix("the ") {
            let noun = self.noun_in_slot(item.trim(), command)?;
            return Ok(Slot::Named { noun, role });
        }
        match name {
            "actor" => Ok(Slot::Named {
                noun: self.noun(ItemId::PLAYER),
                role: role.or(Some(Role::Subject)),
            }),
            "i" => Ok(Slot::Pronoun(Role::Subject)),
            "me" => Ok(Slot::Pronoun(Role::Object)),
            "my" => Ok(Slot::Pronoun(Role::Owner)),
            "myself" => Ok(Slot::Pronoun(Role::Reflexive)),
            _ => parse_verb_slot(inside, name),
        }
    }

    /// The noun that `{the WORD}` stands for.
    fn noun_in_slot(&self, word: &str, command: Option<&Command>) -> Result<Noun, Diagnostic> {
        let from_command = match command {
            Some(command) if word == "noun" => command.noun,
            Some(command) => command.second,
            None => None,
        };
        if let Some(noun) = from_command {
            return Ok(noun);
        }
        match self.id(&Name::new(word)) {
            Some(item) => Ok(self.noun(item)),
            None => Err(self.no_such_item(word)),
        }
    }

    /// Refuses the name of an item or a number in a verb's slot. This is for a slot that has no
    /// subject, where the word is unlikely to be meant as a verb.
    pub(super) fn check_meant_as_verb(&self, word: &str) -> Result<(), Diagnostic> {
        let name = Name::new(word);
        let hint = if self.id(&name).is_some() {
            format!(
                "for the item, write {{the {word}}}; \
                 for the verb, give its past too, as in {{ring/rang}}"
            )
        } else if self.author_numbers.contains(&name) {
            format!(
                "for the number, end the string and write (show {word}); \
                 for the verb, give its past too, as in {{score/scored}}"
            )
        } else {
            return Ok(());
        };
        Err(slot_error(word, "would be told as a verb", &hint))
    }

    /// A warning for a slot that gives English words, in a game of another language.
    pub(super) fn english_slot_warning(&self, html: &str) -> Option<Diagnostic> {
        if self.language.is_told_in_english() {
            return None;
        }
        let slot = html
            .match_indices('{')
            .filter_map(|(offset, _)| leading_slot(&html[offset..]))
            .find(|slot| !slot.inside.to_lowercase().starts_with("the "))?;
        let problem = "follows the spin, which works only in English";
        let hint =
            "write the words out; {the ITEM} works in any language, and &#123; gives a plain brace";
        Some(slot_error(slot.inside, problem, hint).into_warning())
    }
}

/// Reads a slot that names no item and no pronoun as a verb, unless it looks like a mistake. `name`
/// is `inside` in lower case, without any possessive ending.
fn parse_verb_slot<'t>(inside: &'t str, name: &str) -> Result<Slot<'t>, Diagnostic> {
    let is_meant_for_player =
        strsim::osa_distance(name, "actor") == 1 || ["you", "your", "player"].contains(&name);
    if is_meant_for_player {
        let hint = "for the player, write {actor}, {actor's}, {I}, {me}, {my} or {myself}";
        return Err(slot_error(inside, "stands for nothing", hint));
    }
    if name.contains(' ') {
        let hint = "a verb's slot holds one word, as in {do} not; for a plain brace, write &#123;";
        return Err(slot_error(inside, "stands for nothing", hint));
    }
    Ok(match inside.split_once('/') {
        Some((present, past)) => Slot::Verb {
            present,
            past: Some(past),
        },
        None => Slot::Verb {
            present: inside,
            past: None,
        },
    })
}

/// Where the name stands in each slot of a text that is like `{the cat}` or `{the cat's}`.
pub(crate) fn names_in_slots(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices('{').filter_map(|(offset, _)| {
        let inside = leading_slot(&text[offset..])?.inside;
        let (article, rest) = inside.split_once(' ')?;
        let name = rest.trim_start();
        let start = offset + 1 + inside.len() - name.len();
        let without_owner = ["'s", "’s", "'S", "’S"].map(|it| name.strip_suffix(it));
        let name = without_owner.into_iter().flatten().next().unwrap_or(name);
        let is_noun = article.eq_ignore_ascii_case("the");
        is_noun.then(|| start..start + name.trim_end().len())
    })
}
