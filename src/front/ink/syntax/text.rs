//! Reads running text, with the glue, tags and diverts in it, and the lines of choices.

use super::ast::{Block, Call, Choice, Line, Statement, TextId};
use super::lines::Level;
use super::parser::{Parser, Within};

const SPACES: [char; 2] = [' ', '\t'];

impl Parser<'_> {
    pub(super) fn text_line(&mut self, level: Level, block: &mut Block) {
        self.warn_of_keyword_as_text(level);
        let mut line = self.text_and_diverts();
        let is_tag = |line: &Line| matches!(line.statement, Statement::Tag(_));
        let tag_count = line.iter().rev().take_while(|line| is_tag(line)).count();
        let tags = line.split_off(line.len() - tag_count);
        let ends_in_space = self.trim_end(&mut line);
        if ends_in_space && let Some(tag) = tags.first() {
            line.push(Line::new(Statement::SoftSpace, tag.origin));
        }
        line.extend(tags);
        // Tags on a line of their own belong to the next line.
        if let Some(last) = line.last()
            && !is_tag(&line[0])
        {
            line.push(Line::new(Statement::Newline, last.origin));
        }
        block.append(&mut line);
        let hint = if self.sees("}") && level == Level::Inner {
            "the `}` that ends several lines needs a line of its own"
        } else {
            "to show `|` or `}` as text, put `\\` before it"
        };
        self.end_line(hint);
    }

    fn warn_of_keyword_as_text(&mut self, level: Level) {
        let start = self.position;
        if self.sees("return") {
            let hint = "to return from a function, write `~ return`";
            self.warn_at(start..start + 6, "this `return` is shown as text", hint);
        }
        if self.sees("else:") && level == Level::Inner {
            let hint = "to start another branch, write `- else:`";
            self.warn_at(start..start + 5, "this `else:` is shown as text", hint);
        }
    }

    /// Takes the spaces off the end of a line, and tells whether it had any.
    fn trim_end(&mut self, line: &mut Block) -> bool {
        let Some(Statement::Prose(id)) = line.last().map(|last| &last.statement) else {
            return false;
        };
        let words = &mut self.prose[id.index];
        let length = words.len();
        words.truncate(words.trim_end_matches(SPACES).len());
        let had_space = words.len() < length;
        if words.is_empty() {
            line.pop();
        }
        had_space
    }

    /// Before a divert, prose ends in exactly one space.
    pub(super) fn text_and_diverts(&mut self) -> Block {
        let mut block = self.text();
        if !self.sees("->") && !self.sees("<-") {
            return block;
        }
        if let Some(Statement::Prose(id)) = block.last().map(|last| &last.statement) {
            let words = &mut self.prose[id.index];
            *words = format!("{} ", words.trim_end_matches(SPACES));
        }
        self.diverts(&mut block);
        block
    }

    /// Reads words, braces, glue and tags, as far as anything else.
    pub(super) fn text(&mut self) -> Block {
        let mut block = Block::new();
        loop {
            let line = if self.sees("{") {
                self.line_of(Self::braces)
            } else if self.sees("<>") {
                self.line_of(Self::glue)
            } else if self.sees("#") && !self.within.string {
                self.line_of(Self::tag)
            } else {
                self.line_of(Self::words)
            };
            let Some(line) = line else {
                return block;
            };
            block.push(line);
        }
    }

    fn glue(&mut self) -> Option<Statement> {
        self.eat("<>");
        Some(Statement::Glue)
    }

    /// A tag ends where the next starts.
    fn tag(&mut self) -> Option<Statement> {
        if self.within.bare_tag {
            return None;
        }
        self.eat("#");
        self.skip_indent();
        let within = Within {
            tag: true,
            bare_tag: true,
            ..self.within
        };
        self.nested(within, |parser| Some(Statement::Tag(parser.text())))
    }

    /// A backslash makes the next character plain text.
    fn words(&mut self) -> Option<Statement> {
        let start = self.position;
        let within = self.within;
        let mut words = String::new();
        loop {
            words.push_str(self.eat_while(|character| !may_end_words(character, within)));
            let is_mark = self.sees("->") || self.sees("<-") || self.sees("<>");
            let is_plain = self.eat("\\") || (self.rest().starts_with(['-', '<']) && !is_mark);
            match self.rest().chars().next() {
                Some(character) if is_plain => {
                    words.push(character);
                    self.position += character.len_utf8();
                }
                _ => break,
            }
        }
        if self.position == start {
            return None;
        }
        if within.string || within.tag {
            return Some(Statement::Literal(words));
        }
        let id = TextId {
            file: self.file,
            index: self.prose.len(),
            is_blank: words.trim().is_empty(),
        };
        self.prose.push(words);
        Some(Statement::Prose(id))
    }

    /// Reads a thread, or a chain such as `-> a -> b -> c`, in which all but the last are tunnels.
    pub(super) fn diverts(&mut self, block: &mut Block) {
        let mut is_first = true;
        while self.sees("->") || (is_first && self.sees("<-")) {
            let Some(line) = self.line_of(Self::divert) else {
                // A last arrow has made a tunnel of the target before it, or a fallback of a choice.
                self.eat_spaced("->");
                if is_first && !self.within.choice {
                    let hint = "name a knot after it, or put `\\` before it to make it text";
                    self.error("this arrow leads nowhere", hint);
                }
                return;
            };
            let goes_on = matches!(line.statement, Statement::Tunnel(_));
            block.push(line);
            if !goes_on {
                return;
            }
            is_first = false;
        }
    }

    fn divert(&mut self) -> Option<Statement> {
        if self.eat("->->") {
            return Some(Statement::Onward(self.target()));
        }
        if self.eat("<-") {
            let target = self.target();
            if target.is_none() {
                let hint = "name a knot after it, or put `\\` before it to make it text";
                self.error("this `<-` starts no thread", hint);
            }
            return Some(target.map_or(Statement::Todo, Statement::Thread));
        }
        self.eat("->");
        let target = self.target()?;
        if self.sees("->") {
            return Some(Statement::Tunnel(target));
        }
        Some(Statement::Divert(target))
    }

    fn target(&mut self) -> Option<Call> {
        self.skip_spaces();
        let name = self.path()?;
        let arguments = self.arguments().unwrap_or_default();
        self.skip_spaces();
        Some(Call { name, arguments })
    }

    pub(super) fn choice(&mut self) -> Option<Statement> {
        let start = self.position;
        let mut choice = Choice {
            is_sticky: self.sees("+"),
            ..Choice::default()
        };
        // A bullet of the other kind is the start of the text.
        while self.eat(if choice.is_sticky { "+" } else { "*" }) {
            self.skip_indent();
            choice.depth += 1;
        }
        choice.label = self.label();
        self.skip_indent();
        if choice.label.is_some() {
            self.eat_line_break();
        }
        self.choice_conditions(&mut choice);
        self.skip_indent();

        let outer = self.within;
        self.within.choice = true;
        let has_brackets = self.choice_text(&mut choice);
        choice.is_fallback = [&choice.start, &choice.in_brackets, &choice.rest]
            .iter()
            .all(|part| part.is_empty());
        let has_arrow = self.sees("->") || self.sees("<-");
        self.diverts(&mut choice.rest);
        self.within = outer;

        let range = start..self.position;
        if choice.is_fallback && !has_arrow {
            let hint = "if you mean it as a fallback, write `* ->`";
            self.warn_at(
                range,
                "this choice is empty, so Ink takes it for a fallback",
                hint,
            );
        } else if has_brackets && choice.start.is_empty() && choice.in_brackets.is_empty() {
            let hint = "give it words or, for a fallback, write `* ->`";
            self.warn_at(range, "this choice is blank", hint);
        }
        let origin = self.origin_since(start);
        choice.rest.push(Line::new(Statement::Newline, origin));
        Some(Statement::Choice(Box::new(choice)))
    }

    /// After each condition, the choice may go on in the next line.
    fn choice_conditions(&mut self, choice: &mut Choice) {
        while self.sees("{") {
            let opening = self.position;
            self.eat("{");
            choice.conditions.extend(self.expression());
            if choice.conditions.is_empty() || !self.eat("}") {
                let message = "braces at the start of a choice must hold a condition";
                let hint = "to start its text with braces, put `\\ ` before them";
                self.error_at(opening..opening + 1, message, hint);
                return;
            }
            self.eat_line_break();
            self.skip_indent();
        }
    }

    /// Tells whether the text has brackets.
    fn choice_text(&mut self, choice: &mut Choice) -> bool {
        choice.start = self.text();
        let opening = self.position;
        if !self.eat("[") {
            return false;
        }
        choice.in_brackets = self.text();
        self.close("]", opening);
        choice.rest = self.text();
        true
    }
}

fn may_end_words(character: char, within: Within) -> bool {
    match character {
        '{' | '}' | '|' | '\n' | '\\' | '-' | '<' => true,
        '#' => !within.string,
        '"' => within.string,
        '[' | ']' => within.choice && !within.string,
        _ => false,
    }
}
