//! Puts into words what a square's page shows of its map.

use std::fmt::Write;

use html_escape::encode_text;

use super::{BlockMap, STEPS, Square, Top};
use crate::fingerprint::Shared;
use crate::program::{Direction, Figure, Picture};

impl BlockMap {
    /// The caption leaves out each way in which the author's own link may lead somewhere else.
    pub(super) fn figure(
        &self,
        picture: &Shared<Picture>,
        square: Square,
        leads_elsewhere: impl Fn(Direction) -> bool,
    ) -> Option<Figure> {
        let ((here, _), name) = (self.top(square)?, |top: Top| encode_text(&self.types[&top.block].name));
        let mut caption = String::with_capacity(128);
        write!(caption, "Column {}, row {}: {}.", square.column + 1, square.row + 1, name(here)).ok();
        for (way, heading) in STEPS.into_iter().zip([" North: ", " East: ", " South: ", " West: "]) {
            let next = self.beside(square, way).and_then(|next| self.top(next)).map(|(top, _)| top);
            let rise = match next.map_or(0, |next| i16::from(next.layer) - i16::from(here.layer)) {
                ..-1 => ", far below.",
                -1 => ", a step down.",
                0 => ".",
                1 => ", a step up.",
                2.. => ", high above.",
            };
            if !leads_elsewhere(way) {
                caption.extend([heading, &next.map_or("nothing".into(), name), rise]);
            }
        }
        let pin = [square.column, square.row, here.layer];
        Some(Figure { picture: picture.clone(), pin, caption, shown_with: None })
    }
}
