//! Reads what stands between braces: conditionals, sequences and values.

use brink_syntax::SyntaxKind as K;
use brink_syntax::SyntaxNode;

use super::ast::{Block, Ending, Expression, Statement, visit};
use super::read::{Reader, child, count};

fn is_expression(node: &SyntaxNode) -> bool {
    !matches!(
        node.kind(),
        K::INLINE_BRANCHES_COND
            | K::BRANCHLESS_COND_BODY
            | K::MULTILINE_BRANCHES_COND
            | K::MULTILINE_BRANCH_BODY
    )
}

impl Reader<'_> {
    pub(super) fn braces(&self, node: &SyntaxNode) -> Statement {
        match node.kind() {
            K::CONDITIONAL_WITH_EXPR => {
                let mut branches = node
                    .last_child()
                    .map(|it| self.branches(&it))
                    .unwrap_or_default();
                let query = node
                    .children()
                    .find(is_expression)
                    .map(|query| self.expression(&query));
                if let Some((first @ None, _)) =
                    branches.first_mut().filter(|_| !starts_with_else(node))
                {
                    *first = query;
                    return Statement::Conditional(None, branches);
                }
                Statement::Conditional(query, branches)
            }
            K::MULTILINE_BRANCHES_COND | K::MULTILINE_CONDITIONAL => {
                Statement::Conditional(None, self.branches(node))
            }
            K::IMPLICIT_SEQUENCE => Statement::Sequence {
                ending: Ending::Stop,
                is_shuffle: false,
                elements: self.elements(node),
            },
            K::SEQUENCE_WITH_ANNOTATION => self.sequence(node),
            _ => Statement::Print(self.last_expression(node)),
        }
    }

    /// The body of a branch or an element that has lines of its own starts on a new one.
    fn body(&self, node: &SyntaxNode) -> Block {
        let lines = self.lines(node);
        let newline = (!lines.is_empty()
            || node
                .parent()
                .is_none_or(|it| it.kind() != K::MULTILINE_BRANCH_SEQ))
        .then(|| (Statement::Newline, self.origin(node)));
        newline.into_iter().chain(lines).collect()
    }

    fn branches(&self, node: &SyntaxNode) -> Vec<(Option<Expression>, Block)> {
        match node.kind() {
            K::INLINE_BRANCHES_COND => self
                .elements(node)
                .into_iter()
                .map(|block| (None, block))
                .collect(),
            K::BRANCHLESS_COND_BODY => {
                let others = node
                    .children()
                    .filter(|it| it.kind() == K::ELSE_BRANCH)
                    .flat_map(|it| self.branches(&it));
                [(None, self.body(node))]
                    .into_iter()
                    .chain(others)
                    .collect()
            }
            K::MULTILINE_BRANCH_COND => {
                let body = child(node, K::MULTILINE_BRANCH_BODY)
                    .map(|body| self.body(&body))
                    .unwrap_or_default();
                vec![(
                    node.children()
                        .find(is_expression)
                        .map(|test| self.expression(&test)),
                    body,
                )]
            }
            _ => node
                .children()
                .flat_map(|inner| self.branches(&inner))
                .collect(),
        }
    }

    fn elements(&self, node: &SyntaxNode) -> Vec<Block> {
        let element = |node: SyntaxNode| {
            let mut line = Block::new();
            match node.kind() {
                K::BRANCH_CONTENT if node.first_token().is_none() => {
                    // The parser leaves the space out of an element that has nothing else.
                    let start = usize::from(node.text_range().start());
                    let is_space = matches!(self.written(start..start + 1), " " | "\t");
                    line.extend(
                        is_space.then(|| (Statement::Text(" ".to_owned()), self.origin(&node))),
                    )
                }
                K::BRANCH_CONTENT => node
                    .children_with_tokens()
                    .for_each(|part| self.inline(&part, &mut line)),
                _ => {
                    line = child(&node, K::MULTILINE_BRANCH_BODY)
                        .map(|body| self.body(&body))
                        .unwrap_or_default()
                }
            }
            line
        };
        node.children().map(element).collect()
    }

    /// A page is the same at every visit, so a shuffle comes out in the order written.
    fn sequence(&self, node: &SyntaxNode) -> Statement {
        let is = |kinds: &[K]| {
            node.first_child()
                .is_some_and(|annotation| count(&annotation, kinds) > 0)
        };
        let mut elements = node
            .last_child()
            .map(|it| self.elements(&it))
            .unwrap_or_default();
        if let Some(first) = elements
            .first_mut()
            .filter(|_| count(node, &[K::WHITESPACE]) > 0)
        {
            first.insert(0, (Statement::Text(" ".to_owned()), self.origin(node)));
        }
        let is_shuffle = is(&[K::TILDE, K::KW_SHUFFLE]) && elements.len() > 1;
        for element in elements.iter().filter(|_| is_shuffle) {
            visit(element, &mut |statement, _| match statement {
                Statement::Text(_)
                | Statement::Glue
                | Statement::Newline
                | Statement::Sequence { .. } => {}
                Statement::Print(value) if !value.has_call() => {}
                Statement::Conditional(query, all)
                    if !all
                        .iter()
                        .flat_map(|it| &it.0)
                        .chain(query)
                        .any(Expression::has_call) => {}
                _ => self.problems.unsupported(
                    self.origin(node),
                    "a shuffle that decides the story, with more than text in it",
                ),
            });
        }
        let ending = match () {
            () if is(&[K::BANG, K::KW_ONCE]) => Ending::Nothing,
            () if is(&[K::DOLLAR, K::KW_STOPPING]) => Ending::Stop,
            () => Ending::Cycle,
        };
        Statement::Sequence {
            ending,
            is_shuffle,
            elements,
        }
    }
}

fn starts_with_else(conditional: &SyntaxNode) -> bool {
    let first =
        child(conditional, K::MULTILINE_BRANCHES_COND).and_then(|branches| branches.first_child());
    first.is_some_and(|branch| count(&branch, &[K::KW_ELSE]) > 0)
}
