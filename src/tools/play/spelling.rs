//! Suggests what a mistyped word may have been. To give away no secret, it suggests only words that
//! the player has been shown.

use super::view::View;
use crate::front::language::words;
use crate::front::levels::world::{Noun, Verb};
use crate::support::diagnostic::plain_text;

impl View<'_> {
    /// Finds the nearest word to `typed`, if any is near enough. `seen` has the items that the
    /// player has noticed so far.
    pub(super) fn suggest_word(&self, typed: &str, seen: &[Noun]) -> Option<String> {
        let max_distance = match typed.chars().count() {
            ..3 => return None,
            3..8 => 1,
            _ => 2,
        };
        let phrases = self.phrases_shown(seen);
        let (_, nearest) = phrases
            .iter()
            .flat_map(|phrase| phrase.split(|c: char| !c.is_alphanumeric()))
            .filter(|word| word.len() > 2)
            .map(|word| (strsim::osa_distance(typed, &words(word).concat()), word))
            .filter(|(distance, _)| (1..=max_distance).contains(distance))
            .min_by_key(|&(distance, _)| distance)?;
        Some(nearest.to_owned())
    }

    /// The names of the items in `seen`, the labels of the page's links and, in a room, the verbs.
    fn phrases_shown(&self, seen: &[Noun]) -> Vec<String> {
        let world = self.game.world();
        let mut phrases = Vec::new();
        for &noun in seen {
            phrases.push(world.name(noun).spellings[0].clone());
        }
        for link in &self.links {
            if !link.is_command() {
                phrases.push(plain_text(&link.label));
            }
        }
        if !self.is_room() {
            return phrases;
        }
        for verb in self.verbs() {
            // A verb that the author added may be a secret.
            if matches!(verb, Verb::Own(_)) {
                continue;
            }
            let wordings = world.words(verb, &self.vocabulary.language);
            if let Some(first) = wordings.into_iter().next() {
                phrases.push(first);
            }
        }
        phrases
    }
}
