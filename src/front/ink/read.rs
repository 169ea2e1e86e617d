//! Turns the parser's concrete tree into a syntax tree, with white space and line ends as Ink's own compiler has them.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::Range;

use brink_syntax::SyntaxKind as K;
use brink_syntax::{SyntaxElement, SyntaxNode, SyntaxToken};

use super::ast::{
    Assertion, Block, Call, Choice, Expression, File, Flow, Global, Identifier, Statement,
};
use super::directives::Directives;
use super::parse::parse;
use super::problems::{DEEPEST, Problems};
use crate::front::AssertionMode;
use crate::front::syntax::Origin;
use crate::model::program::Operator;
use crate::support::diagnostic::{Code, Diagnostic, Source};

/// The names of the files that one includes. `main` is the name of the story's main file.
pub(crate) fn includes(main: &str, bytes: &[u8]) -> Vec<String> {
    let source = Source::decode(main, bytes).unwrap_or_default();
    let written = source
        .text()
        .contains("INCLUDE")
        .then(|| brink_syntax::extract_includes(source.text()));
    written
        .iter()
        .flatten()
        .map(|path| included_name(main, path))
        .collect()
}

/// Every `INCLUDE` starts from the folder of the main file.
pub(super) fn included_name(main: &str, path: &str) -> String {
    let path = path.trim().replace('\\', "/");
    let folder = main
        .rfind('/')
        .filter(|_| !path.starts_with('/'))
        .map_or("", |slash| &main[..=slash]);
    format!("{folder}{}", path.trim_start_matches("./"))
}

#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    position: usize,
    text: &'a str,
    /// Where in `text` the tree at hand starts.
    offset: usize,
    depth: usize,
    pub(super) problems: &'a Problems<'a>,
    /// Declarations may stand anywhere, and belong to the whole file.
    file: &'a RefCell<File>,
    directives: &'a Directives,
}

pub(super) fn read(
    position: usize,
    source: &Source,
    mode: AssertionMode,
    problems: &Problems<'_>,
) -> File {
    let directives = Directives::find(position, source.text(), problems);
    let text = match mode {
        AssertionMode::Omit => Cow::Borrowed(source.text()),
        AssertionMode::Keep => Cow::Owned(directives.as_logic(source.text())),
    };
    let file = RefCell::default();
    let reader = Reader {
        position,
        text: &text,
        offset: 0,
        depth: 0,
        problems,
        file: &file,
        directives: &directives,
    };
    let Some(root) = reader.tree(text.len()) else {
        return File::default();
    };
    let mut top = reader.lines(&root);
    let flows = reader.flows(&root);
    File {
        assertions: take_leading_assertions(&mut top),
        has_omitted_assertions: mode == AssertionMode::Omit && !directives.is_empty(),
        top,
        flows,
        ..file.take()
    }
}

/// Takes out of a file's first lines the assertions that come before anything is told or offered.
fn take_leading_assertions(top: &mut Block) -> Vec<(Assertion, Origin)> {
    let mut assertions = Vec::new();
    let mut has_story_begun = false;
    for (statement, origin) in std::mem::take(top) {
        has_story_begun |= matches!(
            statement,
            Statement::Text(_)
                | Statement::Print(_)
                | Statement::Choice(_)
                | Statement::Gather { .. }
                | Statement::Conditional(..)
                | Statement::Sequence { .. }
        );
        match statement {
            Statement::Assert(assertion) if !has_story_begun => {
                assertions.push((assertion, origin))
            }
            _ => top.push((statement, origin)),
        }
    }
    assertions
}

/// A backslash makes the next character plain text.
pub(super) fn unescaped(text: &str) -> String {
    let mut characters = text.chars();
    std::iter::from_fn(|| {
        characters.next().and_then(|c| {
            if c == '\\' {
                characters.next()
            } else {
                Some(c)
            }
        })
    })
    .collect()
}

/// Finds a node that is nested too deep. A level of Ink takes up to three of the tree.
fn deepest(root: &SyntaxNode) -> Option<SyntaxNode> {
    let mut layer = vec![root.clone()];
    for _ in 0..3 * DEEPEST {
        layer = layer.iter().flat_map(SyntaxNode::children).collect();
    }
    layer.pop()
}

