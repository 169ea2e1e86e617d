//! Suggests what a mistyped word may have been. It knows only words that the player has been shown.

use super::view::View;
use crate::front::language::words;
use crate::front::levels::world::{Noun, Verb};
use crate::support::diagnostic::plain_text;

impl View<'_> {
    /// `seen` has the items that the player has noticed so far.
    pub(super) fn suggest(&self, typed: &str, seen: &[Noun]) -> Option<String> {
        let world = self.game.world();
        let names = seen
            .iter()
            .map(|&noun| world.name(noun).spellings[0].clone());
        let labels = self
            .links
            .iter()
            .filter(|link| !link.is_command())
            .map(|link| plain_text(&link.label));
        // An author's own verb may be a secret.
        let verbs = self
            .verbs()
            .filter(|verb| self.scope.is_some() && !matches!(verb, Verb::Own(_)));
        let verbs = verbs.filter_map(|verb| {
            world
                .words(verb, &self.vocabulary.language)
                .into_iter()
                .next()
        });
        let phrases = Vec::from_iter(names.chain(labels).chain(verbs));
        let reach = match typed.chars().count() {
            ..3 => return None,
            3..8 => 1,
            _ => 2,
        };
        let shown = phrases
            .iter()
            .flat_map(|phrase| phrase.split(|c: char| !c.is_alphanumeric()));
        let near = shown.map(|word| (strsim::osa_distance(typed, &words(word).concat()), word));
        let (_, word) = near
            .filter(|(distance, word)| (1..=reach).contains(distance) && word.len() > 2)
            .min_by_key(|&(distance, _)| distance)?;
        Some(word.to_owned())
    }
}
