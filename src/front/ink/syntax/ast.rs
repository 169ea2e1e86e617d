//! The syntax tree of one file of Ink.
//!
//! A tree holds no prose and no offsets, only positions in two tables that go with it. So rewording
//! a line leaves the tree equal, and the story need not be lowered again.

use crate::front::AssertionKind;
use crate::front::syntax::Origin;
use crate::model::program::{Builtin, Value};

pub(crate) type Block = Vec<Line>;

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Tree {
    pub(crate) file_name: String,
    /// What stands before the first knot.
    pub(crate) top: Block,
    pub(crate) knots: Vec<Flow>,
    /// The assertions that stand above all text, choices and knots, and so are about every page.
    pub(crate) assertions: Block,
    /// Whether the file has assertions that were read as mere comments.
    pub(crate) has_omitted_assertions: bool,
    pub(crate) has_errors: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Line {
    pub(crate) statement: Statement,
    pub(crate) origin: Origin,
}

/// A knot, a stitch or a function.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Flow {
    pub(crate) name: Identifier,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) is_function: bool,
    pub(crate) body: Block,
    pub(crate) stitches: Vec<Flow>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Parameter {
    pub(crate) name: Identifier,
    pub(crate) is_reference: bool,
}

/// A name, or several with dots between them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Identifier {
    pub(crate) text: String,
    pub(crate) origin: Origin,
}

/// A call of a function, or the target of a divert with its arguments.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Call {
    pub(crate) name: Identifier,
    pub(crate) arguments: Vec<Expression>,
}

