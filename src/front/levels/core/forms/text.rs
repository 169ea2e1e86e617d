//! Running text: strings, with numbers, links, conditions and generated words among them.

use std::sync::Arc;

use super::conditional::{clause_forms, is_conditional};
use super::visits::Sequence;
use crate::front::levels::core::{
    Authorship, ClauseTest, Lowerer, Position, TextRun, Words, copy_weight, look_up, words_of,
};
use crate::front::syntax::{Call, Form};
use crate::model::program::{Content, Expr, Piece, Placement};

#[derive(Clone, Copy)]
pub(super) enum TextForm {
    Link,
    Show,
    Join,
    Sequence(Sequence),
}

pub(super) const TEXT_FORMS: [(&str, TextForm); 5] = [
    ("link", TextForm::Link),
    ("show", TextForm::Show),
    ("join", TextForm::Join),
    ("in-turn", TextForm::Sequence(Sequence::Stays)),
    ("cycle", TextForm::Sequence(Sequence::StartsOver)),
];

/// The forms of a vertex that make links, and so cannot stand in text.
const LINK_FORMS: [&str; 4] = ["once", "aside", "choice", "exits"];

impl TextForm {
    fn example(self) -> &'static str {
        match self {
            Self::Link => r#"(link "a lamp" (add lamp))"#,
            Self::Show => "(show coins)",
            Self::Join => r#"(join "£" (show coins))"#,
            Self::Sequence(Sequence::Stays) => r#"(in-turn "A quay." "The quay again.")"#,
            Self::Sequence(Sequence::StartsOver) => r#"(cycle "Tick." "Tock.")"#,
        }
    }
}

