//! Lowers the forms that follow a vertex's description.

use std::sync::Arc;

use super::is_description;
use crate::front::levels::core::{
    Authorship, Clause, Enclosing, Keyword, Lowerer, Position, Statement, TextRun, Throw,
    VertexBuilder, Words, look_up, words_of,
};
use crate::front::syntax::{Call, Form, Origin};
use crate::model::program::{Content, Formula, Piece, Region};
use crate::support::diagnostic::{Code, Diagnostic, nearest, plain_text};

#[derive(Clone, Copy)]
pub(super) enum BodyForm {
    Conditional,
    Use,
    Once,
    Aside,
    Choice,
    Title,
    Class,
    Exits,
    Assertion,
    Question,
}

pub(super) const BODY_FORMS: [(&str, BodyForm); 12] = [
    ("when", BodyForm::Conditional),
    ("cond", BodyForm::Conditional),
    ("once", BodyForm::Once),
    ("aside", BodyForm::Aside),
    ("choice", BodyForm::Choice),
    ("title", BodyForm::Title),
    ("class", BodyForm::Class),
    ("exits", BodyForm::Exits),
    ("ask", BodyForm::Question),
    ("use", BodyForm::Use),
    ("assert", BodyForm::Assertion),
    ("assert-possible", BodyForm::Assertion),
];

const ONCE_SHAPE: &str = r#"(once "Take the lamp" (add lamp))"#;
const ASIDE_SHAPE: &str = r#"(aside "Read the sign" "Keep out.")"#;
const CHOICE_SHAPE: &str = r#"(choice "Pay" (show fare) "pence" (go ferry))"#;
const TITLE_SHAPE: &str = r#"(title "Café du Port")"#;
const CLASS_SHAPE: &str = r#"(class "night")"#;
const EXITS_SHAPE: &str = "(exits (N hall) (D cellar))";

