//! The state of lowering, and the ways in which it reports errors and keeps within its limits.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::limits::{MAX_COPIES, MAX_COST};
use super::{
    Extension, LoweredVertex, Mention, Notes, Opening, Position, Problem, Reference, Scope,
    Symbols, Use,
};
use crate::front::names::NameKind;
use crate::front::syntax::{Form, Origin};
use crate::model::program::{Cost, Name, Piece};
use crate::support::diagnostic::{Code, Diagnostic, Diagnostics, with_commas};

/// Turns forms into modifiers. A method that lowers a form gives `None` only once the reason has
/// been reported.
pub(crate) struct Lowerer<'a> {
    pub(crate) symbols: &'a Symbols,
    pub(crate) extensions: &'a [&'a dyn Extension],
    pub(crate) problems: Diagnostics<Problem>,
    pub(crate) scope: Scope,
    pub(crate) notes: Notes,
    /// The transient vertexes that the written vertexes so far have needed.
    pub(crate) transients: Vec<LoweredVertex>,
    /// The places in snippets and `define`s that have a problem already. Those are lowered again
    /// for each use, and must not repeat their problems.
    reported: BTreeSet<Origin>,
    /// The definitions being lowered, each on behalf of the one before it.
    pub(super) definition_stack: Vec<OpenDefinition>,
    /// How deeply the current form is nested, counting the definitions that lead to it.
    depth: u64,
    /// What the file has spent of [`MAX_COPIES`].
    copies: usize,
}

/// A definition whose lowering has begun and not yet ended.
pub(super) struct OpenDefinition {
    pub(super) name: Name,
    pub(super) origin: Origin,
}

impl<'a> Lowerer<'a> {
    pub(crate) fn new(symbols: &'a Symbols, extensions: &'a [&'a dyn Extension]) -> Self {
        Self {
            symbols,
            extensions,
            problems: Diagnostics::default(),
            scope: Scope::default(),
            notes: Notes::default(),
            transients: Vec::new(),
            reported: BTreeSet::new(),
            definition_stack: Vec::new(),
            depth: 0,
            copies: 0,
        }
    }

    /// The extension that lowers a form with this first word.
    pub(super) fn extension(&self, position: Position, word: &str) -> Option<&'a dyn Extension> {
        self.extensions.iter().copied().find(|extension| {
            let keywords = extension.keywords(position);
            keywords.iter().any(|own| word.eq_ignore_ascii_case(own))
        })
    }