impl Lowerer<'_> {
    pub(super) fn text_keywords(&self) -> Vec<&'static str> {
        [&words_of(&TEXT_FORMS)[..], &self.keywords(Position::Text)].concat()
    }

    pub(super) fn is_text_keyword(&self, word: &str) -> bool {
        look_up(&TEXT_FORMS, word).is_some() || self.extension(Position::Text, word).is_some()
    }

    /// Whether a form gives running text and nothing else.
    pub(super) fn is_words(&self, form: &Form) -> bool {
        if let Some(inner) = clause_forms(form) {
            return !inner.is_empty() && inner.into_iter().all(|form| self.is_words(form));
        }
        if let Some(snippet) = self.used_snippet(form) {
            return snippet.is_words;
        }
        match form.call() {
            Some(call) => self.is_text_keyword(call.word),
            None => form.text().is_some(),
        }
    }

    /// Whether a form should be lowered as text where text is required. Any `use` should, so that
    /// the error for a wrong one is about its snippet.
    pub(super) fn may_be_words(&self, form: &Form) -> bool {
        self.is_words(form) || form.calls("use")
    }

    /// The running text that `forms` start with, and the rest of them.
    pub(crate) fn split_words<'f>(&self, forms: &'f [Form]) -> (&'f [Form], &'f [Form]) {
        let count = forms.iter().take_while(|form| self.is_words(form)).count();
        forms.split_at(count)
    }

    /// Lowers several forms of running text, one after the other.
    pub(super) fn all_text(&mut self, forms: &[Form]) -> Option<Vec<Words>> {
        let parts = self.each(forms, Self::running_text)?;
        Some(parts.into_iter().flatten().collect())
    }

    pub(super) fn running_text(&mut self, form: &Form) -> Option<Vec<Words>> {
        if let Some(html) = form.text() {
            let run = self.string(form, html);
            return Some(self.with_mentions(run));
        }
        let Some(call) = form.call() else {
            return self.not_text(form);
        };
        if let Some(extension) = self.extension(Position::Text, call.word) {
            let run = extension.text(self, call)?;
            return Some(self.with_mentions(run));
        }
        if is_conditional(call.word) {
            return self.conditional_text(call);
        }
        if call.head.is("use") {
            return self.expand_snippet(form, Self::all_text);
        }
        if let Some(kind) = look_up(&TEXT_FORMS, call.word) {
            return self.text_form(kind, call);
        }
        if LINK_FORMS.iter().any(|keyword| call.head.is(keyword)) {
            return self.misplaced_link(form);
        }
        let known = [&self.text_keywords()[..], &["when", "cond", "use"]].concat();
        self.unknown_form(call.head, &known, "in running text")
    }

    pub(super) fn string(&mut self, form: &Form, html: &str) -> TextRun {
        TextRun::new(self.piece(form, html, self.scope.opening), form.origin)
    }

    /// Makes words of a run, and gives it the mentions that have gathered in the scope.
    fn with_mentions(&mut self, mut run: TextRun) -> Vec<Words> {
        run.mentions = self.scope.take_mentions();
        vec![run.into()]
    }

    fn conditional_text(&mut self, call: Call<'_>) -> Option<Vec<Words>> {
        let words = self
            .conditional(call, Self::all_text)?
            .into_iter()
            .filter(|clause| clause.test.authorship == Authorship::Written)
            .map(|clause| Words::When(clause.test, clause.body));
        Some(words.collect())
    }

    /// Lowers one of the [`TEXT_FORMS`].
    fn text_form(&mut self, kind: TextForm, call: Call<'_>) -> Option<Vec<Words>> {
        match (kind, call.arguments) {
            (TextForm::Join, _) => self.join(call.arguments),
            (TextForm::Sequence(sequence), [_, ..]) => {
                self.sequence(call.form, sequence, call.arguments)
            }
            (TextForm::Show, [value]) => self.show(call.form, value),
            (TextForm::Link, [label, actions @ ..]) if !actions.is_empty() => {
                self.link_in_text(call.form, label, actions)
            }
            _ => self.misshapen(call.form, call.word, kind.example()),
        }
    }

    fn show(&mut self, form: &Form, value: &Form) -> Option<Vec<Words>> {
        if self.enumeration(value).is_some() {
            return self.enum_words(value);
        }
        let content = match self.typed_variable(value) {
            Some(variable) => Content::Typed(variable),
            None => Content::Number(Arc::new(self.number_expr(value)?)),
        };
        Some(self.with_mentions(TextRun::new(Piece::new(content), form.origin)))
    }

    fn link_in_text(&mut self, form: &Form, label: &Form, actions: &[Form]) -> Option<Vec<Words>> {
        let mut links = self.link(form, std::slice::from_ref(label), actions)?;
        let typography = self.symbols.language.typography();
        Words::for_each_run(&mut links, &mut |run| {
            run.piece = Piece::new(Content::Link);
            run.origin = form.origin;
            let Some(link) = &mut run.link else {
                return;
            };
            link.direction = None;
            link.text.placement = Placement::InText;
            // Only in a script with no spaces do a link's words decide how it meets its neighbours.
            if typography.is_unspaced {
                run.piece.edges = typography.edges(&link.text.label);
            }
        });
        Some(links)
    }

    /// Lowers the parts of a `join`. A part is joined to what comes before it only while it shows
    /// and an earlier part does too, so an empty part never joins its neighbour to text outside.
    fn join(&mut self, forms: &[Form]) -> Option<Vec<Words>> {
        let parts = self.joining(|this| this.each(forms, Self::running_text))?;
        let mut joined = Vec::new();
        let mut any_earlier_shows = Expr::FALSE;
        for (mut part, form) in parts.into_iter().zip(forms) {
            part.retain(|words| !matches!(words, Words::Run(run) if run.piece.is_blank()));
            let part_shows = Words::presence(&part);
            let needs_glue = any_earlier_shows.clone() & part_shows.clone();
            if !needs_glue.is_never() {
                if let Expr::Constant(_) = needs_glue
                    && let Some(Words::Run(first)) = part.first_mut()
                {
                    first.piece.edges.joins_previous = true;
                } else {
                    joined.push(self.conditional_glue(form, needs_glue)?);
                }
            }
            any_earlier_shows = any_earlier_shows | part_shows;
            joined.extend(part);
        }
        Some(joined)
    }

    /// Words that show nothing, and join their neighbours while `condition` holds.
    fn conditional_glue(&mut self, form: &Form, condition: Expr) -> Option<Words> {
        self.spend(form.origin, copy_weight(&condition))?;
        let test = ClauseTest::new(condition.into_guard(), form.origin, Authorship::Implied);
        let glue = TextRun::new(Piece::glue(), form.origin);
        Some(Words::When(test, vec![glue.into()]))
    }

    /// Refuses a form in running text that is neither a string nor a list with a keyword.
    fn not_text<T>(&mut self, form: &Form) -> Option<T> {
        if self.is_number(form) {
            let hint = format!("write (show {form})");
            return self.refuse(form, "a number's name cannot stand alone in text", &hint);
        }
        if let Some([label, action, ..]) = form.items()
            && label.text().is_some()
            && self.is_action(action)
        {
            return self.misplaced_link(form);
        }
        let usual_hint = "text stands in double quotes, with no parentheses around it";
        let hint = self.hint_for_loose_word(form, usual_hint);
        self.refuse(form, "this is not text", hint)
    }

    fn misplaced_link<T>(&mut self, form: &Form) -> Option<T> {
        let message = "this is a link, where only text may stand";
        self.refuse(form, message, "put it among the forms of a vertex")
    }
}
