//! Carries a player through transient vertexes, and gathers what is told on the way.

use std::borrow::Cow;

use super::{CompiledVertex, Link, message_text};
use crate::program::VertexProse;

/// All that one click tells, as HTML. Each message, and the text of each vertex passed, is a paragraph.
#[derive(Default)]
pub(crate) struct Narration<'a>(pub(crate) Option<Cow<'a, str>>);

impl<'a> Narration<'a> {
    pub(crate) fn add(&mut self, paragraph: Option<Cow<'a, str>>) {
        match (&mut self.0, paragraph) {
            (Some(told), Some(more)) => told.to_mut().extend(["\n<p>", &more]),
            (told, more) => *told = told.take().or(more),
        }
    }
}

impl CompiledVertex {
    /// Tells the text of a transient state that has no fault, and gives its one link.
    pub(crate) fn pass<'a>(
        &'a self,
        prose: &'a VertexProse,
        row: &[u64],
        told: &mut Narration<'a>,
    ) -> Link<'a> {
        let page = self.view(prose, row);
        told.add(page.text_sources().next().map(|_| page.text().into()));
        page.links[0].link
    }

    /// Tells a link's message. `next` is the state after the link.
    pub(crate) fn tell<'a>(
        &self,
        prose: &'a VertexProse,
        link: Link<'_>,
        next: &[u64],
        told: &mut Narration<'a>,
    ) {
        let message = prose.link(link.modifier).message.as_ref();
        told.add(message.and_then(|message| message_text(message, &self.layout().read(next))));
    }
}

/// Applies `advance` until it gives `None`. If the states come round in a circle, the error is one of that circle.
pub(crate) fn run_to_end<S: Clone + Eq>(
    mut state: S,
    mut advance: impl FnMut(&S) -> Option<S>,
) -> Result<S, S> {
    // This is Brent's way to find a cycle: each state is compared with the one at the last power of two.
    let (mut mark, mut steps) = (None, 0_u64);
    while let Some(next) = advance(&state) {
        if mark.as_ref() == Some(&next) {
            return Err(next);
        }
        steps += 1;
        if steps.is_power_of_two() {
            mark = Some(next.clone());
        }
        state = next;
    }
    Ok(state)
}
