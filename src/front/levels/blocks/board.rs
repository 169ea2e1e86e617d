//! A map's layers, and the squares that its author names.

use std::collections::BTreeSet;

use super::outline::square_named;
use super::values::Reader;
use super::{BlockId, BlockMap, Landmark, Square, Top};
use crate::front::syntax::{Form, Kind};
use crate::model::program::VertexName;
use crate::support::diagnostic::{Code, Diagnostic, Span, counted, with_commas};

impl Reader<'_> {
    pub(super) fn layers(&mut self, map: &mut BlockMap, layers: &[Form]) -> Option<()> {
        if let Some(extra) = layers.get(usize::from(u8::MAX)) {
            let message = format!(
                "this map has {}, and may have at most 255",
                counted(layers.len() as u64, "layer")
            );
            return self.report(extra.span(), || Diagnostic::error(Code::Limit, message));
        }
        let area = usize::from(map.width) * usize::from(map.height);
        let is_known: [bool; 256] = std::array::from_fn(|number| {
            number == 0 || map.types.contains_key(&BlockId(number as u8))
        });
        let (mut unknown, mut is_sound, mut has_warned) = (BTreeSet::new(), true, false);
        let size = format!("the map is {} wide and {} high", map.width, map.height);
        map.tops = vec![None; area];
        let mut numbers = Vec::new();
        for (layer, form) in (0..=u8::MAX).zip(layers) {
            let (head, rest) = form.items()?.split_first()?;
            numbers.clear();
            rest.iter()
                .for_each(|part| part.spread(self.source, &mut numbers));
            if numbers.len() != area {
                let (has, needs) = (
                    counted(numbers.len() as u64, "block"),
                    with_commas(area as u64),
                );
                let message = format!("this layer has {has}, and needs {needs}");
                let zeros = if numbers.len() < area {
                    "; write 0 where there is no block"
                } else {
                    ""
                };
                let row = self.odd_row(map, &numbers).map(|(first, count)| {
                    format!("the row on line {} has {count}", self.source.line_of(first))
                });
                let error =
                    Diagnostic::error(Code::BadForm, message).hint(format!("{size}{zeros}"));
                is_sound &= self
                    .report::<()>(head.span(), || error.hints(row))
                    .is_some();
            } else if let Some((first, count)) = self.odd_row(map, &numbers).filter(|_| !has_warned)
            {
                let message = format!(
                    "this row has {}, but {size}",
                    counted(count as u64, "block")
                );
                let hint = "blocks are counted off row by row wherever the lines break, and the width comes first in `dimensions`";
                self.report::<()>(first, || {
                    Diagnostic::error(Code::BadForm, message)
                        .into_warning()
                        .hint(hint)
                });
                has_warned = true;
            }
            for (at, &number) in numbers.iter().enumerate() {
                let word = &self.source.text()[number.range()];
                match word
                    .parse()
                    .ok()
                    .filter(|&value: &u8| is_known[usize::from(value)])
                    .map(BlockId)
                {
                    Some(block) => {
                        map.blocks.push(block);
                        if block != BlockId::EMPTY && at < area {
                            map.tops[at] = Some((Top { block, layer }, number));
                        }
                    }
                    None if unknown.insert(word) => self.unknown_block(map, word, number),
                    None => {}
                }
            }
        }
        (is_sound && unknown.is_empty()).then_some(())
    }

    /// The start and the length of the first line that is no row, in a layer that is written as a picture.
    fn odd_row(&self, map: &BlockMap, numbers: &[Span]) -> Option<(Span, usize)> {
        let (text, [width, height]) = (
            self.source.text().as_bytes(),
            [map.width, map.height].map(usize::from),
        );
        let share_line = |a: &Span, b: &Span| !text[a.end()..b.start()].contains(&b'\n');
        let lines: Vec<&[Span]> = numbers.chunk_by(share_line).collect();
        let is_turned = lines.len() == width && lines.iter().all(|line| line.len() == height);
        let odd = lines.iter().find(|line| line.len() != width)?;
        (lines.len() > 1 && (lines.len() == height || is_turned)).then(|| (odd[0], odd.len()))
    }

    fn unknown_block(&mut self, map: &BlockMap, word: &str, span: Span) {
        self.report::<()>(span, || {
            let known: Vec<String> = map
                .types
                .iter()
                .map(|(id, kind)| format!("{} ({})", id.0, kind.name))
                .collect();
            let declare = word.parse::<u8>().ok().map(|number| {
                format!(r##"add one with (block {number} (name "sand") (color "#e0c890"))"##)
            });
            Diagnostic::error(Code::UnknownName, format!("there is no block `{word}`"))
                .hint(format!(
                    "this map's blocks are 0 (empty), {}",
                    known.join(", ")
                ))
                .hints(declare)
        });
    }

    /// Reads the position of a square that can be stood on.
    fn square(&mut self, map: &BlockMap, column: &Form, row: &Form) -> Option<Square> {
        let (across, down) = (
            self.byte(column, 1..=map.width, "the column"),
            self.byte(row, 1..=map.height, "the row"),
        );
        let square = Square {
            column: across? - 1,
            row: down? - 1,
        };
        if !map.can_stand(square) {
            let hint = "the column comes first, and both count from 1 at the top left";
            let message = format!(
                "nobody can stand on this square: it is {}",
                map.surface(square)
            );
            return self.refuse(
                (column.span().start()..row.span().end()).into(),
                &message,
                hint,
            );
        }
        Some(square)
    }

    pub(super) fn landmark(&mut self, map: &mut BlockMap, form: Form) -> Option<()> {
        let (whole, Kind::List(mut parts)) = (form.span(), form.kind) else {
            return None;
        };
        let [_, column, row, rest @ ..] = &parts[..] else {
            let hint = r#"write (square 4 7 ford ("Shallows."))"#;
            return self.refuse(whole, "a square starts with its column and its row", hint);
        };
        let (square, position) = (
            self.square(map, column, row)?,
            Span::from(column.span().start()..row.span().end()),
        );
        let named = rest
            .first()
            .and_then(|name| Some((VertexName::new(name.symbol()?), name.span())));
        let is_phrase = match rest {
            [_, second, ..] if named.is_some() => second.symbol().is_some(),
            [first, second, ..] => {
                first.text().is_some()
                    && second
                        .items()
                        .and_then(<[Form]>::first)
                        .and_then(Form::text)
                        .is_some()
            }
            _ => false,
        };
        if is_phrase {
            let hint = "join words with hyphens, as in old-boat";
            return self.refuse(
                rest[0].span(),
                "a square's name is one word, without quotes",
                hint,
            );
        }
        let forms = parts.split_off(3 + usize::from(named.is_some()));
        let (name, head) = named.map_or((None, position), |(name, span)| (Some(name), span));
        match map.landmarks.insert(
            square,
            Landmark {
                name,
                whole,
                head,
                forms,
            },
        ) {
            Some(first) => {
                let hint = format!(
                    "the first is on line {}; put all of it in one",
                    self.source.line_of(first.head)
                );
                self.refuse(position, "this square is given twice", &hint)
            }
            None => Some(()),
        }
    }

    pub(super) fn start(&mut self, map: &BlockMap, form: &Form) -> Option<Square> {
        let name = match &form.items()?[1..] {
            [column, row] => return self.square(map, column, row),
            [name] if let Some(name) = name.symbol() => VertexName::new(name),
            _ => {
                let message = "`start` takes a column and a row, or a square's name";
                return self.refuse(form.span(), message, "write (start 1 10)");
            }
        };
        let named = || {
            map.landmarks
                .iter()
                .filter_map(|(&square, own)| Some((square, own.name.as_ref()?)))
        };
        let found = named()
            .find(|(_, own)| **own == name)
            .map(|(square, _)| square);
        let placed = square_named(&map.id, [map.width, map.height], &name).flatten();
        found
            .or(placed.filter(|&square| map.can_stand(square)))
            .or_else(|| {
                let error = Diagnostic::error(
                    Code::UnknownName,
                    format!("this map has no square named `{name}`"),
                );
                self.report(form.span(), || {
                    error.suggest(name.as_str(), named().map(|(_, own)| own.as_str()))
                })
            })
    }
}
