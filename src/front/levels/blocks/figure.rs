//! Puts into words what a square's page shows of its map.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use html_escape::encode_text;

use super::{BlockId, BlockMap, STEPS, Square};
use crate::front::language::{Language, Slots};
use crate::model::program::{Direction, Figure, Picture};
use crate::support::diagnostic::capitalised;
use crate::support::fingerprint::Shared;

/// The catalogue's keys for a neighbour, from two or more blocks lower to two or more higher.
const RISES: [&str; 5] = [
    "map-far-below",
    "map-step-down",
    "map-level",
    "map-step-up",
    "map-high-above",
];

/// What the figures of one map have in common.
pub(super) struct Figures<'a> {
    map: &'a BlockMap,
    language: &'a Language,
    picture: Shared<Picture>,
    blocks: BTreeMap<BlockId, BlockWords>,
}

struct BlockWords {
    name: String,
    /// The sentence for it as a neighbour, for each of the [`STEPS`] and the [`RISES`].
    beside: [[OnceCell<String>; 5]; 4],
}

impl<'a> Figures<'a> {
    pub(super) fn new(map: &'a BlockMap, language: &'a Language) -> Self {
        let names = map
            .types
            .iter()
            .map(|(&id, block)| match block.is_built_in {
                true => (id, language.html(&format!("block-{}", block.name))),
                false => (id, encode_text(&block.name).into_owned()),
            });
        let names = names.chain([(BlockId::EMPTY, language.html("block-none"))]);
        let blocks = names
            .map(|(id, name)| {
                (
                    id,
                    BlockWords {
                        name,
                        beside: Default::default(),
                    },
                )
            })
            .collect();
        let (size, label) = (
            [map.width, map.height, map.layer_count()],
            language.text("map-label"),
        );
        Self {
            map,
            language,
            picture: Shared::new(Picture {
                path: map.picture_path(),
                size,
                label,
            }),
            blocks,
        }
    }

    /// The caption leaves out each way in which the author's own link may lead somewhere else.
    pub(super) fn of(
        &self,
        square: Square,
        leads_elsewhere: impl Fn(Direction) -> bool,
    ) -> Option<Figure> {
        let (Self { map, language, .. }, (here, _)) = (self, self.map.top(square)?);
        let slots = Slots::default()
            .with("column", (square.column + 1).to_string())
            .with("row", (square.row + 1).to_string());
        let mut caption = language.format(
            "map-here",
            &slots.with("block", &self.blocks[&here.block].name),
        );
        let gap = if language.typography().is_unspaced {
            ""
        } else {
            " "
        };
        for (step, way) in STEPS
            .into_iter()
            .enumerate()
            .filter(|&(_, way)| !leads_elsewhere(way))
        {
            let next = map
                .beside(square, way)
                .and_then(|next| map.top(next))
                .map(|(top, _)| top);
            let rise = next.map_or(0, |next| i16::from(next.layer) - i16::from(here.layer));
            let (rise, block) = (
                (rise.clamp(-2, 2) + 2) as usize,
                &self.blocks[&next.map_or(BlockId::EMPTY, |top| top.block)],
            );
            let sentence = block.beside[step][rise].get_or_init(|| {
                let slots =
                    Slots::default().with("way", capitalised(&language.of_direction("name", way)));
                language.format(RISES[rise], &slots.with("block", &block.name))
            });
            caption.extend([gap, sentence]);
        }
        let is_pin_hidden = map.is_hidden(square, here.layer);
        if is_pin_hidden {
            caption.extend([gap, &language.html("map-hidden")]);
        }
        let pin = [square.column, square.row, here.layer];
        Some(Figure {
            picture: self.picture.clone(),
            pin,
            is_pin_hidden,
            caption,
            shown_with: None,
        })
    }
}
