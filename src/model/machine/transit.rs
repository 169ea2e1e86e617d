//! Carries a player through transient vertexes, and gathers what is told on the way.

use std::borrow::Cow;

use super::text::{assemble, shows};
use super::{CompiledVertex, Env, Inline, Link, message_text};
use crate::model::program::{Content, Message, Seam, VertexProse};

/// All that one click tells, as HTML, and how that ends. The text of each vertex passed is a paragraph, and so is
/// each message that has no seams.
#[derive(Default)]
pub(crate) struct Narration<'a>(pub(crate) Option<Cow<'a, str>>, Seam);

impl<'a> Narration<'a> {
    pub(crate) fn of(paragraph: Option<Cow<'a, str>>) -> Self {
        Self(paragraph, Seam::Paragraph)
    }

    fn add(&mut self, paragraph: Option<Cow<'a, str>>) {
        match (&mut self.0, paragraph) {
            (Some(told), Some(more)) => told.to_mut().extend(["\n<p>", &more]),
            (told, more) => *told = told.take().or(more),
        }
    }

    fn add_message(&mut self, message: &'a Message, state: &impl Env) {
        if !message
            .0
            .iter()
            .any(|piece| matches!(piece.content, Content::Seam(_)))
        {
            return self.add(message_text(message, state));
        }
        let mut text = Vec::new();
        for piece in message.0.iter().filter(|piece| shows(piece, state)) {
            if let Content::Seam(seam) = piece.content {
                self.1 = self.1.max(seam);
            }
            assemble(piece, state, &mut text);
            text.iter()
                .filter_map(Inline::html)
                .for_each(|words| self.run_on(words));
            text.clear();
        }
    }

    /// Spaces alone start no paragraph, and leave the seam as it is.
    fn run_on(&mut self, words: &str) {
        let trimmed = words.trim_start_matches([' ', '\t']);
        match self.0.as_mut().filter(|_| self.1 != Seam::Paragraph) {
            Some(told) => told.to_mut().push_str(words),
            None => self.add((!trimmed.is_empty()).then(|| trimmed.to_owned().into())),
        }
        if !trimmed.is_empty() {
            self.1 = Seam::Open;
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
        if let Some(message) = &prose.link(link.modifier).message {
            told.add_message(message, &self.layout().read(next));
        }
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
