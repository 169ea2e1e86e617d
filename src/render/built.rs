//! Goes from a page's name back to its state, and from a state to the nearest page.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::naming::PageId;
use super::page_set::Content;
use super::scene::Scene;
use super::{Naming, PageName, PageSet, PageSettings};
use crate::analysis::Explored;
use crate::language::VertexName;

/// Characters of two messages that are compared to tell whether one is the other, reworded.
const COMPARED_TEXT: usize = 400;

/// A game as one build wrote it.
pub(crate) struct BuiltGame {
    pub(crate) explored: Explored,
    pub(crate) look: PageSettings,
    pub(crate) naming: Naming,
}

/// Where a player is, in terms that outlast an edit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub(crate) vertex: VertexName,
    /// Properties, and numbers with their values.
    pub(crate) held: BTreeSet<String>,
    /// The message that the player is reading on the way there.
    pub(crate) message: Option<String>,
}

impl BuiltGame {
    fn page_set(&self) -> Option<PageSet<'_>> {
        PageSet::new(&self.explored, &self.look, &self.naming).ok()
    }

    /// Names give nothing away, so this tries every page. A million take a tenth of a second.
    pub(crate) fn identify(&self, name: PageName) -> Option<Position> {
        let page_set = self.page_set()?;
        let (group, (state, message)) = page_set.groups.par_iter().find_map_any(|group| {
            let pages = page_set.open(group);
            (0..pages.len())
                .find(|&index| pages.name(index) == name)
                .map(|index| (group, pages.position(index)))
        })?;
        let vertex = match &group.content {
            Content::States { .. } => group.origin.1,
            Content::Messages { target, .. } => target,
        };
        let held = states(&page_set, vertex)?.find(|(id, _)| *id == state)?.1;
        Some(Position { vertex: vertex.clone(), held, message })
    }

    /// The page of `wanted`'s vertex that differs in the fewest properties, if a player can get there.
    pub(crate) fn nearest(&self, wanted: &Position) -> Option<(PageName, Position)> {
        let page_set = self.page_set()?;
        let distance =
            |(_, held): &(PageId, BTreeSet<String>)| held.symmetric_difference(&wanted.held).count();
        let (state, held) = states(&page_set, &wanted.vertex)?.min_by_key(distance)?;
        let message =
            wanted.message.as_deref().and_then(|old| likest_message(&page_set, &wanted.vertex, state, old));
        let (name, message) =
            message.map_or((page_set.naming.name(state), None), |(name, text)| (name, Some(text)));
        Some((name, Position { vertex: wanted.vertex.clone(), held, message }))
    }
}

fn states<'a>(
    page_set: &'a PageSet<'_>,
    vertex: &VertexName,
) -> Option<impl Iterator<Item = (PageId, BTreeSet<String>)> + use<'a>> {
    let scene: &'a Scene<'a> = page_set.scene(page_set.explored.game.id(vertex)?)?;
    let (layout, naming): (_, &'a Naming) = (scene.play.layout(), &page_set.naming);
    let rows = scene.states.unpack(layout);
    Some(
        scene
            .ids(naming)
            .iter()
            .enumerate()
            .map(move |(index, &id)| (id, layout.read(&rows.row(index)).words().collect())),
    )
}

/// Of the messages on the way to `state`, the one that reads most like `old`.
fn likest_message(
    page_set: &PageSet<'_>,
    vertex: &VertexName,
    state: PageId,
    old: &str,
) -> Option<(PageName, String)> {
    let start = |text: &str| text.chars().take(COMPARED_TEXT).collect::<String>();
    let groups = page_set
        .groups
        .iter()
        .filter(|group| matches!(&group.content, Content::Messages { target, .. } if target == vertex));
    let candidates = groups.map(|group| page_set.open(group)).flat_map(|pages| {
        (0..pages.len()).filter_map(move |index| match pages.position(index) {
            (onward, Some(text)) if onward == state => Some((pages.name(index), text)),
            _ => None,
        })
    });
    candidates.min_by_key(|(_, text)| strsim::levenshtein(&start(text), &start(old)))
}
