//! The state of lowering, and the ways in which it reports errors and keeps within its limits.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::expr::Type;
use super::{Extension, Lowered, Mention, Notes, Opening, Position, Symbols, Use, VertexStyle};
use crate::front::syntax::{Form, Origin};
use crate::model::program::{Cost, Expr, Name, Piece, VertexName};
use crate::support::diagnostic::{Code, Diagnostic, Diagnostics, with_commas};

/// The limit for one expression or one generated text, counting all that it calls.
pub(crate) const MAX_COST: Cost = Cost {
    steps: 10_000,
    depth: 100,
};
/// The limit on the conditions and links that short forms stand for, in one file.
const MOST_COPIES: usize = 2_000_000;

/// What a copy of an expression counts toward [`MOST_COPIES`], on top of the modifier that has it.
pub(crate) fn copy_weight(expr: &Expr) -> usize {
    expr.subexpressions().count() / 4
}

/// A diagnostic whose line is not known yet, because lowering does not see the text of other files.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub(crate) diagnostic: Diagnostic,
    pub(crate) origin: Origin,
    /// Where the first is, for something that is there twice.
    pub(crate) first: Option<Origin>,
}

impl AsMut<Diagnostic> for Problem {
    fn as_mut(&mut self) -> &mut Diagnostic {
        &mut self.diagnostic
    }
}

/// What holds inside one vertex or one declaration.
#[derive(Default)]
pub(crate) struct Scope {
    pub(crate) vertex: Option<(VertexName, VertexStyle)>,
    pub(crate) definition: Option<Name>,
    /// Two counts, by which a front end can name things in the order that they are written here.
    pub(crate) counters: [u64; 2],
    pub(crate) locals: Vec<(Name, Type)>,
    pub(crate) is_function: bool,
    /// This is set once an expression has been found to depend on more than its own parts.
    pub(super) reads_state: bool,
    pub(super) opening: Opening,
    pub(super) is_joined: bool,
    /// The snippet whose forms are being lowered.
    pub(super) snippet: Option<Name>,
    /// How many `once` links of each kind the vertex or the snippet has had.
    pub(super) once_counts: BTreeMap<String, u64>,
    /// The mentions of variables gather here until a modifier or an action takes them.
    pub(crate) mentions: Vec<Mention>,
}

/// Each method that lowers a form gives `None` only once the reason has been reported.
pub(crate) struct Lowerer<'a> {
    pub(crate) symbols: &'a Symbols,
    pub(crate) extensions: &'a [&'a dyn Extension],
    pub(crate) problems: Diagnostics<Problem>,
    pub(crate) scope: Scope,
    pub(crate) notes: Notes,
    /// The transient vertexes of all the written ones so far.
    pub(crate) transients: Vec<Lowered>,
    /// A snippet or a `define` is lowered for each use, and must not repeat its problems.
    reported: BTreeSet<Origin>,
    /// The definitions being lowered, each on behalf of the one before it.
    pub(super) open: Vec<(Name, Origin)>,
    depth: u64,
    copies: usize,
}

