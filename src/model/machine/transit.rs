//! Carries a player through transient vertexes, and gathers what is told on the way.

use std::borrow::Cow;

use super::eval::Env;
use super::inline::Inline;
use super::text::{append_piece, is_shown, message_text};
use super::vertex::{CompiledVertex, Link};
use crate::model::program::{Content, Message, Piece, Seam, VertexProse};

/// All that one click tells. The text of each transient vertex on the way is a paragraph, and so is
/// each message that has no seams.
#[derive(Default)]
pub(crate) struct Narration<'a> {
    /// The HTML that has been told so far, if any has.
    pub(crate) html: Option<Cow<'a, str>>,
    /// How that HTML meets the next words of a message with seams.
    seam: Seam,
}

impl<'a> Narration<'a> {
    /// A narration that starts with a paragraph, or with nothing.
    pub(crate) fn of(paragraph: Option<Cow<'a, str>>) -> Self {
        Self {
            html: paragraph,
            seam: Seam::Paragraph,
        }
    }

    fn add_paragraph(&mut self, paragraph: Cow<'a, str>) {
        match &mut self.html {
            Some(html) => html.to_mut().extend(["\n<p>", &paragraph]),
            None => self.html = Some(paragraph),
        }
    }

    fn add_message(&mut self, message: &'a Message, state: &impl Env) {
        let Message(pieces) = message;
        let is_seam = |piece: &Piece| matches!(piece.content, Content::Seam(_));
        if pieces.iter().any(is_seam) {
            self.add_pieces_with_seams(pieces, state);
        } else if let Some(paragraph) = message_text(message, state) {
            self.add_paragraph(paragraph);
        }
    }

    fn add_pieces_with_seams(&mut self, pieces: &'a [Piece], state: &impl Env) {
        let mut inlines = Vec::new();
        for piece in pieces.iter().filter(|piece| is_shown(piece, state)) {
            if let Content::Seam(seam) = piece.content {
                self.add_seam(seam);
            }
            append_piece(piece, state, &mut inlines);
            for words in inlines.iter().filter_map(Inline::html) {
                self.add_words(words);
            }
            inlines.clear();
        }
    }

    /// Of several seams in a row, the greatest counts.
    fn add_seam(&mut self, new_seam: Seam) {
        self.seam = new_seam.max(self.seam);
    }

    /// Continues the last paragraph or starts a new one, as the seam says. Spaces alone start no
    /// paragraph, and leave the seam as it is.
    fn add_words(&mut self, words: &str) {
        let trimmed = words.trim_start_matches([' ', '\t']);
        let has_words = !trimmed.is_empty();
        let continues_paragraph = self.seam != Seam::Paragraph;
        if has_words {
            self.seam = Seam::Open;
        }
        if continues_paragraph && let Some(html) = &mut self.html {
            html.to_mut().push_str(words);
        } else if has_words {
            self.add_paragraph(trimmed.to_owned().into());
        }
    }
}

impl CompiledVertex {
    /// Tells the text of a transient state that has no fault, and gives the state's first link.
    pub(crate) fn pass<'a>(
        &'a self,
        prose: &'a VertexProse,
        row: &[u64],
        told: &mut Narration<'a>,
    ) -> Link<'a> {
        let page = self.view(prose, row);
        let has_text = page.text_sources().next().is_some();
        if has_text {
            told.add_paragraph(page.text().into());
        }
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
