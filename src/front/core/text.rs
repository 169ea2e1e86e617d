//! Running text: strings, with numbers, links and generated words among them.

use std::sync::Arc;

use super::{
    LinkDraft, Lowerer, Mention, Opening, Position, ends_with_opening_mark, look_up,
    starts_with_closing_mark, words_of,
};
use crate::machine::{Start, plain_run};
use crate::program::{Content, Expr, Message, Piece, Placement};
use crate::syntax::{Form, Origin};

#[derive(Clone, Copy)]
enum TextForm {
    Link,
    Show,
    Join,
}

/// Each form of running text, with an example.
const TEXT_FORMS: [(&str, (TextForm, &str)); 3] = [
    ("link", (TextForm::Link, r#"(link "a lamp" (add lamp))"#)),
    ("show", (TextForm::Show, "(show coins)")),
    ("join", (TextForm::Join, r#"(join "£" (show coins))"#)),
];

/// A piece of running text, with the links that are in it.
pub(crate) struct TextRun {
    pub(crate) piece: Piece,
    pub(crate) origin: Origin,
    /// The link that the piece itself is.
    pub(crate) link: Option<LinkDraft>,
    /// The links that its words may have, each with the condition under which they do.
    pub(crate) generated_links: Vec<(Expr, LinkDraft)>,
    pub(crate) mentions: Vec<Mention>,
}

impl TextRun {
    pub(crate) fn new(piece: Piece, origin: Origin) -> Self {
        Self { piece, origin, link: None, generated_links: Vec::new(), mentions: Vec::new() }
    }
}

impl Lowerer<'_> {
    pub(super) fn text_keywords(&self) -> Vec<&'static str> {
        [&words_of(&TEXT_FORMS)[..], &self.keywords(Position::Text)].concat()
    }

    pub(super) fn is_text_keyword(&self, word: &str) -> bool {
        look_up(&TEXT_FORMS, word).is_some() || self.extension(Position::Text, word).is_some()
    }

    /// The running text that `forms` start with, and the rest of them.
    pub(crate) fn split_words<'f>(&self, forms: &'f [Form]) -> (&'f [Form], &'f [Form]) {
        let is_words = |form: &&Form| {
            form.text().is_some() || form.call().is_some_and(|(_, word, _)| self.is_text_keyword(word))
        };
        forms.split_at(forms.iter().take_while(is_words).count())
    }

    pub(super) fn running_text(&mut self, form: &Form) -> Option<Vec<TextRun>> {
        let of = |content: Content| TextRun::new(Piece::new(content), form.origin);
        let run = match (form.text(), form.call()) {
            (Some(html), _) => {
                let (joins_previous, joins_next) =
                    (starts_with_closing_mark(html), ends_with_opening_mark(html));
                let piece = Piece::html(self.spun(form, html, Opening::Sentence));
                TextRun::new(Piece { joins_previous, joins_next, ..piece }, form.origin)
            }
            (_, Some((_, word, rest))) if let Some(extension) = self.extension(Position::Text, word) => {
                extension.text(self, (form, word, rest))?
            }
            (_, Some((head, word, rest))) => match (look_up(&TEXT_FORMS, word), rest) {
                (None, _) => return self.unknown_form(head, &self.text_keywords(), "in running text"),
                (Some((TextForm::Join, _)), _) => return self.joined(rest),
                (Some((TextForm::Show, _)), [value]) => {
                    of(Content::Number(Arc::new(self.number_expr(value)?)))
                }
                (Some((TextForm::Link, _)), [label, actions @ ..]) if !actions.is_empty() => {
                    let mut link = self.link(form, label, actions)?;
                    (link.direction, link.text.placement) = (None, Placement::InText);
                    TextRun { link: Some(link), ..of(Content::Link) }
                }
                (Some((_, example)), _) => return self.misshapen(form, word, example),
            },
            _ if self.is_number(form) => {
                let hint = format!("write (show {form})");
                return self.refuse(form, "a number's name cannot stand alone in text", &hint);
            }
            _ => {
                let hint = self
                    .hint_for_loose_word(form, "text stands in double quotes, with no parentheses around it");
                return self.refuse(form, "this is not text", hint);
            }
        };
        Some(vec![TextRun { mentions: std::mem::take(&mut self.scope.mentions), ..run }])
    }

    fn all_text(&mut self, forms: &[Form]) -> Option<Vec<TextRun>> {
        Some(self.each(forms, Self::running_text)?.into_iter().flatten().collect())
    }

    fn joined(&mut self, forms: &[Form]) -> Option<Vec<TextRun>> {
        let mut all = self.all_text(forms)?;
        all.retain(|run| run.piece.fixed() != Some(""));
        all.iter_mut().skip(1).for_each(|run| run.piece.joins_previous = true);
        Some(all)
    }

    /// Lowers the words of a message. `whole` is the form that the words are in.
    pub(crate) fn message(&mut self, whole: &Form, words: &[Form]) -> Option<(Message, Vec<Mention>)> {
        let all = self.all_text(words)?;
        if all.iter().any(|run| run.link.is_some() || !run.generated_links.is_empty()) {
            let hint = "go to a vertex, and put the text and the link there";
            return self.refuse(whole, "a message cannot hold a link", hint);
        } else if all.is_empty() {
            return self.refuse(whole, "this message has no words", r#"write (say "Some text.")"#);
        }
        let (mut pieces, mentions): (Vec<Piece>, Vec<Vec<Mention>>) =
            all.into_iter().map(|run| (run.piece, run.mentions)).unzip();
        if pieces.iter().flat_map(Piece::exprs).all(|expr| matches!(expr, Expr::Constant(_))) {
            pieces = vec![Piece::html(plain_run(&pieces, &Start))];
        }
        Some((Message(pieces.into()), mentions.concat()))
    }
}