impl<'a> Lowerer<'a> {
    pub(crate) fn new(symbols: &'a Symbols, extensions: &'a [&'a dyn Extension]) -> Self {
        let (problems, scope, notes, transients, reported, open, depth, copies) =
            Default::default();
        Self {
            symbols,
            extensions,
            problems,
            scope,
            notes,
            transients,
            reported,
            open,
            depth,
            copies,
        }
    }

    /// The extension that lowers a form with this first word.
    pub(super) fn extension(&self, position: Position, word: &str) -> Option<&'a dyn Extension> {
        let has_word = |extension: &&dyn Extension| {
            extension
                .keywords(position)
                .iter()
                .any(|own| word.eq_ignore_ascii_case(own))
        };
        self.extensions.iter().copied().find(has_word)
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
    pub(crate) fn spun<'t>(
        &mut self,
        form: &Form,
        html: &'t str,
        opening: Opening,
    ) -> Cow<'t, str> {
        let mut extensions = self.extensions.iter();
        let filled =
            extensions.find_map(|extension| extension.fill_slots(self, form, html, opening));
        self.symbols
            .language
            .typography()
            .typeset(filled.map_or(html.into(), Cow::Owned))
    }

    /// An author's text as a piece, which knows how it meets its neighbours.
    pub(crate) fn piece(&mut self, form: &Form, html: &str, opening: Opening) -> Piece {
        let (html, typography) = (
            self.spun(form, html, opening),
            self.symbols.language.typography(),
        );
        match self.scope.is_joined {
            true => Piece {
                edges: typography.edges(&html),
                ..Piece::html(html)
            },
            false => typography.piece(&html),
        }
    }

    /// Lowers the parts of a `join`, which get no spaces from the marks at their ends.
    pub(crate) fn joining<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope.is_joined, true);
        let lowered = lower(self);
        self.scope.is_joined = outer;
        lowered
    }

    pub(super) fn mention(&mut self, name: &Name, usage: Use, form: &Form) {
        self.scope.reads_state = true;
        self.scope.mentions.push(Mention {
            name: name.clone(),
            usage,
            origin: form.origin,
        });
    }

    /// Notes that an expression looks at the game. `deed` completes "a function cannot …".
    pub(super) fn read_state(&mut self, form: &Form, deed: &str) -> Option<()> {
        if self.scope.is_function {
            let hint =
                "a function sees only what it is given: make that value one of its parameters";
            return self.refuse(form, &format!("a function cannot {deed}"), hint);
        }
        self.scope.reads_state = true;
        Some(())
    }

    /// Lowers each form, and goes on past an error, so that all are found in one run.
    pub(crate) fn each<T>(
        &mut self,
        forms: &[Form],
        mut lower: impl FnMut(&mut Self, &Form) -> Option<T>,
    ) -> Option<Vec<T>> {
        let mut lowered = Vec::with_capacity(forms.len());
        for form in forms {
            lowered.extend(lower(self, form));
        }
        (lowered.len() == forms.len()).then_some(lowered)
    }

    pub(crate) fn report_at(&mut self, origin: Origin, word: impl FnOnce() -> Diagnostic) {
        if !self.symbols.is_reusable(origin) || self.reported.insert(origin) {
            self.problems.add(|| Problem {
                diagnostic: word(),
                origin,
                first: None,
            });
        }
    }

    pub(crate) fn report<T>(
        &mut self,
        form: &Form,
        word: impl FnOnce() -> Diagnostic,
    ) -> Option<T> {
        self.report_at(form.origin, word);
        None
    }

    pub(crate) fn refuse<T>(&mut self, form: &Form, message: &str, hint: &str) -> Option<T> {
        self.refuse_at(form.origin, message, hint);
        None
    }

    pub(crate) fn refuse_at(&mut self, origin: Origin, message: &str, hint: &str) {
        self.report_at(origin, || {
            Diagnostic::error(Code::BadForm, message).hint(hint)
        });
    }

    /// Refuses a form that starts with `word`, and goes on wrongly.
    pub(crate) fn misshapen<T>(&mut self, form: &Form, word: &str, example: &str) -> Option<T> {
        let hint = format!("write {example}");
        self.refuse(
            form,
            &format!("`{word}` is not given the parts that it needs"),
            &hint,
        )
    }

    /// Refuses a list that starts with none of the `known` words.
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

    /// Lowers what is one step deeper, in a form or in what it calls.
    pub(crate) fn deeper<T>(
        &mut self,
        form: &Form,
        lower: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        self.afford(
            form,
            Cost {
                steps: 0,
                depth: self.depth + 1,
            },
        )?;
        self.depth += 1;
        let lowered = lower(self);
        self.depth -= 1;
        lowered
    }

    /// Refuses a form that would cost too much to evaluate.
    pub(crate) fn afford(&mut self, form: &Form, cost: Cost) -> Option<()> {
        let limit = match cost {
            Cost { depth, .. } if depth > MAX_COST.depth => {
                format!("be nested more than {} deep", MAX_COST.depth)
            }
            Cost { steps, .. } if steps > MAX_COST.steps => {
                format!("take more than {} steps", with_commas(MAX_COST.steps))
            }
            _ => return Some(()),
        };
        let message = format!("with the rules and functions in use here, this would {limit}");
        self.report(form, || Diagnostic::error(Code::Limit, message))
    }

    /// Counts conditions and links toward the limit for a file.
    pub(crate) fn spend(&mut self, origin: Origin, copies: usize) -> Option<()> {
        let before = self.copies;
        self.copies += copies;
        if before <= MOST_COPIES && self.copies > MOST_COPIES {
            let most = with_commas(MOST_COPIES as u64);
            let message = format!(
                "written out in full, this file would have more than {most} conditions and links"
            );
            self.report_at(origin, || {
                Diagnostic::error(Code::Limit, message)
                    .hint("split its longest `cond`, or the file")
            });
        }
        (self.copies <= MOST_COPIES).then_some(())
    }
}

/// The entry of `table` for a word in any letter case.
pub(crate) fn look_up<T: Copy>(table: &[(&str, T)], word: &str) -> Option<T> {
    table
        .iter()
        .find(|(known, _)| word.eq_ignore_ascii_case(known))
        .map(|&(_, entry)| entry)
}

pub(crate) const fn words_of<T, const N: usize>(
    table: &[(&'static str, T); N],
) -> [&'static str; N] {
    let (mut words, mut at) = ([""; N], 0);
    while at < N {
        words[at] = table[at].0;
        at += 1;
    }
    words
}
