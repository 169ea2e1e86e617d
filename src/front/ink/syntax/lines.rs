//! Reads a file line by line: its knots and stitches, and which kind each line is.

use super::ast::{
    Assertion, Assignment, Block, Expression, Flow, Gather, Identifier, Line, Parameter, Statement,
    Tree,
};
use super::directives::MARKS;
use super::parser::Parser;
use crate::model::program::{Builtin, Value};

/// What a block is the body of, which decides the lines that end it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Level {
    /// A knot, a stitch, or the lines before the first of those.
    Flow,
    /// A branch or an element between braces, where a dash starts the next.
    Inner,
}

impl Parser<'_> {
    pub(super) fn tree(&mut self) -> Tree {
        let mut tree = Tree {
            top: self.block(Level::Flow),
            ..Tree::default()
        };
        // A stitch that stands in no knot is a knot by itself.
        while self.sees_stitch() {
            tree.knots.push(self.flow());
        }
        while self.sees("==") {
            let mut knot = self.flow();
            while self.sees_stitch() {
                knot.stitches.push(self.flow());
            }
            tree.knots.push(knot);
        }
        if !self.rest().is_empty() {
            self.warn_of_lost_rest();
        }
        tree
    }

    /// No line can start with `}` or `|`, and Ink stops reading at one that does.
    fn warn_of_lost_rest(&mut self) {
        let message = if self.sees("}") {
            "this `}` closes nothing; Ink ignores all that follows it"
        } else {
            "this `|` is outside any braces; Ink ignores all that follows it"
        };
        let hint = "take it out, or put `\\` before it to make it text";
        self.warn_at(self.position..self.position + 1, message, hint);
    }

    fn sees_stitch(&self) -> bool {
        let Some(after) = self.rest().strip_prefix('=') else {
            return false;
        };
        let mut probe = Parser::new(after, self.file);
        probe.skip_spaces();
        probe.name_text().is_some()
    }

    /// Reads a knot or a stitch, from its heading on.
    fn flow(&mut self) -> Flow {
        let start = self.position;
        self.eat_while(|character| character == '=');
        self.skip_spaces();
        let is_function = self.eat_word("function");
        self.skip_spaces();
        let name = self.name().unwrap_or_else(|| {
            self.error("this heading has no name", "write it as in `== harbour ==`");
            Identifier {
                text: String::new(),
                origin: self.origin_since(start),
            }
        });
        self.skip_spaces();
        let parameters = self.parameters().unwrap_or_default();
        self.skip_spaces();
        self.eat_while(|character| character == '=');
        self.end_line("a name has only letters, digits and `_`");
        Flow {
            name,
            parameters,
            is_function,
            body: self.block(Level::Flow),
            stitches: Vec::new(),
        }
    }

    pub(super) fn parameters(&mut self) -> Option<Vec<Parameter>> {
        let opening = self.position;
        if !self.eat("(") {
            return None;
        }
        let mut parameters = Vec::new();
        loop {
            self.skip_spaces();
            let is_reference = self.eat_word("ref");
            self.eat_spaced("->");
            let Some(name) = self.name() else {
                break;
            };
            parameters.push(Parameter { name, is_reference });
            if !self.eat_spaced(",") {
                break;
            }
        }
        self.close(")", opening);
        Some(parameters)
    }

    /// Stops at the start of the first line that does not belong to the block.
    pub(super) fn block(&mut self, level: Level) -> Block {
        let mut block = Block::new();
        loop {
            self.skip_blank_lines();
            let has_ended = self.rest().is_empty()
                || self.rest().starts_with(['}', '|'])
                || self.sees("==")
                || self.sees_stitch()
                || (level == Level::Inner && self.sees_dash());
            if has_ended {
                return block;
            }
            self.line(level, &mut block);
        }
    }

    pub(super) fn sees_dash(&self) -> bool {
        self.sees("-") && !self.sees("->")
    }

    fn line(&mut self, level: Level, block: &mut Block) {
        if self.sees_dash() {
            // What follows on a gather's line is a line of its own.
            block.extend(self.line_of(Self::gather));
        } else if self.sees("->") || self.sees("<-") {
            self.diverts(block);
            self.end_line("nothing can follow a divert on its line");
        } else if self.rest().starts_with(['*', '+']) {
            block.extend(self.line_of(Self::choice));
            self.end_line("to show `[`, `]`, `|` or `}` in a choice, put `\\` before it");
        } else if self.sees("~") {
            self.logic_line(block);
        } else if let Some(line) = self.line_of(Self::keyword_line) {
            block.push(line);
            self.skip_spaces();
            if self.sees("=") {
                self.end_line("to compare two values, write `==`");
            } else {
                self.end_line("each declaration needs a line of its own");
            }
        } else {
            self.text_line(level, block);
        }
    }

    /// Goes on to the next line. `hint` is for the error if this one has more on it.
    pub(super) fn end_line(&mut self, hint: &str) {
        self.skip_spaces();
        if !self.rest().is_empty() && !self.sees("\n") {
            self.error("Ink expects the line to end here", hint);
            self.eat_while(|character| character != '\n');
        }
        self.eat("\n");
    }

    fn gather(&mut self) -> Option<Statement> {
        let mut depth = 0;
        while self.sees_dash() {
            self.eat("-");
            self.skip_indent();
            depth += 1;
        }
        let label = self.label();
        Some(Statement::Gather(Gather { depth, label }))
    }

    /// Reads `(name)`. Any other text in parentheses is prose.
    pub(super) fn label(&mut self) -> Option<Identifier> {
        self.attempt(|parser| {
            if !parser.eat("(") {
                return None;
            }
            parser.skip_spaces();
            let name = parser.name()?;
            parser.skip_spaces();
            if !parser.eat(")") {
                let hint = "a label is one word; to start with `(` as text, put `\\` before it";
                parser.error("this label is never closed", hint);
            }
            Some(name)
        })
    }

    fn keyword_line(&mut self) -> Option<Statement> {
        if self.eat_word("TODO") {
            self.eat_while(|character| character != '\n');
            return Some(Statement::Todo);
        }
        if self.eat_word("INCLUDE") {
            let path = self.eat_while(|character| character != '\n').trim();
            if path.is_empty() {
                self.error("this names no file", "write it as in `INCLUDE act1.ink`");
            }
            return Some(Statement::Include(path.to_owned()));
        }
        self.assertion().or_else(|| self.declaration())
    }

    fn assertion(&mut self) -> Option<Statement> {
        let start = self.position;
        let &(mark, kind) = MARKS
            .iter()
            .find(|(mark, _)| self.rest().starts_with(*mark))?;
        self.position += mark.len_utf8();
        self.skip_spaces();
        let condition = if self.rest().is_empty() || self.sees("\n") {
            Expression::Constant(Value::Boolean(true))
        } else {
            self.required_expression()
        };
        Some(Statement::Assert(Assertion {
            kind,
            condition,
            beside: self.origin_since(start),
        }))
    }

    fn logic_line(&mut self, block: &mut Block) {
        let Some(line) = self.line_of(Self::logic) else {
            let hint = "`~` takes an assignment, a call or a `return`, as in `~ gold = 5`";
            self.error("this line of logic cannot be read", hint);
            self.eat_while(|character| character != '\n');
            return;
        };
        let is_call = |part: &Expression| matches!(part, Expression::Call(_));
        let has_call = match &line.statement {
            Statement::Assign(Assignment { value, .. }) | Statement::Return(Some(value)) => {
                value.has(is_call)
            }
            statement => matches!(statement, Statement::Evaluate(_)),
        };
        let origin = line.origin;
        block.push(line);
        // A function may have told something, which then gets a line of its own.
        if has_call {
            block.push(Line::new(Statement::Newline, origin));
        }
        self.end_line("an operator such as `+` may be missing");
    }

    fn logic(&mut self) -> Option<Statement> {
        self.eat_spaced("~");
        if self.eat_word("return") {
            return Some(Statement::Return(self.expression()));
        }
        if let Some(assignment) = self.attempt(Self::assignment) {
            return Some(Statement::Assign(assignment));
        }
        match self.expression()? {
            Expression::Call(call) => Some(Statement::Evaluate(call)),
            _ => None,
        }
    }

    fn assignment(&mut self) -> Option<Assignment> {
        let declares = self.eat_word("temp");
        self.skip_spaces();
        let name = self.name()?;
        self.skip_spaces();
        let changed = |operator, by| {
            let old = Expression::Name(name.clone());
            Expression::Apply(operator, vec![old, by])
        };
        let one = Expression::Constant(Value::Integer(1));
        let value = if self.eat("++") {
            changed(Builtin::Add, one)
        } else if self.eat("--") {
            changed(Builtin::Subtract, one)
        } else if self.eat("+=") {
            changed(Builtin::Add, self.required_expression())
        } else if self.eat("-=") {
            changed(Builtin::Subtract, self.required_expression())
        } else if self.eat("=") {
            self.required_expression()
        } else {
            return None;
        };
        Some(Assignment {
            name,
            value,
            declares,
        })
    }
}
