//! Reads the lines that start with `VAR`, `CONST`, `LIST` and `EXTERNAL`.

use super::ast::{Declaration, Declared, Expression, ListEntry, Statement};
use super::parser::Parser;
use crate::model::program::{Number, Value};

/// Each keyword, with a whole line that has it.
const KEYWORDS: [(&str, &str); 4] = [
    ("VAR", "VAR gold = 0"),
    ("CONST", "CONST PRICE = 5"),
    ("LIST", "LIST moods = calm, cross"),
    ("EXTERNAL", "EXTERNAL play(sound)"),
];

impl Parser<'_> {
    pub(super) fn declaration(&mut self) -> Option<Statement> {
        let (keyword, example) = KEYWORDS.into_iter().find(|(word, _)| self.eat_word(word))?;
        self.skip_spaces();
        if let Some(declaration) = self.declared(keyword) {
            return Some(Statement::Declare(Box::new(declaration)));
        }
        let hint = format!("write it as in `{example}`, or put `\\` before it to make it text");
        self.error(&format!("this `{keyword}` cannot be read"), &hint);
        Some(Statement::Todo)
    }

    fn declared(&mut self, keyword: &str) -> Option<Declaration> {
        let name = self.name()?;
        self.skip_spaces();
        let declared = match keyword {
            "EXTERNAL" => Declared::External {
                parameter_count: self.parameters()?.len(),
            },
            _ if !self.eat("=") => return None,
            "LIST" => Declared::List(self.list_entries()?),
            "VAR" => Declared::Variable(self.expression()?),
            _ => Declared::Constant(self.expression()?),
        };
        Some(Declaration { name, declared })
    }

    /// A list may go on over several lines, before or after a comma.
    fn list_entries(&mut self) -> Option<Vec<ListEntry>> {
        self.skip_blank_lines();
        let mut entries = vec![self.list_entry()?];
        let later_entry = |parser: &mut Self| {
            parser.skip_blank_lines();
            if !parser.eat(",") {
                return None;
            }
            parser.skip_blank_lines();
            parser.list_entry()
        };
        while let Some(entry) = self.attempt(later_entry) {
            entries.push(entry);
        }
        Some(entries)
    }

    /// Reads `a`, `a = 2`, `(a)`, `(a) = 2` or `(a = 2)`.
    fn list_entry(&mut self) -> Option<ListEntry> {
        let is_held_at_start = self.eat_spaced("(");
        let name = self.name()?;
        let is_closed = !is_held_at_start || self.eat_spaced(")");
        let mut number = None;
        if self.eat_spaced("=") {
            let Expression::Constant(Value::Integer(given)) = self.expression()? else {
                return None;
            };
            if given.abs() > Number::LIMIT {
                return None;
            }
            number = Some(given);
        }
        if !is_closed && !self.eat_spaced(")") {
            return None;
        }
        Some(ListEntry {
            name,
            number,
            is_held_at_start,
        })
    }
}
