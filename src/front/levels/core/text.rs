//! Running text: strings, with numbers, links, conditions and generated words among them.

use std::sync::Arc;

use super::action::simplified;
use super::{
    Authorship, Lowerer, Mention, Opening, Position, Test, TextRun, Words, clause_forms,
    is_conditional, look_up, words_of,
};
use crate::front::syntax::Form;
use crate::model::program::{Content, Expr, Message, Piece, Placement};

#[derive(Clone, Copy)]
enum TextForm {
    Link,
    Show,
    Join,
    Sequence(Sequence),
}

/// What a list of texts does once its last has been shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sequence {
    Stays,
    StartsOver,
}

/// Each form of running text, with an example.
const TEXT_FORMS: [(&str, (TextForm, &str)); 5] = [
    ("link", (TextForm::Link, r#"(link "a lamp" (add lamp))"#)),
    ("show", (TextForm::Show, "(show coins)")),
    ("join", (TextForm::Join, r#"(join "£" (show coins))"#)),
    (
        "in-turn",
        (
            TextForm::Sequence(Sequence::Stays),
            r#"(in-turn "A quay." "The quay again.")"#,
        ),
    ),
    (
        "cycle",
        (
            TextForm::Sequence(Sequence::StartsOver),
            r#"(cycle "Tick." "Tock.")"#,
        ),
    ),
];

impl Lowerer<'_> {
    pub(super) fn text_keywords(&self) -> Vec<&'static str> {
        [&words_of(&TEXT_FORMS)[..], &self.keywords(Position::Text)].concat()
    }

    pub(super) fn is_text_keyword(&self, word: &str) -> bool {
        look_up(&TEXT_FORMS, word).is_some() || self.extension(Position::Text, word).is_some()
    }

    /// Whether a form gives running text and nothing else.
    pub(super) fn is_words(&self, form: &Form) -> bool {
        match (clause_forms(form), self.used_snippet(form)) {
            (Some(inner), _) => {
                !inner.is_empty() && inner.into_iter().all(|form| self.is_words(form))
            }
            (_, Some(snippet)) => snippet.is_words,
            _ => {
                form.text().is_some()
                    || form
                        .call()
                        .is_some_and(|(_, word, _)| self.is_text_keyword(word))
            }
        }
    }

    /// The running text that `forms` start with, and the rest of them.
    pub(crate) fn split_words<'f>(&self, forms: &'f [Form]) -> (&'f [Form], &'f [Form]) {
        forms.split_at(forms.iter().take_while(|form| self.is_words(form)).count())
    }

    pub(super) fn running_text(&mut self, form: &Form) -> Option<Vec<Words>> {
        let run = match (form.text(), form.call()) {
            (Some(html), _) => self.string(form, html),
            (_, Some((_, word, rest)))
                if let Some(extension) = self.extension(Position::Text, word) =>
            {
                extension.text(self, (form, word, rest))?
            }
            (_, Some((_, word, rest))) if is_conditional(word) => {
                let clauses = self
                    .conditional((form, word, rest), Self::all_text)?
                    .into_iter();
                let written = clauses.filter(|(test, _)| test.authorship == Authorship::Written);
                return Some(
                    written
                        .map(|(test, inner)| Words::When(test, inner))
                        .collect(),
                );
            }
            _ if form.calls("use") => return self.expand(form, Self::all_text),
            (_, Some((head, word, rest))) => match (look_up(&TEXT_FORMS, word), rest) {
                (None, _)
                    if ["once", "aside", "choice", "exits"]
                        .iter()
                        .any(|link| head.is(link)) =>
                {
                    return self.misplaced_link(form);
                }
                (None, _) => {
                    let known = [&self.text_keywords()[..], &["when", "cond", "use"]].concat();
                    return self.unknown_form(head, &known, "in running text");
                }
                (Some((TextForm::Join, _)), _) => return self.joined(rest),
                (Some((TextForm::Sequence(sequence), _)), [_, ..]) => {
                    return self.sequence(form, sequence, rest);
                }
                (Some((TextForm::Show, _)), [value]) if self.enumeration(value).is_some() => {
                    return self.enum_words(value);
                }
                (Some((TextForm::Show, _)), [value]) => TextRun::new(
                    Piece::new(Content::Number(Arc::new(self.number_expr(value)?))),
                    form.origin,
                ),
                (Some((TextForm::Link, _)), [label, actions @ ..]) if !actions.is_empty() => {
                    let mut links = self.link(form, std::slice::from_ref(label), actions)?;
                    let typography = self.symbols.language.typography();
                    Words::for_each_run(&mut links, &mut |run| {
                        // Only a script with no spaces lets the words of a link decide what stands beside it.
                        let words = run.link.as_ref().filter(|_| typography.is_unspaced);
                        let edges = words
                            .map(|link| typography.edges(&link.text.label))
                            .unwrap_or_default();
                        (run.piece, run.origin) = (
                            Piece {
                                edges,
                                ..Piece::new(Content::Link)
                            },
                            form.origin,
                        );
                        run.link.iter_mut().for_each(|link| {
                            (link.direction, link.text.placement) = (None, Placement::InText)
                        });
                    });
                    return Some(links);
                }
                (Some((_, example)), _) => return self.misshapen(form, word, example),
            },
            _ if self.is_number(form) => {
                let hint = format!("write (show {form})");
                return self.refuse(form, "a number's name cannot stand alone in text", &hint);
            }
            _ if let Some([label, action, ..]) = form.items()
                && label.text().is_some()
                && action.call().is_some_and(|(_, word, _)| self.is_verb(word)) =>
            {
                return self.misplaced_link(form);
            }
            _ => {
                let hint = self.hint_for_loose_word(
                    form,
                    "text stands in double quotes, with no parentheses around it",
                );
                return self.refuse(form, "this is not text", hint);
            }
        };
        Some(vec![
            TextRun {
                mentions: std::mem::take(&mut self.scope.mentions),
                ..run
            }
            .into(),
        ])
    }

    fn misplaced_link<T>(&mut self, form: &Form) -> Option<T> {
        self.refuse(
            form,
            "this is a link, where only text may stand",
            "put it among the forms of a vertex",
        )
    }

    pub(super) fn string(&mut self, form: &Form, html: &str) -> TextRun {
        TextRun::new(self.piece(form, html, self.scope.opening), form.origin)
    }

    fn all_text(&mut self, forms: &[Form]) -> Option<Vec<Words>> {
        Some(
            self.each(forms, Self::running_text)?
                .into_iter()
                .flatten()
                .collect(),
        )
    }

    /// A part that gives nothing must not join its neighbour to what stands outside.
    fn joined(&mut self, forms: &[Form]) -> Option<Vec<Words>> {
        let (mut all, mut has_earlier) = (Vec::new(), Expr::FALSE);
        for (mut part, form) in self
            .joining(|this| this.each(forms, Self::running_text))?
            .into_iter()
            .zip(forms)
        {
            part.retain(|words| !matches!(words, Words::Run(run) if run.piece.is_blank()));
            let is_present = Words::presence(&part);
            match (has_earlier.clone() & is_present.clone(), part.first_mut()) {
                (both, _) if both.is_never() => {}
                (Expr::Constant(_), Some(Words::Run(first))) => {
                    first.piece.edges.joins_previous = true
                }
                (both, _) => {
                    self.spend(form.origin, super::copy_weight(&both))?;
                    let glue = TextRun::new(Piece::glue(), form.origin).into();
                    all.push(Words::When(
                        Test::new(both.into_guard(), form.origin, Authorship::Implied),
                        vec![glue],
                    ));
                }
            }
            has_earlier = has_earlier | is_present;
            all.extend(part);
        }
        Some(all)
    }

    /// Lowers text in which no link may stand. `place` names it for the author, as in "a message".
    pub(super) fn text_only(
        &mut self,
        whole: &Form,
        forms: &[Form],
        place: &str,
    ) -> Option<Vec<Words>> {
        let (mut all, mut has_link) = (self.all_text(forms)?, false);
        Words::for_each_run(&mut all, &mut |run| {
            has_link |= run.link.is_some() || !run.generated_links.is_empty()
        });
        match has_link {
            true => self.refuse(
                whole,
                &format!("{place} cannot hold a link"),
                "put the link in the text of a vertex",
            ),
            false => Some(all),
        }
    }

    /// Lowers the words of a message. `whole` is the form that the words are in.
    pub(crate) fn message(
        &mut self,
        whole: &Form,
        forms: &[Form],
    ) -> Option<(Message, Vec<Mention>)> {
        match self.text_only(whole, forms, "a message")? {
            all if all.is_empty() => self.refuse(
                whole,
                "this message has no words",
                r#"write (say "Some text.")"#,
            ),
            all => self.message_of(all),
        }
    }

    /// Lowers the words of a link.
    pub(super) fn label(
        &mut self,
        whole: &Form,
        forms: &[Form],
    ) -> Option<(Message, Vec<Mention>)> {
        let outer = std::mem::replace(&mut self.scope.opening, Opening::Phrase);
        let all = self.text_only(whole, forms, "the words of a link");
        self.scope.opening = outer;
        self.message_of(all?)
    }

    fn message_of(&mut self, all: Vec<Words>) -> Option<(Message, Vec<Mention>)> {
        let (mut pieces, mut mentions) = (Vec::new(), Vec::new());
        self.flatten(all, &Expr::TRUE, (&mut pieces, &mut mentions))?;
        let message = Message(pieces.into());
        Some((
            if message.exprs().is_empty() {
                simplified(&message)
            } else {
                message
            },
            mentions,
        ))
    }
}
