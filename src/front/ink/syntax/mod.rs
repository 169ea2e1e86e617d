//! Parses one file of Ink, as inkjs reads it. The parser goes on after an error, and reports all
//! that it finds.

pub(super) mod ast;
mod braces;
mod comments;
mod declarations;
mod directives;
mod expressions;
mod lines;
mod parser;
mod scan;
mod text;

use std::sync::Arc;

use crate::front::AssertionMode;
use crate::front::syntax::Origin;
use crate::support::diagnostic::{Diagnostic, Diagnostics, Source, Span};
pub(crate) use ast::Tree;
use ast::{Block, Statement};
use comments::Stripped;
pub(super) use expressions::{RESERVED_WORDS, sign_of};
pub(super) use parser::{MAX_NESTING, is_name_character};
use parser::{Parser, Remark};
pub(super) use scan::included_name;
pub(crate) use scan::needs_of;

/// A file of Ink as its tree, and the tables that the tree points into.
#[derive(Default)]
pub(crate) struct InkFile {
    pub(crate) tree: Arc<Tree>,
    pub(crate) prose: Arc<Vec<Arc<str>>>,
    pub(super) number: u32,
    pub(super) source: Arc<Source>,
    /// Where each origin is, in the order of their anchors.
    pub(super) spans: Vec<Span>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl InkFile {
    /// `number` is that by which origins refer to the file.
    pub(crate) fn parse(number: u32, name: &str, bytes: &[u8], mode: AssertionMode) -> Self {
        let mut file = Self {
            number,
            ..Self::default()
        };
        let mut tree = Tree::default();
        match Source::decode(name, bytes) {
            Ok(source) => {
                file.source = Arc::new(source);
                tree = file.read_source(mode);
            }
            Err(error) => file.diagnostics.push(error),
        }
        tree.file_name = name.to_owned();
        tree.has_errors = file.diagnostics.iter().any(Diagnostic::is_error);
        file.tree = Arc::new(tree);
        file
    }

    /// Fills in the tables and the diagnostics.
    fn read_source(&mut self, mode: AssertionMode) -> Tree {
        let stripped = Stripped::new(&self.source, mode);
        let mut parser = Parser::new(&stripped.text, self.number);
        let mut tree = parser.tree();
        if let Some(refusal) = parser.refusal {
            tree = Tree::default();
            parser.remarks = vec![refusal];
        }
        tree.assertions = take_leading_assertions(&mut tree.top);
        tree.has_omitted_assertions = stripped.has_assertions && mode == AssertionMode::Omit;

        let mut diagnostics = Diagnostics::default();
        for error in &stripped.errors {
            diagnostics.add(|| error.clone());
        }
        // Only so many are shown, and warnings must not crowd out an error.
        parser.remarks.sort_by_key(|it| !it.diagnostic.is_error());
        for Remark { diagnostic, range } in parser.remarks {
            diagnostics.add(|| diagnostic.at(&self.source, stripped.span_in_file(range)));
        }
        self.diagnostics = diagnostics.finish();
        self.prose = Arc::new(parser.prose.into_iter().map(Arc::from).collect());
        let ranges = parser.ranges.into_iter();
        self.spans = ranges.map(|range| stripped.span_in_file(range)).collect();
        tree
    }

    pub(super) fn span_of(&self, origin: Origin) -> Span {
        match origin.anchor {
            0 => Span::default(),
            anchor => self.spans[anchor as usize - 1],
        }
    }
}

/// Takes out of a file's first lines the assertions that come before anything is told or offered.
fn take_leading_assertions(top: &mut Block) -> Block {
    let first_told = top.iter().position(|line| {
        matches!(
            line.statement,
            Statement::Prose(_)
                | Statement::Print(_)
                | Statement::Choice(_)
                | Statement::Gather(_)
                | Statement::Conditional(_)
                | Statement::Sequence(_)
        )
    });
    let leading = ..first_told.unwrap_or(top.len());
    top.extract_if(leading, |line| {
        matches!(line.statement, Statement::Assert(_))
    })
    .collect()
}
