//! Reads what stands between braces: conditionals, sequences and values.

use super::ast::{Block, Branch, Conditional, Ending, Expression, Line, Sequence, Statement};
use super::lines::Level;
use super::parser::{Parser, Within, is_name_character};
use crate::model::program::Value;

/// What writers type for an operator, and what Ink wants.
const MISSPELT_OPERATORS: [(&str, &str); 4] =
    [("=<", "<="), ("=>", ">="), ("=!", "!="), ("=", "==")];

/// What is written before a sequence's elements, as words or as signs.
#[derive(Default)]
struct Manner {
    is_once: bool,
    is_cycle: bool,
    is_shuffle: bool,
    is_stopping: bool,
}

impl Parser<'_> {
    /// Ink tries a conditional first, then a sequence, and last a value. So `{a|b}` is a sequence.
    pub(super) fn braces(&mut self) -> Option<Statement> {
        let opening = self.position;
        self.eat("{");
        self.skip_indent();
        let within = Within {
            bare_tag: false,
            ..self.within
        };
        let statement = self.nested(within, |parser| {
            (parser.attempt(Self::marked_sequence))
                .or_else(|| parser.attempt(Self::conditional))
                .or_else(|| parser.attempt(Self::plain_sequence))
                .or_else(|| parser.attempt(Self::value))
        });
        let Some(statement) = statement else {
            self.skip_unreadable_braces(opening);
            return Some(Statement::Todo);
        };
        self.skip_indent();
        self.close("}", opening);
        Some(statement)
    }

    fn skip_unreadable_braces(&mut self, opening: usize) {
        let inside = self.eat_while(|character| !matches!(character, '}' | '\n'));
        if !self.close("}", opening) {
            return;
        }
        let hint = misspelt_operator_hint(inside).unwrap_or_else(|| {
            "braces hold a value, `condition: text` or `one|another`; `\\{` shows a brace"
                .to_owned()
        });
        self.error_at(opening..self.position, "these braces cannot be read", &hint);
    }

    fn value(&mut self) -> Option<Statement> {
        let value = self.expression()?;
        self.sees("}").then_some(Statement::Print(value))
    }

    fn marked_sequence(&mut self) -> Option<Statement> {
        let start = self.position;
        let manner = self.manner()?;
        let endings = [manner.is_once, manner.is_cycle, manner.is_stopping];
        if endings.iter().filter(|&&is_given| is_given).count() > 1 {
            let message = "a sequence cannot be of all these kinds at once";
            let hint = "only `shuffle once` and `shuffle stopping` go together";
            self.error_at(start..self.position, message, hint);
        }
        let ending = match manner {
            Manner { is_once: true, .. } => Ending::Nothing,
            Manner {
                is_stopping: true, ..
            } => Ending::Stop,
            _ => Ending::Cycle,
        };
        let elements = if self.eat_line_break() {
            self.elements_on_lines()
        } else {
            self.elements_in_line()
        };
        if elements.is_empty() {
            self.error("this sequence has no elements", "start each with `-`");
        }
        Some(Statement::Sequence(Sequence {
            ending,
            is_shuffle: manner.is_shuffle && elements.len() > 1,
            elements,
        }))
    }

    fn manner(&mut self) -> Option<Manner> {
        let signs = self.eat_while(|character| matches!(character, '!' | '&' | '~' | '$'));
        let mut manner = Manner {
            is_once: signs.contains('!'),
            is_cycle: signs.contains('&'),
            is_shuffle: signs.contains('~'),
            is_stopping: signs.contains('$'),
        };
        if !signs.is_empty() {
            return Some(manner);
        }
        loop {
            match self.name_text()? {
                "once" => manner.is_once = true,
                "cycle" => manner.is_cycle = true,
                "shuffle" => manner.is_shuffle = true,
                "stopping" => manner.is_stopping = true,
                _ => return None,
            }
            self.skip_spaces();
            if self.eat(":") {
                return Some(manner);
            }
        }
    }

    fn plain_sequence(&mut self) -> Option<Statement> {
        let start = self.position;
        let elements = self.elements_in_line();
        if elements.len() < 2 || !self.sees("}") {
            return None;
        }
        if let Some(hint) = misspelt_operator_hint(&self.text[start..self.position]) {
            let message = "this is no condition, so Ink shows it as text";
            self.warn_at(start..self.position, message, &hint);
        }
        Some(Statement::Sequence(Sequence {
            ending: Ending::Stop,
            is_shuffle: false,
            elements,
        }))
    }

    fn elements_in_line(&mut self) -> Vec<Block> {
        let mut elements = vec![self.text_and_diverts()];
        while self.eat("|") {
            elements.push(self.text_and_diverts());
        }
        elements
    }

    fn elements_on_lines(&mut self) -> Vec<Block> {
        let mut elements = Vec::new();
        while self.eat_dash() {
            let mut element = self.body_on_lines();
            if element.len() == 1 {
                element.clear();
            }
            elements.push(element);
        }
        elements
    }

    fn eat_dash(&mut self) -> bool {
        self.skip_blank_lines();
        if !self.sees_dash() {
            return false;
        }
        self.eat("-");
        self.skip_indent();
        if self.sees_dash() {
            let hint = "between braces, one dash starts a branch; put the gather after the `}`";
            self.error("a gather cannot stand between braces", hint);
        }
        true
    }

    /// A branch or an element that has lines of its own starts on a new one.
    fn body_on_lines(&mut self) -> Block {
        let origin = self.origin_since(self.position);
        let mut body = vec![Line::new(Statement::Newline, origin)];
        let outer = self.within;
        self.within = Within {
            string: outer.string,
            ..Within::default()
        };
        body.append(&mut self.block(Level::Inner));
        self.within = outer;
        body
    }

    /// An expression with a colon after it.
    fn test(&mut self) -> Option<Expression> {
        self.attempt(|parser| {
            let test = parser.expression()?;
            parser.eat(":").then_some(test)
        })
    }

    fn conditional(&mut self) -> Option<Statement> {
        let start = self.position;
        let query = self.test();
        let mut branches = if self.eat_line_break() {
            self.branches_on_lines(query.is_some())?
        } else {
            query.as_ref()?;
            let bodies = self.elements_in_line().into_iter();
            bodies.map(|body| Branch { test: None, body }).collect()
        };
        // With no test of its own, the first branch is for a query that is true.
        let query = match branches.first_mut() {
            Some(first) if first.test.is_none() && query.is_some() => {
                first.test = query;
                None
            }
            _ => query,
        };
        let else_position = branches.iter().position(|branch| branch.test.is_none());
        if else_position.is_some_and(|position| position == 0 || position + 1 < branches.len()) {
            let message = "only the last branch here can do without a condition";
            let hint =
                "a `:` may be missing after a condition, or there is one `|` or `-` too many";
            self.error_at(start.saturating_sub(1)..self.position, message, hint);
        }
        Some(Statement::Conditional(Conditional { query, branches }))
    }

    fn branches_on_lines(&mut self, has_query: bool) -> Option<Vec<Branch>> {
        let mut branches = Vec::new();
        self.skip_blank_lines();
        if has_query && !self.sees_dash() {
            let body = self.body_on_lines();
            branches.push(Branch { test: None, body });
        }
        while self.eat_dash() {
            let is_else = self.attempt(Self::else_mark).is_some();
            if is_else && has_query && branches.is_empty() {
                let body = Block::new();
                branches.push(Branch { test: None, body });
            }
            let start = self.position;
            let mut test = if is_else { None } else { self.test() };
            if test.is_some() && has_query && branches.first().is_some_and(|it| it.test.is_none()) {
                let message = "after text for a true condition, only `- else:` can follow";
                let hint = "for several conditions, write `{` alone and give each branch a dash";
                self.error_at(start..self.position, message, hint);
                test = Some(Expression::Constant(Value::Boolean(false)));
            }
            let body = self.body_on_lines();
            branches.push(Branch { test, body });
        }
        (!branches.is_empty()).then_some(branches)
    }

    fn else_mark(&mut self) -> Option<()> {
        (self.eat_word("else") && self.eat_spaced(":")).then_some(())
    }
}

/// A hint for text such as `mood =< 3: Cross.`, which was most likely meant as a condition.
fn misspelt_operator_hint(text: &str) -> Option<String> {
    let (condition, _) = text.split_once(':')?;
    let is_operand = |side: &str| {
        let side = side.trim().trim_matches('"');
        !side.is_empty() && side.chars().all(|c| is_name_character(c) || c == '.')
    };
    MISSPELT_OPERATORS.iter().find_map(|(typed, wanted)| {
        let (left, right) = condition.split_once(typed)?;
        (is_operand(left) && is_operand(right))
            .then(|| format!("`{typed}` compares nothing in Ink; did you mean `{wanted}`?"))
    })
}
