//! What a square's page shows of its map.

use std::collections::BTreeMap;

use html_escape::encode_text;
use serde::Serialize;

use super::{BlockId, BlockMap, STEPS, Square, Top};
use crate::digest::Digested;
use crate::language::{Direction, ModifierId};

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
    around: [Beside; 4],
    /// On a square that can be dark, the modifier that applies while it is not.
    while_lit: Option<ModifierId>,
}

#[derive(Clone, Copy, Debug, Serialize)]
enum Beside {
    Nothing,
    Block(Top),
    /// The author's own link may lead that way, to somewhere else.
    Untold,
}

impl BlockMap {
    pub(in crate::language) fn legend(&self) -> Digested<Legend> {
        Digested::new(Legend {
            picture_path: self.picture_path(),
            size: [self.width, self.height, self.layer_count()],
            names: self.types.iter().map(|(&id, kind)| (id, encode_text(&kind.name).into_owned())).collect(),
        })
    }

    pub(in crate::language) fn figure(
        &self,
        legend: &Digested<Legend>,
        square: Square,
        leads_elsewhere: impl Fn(Direction) -> bool,
        while_lit: Option<ModifierId>,
    ) -> Option<Figure> {
        let around = STEPS.map(|way| match self.beside(square, way).and_then(|next| self.top(next)) {
            _ if leads_elsewhere(way) => Beside::Untold,
            Some((top, _)) => Beside::Block(top),
            None => Beside::Nothing,
        });
        Some(Figure { legend: legend.clone(), square, top: self.top(square)?.0, around, while_lit })
    }
}

impl Figure {
    pub(crate) fn is_seen(&self, applies: impl FnOnce(ModifierId) -> bool) -> bool {
        self.while_lit.is_none_or(applies)
    }

    /// As HTML: in words, what the picture shows of the square and its neighbours.
    pub(crate) fn push_caption(&self, html: &mut String) {
        let (Square { row, column }, mut digits) = (self.square, itoa::Buffer::new());
        html.extend(["Column ", digits.format(column + 1)]);
        html.extend([", row ", digits.format(row + 1), ": ", &self.legend.names[&self.top.block], "."]);
        for (way, next) in [" North: ", " East: ", " South: ", " West: "].into_iter().zip(self.around) {
            let (name, layer) = match next {
                Beside::Nothing => ("nothing", self.top.layer),
                Beside::Block(top) => (self.legend.names[&top.block].as_str(), top.layer),
                Beside::Untold => continue,
            };
            let rise = match i16::from(layer) - i16::from(self.top.layer) {
                ..-1 => ", far below.",
                -1 => ", a step down.",
                0 => ".",
                1 => ", a step up.",
                2.. => ", high above.",
            };
            html.extend([way, name, rise]);
        }
    }
}
