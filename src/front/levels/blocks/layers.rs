//! Reads a map's `layer` forms into its blocks, and finds the highest block of each square.

use std::collections::BTreeSet;

use super::map::{BlockId, BlockMap, TopBlock};
use super::values::Reader;
use crate::front::syntax::Form;
use crate::support::diagnostic::{Code, Diagnostic, Span, counted, with_commas};

const MAX_LAYERS: usize = u8::MAX as usize;

/// A line of a layer that does not have as many numbers as the map is wide.
struct RaggedRow {
    first_number: Span,
    length: usize,
}

impl Reader<'_> {
    /// Fills `map.blocks` and `map.tops`. The map must have its dimensions and its types of block.
    pub(super) fn layers(&mut self, map: &mut BlockMap, layers: &[Form]) -> Option<()> {
        if let Some(extra) = layers.get(MAX_LAYERS) {
            let count = counted(layers.len() as u64, "layer");
            let message = format!("this map has {count}, and may have at most {MAX_LAYERS}");
            self.report(extra.span(), || Diagnostic::error(Code::Limit, message));
            return None;
        }
        let area = map.dimensions().area();
        map.tops = vec![None; area];

        let is_declared = declared_numbers(map);
        let mut unknown_words = BTreeSet::new();
        let mut has_wrong_size = false;
        let mut has_warned = false;
        let mut numbers = Vec::new();
        for (layer, form) in (0..=u8::MAX).zip(layers) {
            let (head, values) = form.items()?.split_first()?;
            numbers.clear();
            for value in values {
                value.push_spans(self.source, &mut numbers);
            }

            if numbers.len() != area {
                self.report_wrong_size(map, head.span(), &numbers);
                has_wrong_size = true;
            } else if !has_warned && let Some(row) = self.find_ragged_row(map, &numbers) {
                self.warn_of_ragged_row(map, &row);
                has_warned = true;
            }

            for (index, &span) in numbers.iter().enumerate() {
                let word = &self.source.text()[span.range()];
                if let Ok(number) = word.parse::<u8>()
                    && is_declared[usize::from(number)]
                {
                    let block = BlockId(number);
                    map.blocks.push(block);
                    if block != BlockId::EMPTY && index < area {
                        map.tops[index] = Some(TopBlock { block, layer, span });
                    }
                } else if unknown_words.insert(word) {
                    self.report(span, || describe_unknown_block(map, word));
                }
            }
        }
        if has_wrong_size || !unknown_words.is_empty() {
            return None;
        }
        Some(())
    }

    /// Finds the first line of the wrong length, in a layer that is laid out as a grid. A layer is
    /// a grid if it has a line for each row, or if it is an exact grid with its axes swapped.
    fn find_ragged_row(&self, map: &BlockMap, numbers: &[Span]) -> Option<RaggedRow> {
        let text = self.source.text().as_bytes();
        let width = usize::from(map.width);
        let height = usize::from(map.height);
        let lines: Vec<&[Span]> = numbers
            .chunk_by(|left, right| !text[left.end()..right.start()].contains(&b'\n'))
            .collect();
        let is_transposed = lines.len() == width && lines.iter().all(|line| line.len() == height);
        let is_grid = lines.len() > 1 && (lines.len() == height || is_transposed);
        if !is_grid {
            return None;
        }
        let line = lines.iter().find(|line| line.len() != width)?;
        Some(RaggedRow {
            first_number: line[0],
            length: line.len(),
        })
    }

    fn report_wrong_size(&mut self, map: &BlockMap, head: Span, numbers: &[Span]) {
        let area = map.dimensions().area();
        let message = format!(
            "this layer has {}, and needs {}",
            counted(numbers.len() as u64, "block"),
            with_commas(area as u64)
        );
        let mut size_hint = describe_size(map);
        if numbers.len() < area {
            size_hint.push_str("; write 0 where there is no block");
        }
        let row_hint = self.find_ragged_row(map, numbers).map(|row| {
            let line = self.source.line_of(row.first_number);
            format!("the row on line {line} has {}", row.length)
        });
        self.report(head, || {
            Diagnostic::error(Code::BadForm, message)
                .hint(size_hint)
                .hints(row_hint)
        });
    }

    fn warn_of_ragged_row(&mut self, map: &BlockMap, row: &RaggedRow) {
        let length = counted(row.length as u64, "block");
        let message = format!("this row has {length}, but {}", describe_size(map));
        let hint = "blocks are counted off row by row wherever the lines break, and the width \
                    comes first in `dimensions`";
        self.report(row.first_number, || {
            Diagnostic::error(Code::BadForm, message)
                .into_warning()
                .hint(hint)
        });
    }
}

/// Whether each number may stand in a layer. This is a table because a map has very many blocks.
fn declared_numbers(map: &BlockMap) -> [bool; 256] {
    std::array::from_fn(|number| {
        let id = BlockId(number as u8);
        id == BlockId::EMPTY || map.types.contains_key(&id)
    })
}

fn describe_size(map: &BlockMap) -> String {
    format!("the map is {} wide and {} high", map.width, map.height)
}

fn describe_unknown_block(map: &BlockMap, word: &str) -> Diagnostic {
    let known: Vec<String> = map
        .types
        .iter()
        .map(|(id, block)| format!("{} ({})", id.0, block.name))
        .collect();
    let known = known.join(", ");
    let error = Diagnostic::error(Code::UnknownName, format!("there is no block `{word}`"))
        .hint(format!("this map's blocks are 0 (empty), {known}"));
    match word.parse::<u8>() {
        Ok(number) => error.hint(format!(
            r##"add one with (block {number} (name "sand") (color "#e0c890"))"##
        )),
        Err(_) => error,
    }
}
