//! Running text: strings, with numbers, links and generated words among them.

use std::sync::Arc;

use super::vertex::LinkDraft;
use super::{Lowering, look_up, text, words_of};
use crate::diagnostic::Origin;
use crate::digest::Digested;
use crate::language::expr::Start;
use crate::language::generator::{
    ChoiceId, Generation, Style, ends_with_opening_mark, starts_with_closing_mark,
};
use crate::language::level::Mention;
use crate::language::world::Opening;
use crate::language::{Content, Expr, Message, Piece, Placement};
use crate::syntax::Form;

#[derive(Clone, Copy)]
pub(super) enum TextForm {
    Link,
    Show,
    Join,
    Generate(Style),
}

/// Each with an example.
pub(super) const TEXT_FORMS: [(&str, (TextForm, &str)); 5] = [
    ("link", (TextForm::Link, r#"(link "a lamp" (add lamp))"#)),
    ("show", (TextForm::Show, "(show coins)")),
    ("join", (TextForm::Join, r#"(join "£" (show coins))"#)),
    ("generate", (TextForm::Generate(Style::Sentences), "(generate weather (seed day))")),
    ("phrase", (TextForm::Generate(Style::Phrase), "(phrase colour (seed door))")),
];

/// A piece of running text, with the links that are in it.
pub(super) struct TextRun {
    pub(super) piece: Piece,
    pub(super) origin: Origin,
    pub(super) links: Vec<LinkDraft>,
    pub(super) mentions: Vec<Mention>,
}

impl Lowering<'_> {
    pub(super) fn running_text(&mut self, form: &Form) -> Option<Vec<TextRun>> {
        let (piece, links) = match (text(form), self.call(form)) {
            (Some(html), _) => {
                let (joins_previous, joins_next) =
                    (starts_with_closing_mark(html), ends_with_opening_mark(html));
                (
                    Piece {
                        content: Content::Html(self.spun(form, html, Opening::Sentence).into()),
                        joins_previous,
                        joins_next,
                    },
                    Vec::new(),
                )
            }
            (_, Some((head, word, rest))) => match (look_up(&TEXT_FORMS, word), rest) {
                (None, _) => return self.unknown_form(head, &words_of(&TEXT_FORMS), "in running text"),
                (Some((TextForm::Join, _)), _) => return self.joined(rest),
                (Some((TextForm::Show, _)), [value]) => {
                    (Piece::new(Content::Number(Arc::new(self.sum(value)?))), Vec::new())
                }
                (Some((TextForm::Generate(style), _)), [_, ..]) => self.generation(form, rest, style)?,
                (Some((TextForm::Link, _)), [label, _, ..]) => {
                    let mut link = self.link(form, label, &rest[1..])?;
                    (link.direction, link.text.placement) = (None, Placement::InText);
                    (Piece::new(Content::Link), vec![link])
                }
                (Some((_, example)), _) => {
                    return self.misshapen(form, word, example);
                }
            },
            _ if self.is_number(form) => {
                return self.refuse(
                    form,
                    "a number's name cannot stand alone in text",
                    &format!("write (show {})", self.symbol(form)?),
                );
            }
            _ => {
                let hint = self
                    .hint_for_loose_word(form, "text stands in double quotes, with no parentheses around it");
                return self.refuse(form, "this is not text", hint);
            }
        };
        Some(vec![TextRun {
            piece,
            origin: self.origin(form),
            links,
            mentions: std::mem::take(&mut self.scope.mentions),
        }])
    }

    fn all_text(&mut self, forms: &[Form]) -> Option<Vec<TextRun>> {
        Some(self.each(forms, Self::running_text)?.into_iter().flatten().collect())
    }

    fn joined(&mut self, forms: &[Form]) -> Option<Vec<TextRun>> {
        let mut all = self.all_text(forms)?;
        all.retain(|told| told.piece.fixed() != Some(""));
        all.iter_mut().skip(1).for_each(|told| told.piece.joins_previous = true);
        Some(all)
    }

    /// `whole` is the form that the words are in.
    pub(super) fn message(&mut self, whole: &Form, words: &[Form]) -> Option<(Message, Vec<Mention>)> {
        let all = self.all_text(words)?;
        if all.iter().any(|told| !told.links.is_empty()) {
            return self.refuse(
                whole,
                "a message cannot hold a link",
                "go to a vertex, and put the text and the link there",
            );
        } else if all.is_empty() {
            return self.refuse(whole, "this message has no words", r#"write (say "Some text.")"#);
        }
        let (mut pieces, mentions): (Vec<Piece>, Vec<Vec<Mention>>) =
            all.into_iter().map(|told| (told.piece, told.mentions)).unzip();
        if pieces.iter().flat_map(Piece::exprs).all(|expr| matches!(expr, Expr::Constant(_))) {
            pieces = vec![Piece::new(Content::Html(Piece::run_on(&pieces, &Start).into()))];
        }
        Some((Message(pieces.into()), mentions.concat()))
    }

    fn generation(&mut self, form: &Form, parts: &[Form], style: Style) -> Option<(Piece, Vec<LinkDraft>)> {
        let seed =
            parts.last().and_then(|last| self.call(last)).filter(|(head, ..)| self.is_word(head, "seed"));
        let (root, links) =
            self.with_own_links(|this| this.sequence(&parts[..parts.len() - usize::from(seed.is_some())]));
        let of_words = |words: &str| Expr::Constant(ChoiceId::of_text(words).as_seed());
        let seed = match seed {
            Some((.., values)) => {
                self.each(values, |this, value| text(value).map(of_words).or_else(|| this.sum(value)))?
            }
            None => self.scope.vertex.iter().map(|vertex| of_words(vertex.as_str())).collect(),
        };
        let generation = Generation { root: root?, seed, style, links: links.keys().copied().collect() };
        self.afford(form, generation.root.cost())?;
        Some((Piece::new(Content::Generated(Digested::new(generation))), links.into_values().collect()))
    }
}
