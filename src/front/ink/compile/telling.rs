//! Compiles what a story tells. Its words go to the page, into a choice's words, or into a string.

use super::builtins::has_effect;
use super::calls::Outcome;
use super::compiler::{Compiler, Container, Sink};
use crate::front::ink::graph::{Assignment, Operation, Role, Term, VariableId, Word, Wording};
use crate::front::ink::syntax::ast::{Block, Expression, Statement, contains};
use crate::front::syntax::Origin;
use crate::model::machine::GLUE;
use crate::model::program::{Builtin, Mark, Seam, Value};

impl<'a> Compiler<'a> {
    pub(super) fn tell(&mut self, word: Word, container: Container, origin: Origin) {
        match self.sink {
            Sink::Page => _ = self.push(container, Operation::Tell(word), origin),
            Sink::Choice(_) => self.tell_in_choice(word, container, origin),
            Sink::String(string) => {
                let more = match word {
                    Word::Prose(id) => Term::Constant(Value::Text((self.context.prose)(id))),
                    Word::Literal(text) => Term::Constant(Value::Text(text)),
                    Word::Value(term) => term,
                };
                let joined = self.apply(Builtin::Join, vec![self.read(string), more]);
                self.set(container, vec![Assignment::new(string, joined)], origin);
            }
        }
    }

    /// A word under a condition sets a flag, which makes the page show it.
    fn tell_in_choice(&mut self, mut word: Word, container: Container, origin: Origin) {
        // The words keep the value that they had here, whatever happens before the player's turn.
        if let Word::Value(term) = word {
            word = Word::Value(self.stored(term, Role::Scratch, container, origin));
        }
        let Sink::Choice(words) = &self.sink else {
            return;
        };
        let mut test = Term::TRUE;
        if self.depth > words.depth {
            let purpose = if self.is_in_tag { "tagging" } else { "wording" };
            let variables = &mut self.graph.variables;
            let flag = variables.made_up(purpose, &words.key, Role::Scratch, origin);
            self.set(container, vec![Assignment::new(flag, Term::TRUE)], origin);
            test = Term::Read(flag);
        }
        if let Sink::Choice(words) = &mut self.sink {
            let tag = words.tags.last_mut().filter(|_| self.is_in_tag);
            tag.unwrap_or(&mut words.label).push(Wording { test, word });
        }
    }

    pub(super) fn seam(&mut self, seam: Seam, container: Container, origin: Origin) {
        match self.sink {
            Sink::Page => _ = self.push(container, Operation::Seam(seam), origin),
            Sink::Choice(_) => {}
            Sink::String(_) => {
                let sign = if seam == Seam::Glue { GLUE } else { '\n' };
                self.tell(Word::Literal(sign.to_string().into()), container, origin);
            }
        }
    }

    pub(super) fn mark(&mut self, mark: Mark, container: Container, origin: Origin) {
        if matches!(self.sink, Sink::Page) {
            self.push(container, Operation::Mark(mark), origin);
        }
    }

    /// A string has no tags.
    pub(super) fn tag(&mut self, block: &'a Block, container: Container, origin: Origin) {
        match &mut self.sink {
            Sink::String(_) => return,
            Sink::Choice(words) => words.tags.push(Vec::new()),
            Sink::Page => {}
        }
        let was_in_tag = std::mem::replace(&mut self.is_in_tag, true);
        self.mark(Mark::TagStart, container, origin);
        self.block(block, container);
        self.mark(Mark::TagEnd, container, origin);
        self.is_in_tag = was_in_tag;
    }

    pub(super) fn print(&mut self, value: &'a Expression, container: Container, origin: Origin) {
        let outcome = match value {
            Expression::String(block) => return self.block(block, container),
            Expression::Call(call) => self.used_call(call, container),
            _ => Outcome::Value(self.term(value, container, origin)),
        };
        match outcome {
            Outcome::Nothing => {}
            Outcome::Value(term) => self.tell(Word::Value(term), container, origin),
            Outcome::Returned {
                value, is_given, ..
            } => {
                self.branch(vec![is_given], container, origin, |this, position, arm| {
                    if position == 0 {
                        this.tell(Word::Value(value.clone()), arm, origin);
                    }
                });
            }
        }
    }

    pub(super) fn string(
        &mut self,
        block: &'a Block,
        container: Container,
        origin: Origin,
    ) -> Term {
        if let Some(parts) = self.parts_of_plain_string(block, container) {
            return self.folded(Builtin::Join, parts);
        }
        let string = self.new_string(container, origin);
        let outer = std::mem::replace(&mut self.sink, Sink::String(string));
        self.nested(origin, |this| this.block(block, container));
        self.sink = outer;
        let is_seam = |it: &Statement| matches!(it, Statement::Glue | Statement::Newline);
        if contains(block, is_seam) {
            return self.apply(Builtin::Tidy, vec![self.read(string)]);
        }
        self.read(string)
    }

    /// Gives `None` unless the string has only words and values, with no call among them.
    fn parts_of_plain_string(
        &mut self,
        block: &'a Block,
        container: Container,
    ) -> Option<Vec<Term>> {
        let is_plain = |statement: &Statement| match statement {
            Statement::Print(value) => !has_effect(value),
            _ => matches!(statement, Statement::Literal(_)),
        };
        if !block.iter().all(|line| is_plain(&line.statement)) {
            return None;
        }
        let mut parts = Vec::new();
        for line in block {
            match &line.statement {
                Statement::Literal(text) => parts.push(Term::Constant(Value::text(text))),
                Statement::Print(value) => parts.push(self.term(value, container, line.origin)),
                _ => {}
            }
        }
        Some(parts)
    }

    /// Adds a variable that starts with no text.
    pub(super) fn new_string(&mut self, container: Container, origin: Origin) -> VariableId {
        let string = self.numbered_variable("string", Role::Temporary, origin);
        let empty = Term::Constant(Value::text(""));
        self.set(container, vec![Assignment::new(string, empty)], origin);
        string
    }
}
