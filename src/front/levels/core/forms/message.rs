//! Lowers running text to a [`Message`], as the message of an action or as the words of a link.
//!
//! A message has no modifiers, so each of its pieces carries its whole condition.

use std::sync::Arc;

use crate::front::levels::core::action::as_one_piece;
use crate::front::levels::core::{Lowerer, Mention, Opening, Words, copy_weight};
use crate::front::syntax::Form;
use crate::model::program::{Content, Expr, Message, Piece};

pub(crate) struct LoweredMessage {
    pub(crate) message: Message,
    /// The mentions of variables in the message's words and conditions.
    pub(crate) mentions: Vec<Mention>,
}

#[derive(Default)]
struct MessageBuilder {
    pieces: Vec<Piece>,
    mentions: Vec<Mention>,
}

impl Lowerer<'_> {
    /// Lowers the words of a message. `whole` is the form that the words are in.
    pub(crate) fn message(&mut self, whole: &Form, forms: &[Form]) -> Option<LoweredMessage> {
        let words = self.text_without_links(whole, forms, "a message")?;
        if words.is_empty() {
            let hint = r#"write (say "Some text.")"#;
            return self.refuse(whole, "this message has no words", hint);
        }
        self.message_of(words)
    }

    /// Lowers the words of a link. `whole` is the form that the words are in.
    pub(super) fn label(&mut self, whole: &Form, forms: &[Form]) -> Option<LoweredMessage> {
        let outer = std::mem::replace(&mut self.scope.opening, Opening::Phrase);
        let words = self.text_without_links(whole, forms, "the words of a link");
        self.scope.opening = outer;
        self.message_of(words?)
    }

    /// Lowers text in which no link may stand. `place` names it for the author, as in "a message".
    pub(super) fn text_without_links(
        &mut self,
        whole: &Form,
        forms: &[Form],
        place: &str,
    ) -> Option<Vec<Words>> {
        let words = self.all_text(forms)?;
        if Words::any_link(&words) {
            let message = format!("{place} cannot hold a link");
            return self.refuse(whole, &message, "put the link in the text of a vertex");
        }
        Some(words)
    }

    fn message_of(&mut self, words: Vec<Words>) -> Option<LoweredMessage> {
        let mut builder = MessageBuilder::default();
        self.flatten(words, &Expr::TRUE, &mut builder)?;
        let mut message = Message(builder.pieces.into());
        let is_typed = |piece: &Piece| matches!(piece.content, Content::Typed(_));
        if message.exprs().is_empty() && !message.0.iter().any(is_typed) {
            message = as_one_piece(&message);
        }
        Some(LoweredMessage {
            message,
            mentions: builder.mentions,
        })
    }

    /// Adds a piece for each run of `all`. `condition` is what the clauses around them require.
    fn flatten(
        &mut self,
        all: Vec<Words>,
        condition: &Expr,
        builder: &mut MessageBuilder,
    ) -> Option<()> {
        for words in all {
            match words {
                Words::Run(run) => {
                    let mut piece = run.piece;
                    if *condition == Expr::TRUE {
                        // Spending nothing still fails in a file that is past its limit.
                        self.spend(run.origin, 0)?;
                        piece.condition = None;
                    } else {
                        self.spend(run.origin, copy_weight(condition))?;
                        self.notes.unmarked_conditions.insert(run.origin);
                        piece.condition = Some(Arc::new(condition.clone()));
                    }
                    builder.pieces.push(piece);
                    builder.mentions.extend(run.mentions);
                }
                Words::Chance(..) => unreachable!("a message holds no link"),
                Words::When(test, inner) => {
                    self.notes.unmarked_conditions.insert(test.origin);
                    let inside = condition.clone() & Expr::in_order_tried(&test.conditions());
                    builder.mentions.extend(test.mentions);
                    self.flatten(inner, &inside, builder)?;
                }
            }
        }
        Some(())
    }
}