    /// The keywords of all extensions at a position.
    pub(super) fn keywords(&self, position: Position) -> Vec<&'static str> {
        self.extensions
            .iter()
            .flat_map(|extension| extension.keywords(position))
            .copied()
            .collect()
    }

    pub(super) fn is_item(&self, name: &Name) -> bool {
        self.extensions
            .iter()
            .any(|extension| extension.is_item(name))
    }

    /// An author's text, with its slots filled and its spaces as the language has them.
    pub(crate) fn typeset_text<'t>(
        &mut self,
        form: &Form,
        html: &'t str,
        opening: Opening,
    ) -> Cow<'t, str> {
        let mut text = Cow::Borrowed(html);
        for extension in self.extensions {
            if let Some(filled) = extension.fill_slots(self, form, html, opening) {
                text = Cow::Owned(filled);
                break;
            }
        }
        self.symbols.language.typography().typeset(text)
    }

    /// An author's text as a piece, which knows how it meets its neighbours.
    pub(crate) fn piece(&mut self, form: &Form, html: &str, opening: Opening) -> Piece {
        let html = self.typeset_text(form, html, opening);
        let typography = self.symbols.language.typography();
        if !self.scope.is_joined {
            return typography.piece(&html);
        }
        Piece {
            edges: typography.edges(&html),
            ..Piece::html(html)
        }
    }

    /// Lowers the parts of a `join`, which get no spaces from the marks at their ends.
    pub(crate) fn joining<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope.is_joined, true);
        let lowered = lower(self);
        self.scope.is_joined = outer;
        lowered
    }

    /// Notes that a symbol is the name of something, so that editors can find and change it.
    pub(crate) fn refer(&mut self, kind: NameKind, form: &Form) {
        self.notes.references.push(Reference {
            origin: form.origin,
            kind,
            adds_property: false,
        });
    }

    /// Notes that `form` names a variable.
    pub(super) fn mention(&mut self, name: &Name, usage: Use, form: &Form) {
        if self.symbols.is_number(name) {
            self.refer(NameKind::Number, form);
        } else {
            self.notes.references.push(Reference {
                origin: form.origin,
                kind: NameKind::Property,
                adds_property: usage == Use::Add,
            });
        }
        self.scope.reads_state = true;
        self.scope.mentions.push(Mention {
            name: name.clone(),
            usage,
            origin: form.origin,
        });
    }

    /// Notes that an expression reads the state of the game, which a function may not do.
    /// `verb_phrase` completes the error "a function cannot …".
    pub(super) fn read_state(&mut self, form: &Form, verb_phrase: &str) -> Option<()> {
        if self.scope.is_function {
            let hint =
                "a function sees only what it is given: make that value one of its parameters";
            return self.refuse(form, &format!("a function cannot {verb_phrase}"), hint);
        }
        self.scope.reads_state = true;
        Some(())
    }

    /// Lowers each form, and goes on past an error, so that all errors are found in one run.
    pub(crate) fn each<T>(
        &mut self,
        forms: &[Form],
        mut lower: impl FnMut(&mut Self, &Form) -> Option<T>,
    ) -> Option<Vec<T>> {
        let mut lowered = Vec::with_capacity(forms.len());
        for form in forms {
            if let Some(value) = lower(self, form) {
                lowered.push(value);
            }
        }
        if lowered.len() < forms.len() {
            return None;
        }
        Some(lowered)
    }

    /// Reports a problem. `diagnostic` runs only if the problem is kept.
    pub(crate) fn report_at(&mut self, origin: Origin, diagnostic: impl FnOnce() -> Diagnostic) {
        if self.symbols.is_reusable(origin) && !self.reported.insert(origin) {
            return;
        }
        self.problems.add(|| Problem {
            diagnostic: diagnostic(),
            origin,
            first: None,
        });
    }

    /// Reports a problem with a form, and gives `None` for the caller to return.
    pub(crate) fn report<T>(
        &mut self,
        form: &Form,
        diagnostic: impl FnOnce() -> Diagnostic,
    ) -> Option<T> {
        self.report_at(form.origin, diagnostic);
        None
    }

    /// Reports that a form is wrongly written, and gives `None` for the caller to return.
    pub(crate) fn refuse<T>(&mut self, form: &Form, message: &str, hint: &str) -> Option<T> {
        self.refuse_at(form.origin, message, hint);
        None
    }

    pub(crate) fn refuse_at(&mut self, origin: Origin, message: &str, hint: &str) {
        self.report_at(origin, || {
            Diagnostic::error(Code::BadForm, message).hint(hint)
        });
    }

    /// Refuses a form that starts with `word` and has the wrong parts after it.
    pub(crate) fn misshapen<T>(&mut self, form: &Form, word: &str, example: &str) -> Option<T> {
        let message = format!("`{word}` is not given the parts that it needs");
        self.refuse(form, &message, &format!("write {example}"))
    }

    /// Refuses a list that starts with none of the `known` words. `place` says where the list
    /// stands, as in "in a vertex".
    pub(crate) fn unknown_form<T>(
        &mut self,
        head: &Form,
        known: &[&str],
        place: &str,
    ) -> Option<T> {
        let word = head.symbol()?;
        self.report(head, || {
            Diagnostic::error(Code::UnknownForm, format!("unknown form `{word}`"))
                .suggest(word, known.iter().copied())
                .hint(format!("the forms {place} are {}", known.join(", ")))
        })
    }

    /// Runs `lower` one level of nesting deeper, or refuses `form` if that is too deep.
    pub(crate) fn deeper<T>(
        &mut self,
        form: &Form,
        lower: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let cost = Cost {
            steps: 0,
            depth: self.depth + 1,
        };
        self.check_cost(form, cost)?;
        self.depth += 1;
        let lowered = lower(self);
        self.depth -= 1;
        lowered
    }

    /// Refuses a form that would cost too much to evaluate.
    pub(crate) fn check_cost(&mut self, form: &Form, cost: Cost) -> Option<()> {
        let excess = if cost.depth > MAX_COST.depth {
            format!("be nested more than {} deep", MAX_COST.depth)
        } else if cost.steps > MAX_COST.steps {
            format!("take more than {} steps", with_commas(MAX_COST.steps))
        } else {
            return Some(());
        };
        let message = format!("with the rules and functions in use here, this would {excess}");
        self.report(form, || Diagnostic::error(Code::Limit, message))
    }

    /// Counts conditions and links toward the limit for a file. It gives `None` whenever the file
    /// is past the limit, but reports that only the first time.
    pub(crate) fn spend(&mut self, origin: Origin, copies: usize) -> Option<()> {
        let was_within_limit = self.copies <= MAX_COPIES;
        self.copies += copies;
        if self.copies <= MAX_COPIES {
            return Some(());
        }
        if was_within_limit {
            let most = with_commas(MAX_COPIES as u64);
            let message = format!(
                "written out in full, this file would have more than {most} conditions and links"
            );
            self.report_at(origin, || {
                Diagnostic::error(Code::Limit, message)
                    .hint("split its longest `cond`, or the file")
            });
        }
        None
    }
}
