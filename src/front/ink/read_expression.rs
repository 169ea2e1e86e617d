//! Reads expressions, with Ink's own precedence.

use brink_syntax::SyntaxKind as K;
use brink_syntax::SyntaxNode;

use super::ast::{Block, Expression, Statement};
use super::read::{Reader, unescaped};
use crate::model::program::Operator;
use crate::support::diagnostic::Code;

/// In Ink each arithmetic operator binds tighter than the one before it here, so `a * b / c` divides first.
const OPERATORS: [(&str, Operator, u8); 16] = [
    ("&&", Operator::And, 1),
    ("and", Operator::And, 1),
    ("||", Operator::Or, 1),
    ("or", Operator::Or, 1),
    ("==", Operator::Equal, 2),
    ("!=", Operator::Unequal, 2),
    ("<", Operator::Less, 2),
    ("<=", Operator::AtMost, 2),
    (">", Operator::Greater, 2),
    (">=", Operator::AtLeast, 2),
    ("+", Operator::Add, 3),
    ("-", Operator::Subtract, 4),
    ("*", Operator::Multiply, 5),
    ("/", Operator::Divide, 6),
    ("%", Operator::Modulo, 7),
    ("mod", Operator::Modulo, 7),
];

/// The marks that stand directly in a node, such as its operator.
fn marks(node: &SyntaxNode) -> String {
    let tokens = node
        .children_with_tokens()
        .filter_map(|part| part.into_token());
    tokens
        .filter(|token| !token.kind().is_trivia())
        .map(|token| token.text().to_owned())
        .collect()
}

impl Reader<'_> {
    pub(super) fn last_expression(&self, parent: &SyntaxNode) -> Expression {
        parent
            .last_child()
            .map_or_else(|| self.refuse(parent, None), |node| self.expression(&node))
    }

    /// Without a name for what is not supported, the node is no Ink at all.
    fn refuse(&self, node: &SyntaxNode, what: Option<&str>) -> Expression {
        match what {
            Some(what) => self.problems.unsupported(self.origin(node), what),
            None => self.problems.error(
                self.origin(node),
                Code::Syntax,
                "this cannot be read as an expression of Ink",
            ),
        }
        Expression::Integer(0)
    }

    pub(super) fn expression(&self, node: &SyntaxNode) -> Expression {
        match node.kind() {
            K::INTEGER_LIT => match marks(node).parse::<i64>() {
                Ok(value) if value <= crate::model::program::Number::LIMIT => {
                    Expression::Integer(value)
                }
                _ => self.refuse(node, Some("numbers above a thousand million")),
            },
            K::BOOLEAN_LIT => Expression::Boolean(marks(node) == "true"),
            K::STRING_LIT => Expression::String(self.string(node), self.origin(node)),
            K::PATH | K::IDENTIFIER => Expression::Name(self.name(node)),
            K::PAREN_EXPR | K::INNER_EXPRESSION => self.last_expression(node),
            K::PREFIX_EXPR => {
                let operator = if marks(node) == "-" {
                    Operator::Subtract
                } else {
                    Operator::Not
                };
                Expression::Apply(operator, vec![self.last_expression(node)])
            }
            K::INFIX_EXPR => {
                let (mut operands, mut operators) = (Vec::new(), Vec::new());
                self.infix(node, &mut operands, &mut operators);
                reduce(&mut operands, &mut operators, 0);
                operands.pop().unwrap_or(Expression::Integer(0))
            }
            K::FUNCTION_CALL => self.function(node),
            K::FLOAT_LIT => {
                self.refuse(node, Some("floats, which are numbers with a decimal point"))
            }
            K::LIST_EXPR if node.children().count() == 1 => self.last_expression(node),
            K::LIST_EXPR => self.refuse(node, Some("lists")),
            K::DIVERT_TARGET_EXPR => self.refuse(node, Some("a divert as a value")),
            _ => self.refuse(node, None),
        }
    }

    /// The parser groups operators as C does, so they are taken in a row and grouped again.
    fn infix(
        &self,
        node: &SyntaxNode,
        operands: &mut Vec<Expression>,
        operators: &mut Vec<(Operator, u8)>,
    ) {
        let (K::INFIX_EXPR, Some(left), Some(right)) =
            (node.kind(), node.first_child(), node.last_child())
        else {
            return operands.push(self.expression(node));
        };
        self.infix(&left, operands, operators);
        let spelling = marks(node);
        let (_, operator, rank) = OPERATORS
            .into_iter()
            .find(|(known, ..)| *known == spelling)
            .unwrap_or_else(|| {
                self.refuse(
                    node,
                    Some(&format!("`{spelling}`, which works on lists and strings")),
                );
                OPERATORS[0]
            });
        reduce(operands, operators, rank);
        operators.push((operator, rank));
        self.infix(&right, operands, operators);
    }

    fn string(&self, node: &SyntaxNode) -> Block {
        let mut block = Block::new();
        for part in node.children_with_tokens() {
            match part.kind() {
                K::QUOTE => {}
                K::INLINE_LOGIC => self.inline(&part, &mut block),
                _ => block.push((
                    Statement::Text(unescaped(self.written(part.text_range()))),
                    self.origin(node),
                )),
            }
        }
        block
    }

    fn function(&self, node: &SyntaxNode) -> Expression {
        let name = self.identifier(node).text;
        let target = node
            .descendants()
            .find(|it| it.kind() == K::DIVERT_TARGET_EXPR);
        let what = match name.as_str() {
            "READ_COUNT" if let Some(target) = target => {
                return Expression::Name(self.identifier(&target));
            }
            "READ_COUNT" => "a divert as a value".to_owned(),
            "RANDOM" | "SEED_RANDOM" | "CHOICE_COUNT" => format!("`{name}`"),
            "TURNS" | "TURNS_SINCE" => format!("turn counts, such as `{name}`"),
            "FLOAT" | "POW" => format!("floats, which `{name}` gives"),
            _ if name.starts_with("LIST_") => "lists".to_owned(),
            _ => {
                let mut call = self.call(node);
                return match (name.as_str(), call.arguments.len()) {
                    ("MIN", 2) => Expression::Apply(Operator::Min, call.arguments),
                    ("MAX", 2) => Expression::Apply(Operator::Max, call.arguments),
                    ("INT" | "FLOOR" | "CEILING", 1) => {
                        call.arguments.push(Expression::Integer(0));
                        Expression::Apply(Operator::Add, call.arguments)
                    }
                    _ => Expression::Call(call),
                };
            }
        };
        self.refuse(node, Some(&what))
    }
}

/// Applies the last operators, for as long as they bind at least as tightly as `rank`.
fn reduce(operands: &mut Vec<Expression>, operators: &mut Vec<(Operator, u8)>, rank: u8) {
    while let Some((operator, _)) = operators.pop_if(|(_, own)| *own >= rank) {
        let pair = operands.split_off(operands.len().saturating_sub(2));
        operands.push(Expression::Apply(operator, pair));
    }
}
