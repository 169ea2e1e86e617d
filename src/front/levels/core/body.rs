//! The short forms that a vertex can hold.

use super::links::offering;
use super::{
    Authorship, Call, Enclosing, Keyword, Lowerer, Position, Statement, TextRun, VertexBuilder,
    VertexStyle, Words, is_description, look_up, words_of,
};
use crate::front::syntax::Form;
use crate::model::program::{Piece, Region};
use crate::support::diagnostic::{Code, Diagnostic, nearest, plain_text};

#[derive(Clone, Copy)]
enum BodyForm {
    Conditional,
    Use,
    Once,
    Aside,
    Choice,
    Title,
    Class,
    Exits,
}

/// Each form, with an example if it does not bring its own.
const BODY_FORMS: [(&str, (BodyForm, &str)); 9] = [
    ("when", (BodyForm::Conditional, "")),
    ("cond", (BodyForm::Conditional, "")),
    (
        "once",
        (BodyForm::Once, r#"(once "Take the lamp" (add lamp))"#),
    ),
    (
        "aside",
        (BodyForm::Aside, r#"(aside "Read the sign" "Keep out.")"#),
    ),
    (
        "choice",
        (
            BodyForm::Choice,
            r#"(choice "Pay" (show fare) "pence" (go ferry))"#,
        ),
    ),
    ("title", (BodyForm::Title, r#"(title "Café du Port")"#)),
    ("class", (BodyForm::Class, r#"(class "night")"#)),
    ("exits", (BodyForm::Exits, "(exits (N hall) (D cellar))")),
    ("use", (BodyForm::Use, "")),
];

impl Lowerer<'_> {
    /// Whether a form is one of a vertex's own, and so cannot be meant as a description.
    pub(crate) fn is_body_form(&self, form: &Form) -> bool {
        form.call().is_some_and(|(_, word, _)| {
            look_up(&BODY_FORMS, word).is_some()
                || self.is_text_keyword(word)
                || self.is_verb(word)
                || self.extension(Position::Body, word).is_some()
        })
    }

    pub(crate) fn body(&mut self, vertex: &mut VertexBuilder, within: &Enclosing, forms: &[Form]) {
        // Loose words in a row are one mistake.
        for run in forms.chunk_by(|a, b| a.symbol().is_some() && b.symbol().is_some()) {
            self.scope.mentions.clear();
            self.body_form(vertex, within, &run[0]);
        }
    }

    fn body_form(
        &mut self,
        vertex: &mut VertexBuilder,
        within: &Enclosing,
        form: &Form,
    ) -> Option<()> {
        self.spend(form.origin, within.copies)?;
        let words = match (form.items(), form.call()) {
            (Some(parts @ [label, ..]), _) if label.text().is_some() => {
                self.link(form, &parts[..1], &parts[1..])?
            }
            (Some(_), None) => {
                let modifier = self.classic_modifier(form)?;
                let text = || TextRun {
                    guard: modifier.guard.clone(),
                    ..TextRun::describing(&modifier.description, modifier.condition)
                };
                vertex.note(|| Statement::Text(vec![text().into()]));
                self.add_modifier(&mut vertex.own, within, modifier);
                return Some(());
            }
            (_, Some((head, word, rest))) if !self.is_text_keyword(word) => {
                return match look_up(&BODY_FORMS, word) {
                    Some(item) => self.named_form(vertex, within, (form, word, rest), item),
                    None if let Some(extension) = self.extension(Position::Body, word) => {
                        extension.body_form(self, within, form)
                    }
                    None if self.is_verb(word) => self
                        .action(form)
                        .map(|action| vertex.note(|| Statement::Action(action))),
                    None => self.unknown_body_form(head, word, rest),
                };
            }
            _ => {
                let words = self.running_text(form)?;
                vertex.note(|| {
                    Statement::Text(
                        words
                            .iter()
                            .cloned()
                            .flat_map(Words::without_links)
                            .collect(),
                    )
                });
                words
            }
        };
        self.add_words(&mut vertex.own, within, words, Region::Body)
    }

    fn named_form(
        &mut self,
        vertex: &mut VertexBuilder,
        within: &Enclosing,
        call @ (form, word, rest): Call<'_>,
        (item, example): (BodyForm, &str),
    ) -> Option<()> {
        let has_words = rest
            .first()
            .is_some_and(|first| self.is_words(first) || first.calls("use"));
        let (words, region) = match (item, rest) {
            (BodyForm::Conditional, _) => return self.body_clauses(vertex, within, call),
            (BodyForm::Use, _) => {
                return self.expand(form, |this, forms| {
                    this.body(vertex, within, forms);
                    Some(())
                });
            }
            (BodyForm::Exits, [first, ..]) if first.text().is_none() => {
                self.spend(form.origin, within.copies * rest.len())?;
                (
                    self.each(rest, |this, exit| this.exit(exit, example))?
                        .into_iter()
                        .flatten()
                        .collect(),
                    Region::Body,
                )
            }
            _ if !has_words => return self.misshapen(form, word, example),
            (BodyForm::Once, [label, actions @ ..]) => {
                (self.once(within, form, label, actions)?, Region::Body)
            }
            (BodyForm::Aside, [label, words @ ..])
                if !words.is_empty() && label.text() != Some("") =>
            {
                let action = self.saying(form, words)?;
                (
                    vec![offering(self.labelled(form, &rest[..1], action)?)],
                    Region::Body,
                )
            }
            (BodyForm::Choice, _) => {
                let (label, actions) = rest.split_at(1 + self.split_words(&rest[1..]).0.len());
                (self.link(form, label, actions)?, Region::Body)
            }
            (BodyForm::Title, _)
                if within.parent.is_some() || std::mem::replace(&mut vertex.has_title, true) =>
            {
                let hint =
                    r#"for a heading that varies, write (title "The inn" (when night "by night"))"#;
                return self.refuse(
                    form,
                    "a vertex has one title, whatever the player holds",
                    hint,
                );
            }
            (BodyForm::Title, [only]) if let Some(title) = only.text() => {
                vertex.title = Some(title.into());
                return Some(());
            }
            (BodyForm::Title, _) => (self.plain_words(form, "a title")?, Region::Heading),
            (BodyForm::Class, _) => (self.plain_words(form, "a class")?, Region::Class),
            _ => return self.misshapen(form, word, example),
        };
        self.add_words(&mut vertex.own, within, words, region)
    }

    /// The words of a form that takes plain text. Those that come from a snippet or an enum are HTML, and lose their tags.
    fn plain_words(&mut self, form: &Form, place: &str) -> Option<Vec<Words>> {
        let mut words = self.text_only(form, &form.items()?[1..], place)?;
        Words::for_each_run(&mut words, &mut |run| {
            let is_own = (run.origin.file, run.origin.anchor)
                == (form.origin.file, form.origin.anchor)
                && form.span().range().contains(&run.origin.span.start());
            if let Some(html) = run
                .piece
                .fixed()
                .filter(|html| !is_own && html.contains(['<', '&']))
            {
                run.piece.content = Piece::html(plain_text(html)).content;
            }
        });
        Some(words)
    }

    fn body_clauses(
        &mut self,
        vertex: &mut VertexBuilder,
        within: &Enclosing,
        call: Call<'_>,
    ) -> Option<()> {
        let mut clauses = Vec::new();
        for (test, forms) in self.clauses(call)? {
            let outer = vertex.arrival.as_mut().map(std::mem::take);
            let (noted, first) = (
                outer.is_some().then(|| test.clone()),
                vertex.own.logic.len(),
            );
            if test.authorship == Authorship::Written {
                let inside = test.nest(&mut vertex.own, within);
                self.body(vertex, &inside, forms);
            }
            let Some((test, inner)) = noted.zip(std::mem::replace(&mut vertex.arrival, outer))
            else {
                continue;
            };
            // The page must not read what only an arrival needs, or pruning would keep it.
            if Statement::always_leave(&inner) {
                self.warn_of_unseen_links(vertex, first);
                vertex.own.withdraw(first);
            } else if Statement::any_action(&inner) && vertex.own.is_withdrawn(first + 1) {
                vertex.own.withdraw(first);
            }
            clauses.push((test, inner));
        }
        vertex.note(|| Statement::Conditional(clauses));
        Some(())
    }

    /// The modifiers from `first` on stand beside a `go` that passes the player on.
    pub(super) fn warn_of_unseen_links(&mut self, vertex: &VertexBuilder, first: usize) {
        let is_link = |&at: &usize| vertex.own.logic[at].link.is_some();
        if let Some(at) = (first..vertex.own.logic.len()).find(is_link) {
            self.report_at(vertex.own.origins[at].words, || {
                Diagnostic::error(
                    Code::BadForm,
                    "no player is offered this link, since an action beside it passes them on",
                )
                .into_warning()
                .hint("put that `go` in a `when`; if it is meant for a link, that link has one `)` too many")
            });
        }
    }

    fn unknown_body_form(&mut self, head: &Form, word: &str, rest: &[Form]) -> Option<()> {
        let is_room = matches!(self.scope.vertex, Some((_, VertexStyle::Room)));
        let added = if is_room {
            self.keywords(Position::Body)
        } else {
            Vec::new()
        };
        let known = [&words_of(&BODY_FORMS)[..], &self.text_keywords(), &added].concat();
        let hint = match rest.first() {
            _ if Keyword::named(word).is_some() => "it belongs outside any vertex".to_owned(),
            _ if word.eq_ignore_ascii_case("else") => {
                "it belongs in a `cond`, as its last clause".to_owned()
            }
            Some(next)
                if is_description(next) && nearest(word, known.iter().copied()).is_none() =>
            {
                format!(
                    "if it is a new vertex, the one above lacks a `)`; if it is a condition, write (({word}) …)"
                )
            }
            _ => return self.unknown_form(head, &known, "in a vertex"),
        };
        self.report(head, || {
            Diagnostic::error(Code::UnknownForm, format!("`{word}` cannot stand here")).hint(hint)
        })
    }
}
