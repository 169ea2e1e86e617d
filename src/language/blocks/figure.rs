//! What a square's page shows of its map.

use std::collections::BTreeMap;
use std::fmt::Write;

use html_escape::encode_text;
use serde::Serialize;

use super::{BlockId, BlockMap, STEPS, Square, Top};
use crate::digest::Digested;

/// What all pages of a map share. Light and colours are not in it, and so change only the picture.
#[derive(Debug, Serialize)]
pub(crate) struct Legend {
    pub(crate) picture_path: String,
    /// Columns, rows and layers.
    pub(crate) size: [u8; 3],
    /// As HTML.
    names: BTreeMap<BlockId, String>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Figure {
    pub(crate) legend: Digested<Legend>,
    pub(crate) square: Square,
    pub(crate) top: Top,
    /// For each of the [`STEPS`].
    around: [Option<Top>; 4],
}

impl BlockMap {
    pub(in crate::language) fn legend(&self) -> Digested<Legend> {
        Digested::new(Legend {
            picture_path: self.picture_path(),
            size: [self.width, self.height, self.layer_count()],
            names: self.types.iter().map(|(&id, kind)| (id, encode_text(&kind.name).into_owned())).collect(),
        })
    }

    pub(in crate::language) fn figure(&self, legend: &Digested<Legend>, square: Square) -> Option<Figure> {
        let around = STEPS.map(|way| Some(self.top(self.beside(square, way)?)?.0));
        Some(Figure { legend: legend.clone(), square, top: self.top(square)?.0, around })
    }
}

impl Figure {
    /// As HTML: in words, what the picture shows of the square and its neighbours.
    pub(crate) fn push_caption(&self, html: &mut String) {
        let Square { row, column } = self.square;
        write!(html, "Column {}, row {}: {}.", column + 1, row + 1, self.legend.names[&self.top.block]).ok();
        for (way, next) in [" North: ", " East: ", " South: ", " West: "].into_iter().zip(self.around) {
            let rise = match next.map_or(0, |next| i16::from(next.layer) - i16::from(self.top.layer)) {
                ..-1 => ", far below.",
                -1 => ", a step down.",
                0 => ".",
                1 => ", a step up.",
                2.. => ", high above.",
            };
            html.extend([way, next.map_or("nothing", |next| &self.legend.names[&next.block]), rise]);
        }
    }
}
