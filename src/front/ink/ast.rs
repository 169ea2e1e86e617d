//! The syntax tree of the part of Ink that is supported.

use crate::front::syntax::Origin;
use crate::front::{AssertionKind, Markup, MarkupReader};
use crate::model::program::{Operator, VertexName};
use crate::support::diagnostic::Source;

pub(super) type Block = Vec<(Statement, Origin)>;

#[derive(Default)]
pub(super) struct File {
    pub(super) top: Block,
    pub(super) flows: Vec<Flow>,
    pub(super) globals: Vec<Global>,
    pub(super) externals: Vec<String>,
    /// The assertions that stand above all text, choices and knots, and so are about every page.
    pub(super) assertions: Vec<(Assertion, Origin)>,
    /// Whether the file has assertions that were read as mere comments.
    pub(super) has_omitted_assertions: bool,
}

pub(super) struct Assertion {
    pub(super) kind: AssertionKind,
    pub(super) condition: Expression,
}

/// A knot, a stitch or a function.
pub(super) struct Flow {
    pub(super) name: Identifier,
    /// Each says whether it is passed by reference.
    pub(super) parameters: Vec<(Identifier, bool)>,
    pub(super) is_function: bool,
    pub(super) body: Block,
    pub(super) stitches: Vec<Flow>,
}

pub(super) struct Global {
    pub(super) name: Identifier,
    pub(super) value: Expression,
    pub(super) is_constant: bool,
}

/// A name, or several with dots between them.
#[derive(Clone)]
pub(super) struct Identifier {
    pub(super) text: String,
    pub(super) origin: Origin,
}

pub(super) struct Call {
    pub(super) name: Identifier,
    pub(super) arguments: Vec<Expression>,
}

pub(super) enum Statement {
    Text(String),
    Glue,
    Newline,
    Print(Expression),
    Divert(Call),
    Tunnel(Call),
    /// `->->`, perhaps with a place to go in place of the caller.
    Onward(Option<Call>),
    /// With a first expression, each branch's own is compared with that. A branch with none is the `else`.
    Conditional(Option<Expression>, Vec<(Option<Expression>, Block)>),
    Sequence {
        ending: Ending,
        is_shuffle: bool,
        elements: Vec<Block>,
    },
    Assign {
        name: Identifier,
        value: Expression,
        declares: bool,
    },
    Evaluate(Expression),
    Return(Option<Expression>),
    Choice(Box<Choice>),
    Gather {
        depth: usize,
        label: Option<Identifier>,
    },
    Include(String),
    Assert(Assertion),
}

/// What a sequence does after its last element.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Stop,
    Cycle,
    Nothing,
}

#[derive(Default)]
pub(super) struct Choice {
    pub(super) depth: usize,
    pub(super) is_sticky: bool,
    pub(super) is_fallback: bool,
    pub(super) label: Option<Identifier>,
    pub(super) conditions: Vec<Expression>,
    /// The text before the brackets, that within them, and all that follows on the line.
    pub(super) parts: [Block; 3],
}

pub(super) enum Expression {
    Integer(i64),
    Boolean(bool),
    String(Block, Origin),
    Name(Identifier),
    Call(Call),
    Apply(Operator, Vec<Expression>),
}

impl Expression {
    pub(super) fn has_call(&self) -> bool {
        match self {
            Self::Call(_) => true,
            Self::Apply(_, operands) => operands.iter().any(Self::has_call),
            _ => false,
        }
    }
}

/// Visits each statement of a block and of the blocks within it, in the order written.
pub(super) fn visit<'a>(block: &'a Block, each: &mut impl FnMut(&'a Statement, Origin)) {
    for (statement, origin) in block {
        each(statement, *origin);
        match statement {
            Statement::Conditional(_, branches) => {
                branches.iter().for_each(|(_, block)| visit(block, each))
            }
            Statement::Sequence { elements, .. } => {
                elements.iter().for_each(|block| visit(block, each))
            }
            Statement::Choice(choice) => choice.parts.iter().for_each(|block| visit(block, each)),
            _ => {}
        }
    }
}

impl File {
    /// The markup of each knot with its stitches, and all of the file's text.
    pub(super) fn prose(&self, source: &Source) -> (Vec<Markup>, Vec<String>) {
        let mut texts = Vec::new();
        let mut read = |blocks: Vec<&Block>, knot: Option<&Flow>| {
            let mut reader = MarkupReader::default();
            for block in blocks {
                visit(block, &mut |statement, origin| match statement {
                    Statement::Text(text) => {
                        reader.push(text, origin.span);
                        texts.push(text.clone());
                    }
                    _ => reader.push_gap(),
                });
            }
            reader.finish(
                source,
                knot.filter(|it| !it.is_function)
                    .map(|it| VertexName::new(&it.name.text)),
            )
        };
        let mut markup = Vec::from_iter(read(vec![&self.top], None));
        for knot in &self.flows {
            markup.extend(read(
                [knot]
                    .into_iter()
                    .chain(&knot.stitches)
                    .map(|flow| &flow.body)
                    .collect(),
                Some(knot),
            ));
        }
        (markup, texts)
    }
}
