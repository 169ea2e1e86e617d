//! Lowers every form to plain modifiers: a guard, a piece of text and a link.

mod action;
mod classic;
mod condition;
mod declaration;
mod everyday;
mod expr;
mod rule;
mod squares;
mod text;
mod vertex;
mod world;

use std::sync::Arc;

use indexmap::IndexMap;

use super::expr::Cost;
use super::generator::ChoiceId;
use super::keys::KeyUses;
use super::level::{Mention, Use};
use super::{Name, SymbolTable, VertexName};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Origin, Source, with_commas};
use crate::syntax::{Form, Kind};
pub(super) use classic::is_description;
pub(super) use declaration::Symbol;
use expr::Type;
pub(super) use vertex::{LinkDraft, Vertex};
use world::RoomDraft;
pub(super) use world::{declare_world, is_room_form};

/// For one expression or one generated text, counting all that it calls.
pub(super) const MAX_COST: Cost = Cost { steps: 10_000, depth: 100 };
/// Conditions and links that short forms may copy, in one file.
const MOST_COPIES: usize = 2_000_000;
/// The parts of an expression that count as one of those.
const PARTS_IN_A_COPY: usize = 4;

/// What holds inside one vertex, function or rule.
#[derive(Default)]
struct Scope {
    /// The rule that dice are named after. Empty in a vertex.
    rule: String,
    /// The dice so far: those that only choose words, and those that steer.
    dice: [u64; 2],
    vertex: Option<VertexName>,
    room: Option<RoomDraft>,
    is_square: bool,
    /// Within a `seems`.
    is_belief: bool,
    /// In an item's condition, which each room reads in its own way.
    is_item_test: bool,
    locals: Vec<(Name, Type)>,
    is_function: bool,
    /// These two gather until something takes them.
    mentions: Vec<Mention>,
    links: IndexMap<ChoiceId, LinkDraft>,
}

/// Each method gives `None` only once the reason has been reported, here or at its cause.
pub(super) struct Lowering<'a> {
    source: &'a Arc<Source>,
    symbols: &'a SymbolTable,
    pub(super) findings: Diagnostics,
    keys: KeyUses,
    scope: Scope,
    /// The names of the definitions being lowered, each for the one before it.
    open: Vec<&'a Origin>,
    depth: u64,
    copies: usize,
}

impl<'a> Lowering<'a> {
    pub(super) fn new(source: &'a Arc<Source>, symbols: &'a SymbolTable) -> Self {
        let (findings, keys, scope) = Default::default();
        Self { source, symbols, findings, keys, scope, open: Vec::new(), depth: 0, copies: 0 }
    }

    pub(super) fn finish(self) -> (KeyUses, Vec<Diagnostic>) {
        (self.keys, self.findings.finish())
    }

    fn symbol(&self, form: &Form) -> Option<&'a str> {
        symbol(self.source, form)
    }

    fn is_word(&self, form: &Form, word: &str) -> bool {
        self.symbol(form).is_some_and(|spelling| spelling.eq_ignore_ascii_case(word))
    }

    /// The word that a list starts with, and the rest of the list.
    fn call<'f>(&self, form: &'f Form) -> Option<(&'f Form, &'a str, &'f [Form])> {
        let (head, rest) = items(form)?.split_first()?;
        Some((head, self.symbol(head)?, rest))
    }

    fn origin(&self, form: &Form) -> Origin {
        Origin { source: self.source.clone(), span: form.span }
    }

    fn mention(&mut self, name: &Name, usage: Use, form: &Form) {
        self.scope.mentions.push(Mention { name: name.clone(), usage, origin: self.origin(form) });
    }

    /// Goes on past an error, so that all are found in one run.
    fn each<T>(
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

    fn report<T>(&mut self, form: &Form, word: impl FnOnce() -> Diagnostic) -> Option<T> {
        self.findings.add(|| word().at(self.source, form.span));
        None
    }

    fn refuse<T>(&mut self, form: &Form, message: &str, hint: &str) -> Option<T> {
        self.report(form, || Diagnostic::error(Code::BadForm, message).hint(hint))
    }

    fn complain(&mut self, origin: &Origin, message: &str, hint: &str) {
        self.findings.add(|| Diagnostic::error(Code::BadForm, message).hint(hint).on(origin));
    }

    /// For a form that starts with `word`, and goes on wrongly.
    fn misshapen<T>(&mut self, form: &Form, word: &str, example: &str) -> Option<T> {
        self.refuse(
            form,
            &format!("`{word}` is not given the parts that it needs"),
            &format!("write {example}"),
        )
    }

    /// For a list that starts with none of the `known` words.
    fn unknown_form<T>(&mut self, head: &Form, known: &[&str], place: &str) -> Option<T> {
        let word = self.symbol(head)?;
        self.report(head, || {
            Diagnostic::error(Code::UnknownForm, format!("unknown form `{word}`"))
                .suggest(word, known.iter().copied())
                .hint(format!("the forms {place} are {}", known.join(", ")))
        })
    }

    /// Lowers what is one step deeper, in a form or in what it calls.
    fn deeper<T>(&mut self, form: &Form, lower: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.afford(form, Cost { steps: 0, depth: self.depth + 1 })?;
        self.depth += 1;
        let lowered = lower(self);
        self.depth -= 1;
        lowered
    }

    fn afford(&mut self, form: &Form, cost: Cost) -> Option<()> {
        let limit = match cost {
            Cost { depth, .. } if depth > MAX_COST.depth => {
                format!("be nested more than {} deep", MAX_COST.depth)
            }
            Cost { steps, .. } if steps > MAX_COST.steps => {
                format!("take more than {} steps", with_commas(MAX_COST.steps))
            }
            _ => return Some(()),
        };
        self.report(form, || {
            Diagnostic::error(
                Code::Limit,
                format!("with the rules and functions in use here, this would {limit}"),
            )
        })
    }

    fn spend(&mut self, form: &Form, copies: usize) -> Option<()> {
        let before = self.copies;
        self.copies += copies;
        if before <= MOST_COPIES && self.copies > MOST_COPIES {
            let most = with_commas(MOST_COPIES as u64);
            let message =
                format!("written out in full, this file would have more than {most} conditions and links");
            self.report::<()>(form, || {
                Diagnostic::error(Code::Limit, message).hint("split its longest `cond`, or the file")
            });
        }
        (self.copies <= MOST_COPIES).then_some(())
    }
}

pub(super) fn symbol<'a>(source: &'a Source, form: &Form) -> Option<&'a str> {
    matches!(form.kind, Kind::Symbol).then(|| &source.text()[form.span.range()])
}

/// The entry of `table` for a word in any letter case.
fn look_up<T: Copy>(table: &[(&str, T)], word: &str) -> Option<T> {
    table.iter().find(|(known, _)| word.eq_ignore_ascii_case(known)).map(|&(_, entry)| entry)
}

fn words_of<T>(table: &[(&'static str, T)]) -> Vec<&'static str> {
    table.iter().map(|(word, _)| *word).collect()
}

pub(super) fn items(form: &Form) -> Option<&[Form]> {
    match &form.kind {
        Kind::List(items) => Some(items),
        _ => None,
    }
}

pub(super) fn text(form: &Form) -> Option<&str> {
    match &form.kind {
        Kind::Text(text) => Some(text),
        _ => None,
    }
}
