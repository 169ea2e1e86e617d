//! Text that a player types: `ask`, and the `show` of what was typed.
//!
//! A `text` rule that is one string declares such a variable, with that string as its default. No
//! condition can read the variable, so the provers leave it out.

use std::sync::Arc;

use crate::front::levels::core::{Lowerer, Opening, TextRun, Words};
use crate::front::names::NameKind;
use crate::front::syntax::{Call, Form};
use crate::model::program::{Content, Name, OpenVariable, Piece, Question};
use crate::support::diagnostic::{Code, Diagnostic};
use crate::support::fingerprint::Shared;

const ASK_SHAPE: &str = r#"(ask name "Your name?")"#;

impl Lowerer<'_> {
    pub(super) fn question(&mut self, call: Call<'_>) -> Option<Vec<Words>> {
        let [name, prompt] = call.arguments else {
            return self.misshapen(call.form, call.word, ASK_SHAPE);
        };
        let (Some(word), Some(html)) = (name.symbol(), prompt.text()) else {
            return self.misshapen(call.form, call.word, ASK_SHAPE);
        };
        if self.is_number(name) {
            let message = format!("`{word}` is a number, and a player can type only text");
            let hint = format!(r#"give the text another name, as in (text {word}-name "Ada")"#);
            return self.refuse(name, &message, &hint);
        }
        let Some(variable) = self.typed_variable(name) else {
            return self.unknown_text(name, word);
        };
        let question = Question {
            variable,
            prompt: self.typeset_text(prompt, html, Opening::Sentence).into(),
        };
        let piece = Piece::new(Content::Question(Arc::new(question)));
        Some(vec![TextRun::new(piece, call.form.origin).into()])
    }

    /// The variable for typed text that a form names, unless a number has that name.
    pub(super) fn typed_variable(&mut self, form: &Form) -> Option<Shared<OpenVariable>> {
        let name = Name::new(form.symbol()?);
        if self.symbols.values.contains_key(&name) || self.scope.has_local(&name) {
            return None;
        }
        let variable = self.symbols.plain_texts.get(&name)?.clone();
        self.refer(NameKind::Text, form);
        self.notes.typed.insert(name, variable.clone());
        Some(variable)
    }

    fn unknown_text<T>(&mut self, name: &Form, word: &str) -> Option<T> {
        let symbols = self.symbols;
        if !symbols.is_whole {
            return None;
        }
        self.report(name, || {
            let message = format!("there is no text named `{word}` for a player to type");
            Diagnostic::error(Code::UnknownName, message)
                .suggest(word, symbols.plain_texts.keys().map(Name::as_str))
                .declare(
                    "declare it outside any vertex, with one string as its default",
                    format!(r#"(text {word} "Ada")"#),
                )
        })
    }
}
