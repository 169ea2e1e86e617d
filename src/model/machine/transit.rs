//! Carries a player through transient vertexes.

use super::layout::Values;
use super::narration::Narration;
use super::vertex::{CompiledVertex, Link};
use crate::model::program::VertexProse;

impl CompiledVertex {
    /// Tells the text of a transient state that has no fault, and gives the state's first link.
    pub(crate) fn pass<'a>(
        &'a self,
        prose: &'a VertexProse,
        row: &[u64],
        told: &mut Narration<'a>,
    ) -> Link<'a> {
        self.tell_own_text(prose, self.layout().read(row), told);
        self.links(row)[0]
    }

    /// Tells the text of a transient state that has no fault.
    pub(super) fn tell_own_text<'a>(
        &'a self,
        prose: &'a VertexProse,
        values: Values<'_>,
        told: &mut Narration<'a>,
    ) {
        let mut modifiers = prose.groups.iter().flat_map(|group| group.iter());
        if prose.description.is_blank() && modifiers.all(|modifier| modifier.text.is_blank()) {
            return;
        }
        let page = self.view_of(prose, values);
        if page.text_sources().next().is_some() {
            told.add_paragraph(page.text().into());
        }
    }

    /// Tells a link's message. `next` is the state after the link.
    pub(crate) fn tell<'a>(
        &self,
        prose: &'a VertexProse,
        link: Link<'_>,
        next: &[u64],
        told: &mut Narration<'a>,
    ) {
        if let Some(message) = &prose.link(link.modifier).message {
            told.add_message(message, &self.layout().read(next));
        }
    }
}

/// Applies `advance` until it gives `None`, and returns the last state. If the states go round in a
/// cycle instead, the error holds one state of that cycle.
pub(crate) fn run_to_end<S: Clone + Eq>(
    mut state: S,
    mut advance: impl FnMut(&S) -> Option<S>,
) -> Result<S, S> {
    // This is Brent's cycle detection: each state is compared with the state that was saved when
    // the count of steps was last a power of two.
    let mut saved = None;
    let mut steps = 0_u64;
    while let Some(next) = advance(&state) {
        if saved.as_ref() == Some(&next) {
            return Err(next);
        }
        steps += 1;
        if steps.is_power_of_two() {
            saved = Some(next.clone());
        }
        state = next;
    }
    Ok(state)
}