pub(super) fn child(node: &SyntaxNode, kind: K) -> Option<SyntaxNode> {
    node.children().find(|child| child.kind() == kind)
}

pub(super) fn count(node: &SyntaxNode, kinds: &[K]) -> usize {
    node.children_with_tokens()
        .filter(|part| kinds.contains(&part.kind()))
        .count()
}

/// Before a divert the text ends in one space, and at the end of a line in none.
fn trim_end(line: &mut Block, ending: &str) {
    while let Some((Statement::Text(text), _)) = line.last_mut() {
        *text = format!("{}{ending}", text.trim_end_matches([' ', '\t']));
        if !text.is_empty() {
            return;
        }
        line.pop();
    }
}

impl Reader<'_> {
    /// Parses the text from the offset to `end`.
    fn tree(&self, end: usize) -> Option<SyntaxNode> {
        let parsed = parse(&self.text[self.offset..end]);
        // The parser's later errors mostly follow from its first.
        if let Some(first) = parsed.errors().first() {
            let wanted = [
                ("R_BRACE", "}"),
                ("`}`", "}"),
                ("`]`", "]"),
                ("R_PAREN", ")"),
                ("QUOTE", "\""),
            ];
            let wanted = wanted
                .into_iter()
                .find(|(name, _)| first.message.ends_with(name));
            let hint = wanted.map_or(
                "Inky can tell you more about this line".to_owned(),
                |(_, mark)| format!("a `{mark}` may be missing"),
            );
            let error = Diagnostic::error(Code::Syntax, "this cannot be read as Ink").hint(hint);
            self.problems.add(
                Origin::new(self.position, self.range(first.range).into()),
                error,
            );
        } else if let Some(deep) =
            deepest(&parsed.syntax()).or((self.depth > DEEPEST).then(|| parsed.syntax()))
        {
            self.problems.too_deep(self.origin(&deep));
        } else {
            return Some(parsed.syntax());
        }
        None
    }

    /// Reads the end of a line as a line by itself, where the parser has taken it for mere text.
    fn reread(&self, Range { start, end }: Range<usize>) -> Block {
        let reader = Self {
            offset: start,
            depth: self.depth + 1,
            ..*self
        };
        reader
            .tree(end)
            .map(|root| reader.lines(&root))
            .unwrap_or_default()
    }

    fn range(&self, in_tree: impl Into<Range<usize>>) -> Range<usize> {
        let (Range { start, end }, in_text) = (in_tree.into(), |at: usize| {
            self.text.floor_char_boundary(self.offset + at)
        });
        in_text(start)..in_text(end)
    }

    /// The tree has other characters in place of some, so words come from the text.
    pub(super) fn written(&self, in_tree: impl Into<Range<usize>>) -> &str {
        &self.text[self.range(in_tree)]
    }

    /// The place of a node, without the white space round it and without any further lines.
    pub(super) fn origin(&self, node: &SyntaxNode) -> Origin {
        let (all, end) = (
            self.written(node.text_range()).trim_start(),
            self.range(node.text_range()).end,
        );
        let (start, line) = (end - all.len(), all.lines().next().unwrap_or_default());
        Origin::new(self.position, (start..start + line.trim_end().len()).into())
    }

    pub(super) fn identifier(&self, parent: &SyntaxNode) -> Identifier {
        let node = parent
            .children()
            .find(|it| matches!(it.kind(), K::IDENTIFIER | K::PATH))
            .unwrap_or(parent.clone());
        self.name(&node)
    }

    /// A name's node may take in the spaces and the comment after it.
    pub(super) fn name(&self, node: &SyntaxNode) -> Identifier {
        let tokens = node
            .descendants_with_tokens()
            .filter_map(|part| part.into_token())
            .filter(|it| !it.kind().is_trivia());
        let (text, origin) = (
            String::from_iter(tokens.map(|token| token.text().to_owned())),
            self.origin(node),
        );
        let end = origin.span.end().min(
            self.text
                .floor_char_boundary(origin.span.start() + text.len()),
        );
        Identifier {
            text,
            origin: Origin {
                span: (origin.span.start()..end).into(),
                ..origin
            },
        }
    }

    pub(super) fn call(&self, node: &SyntaxNode) -> Call {
        let arguments = child(node, K::ARG_LIST)
            .into_iter()
            .flat_map(|list| list.children());
        Call {
            name: self.identifier(node),
            arguments: arguments.map(|it| self.expression(&it)).collect(),
        }
    }

    fn flows(&self, parent: &SyntaxNode) -> Vec<Flow> {
        let flow = |node: SyntaxNode| {
            let (header, body) = (node.first_child()?, node.children().nth(1));
            let parameter = |node: SyntaxNode| {
                if count(&node, &[K::DIVERT]) > 0 {
                    self.problems
                        .unsupported(self.origin(&node), "a divert as a value");
                }
                (self.identifier(&node), count(&node, &[K::KW_REF]) > 0)
            };
            Some(Flow {
                name: self.identifier(&header),
                parameters: child(&header, K::KNOT_PARAMS)
                    .iter()
                    .flat_map(SyntaxNode::children)
                    .map(parameter)
                    .collect(),
                is_function: count(&header, &[K::KW_FUNCTION]) > 0,
                body: body
                    .as_ref()
                    .map(|body| self.lines(body))
                    .unwrap_or_default(),
                stitches: body
                    .as_ref()
                    .map(|body| self.flows(body))
                    .unwrap_or_default(),
            })
        };
        parent
            .children()
            .filter(|it| matches!(it.kind(), K::KNOT_DEF | K::STITCH_DEF))
            .filter_map(flow)
            .collect()
    }

    /// Reads the lines of a node. Within braces the parser gives their parts with no node round each line.
    pub(super) fn lines(&self, node: &SyntaxNode) -> Block {
        let (mut block, mut line) = (Block::new(), Block::new());
        for part in node.children_with_tokens() {
            match (part.kind(), part.as_node()) {
                (K::NEWLINE | K::EMPTY_LINE, _) => self.end_line(&mut line, &mut block),
                (
                    K::KNOT_DEF
                    | K::STITCH_DEF
                    | K::ELSE_BRANCH
                    | K::AUTHOR_WARNING
                    | K::GATHER_DASHES
                    | K::LABEL,
                    _,
                ) => {}
                (_, Some(node)) if self.whole_line(node, &mut line, &mut block) => {}
                _ => self.inline(&part, &mut line),
            }
        }
        self.end_line(&mut line, &mut block);
        block
    }

    /// A line that has only diverts ends in no new line.
    fn end_line(&self, line: &mut Block, block: &mut Block) {
        let is_blank = |(it, _): &(Statement, Origin)| matches!(it, Statement::Text(text) if text.trim_matches([' ', '\t']).is_empty());
        line.drain(..line.iter().take_while(|it| is_blank(it)).count());
        trim_end(line, "");
        let is_divert = matches!(
            line.first(),
            Some((
                Statement::Divert(_) | Statement::Tunnel(_) | Statement::Onward(_),
                _
            ))
        );
        let newline = line
            .last()
            .filter(|_| !is_divert)
            .map(|(_, origin)| (Statement::Newline, *origin));
        block.extend(line.drain(..).chain(newline));
    }

    /// Reads a node if it is a line by itself.
    fn whole_line(&self, node: &SyntaxNode, line: &mut Block, block: &mut Block) -> bool {
        let origin = self.origin(node);
        let statements = match node.kind() {
            K::CONTENT_LINE | K::TAG_LINE => {
                let mut statements = self.lines(node);
                // Glue does not reach back past a line of tags.
                let before = std::iter::successors(node.prev_sibling(), SyntaxNode::prev_sibling)
                    .find(|it| it.kind() != K::EMPTY_LINE);
                if let ([(Statement::Glue, _), (Statement::Text(_), _), ..], Some(K::TAG_LINE)) =
                    (&statements[..], before.map(|it| it.kind()))
                {
                    statements.remove(0);
                }
                statements
            }
            K::LOGIC_LINE => self.logic(node),
            K::CHOICE => vec![(Statement::Choice(Box::new(self.choice(node))), origin)],
            K::GATHER => {
                let depth =
                    child(node, K::GATHER_DASHES).map_or(1, |dashes| count(&dashes, &[K::MINUS]));
                let label = child(node, K::LABEL).map(|label| self.identifier(&label));
                let rest = child(node, K::MIXED_CONTENT)
                    .map(|it| self.range(it.text_range()).start..self.range(node.text_range()).end);
                let rest = rest.filter(|rest| {
                    ["~", "VAR ", "CONST ", "LIST ", "TODO:"]
                        .iter()
                        .any(|word| self.text[rest.clone()].starts_with(word))
                });
                let lines = rest.map_or_else(|| self.lines(node), |rest| self.reread(rest));
                [(Statement::Gather { depth, label }, origin)]
                    .into_iter()
                    .chain(lines)
                    .collect()
            }
            K::INCLUDE_STMT => {
                let path = child(node, K::FILE_PATH)
                    .map(|path| self.written(path.text_range()).to_owned())
                    .unwrap_or_default();
                vec![
                    (Statement::Include(path), origin),
                    (Statement::Newline, origin),
                ]
            }
            K::VAR_DECL | K::CONST_DECL => {
                let (name, value) = (self.identifier(node), self.last_expression(node));
                self.file.borrow_mut().globals.push(Global {
                    name,
                    value,
                    is_constant: node.kind() == K::CONST_DECL,
                });
                Block::new()
            }
            K::EXTERNAL_DECL => {
                self.file
                    .borrow_mut()
                    .externals
                    .push(self.identifier(node).text);
                Block::new()
            }
            _ => return false,
        };
        self.end_line(line, block);
        block.extend(statements);
        true
    }

    pub(super) fn inline(&self, part: &SyntaxElement, line: &mut Block) {
        let Some(node) = part.as_node() else {
            let statement = match part.kind() {
                K::WHITESPACE => Statement::Text(" ".to_owned()),
                K::BLOCK_COMMENT if self.written(part.text_range()).contains('\n') => {
                    Statement::Newline
                }
                _ => return,
            };
            return line.push((
                statement,
                Origin::new(self.position, self.range(part.text_range()).into()),
            ));
        };
        let (origin, text) = (self.origin(node), self.written(node.text_range()));
        match node.kind() {
            K::TEXT | K::ESCAPE => line.push((Statement::Text(unescaped(text)), origin)),
            K::GLUE_NODE => line.push((Statement::Glue, origin)),
            K::MIXED_CONTENT => node
                .children_with_tokens()
                .for_each(|part| self.inline(&part, line)),
            K::INLINE_LOGIC | K::MULTILINE_BLOCK => {
                line.extend(node.first_child().map(|it| (self.braces(&it), origin)))
            }
            K::DIVERT_NODE => {
                trim_end(line, " ");
                node.children()
                    .for_each(|divert| self.divert(&divert, line));
            }
            K::TAGS if node.descendants().any(|it| it.kind() == K::FUNCTION_CALL) => self
                .problems
                .unsupported(origin, "calling a function in a tag"),
            // A tag ends at a divert or at glue.
            K::TAGS => {
                let Range { start, end } = self.range(node.text_range());
                let marks = node
                    .descendants_with_tokens()
                    .filter(|it| matches!(it.kind(), K::DIVERT | K::TUNNEL_ONWARDS | K::GLUE));
                let first = marks
                    .map(|mark| self.range(mark.text_range()).start)
                    .find(|&at| !self.text[start..at].contains("//"));
                line.extend(first.map(|at| self.reread(at..end)).into_iter().flatten());
                line.pop_if(|(last, _)| first.is_some() && matches!(last, Statement::Newline));
            }
            K::LIST_DECL => self.problems.unsupported(origin, "lists"),
            _ => self
                .problems
                .error(origin, Code::Syntax, "this cannot be read as Ink"),
        }
        // The parser may give a space after glue or braces to whatever comes next.
        let is_astray = |next: &SyntaxToken| {
            next.kind() == K::WHITESPACE
                && next
                    .parent()
                    .is_some_and(|it| it.kind() != K::TEXT && Some(it) != node.parent())
        };
        if matches!(node.kind(), K::GLUE_NODE | K::INLINE_LOGIC | K::ESCAPE)
            && node
                .last_token()
                .and_then(|last| last.next_token())
                .is_some_and(|next| is_astray(&next))
        {
            line.push((Statement::Text(" ".to_owned()), origin));
        }
    }

    fn divert(&self, node: &SyntaxNode, line: &mut Block) {
        let origin = self.origin(node);
        let mut targets = Vec::from_iter(node.children().map(|target| self.call(&target)));
        let last = match node.kind() {
            K::THREAD_START => return self.problems.unsupported(origin, "threads"),
            K::TUNNEL_ONWARDS_NODE => Some(Statement::Onward(targets.pop())),
            K::TUNNEL_CALL_NODE => None,
            _ => targets.pop().map(Statement::Divert),
        };
        line.extend(
            targets
                .into_iter()
                .map(Statement::Tunnel)
                .chain(last)
                .map(|statement| (statement, origin)),
        );
    }

    fn logic(&self, line: &SyntaxNode) -> Block {
        let (Some(node), origin) = (line.first_child(), self.origin(line)) else {
            return Block::new();
        };
        if let Some(kind) = self.directives.kind_at(origin.span.start()) {
            let condition = self.last_expression(&node);
            return vec![(Statement::Assert(Assertion { kind, condition }), origin)];
        }
        let change = |operator: Operator, by: Expression| {
            let name = self.identifier(&node);
            Statement::Assign {
                value: Expression::Apply(operator, vec![Expression::Name(name.clone()), by]),
                name,
                declares: false,
            }
        };
        let statement = match node.kind() {
            K::RETURN_STMT => {
                Statement::Return(node.first_child().map(|value| self.expression(&value)))
            }
            K::ASSIGNMENT if count(&node, &[K::PLUS_EQ]) > 0 => {
                change(Operator::Add, self.last_expression(&node))
            }
            K::ASSIGNMENT if count(&node, &[K::MINUS_EQ]) > 0 => {
                change(Operator::Subtract, self.last_expression(&node))
            }
            K::POSTFIX_EXPR if count(&node, &[K::PLUS]) > 0 => {
                change(Operator::Add, Expression::Integer(1))
            }
            K::POSTFIX_EXPR => change(Operator::Subtract, Expression::Integer(1)),
            K::ASSIGNMENT | K::TEMP_DECL => Statement::Assign {
                name: self.identifier(&node),
                value: self.last_expression(&node),
                declares: node.kind() == K::TEMP_DECL,
            },
            _ => Statement::Evaluate(self.expression(&node)),
        };
        // A function may have told something, which then gets a line of its own.
        let newline = line
            .descendants()
            .any(|it| it.kind() == K::FUNCTION_CALL)
            .then_some(Statement::Newline);
        [statement]
            .into_iter()
            .chain(newline)
            .map(|statement| (statement, origin))
            .collect()
    }

    fn choice(&self, node: &SyntaxNode) -> Choice {
        let mut choice = Choice::default();
        for part in node.children() {
            let mut read_into = |at: usize| {
                part.children_with_tokens()
                    .for_each(|it| self.inline(&it, &mut choice.parts[at]));
            };
            match part.kind() {
                K::CHOICE_START_CONTENT => read_into(0),
                K::CHOICE_BRACKET_CONTENT => read_into(1),
                K::CHOICE_INNER_CONTENT => read_into(2),
                K::CHOICE_BULLETS => {
                    (choice.depth, choice.is_sticky) = (
                        count(&part, &[K::STAR, K::PLUS]),
                        count(&part, &[K::PLUS]) > 0,
                    )
                }
                K::LABEL => choice.label = Some(self.identifier(&part)),
                K::CHOICE_CONDITION => choice.conditions.push(self.last_expression(&part)),
                K::DIVERT_NODE => part
                    .children()
                    .for_each(|divert| self.divert(&divert, &mut choice.parts[2])),
                _ => self.inline(&part.into(), &mut choice.parts[2]),
            }
        }
        let is_divert = |(it, _): &(Statement, Origin)| {
            matches!(
                it,
                Statement::Divert(_) | Statement::Tunnel(_) | Statement::Onward(_)
            )
        };
        choice.is_fallback = choice.parts.iter().flatten().all(is_divert);
        choice.parts[2].push((Statement::Newline, self.origin(node)));
        choice
    }
}
