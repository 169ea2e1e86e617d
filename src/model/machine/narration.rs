//! Gathers all that one click tells into paragraphs and tags.

use std::borrow::Cow;

use super::chance::Roll;
use super::eval::Env;
use super::inline::Inline;
use super::text::{append_piece, is_shown, message_text};
use crate::model::program::{Content, Mark, Message, Piece, Seam};

const SPACES: [char; 2] = [' ', '\t'];

/// All that one click tells. The text of each transient vertex on the way is a paragraph, and so is
/// each message that has no seams.
#[derive(Default)]
pub(crate) struct Narration<'a> {
    /// The HTML that has been told so far, if any has.
    pub(crate) html: Option<Cow<'a, str>>,
    pub(crate) tags: Vec<Tag>,
    /// How the luck fell that can change the course of the game.
    pub(crate) rolls: Vec<Roll>,
    /// How that HTML meets the next words of a message with seams.
    seam: Seam,
    paragraph_count: usize,
    /// A tag after a line break makes that break final, so that no glue undoes it.
    has_final_break: bool,
    /// Glue that meets a tag before any words lasts to the end of the click, as it does in Ink.
    is_glued_for_good: bool,
    has_soft_space: bool,
    inserts: Vec<Insert>,
    open_tag: Option<OpenTag>,
}

/// A note for the page's markup, which a player does not read.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Tag {
    /// The paragraph that the tag stands in or before, counted from 0.
    pub(crate) paragraph: usize,
    pub(crate) text: String,
}

/// White space is held back until more words show that it is not at the end of the insert.
#[derive(Default)]
struct Insert {
    has_words: bool,
    holds_space: bool,
    holds_break: bool,
}

#[derive(Default)]
struct OpenTag {
    text: String,
    ends_in_glue: bool,
}

impl<'a> Narration<'a> {
    /// What stands between two paragraphs of the HTML.
    pub(crate) const PARAGRAPH_BREAK: &'static str = "\n<p>";

    /// A narration that starts with a paragraph, or with nothing.
    pub(crate) fn of(paragraph: Option<Cow<'a, str>>) -> Self {
        Self {
            paragraph_count: usize::from(paragraph.is_some()),
            html: paragraph,
            ..Self::default()
        }
    }

    pub(super) fn add_paragraph(&mut self, paragraph: Cow<'a, str>) {
        self.paragraph_count += 1;
        match &mut self.html {
            Some(html) => html.to_mut().extend([Self::PARAGRAPH_BREAK, &paragraph]),
            None => self.html = Some(paragraph),
        }
    }

    pub(super) fn add_message(&mut self, message: &'a Message, state: &impl Env) {
        let Message(pieces) = message;
        for piece in pieces.iter() {
            if let Content::Tag(text) = &piece.content {
                self.tags.push(Tag {
                    paragraph: self.paragraph_count,
                    text: text.to_string(),
                });
            }
        }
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
            match piece.content {
                Content::Seam(seam) => self.add_seam(seam),
                Content::Mark(mark) => self.add_mark(mark),
                _ => append_piece(piece, state, &mut inlines),
            }
            for lines in inlines.iter().filter_map(Inline::html) {
                for (index, words) in lines.split('\n').enumerate() {
                    if index > 0 {
                        self.add_seam(Seam::Paragraph);
                    }
                    self.add_words(words);
                }
            }
            inlines.clear();
        }
    }

    fn add_seam(&mut self, seam: Seam) {
        if let Some(tag) = &mut self.open_tag {
            tag.ends_in_glue |= seam == Seam::Glue;
            return;
        }
        if seam == Seam::Paragraph
            && let Some(insert) = self.inserts.last_mut()
        {
            insert.holds_break = insert.has_words;
            return;
        }
        if seam == Seam::Glue {
            self.release_white_space(false);
        }
        self.write_seam(seam);
    }

    fn add_mark(&mut self, mark: Mark) {
        match mark {
            Mark::InsertStart => self.inserts.push(Insert::default()),
            Mark::InsertEnd => _ = self.inserts.pop(),
            Mark::Space => self.has_soft_space = true,
            Mark::TagEnd => self.end_tag(),
            Mark::TagStart => {
                self.end_tag();
                self.release_white_space(true);
                self.has_final_break |= self.seam == Seam::Paragraph;
                self.is_glued_for_good |= self.seam == Seam::Glue;
                self.open_tag = Some(OpenTag::default());
            }
        }
    }

    fn end_tag(&mut self) {
        let Some(tag) = self.open_tag.take() else {
            return;
        };
        self.is_glued_for_good |= tag.ends_in_glue;
        let words: Vec<&str> = tag.text.split(SPACES).filter(|it| !it.is_empty()).collect();
        if words.is_empty() {
            return;
        }
        let is_in_last = !self.has_final_break && self.paragraph_count > 0;
        self.tags.push(Tag {
            paragraph: self.paragraph_count - usize::from(is_in_last),
            text: words.join(" "),
        });
    }

    fn add_words(&mut self, words: &str) {
        let is_blank = words.trim_matches(SPACES).is_empty();
        if let Some(tag) = &mut self.open_tag {
            tag.text.push_str(words);
            tag.ends_in_glue &= is_blank;
        } else if is_blank && let Some(insert) = self.inserts.last_mut() {
            insert.holds_space |= !words.is_empty();
        } else {
            self.release_white_space(true);
            self.write_words(words);
        }
    }

    /// Tells the white space that inserts hold back, now that something follows it.
    fn release_white_space(&mut self, has_words: bool) {
        for index in 0..self.inserts.len() {
            let held = std::mem::take(&mut self.inserts[index]);
            self.inserts[index].has_words = has_words || held.has_words;
            if held.holds_space {
                self.write_words(" ");
            }
            if held.holds_break {
                self.write_seam(Seam::Paragraph);
            }
        }
    }

    /// Of several seams in a row, the greatest counts.
    fn write_seam(&mut self, seam: Seam) {
        if seam != Seam::Paragraph || !self.is_glued_for_good {
            self.seam = seam.max(self.seam);
        }
    }

    /// Continues the last paragraph or starts a new one, as the seam says. Spaces alone start no
    /// paragraph, and leave the seam as it is.
    fn write_words(&mut self, words: &str) {
        let trimmed = words.trim_start_matches(SPACES);
        let continues_paragraph = self.seam != Seam::Paragraph && !self.has_final_break;
        if continues_paragraph && let Some(html) = &mut self.html {
            let space = if self.has_soft_space { " " } else { "" };
            html.to_mut().extend([space, words]);
            self.has_soft_space = false;
        } else if !trimmed.is_empty() {
            self.add_paragraph(trimmed.to_owned().into());
        }
        if !trimmed.is_empty() {
            self.seam = Seam::Open;
            self.has_final_break = false;
            self.has_soft_space = false;
        }
    }
}