/// A stretch of prose, by its position among the texts of its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TextId {
    pub(crate) file: u32,
    pub(crate) index: usize,
    pub(crate) is_blank: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Statement {
    Prose(TextId),
    /// Words in a string or a tag, on which the story's logic can depend.
    Literal(String),
    Glue,
    Newline,
    /// The space between a line's text and its tags.
    SoftSpace,
    Tag(Block),
    Print(Expression),
    Divert(Call),
    Tunnel(Call),
    Thread(Call),
    /// `->->`, perhaps with a place to go in place of the caller.
    Onward(Option<Call>),
    Conditional(Conditional),
    Sequence(Sequence),
    Assign(Assignment),
    Evaluate(Call),
    Return(Option<Expression>),
    Choice(Box<Choice>),
    Gather(Gather),
    Include(String),
    Declare(Box<Declaration>),
    Todo,
    Assert(Assertion),
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Conditional {
    /// If this is given, each branch's own expression is compared with it.
    pub(crate) query: Option<Expression>,
    pub(crate) branches: Vec<Branch>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Branch {
    /// The `else` has no test.
    pub(crate) test: Option<Expression>,
    pub(crate) body: Block,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Sequence {
    pub(crate) ending: Ending,
    pub(crate) is_shuffle: bool,
    pub(crate) elements: Vec<Block>,
}

/// What a sequence does after its last element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Stop,
    Cycle,
    Nothing,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Assignment {
    pub(crate) name: Identifier,
    pub(crate) value: Expression,
    /// Whether the line starts with `temp`.
    pub(crate) declares: bool,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Choice {
    pub(crate) depth: usize,
    pub(crate) is_sticky: bool,
    pub(crate) is_fallback: bool,
    pub(crate) label: Option<Identifier>,
    pub(crate) conditions: Vec<Expression>,
    /// The text before the brackets.
    pub(crate) start: Block,
    pub(crate) in_brackets: Block,
    /// All that follows on the line.
    pub(crate) rest: Block,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Gather {
    pub(crate) depth: usize,
    pub(crate) label: Option<Identifier>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Declaration {
    pub(crate) name: Identifier,
    pub(crate) declared: Declared,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Declared {
    Variable(Expression),
    Constant(Expression),
    List(Vec<ListEntry>),
    External { parameter_count: usize },
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct ListEntry {
    pub(crate) name: Identifier,
    pub(crate) number: Option<i64>,
    pub(crate) is_held_at_start: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Assertion {
    pub(crate) kind: AssertionKind,
    pub(crate) condition: Expression,
    /// Another origin on the same line. The assertion's own must mark just one link of the program.
    pub(crate) beside: Origin,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Expression {
    Constant(Value),
    String(Block),
    Name(Identifier),
    /// `-> place`, as a value.
    Place(Identifier),
    List(Vec<Identifier>),
    Call(Call),
    Apply(Builtin, Vec<Expression>),
}

impl Line {
    pub(super) fn new(statement: Statement, origin: Origin) -> Self {
        Self { statement, origin }
    }
}

impl Statement {
    /// The blocks that stand directly in this statement, outside any expression.
    fn blocks(&self) -> Vec<&Block> {
        match self {
            Self::Tag(block) => vec![block],
            Self::Conditional(it) => it.branches.iter().map(|branch| &branch.body).collect(),
            Self::Sequence(sequence) => sequence.elements.iter().collect(),
            Self::Choice(choice) => vec![&choice.start, &choice.in_brackets, &choice.rest],
            _ => Vec::new(),
        }
    }

    /// The expressions that stand directly in this statement.
    fn expressions(&self) -> Vec<&Expression> {
        match self {
            Self::Print(value) | Self::Return(Some(value)) => vec![value],
            Self::Assign(assignment) => vec![&assignment.value],
            Self::Assert(assertion) => vec![&assertion.condition],
            Self::Divert(call)
            | Self::Tunnel(call)
            | Self::Thread(call)
            | Self::Onward(Some(call))
            | Self::Evaluate(call) => call.arguments.iter().collect(),
            Self::Conditional(conditional) => {
                let tests = conditional.branches.iter().flat_map(|branch| &branch.test);
                conditional.query.iter().chain(tests).collect()
            }
            Self::Choice(choice) => choice.conditions.iter().collect(),
            Self::Declare(declaration) => match &declaration.declared {
                Declared::Variable(value) | Declared::Constant(value) => vec![value],
                Declared::List(_) | Declared::External { .. } => Vec::new(),
            },
            _ => Vec::new(),
        }
    }
}

impl Expression {
    /// Visits this expression and each within it, even inside a string.
    fn visit<'a>(&'a self, each: &mut dyn FnMut(&'a Self)) {
        each(self);
        match self {
            Self::String(block) => visit_expressions(block, each),
            Self::Call(Call {
                arguments: operands,
                ..
            })
            | Self::Apply(_, operands) => {
                for operand in operands {
                    operand.visit(each);
                }
            }
            _ => {}
        }
    }

    pub(crate) fn has(&self, is_sought: impl Fn(&Self) -> bool) -> bool {
        let mut is_found = false;
        self.visit(&mut |part| is_found |= is_sought(part));
        is_found
    }
}

/// Visits each line of a block and of the blocks within it, in the order written.
pub(crate) fn visit<'a>(block: &'a [Line], each: &mut dyn FnMut(&'a Line)) {
    for line in block {
        each(line);
        for inner in line.statement.blocks() {
            visit(inner, each);
        }
    }
}

/// Visits every expression anywhere in a block.
pub(crate) fn visit_expressions<'a>(block: &'a [Line], each: &mut dyn FnMut(&'a Expression)) {
    visit(block, &mut |line| {
        for expression in line.statement.expressions() {
            expression.visit(each);
        }
    });
}

/// Whether any statement in a block, at any depth, is one of those sought.
pub(crate) fn contains(block: &[Line], is_sought: impl Fn(&Statement) -> bool) -> bool {
    let mut is_found = false;
    visit(block, &mut |line| is_found |= is_sought(&line.statement));
    is_found
}

impl Flow {
    /// The flow's own body, and those of its stitches.
    pub(crate) fn bodies(&self) -> impl Iterator<Item = &Block> {
        std::iter::once(&self.body).chain(self.stitches.iter().map(|stitch| &stitch.body))
    }
}

impl Tree {
    /// All the file's blocks that stand in no other, in the order written.
    pub(crate) fn bodies(&self) -> impl Iterator<Item = &Block> {
        std::iter::once(&self.top).chain(self.knots.iter().flat_map(Flow::bodies))
    }
}