impl Lowerer<'_> {
    /// Whether a form is one of a vertex's own, and so cannot be meant as a description.
    pub(crate) fn is_body_form(&self, form: &Form) -> bool {
        let Some(call) = form.call() else {
            return false;
        };
        look_up(&BODY_FORMS, call.word).is_some()
            || self.is_text_keyword(call.word)
            || self.is_verb(call.word)
            || self.extension(Position::Body, call.word).is_some()
    }

    pub(crate) fn body(&mut self, vertex: &mut VertexBuilder, within: &Enclosing, forms: &[Form]) {
        // Unquoted words in a row are one mistake, so only the first of them is reported.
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
        if self.omits(form) {
            return Some(());
        }
        self.spend(form.origin, within.copies)?;
        if let Some([label, actions @ ..]) = form.items()
            && label.text().is_some()
        {
            let links = self.link(form, std::slice::from_ref(label), actions)?;
            return self.add_words(&mut vertex.own, within, links, Region::Body);
        }
        let Some(call) = form.call() else {
            if form.items().is_some() {
                return self.body_modifier(vertex, within, form);
            }
            return self.body_text(vertex, within, form);
        };
        let word = call.word;
        if self.is_text_keyword(word) {
            return self.body_text(vertex, within, form);
        }
        if let Some(kind) = look_up(&BODY_FORMS, word) {
            return self.keyword_form(vertex, within, kind, call);
        }
        if let Some(extension) = self.extension(Position::Body, word) {
            return self.throwing(Throw::Never, |this| extension.body_form(this, within, form));
        }
        if !self.is_verb(word) {
            return self.unknown_body_form(call.head, word, call.arguments);
        }
        let action = self.action(form)?;
        vertex.record(|| Statement::Action(action));
        Some(())
    }

    /// Adds a four-part modifier to a vertex.
    fn body_modifier(
        &mut self,
        vertex: &mut VertexBuilder,
        within: &Enclosing,
        form: &Form,
    ) -> Option<()> {
        let modifier = self.throwing(Throw::Never, |this| this.classic_modifier(form))?;
        vertex.record(|| {
            let text = TextRun {
                guard: modifier.guard.clone(),
                ..TextRun::describing(&modifier.description, modifier.condition)
            };
            Statement::Text(vec![text.into()])
        });
        self.add_modifier(&mut vertex.own, within, modifier);
        Some(())
    }

    /// Adds running text to a vertex.
    fn body_text(
        &mut self,
        vertex: &mut VertexBuilder,
        within: &Enclosing,
        form: &Form,
    ) -> Option<()> {
        let words = self.running_text(form)?;
        vertex.record(|| {
            let told = words.iter().cloned().flat_map(Words::without_links);
            Statement::Text(told.collect())
        });
        self.add_words(&mut vertex.own, within, words, Region::Body)
    }

    /// Lowers one of the [`BODY_FORMS`].
    fn keyword_form(
        &mut self,
        vertex: &mut VertexBuilder,
        within: &Enclosing,
        kind: BodyForm,
        call: Call<'_>,
    ) -> Option<()> {
        let links = match kind {
            BodyForm::Conditional => return self.body_clauses(vertex, within, call),
            BodyForm::Assertion => return self.assertion_in_vertex(vertex, within, call),
            BodyForm::Title => return self.title(vertex, within, call),
            BodyForm::Use => {
                return self.expand_snippet(call.form, |this, forms| {
                    this.body(vertex, within, forms);
                    Some(())
                });
            }
            BodyForm::Class => {
                self.require_words(call, CLASS_SHAPE)?;
                let words = self.plain_words(call.form, "a class")?;
                return self.add_words(&mut vertex.own, within, words, Region::Class);
            }
            BodyForm::Exits => self.exits(within, call)?,
            BodyForm::Question => self.question(call)?,
            BodyForm::Aside => self.aside(call)?,
            BodyForm::Once => {
                self.require_words(call, ONCE_SHAPE)?;
                self.once(within, call.form, &call.arguments[0], &call.arguments[1..])?
            }
            BodyForm::Choice => {
                self.require_words(call, CHOICE_SHAPE)?;
                let (more_words, actions) = self.split_words(&call.arguments[1..]);
                self.link(call.form, &call.arguments[..1 + more_words.len()], actions)?
            }
        };
        self.add_words(&mut vertex.own, within, links, Region::Body)
    }

    /// Refuses a form unless text comes right after its keyword.
    fn require_words(&mut self, call: Call<'_>, example: &str) -> Option<()> {
        let first = call.arguments.first();
        if !first.is_some_and(|first| self.may_be_words(first)) {
            return self.misshapen(call.form, call.word, example);
        }
        Some(())
    }

    fn exits(&mut self, within: &Enclosing, call: Call<'_>) -> Option<Vec<Words>> {
        let exits = call.arguments;
        if exits.first().is_none_or(|first| first.text().is_some()) {
            return self.misshapen(call.form, call.word, EXITS_SHAPE);
        }
        self.spend(call.form.origin, within.copies * exits.len())?;
        let links = self.each(exits, |this, exit| this.exit(exit, EXITS_SHAPE))?;
        Some(links.into_iter().flatten().collect())
    }

    /// Lowers an `aside`, which is a link that only shows a message.
    fn aside(&mut self, call: Call<'_>) -> Option<Vec<Words>> {
        self.require_words(call, ASIDE_SHAPE)?;
        let (label, message) = call.arguments.split_at(1);
        if message.is_empty() || label[0].text() == Some("") {
            return self.misshapen(call.form, call.word, ASIDE_SHAPE);
        }
        self.with_link_dice(|this| {
            let action = this.saying(call.form, message)?;
            let link = this.throwing(Throw::Never, |this| {
                this.labelled_link(call.form, label, action)
            })?;
            Some(vec![Words::offering(link)])
        })
    }

    fn title(
        &mut self,
        vertex: &mut VertexBuilder,
        within: &Enclosing,
        call: Call<'_>,
    ) -> Option<()> {
        self.require_words(call, TITLE_SHAPE)?;
        if within.parent.is_some() || vertex.has_title {
            let message = "a vertex has one title, whatever the player holds";
            let hint =
                r#"for a heading that varies, write (title "The inn" (when night "by night"))"#;
            return self.refuse(call.form, message, hint);
        }
        vertex.has_title = true;
        if let [only] = call.arguments
            && let Some(title) = only.text()
        {
            vertex.title = Some(title.into());
            return Some(());
        }
        let words = self.plain_words(call.form, "a title")?;
        self.add_words(&mut vertex.own, within, words, Region::Heading)
    }

    /// The words of a form that takes plain text. Words that come from a snippet or an enum are
    /// HTML, and lose their tags. `place` names the form for the author, as in "a title".
    fn plain_words(&mut self, form: &Form, place: &str) -> Option<Vec<Words>> {
        let mut words = self.text_without_links(form, &form.items()?[1..], place)?;
        Words::for_each_run(&mut words, &mut |run| {
            // The page escapes all of such text, and must not do so twice.
            if let Content::Typed(variable) = &run.piece.content {
                let formula = Arc::new(Formula::Read(variable.clone()));
                run.piece.content = Content::Value(formula, Arc::default());
            }
            if !is_written_in(run.origin, form)
                && let Some(html) = run.piece.fixed()
                && html.contains(['<', '&'])
            {
                run.piece.content = Piece::html(plain_text(html)).content;
            }
        });
        Some(words)
    }

    /// Lowers a `when` or a `cond` among the forms of a vertex.
    fn body_clauses(
        &mut self,
        vertex: &mut VertexBuilder,
        within: &Enclosing,
        call: Call<'_>,
    ) -> Option<()> {
        let call = self.without_omitted_clauses(call);
        let mut recorded = Vec::new();
        for clause in self.clauses(call)? {
            let Some(outer) = vertex.statements.take() else {
                // The vertex has no actions of its own, so only its page needs the clause.
                self.body_clause(vertex, within, clause);
                continue;
            };
            let test = clause.test.clone();
            let first = vertex.own.logic.len();
            vertex.statements = Some(Vec::new());
            self.body_clause(vertex, within, clause);
            let body = vertex.statements.replace(outer).unwrap_or_default();

            // The page must not read what only an arrival needs, or pruning would keep it.
            if Statement::always_leave(&body) {
                self.warn_of_unseen_links(vertex, first);
                vertex.own.withdraw(first);
            } else if Statement::any_action(&body) && vertex.own.is_withdrawn(first + 1) {
                vertex.own.withdraw(first);
            }
            recorded.push(Clause { test, body });
        }
        vertex.record(|| Statement::Conditional(recorded));
        Some(())
    }

    fn body_clause(
        &mut self,
        vertex: &mut VertexBuilder,
        within: &Enclosing,
        clause: Clause<&[Form]>,
    ) {
        if clause.test.authorship == Authorship::Written {
            let inside = clause.test.nest(&mut vertex.own, within);
            self.body(vertex, &inside, clause.body);
        }
    }

    /// Warns if a link or a question is among the modifiers from `first` on, which stand beside a `go` that
    /// passes the player on.
    pub(super) fn warn_of_unseen_links(&mut self, vertex: &VertexBuilder, first: usize) {
        let group = &vertex.own;
        let is_question =
            |&index: &usize| matches!(group.prose[index].text.content, Content::Question(_));
        if let Some(index) = (first..group.prose.len()).find(is_question) {
            let message = "no player is asked this, since an action beside it passes them on";
            let hint = r#"put that `go` in a link, as in ("Go on" (go hall))"#;
            self.report_at(group.origins[index].words, || {
                Diagnostic::error(Code::BadForm, message)
                    .into_warning()
                    .hint(hint)
            });
        }
        let mut indexes = first..group.logic.len();
        let Some(index) = indexes.find(|&index| group.logic[index].link.is_some()) else {
            return;
        };
        let message = "no player is offered this link, since an action beside it passes them on";
        let hint = "put that `go` in a `when`; if it is meant for a link, that link has one `)` \
                    too many";
        self.report_at(group.origins[index].words, || {
            Diagnostic::error(Code::BadForm, message)
                .into_warning()
                .hint(hint)
        });
    }

    fn unknown_body_form(&mut self, head: &Form, word: &str, rest: &[Form]) -> Option<()> {
        let mut known = words_of(&BODY_FORMS).to_vec();
        known.extend(self.text_keywords());
        if self.scope.room().is_some() {
            known.extend(self.keywords(Position::Body));
        }
        let hint = if Keyword::named(word).is_some() {
            "it belongs outside any vertex".to_owned()
        } else if word.eq_ignore_ascii_case("else") {
            "it belongs in a `cond`, as its last clause".to_owned()
        } else if rest.first().is_some_and(is_description)
            && nearest(word, known.iter().copied()).is_none()
        {
            format!(
                "if it is a new vertex, the one above lacks a `)`; if it is a condition, write \
                 (({word}) …)"
            )
        } else {
            return self.unknown_form(head, &known, "in a vertex");
        };
        self.report(head, || {
            Diagnostic::error(Code::UnknownForm, format!("`{word}` cannot stand here")).hint(hint)
        })
    }
}

/// Whether `origin` lies between the parentheses of `form`.
fn is_written_in(origin: Origin, form: &Form) -> bool {
    origin.file == form.origin.file
        && origin.anchor == form.origin.anchor
        && form.span().range().contains(&origin.span.start())
}
