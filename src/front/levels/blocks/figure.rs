//! Makes the figure on a square's page: a pin on the map's picture, and a caption that puts the
//! square's position and its neighbours into words.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use html_escape::encode_text;

use super::map::{BlockId, BlockMap, COMPASS, Square, TopBlock};
use crate::front::language::{Language, Slots};
use crate::model::program::{Direction, Figure, Picture};
use crate::support::diagnostic::capitalised;
use crate::support::fingerprint::Shared;

/// The catalogue's keys for a neighbour, from two or more blocks lower to two or more higher.
const RISE_KEYS: [&str; 5] = [
    "map-far-below",
    "map-step-down",
    "map-level",
    "map-step-up",
    "map-high-above",
];

/// Makes the figures of one map, and keeps what they have in common.
pub(super) struct Figures<'a> {
    map: &'a BlockMap,
    language: &'a Language,
    picture: Shared<Picture>,
    words: BTreeMap<BlockId, BlockWords>,
}

/// The words for one type of block, as HTML.
struct BlockWords {
    name: String,
    /// A cache of the sentences for the block as a neighbour, by direction and then by rise.
    neighbour_sentences: [[OnceCell<String>; RISE_KEYS.len()]; COMPASS.len()],
}

impl BlockWords {
    fn new(name: String) -> Self {
        Self {
            name,
            neighbour_sentences: Default::default(),
        }
    }
}

impl<'a> Figures<'a> {
    pub(super) fn new(map: &'a BlockMap, language: &'a Language) -> Self {
        let mut words = BTreeMap::new();
        for (&id, block) in &map.types {
            let name = if block.is_built_in {
                language.html(&format!("block-{}", block.name))
            } else {
                encode_text(&block.name).into_owned()
            };
            words.insert(id, BlockWords::new(name));
        }
        words.insert(BlockId::EMPTY, BlockWords::new(language.html("block-none")));
        let picture = Picture {
            path: map.picture_path(),
            size: [map.width, map.height, map.layer_count()],
            label: language.text("map-label"),
        };
        Self {
            map,
            language,
            picture: Shared::new(picture),
            words,
        }
    }

    /// The figure of a square that has a block. The caption leaves out each direction for which
    /// `leads_elsewhere` holds, because there the author's own link may not lead to the neighbour.
    pub(super) fn of(
        &self,
        square: Square,
        leads_elsewhere: impl Fn(Direction) -> bool,
    ) -> Option<Figure> {
        let top = self.map.top(square)?;
        let slots = Slots::default()
            .with("column", (square.column + 1).to_string())
            .with("row", (square.row + 1).to_string())
            .with("block", &self.words[&top.block].name);
        let mut caption = self.language.format("map-here", &slots);
        for (compass_index, direction) in COMPASS.into_iter().enumerate() {
            if !leads_elsewhere(direction) {
                let sentence = self.describe_neighbour(square, top, compass_index);
                self.push_sentence(&mut caption, sentence);
            }
        }
        let is_pin_hidden = self.map.is_hidden(square, top.layer);
        if is_pin_hidden {
            self.push_sentence(&mut caption, &self.language.html("map-hidden"));
        }
        Some(Figure {
            picture: self.picture.clone(),
            pin: [square.column, square.row, top.layer],
            is_pin_hidden,
            caption,
            shown_with: None,
        })
    }

    /// The sentence for what lies beside `square`, whose highest block is `top`. Where there is no
    /// block or the map ends, the neighbour counts as level and empty.
    fn describe_neighbour(&self, square: Square, top: TopBlock, compass_index: usize) -> &str {
        let direction = COMPASS[compass_index];
        let neighbour = self.map.neighbour(square, direction);
        let neighbour = neighbour.and_then(|next| self.map.top(next));
        let block = neighbour.map_or(BlockId::EMPTY, |next| next.block);
        let rise = neighbour.map_or(0, |next| i16::from(next.layer) - i16::from(top.layer));
        let rise_index = (rise.clamp(-2, 2) + 2) as usize;

        let words = &self.words[&block];
        words.neighbour_sentences[compass_index][rise_index].get_or_init(|| {
            let direction_name = self.language.of_direction("name", direction);
            let slots = Slots::default()
                .with("way", capitalised(&direction_name))
                .with("block", &words.name);
            self.language.format(RISE_KEYS[rise_index], &slots)
        })
    }

    fn push_sentence(&self, caption: &mut String, sentence: &str) {
        if !self.language.typography().is_unspaced {
            caption.push(' ');
        }
        caption.push_str(sentence);
    }
}
