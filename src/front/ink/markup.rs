//! Finds what the HTML and the tags of a file of Ink refer to.

use super::syntax::InkFile;
use super::syntax::ast::{Block, Line, Statement, visit};
use crate::front::{Markup, MarkupReader, Remark};
use crate::model::program::VertexName;
use crate::support::tags::{MEDIA_KEYS, media_address, split_tag};

/// The address of the picture or the sound that a tag names, unless a part of it varies.
fn media_of(line: &Line) -> Option<String> {
    let Statement::Tag(block) = &line.statement else {
        return None;
    };
    let mut text = String::new();
    for part in block {
        match &part.statement {
            Statement::Literal(words) => text.push_str(words),
            _ => return None,
        }
    }
    let (key, value) = split_tag(&text);
    MEDIA_KEYS
        .contains(&key.as_str())
        .then(|| media_address(value))
}

impl InkFile {
    /// The markup of the file's top, and that of each knot with its stitches.
    pub(super) fn markup(&self) -> Vec<Markup> {
        let mut all = Vec::new();
        self.add_markup(std::iter::once(&self.tree.top), None, &mut all);
        for knot in &self.tree.knots {
            let vertex = (!knot.is_function).then(|| VertexName::new(&knot.name.text));
            self.add_markup(knot.bodies(), vertex, &mut all);
        }
        all
    }

    fn add_markup<'a>(
        &self,
        blocks: impl Iterator<Item = &'a Block>,
        vertex: Option<VertexName>,
        all: &mut Vec<Markup>,
    ) {
        let mut reader = MarkupReader::default();
        let mut remarks = Vec::new();
        for block in blocks {
            visit(block, &mut |line| {
                let span = self.span_of(line.origin);
                match &line.statement {
                    Statement::Prose(id) => reader.push(&self.prose[id.index], span),
                    _ => reader.push_gap(),
                }
                remarks.extend(media_of(line).map(|url| (Remark::Address(url), span)));
            });
        }
        all.extend(reader.finish(&self.source, vertex.clone()));
        if !remarks.is_empty() {
            all.push(Markup { vertex, remarks });
        }
    }
}
