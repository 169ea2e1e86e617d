//! A `define-map` form to a map.

use std::collections::{BTreeMap, BTreeSet};

use super::values::Reader;
use super::{BlockId, BlockMap, BlockType, Colour, Landmark, Square, Top};
use crate::diagnostic::{Code, Diagnostic, Findings, Source, Span, counted, with_commas};
use crate::language::VertexName;
use crate::language::lower::{items, text};
use crate::syntax::{Form, Kind};

const KEYS: [&str; 10] = [
    "name",
    "id",
    "background",
    "light-color",
    "light-direction",
    "dimensions",
    "layer",
    "block",
    "start",
    "square",
];
const BLOCK_KEYS: [&str; 4] = ["name", "color", "description", "stand"];
/// In characters. It is part of a file's name.
const LONGEST_ID: usize = 50;

const BUILT_IN: [(u8, &str, Colour, &str, bool); 4] = [
    (2, "dirt", [150, 108, 70], "Bare earth.", true),
    (3, "grass", [112, 182, 84], "Grass.", true),
    (5, "stone", [170, 172, 178], "Bare stone.", true),
    (6, "water", [70, 150, 240], "Water.", false),
];

/// The forms of a map that need all the others read first.
#[derive(Default)]
struct Later {
    dimensions: Option<[u8; 2]>,
    layers: Vec<Form>,
    squares: Vec<Form>,
    start: Option<Form>,
}

/// `None` if it has an error.
pub(in crate::language) fn read(source: &Source, form: Form, findings: &mut Findings) -> Option<BlockMap> {
    let (mut reader, Kind::List(parts)) = (Reader { source, findings }, form.kind) else { return None };
    let built_in = BUILT_IN.map(|(number, name, colour, words, can_stand)| {
        (
            BlockId(number),
            BlockType { name: name.to_owned(), colour, description: (words.to_owned(), None), can_stand },
        )
    });
    let mut map = BlockMap {
        id: VertexName::new(""),
        name: String::new(),
        background: String::new(),
        light_colour: [255; 3],
        light_direction: [-0.2, -0.8, 0.4],
        width: 0,
        height: 0,
        types: built_in.into(),
        blocks: Vec::new(),
        tops: Vec::new(),
        start: None,
        landmarks: BTreeMap::new(),
        span: parts[0].span,
    };
    let (head, mut later, mut given, mut is_sound) = (map.span, Later::default(), BTreeSet::new(), true);
    for part in parts.into_iter().skip(1) {
        is_sound &= reader.part((&mut map, &mut later), &mut given, part).is_some();
    }
    is_sound.then_some(())?;
    let lacking = [
        ("name", r#"(name "The Blocky River")"#),
        ("dimensions", "(dimensions 10 10)"),
        ("layer", "(layer 2 2 6 …)"),
    ];
    if let Some((key, example)) = lacking.into_iter().find(|&(key, _)| !given.contains(&(key, None))) {
        return reader.refuse(head, &format!("this map has no `{key}`"), &format!("give it {example}"));
    }
    [map.width, map.height] = later.dimensions?;
    if map.id.as_str().is_empty() {
        map.id = id_from(&map.name);
    }
    reader.layers(&mut map, &later.layers)?;
    let landmarks: Vec<Option<()>> =
        later.squares.into_iter().map(|square| reader.landmark(&mut map, square)).collect();
    landmarks.into_iter().collect::<Option<()>>()?;
    map.start = match &later.start {
        Some(form) => Some(reader.start(&map, form)?),
        None => map.squares().find(|&square| map.can_stand(square)),
    };
    Some(map)
}

/// "The Blocky River" as `the-blocky-river`.
fn id_from(name: &str) -> VertexName {
    let plain = name.replace(['\'', '’'], "");
    let words: Vec<&str> =
        plain.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let id: String = words.join("-").chars().take(LONGEST_ID).collect();
    VertexName::new(if id.is_empty() { "map" } else { &id })
}

impl Reader<'_> {
    /// `given` has the keys so far, and for a `block` its number.
    fn part(
        &mut self,
        (map, later): (&mut BlockMap, &mut Later),
        given: &mut BTreeSet<(&str, Option<u8>)>,
        form: Form,
    ) -> Option<()> {
        let (key, values) = self.key(&form, &KEYS, "a map")?;
        let number = match (key, values.first()) {
            ("block", number) => Some(self.byte(number.unwrap_or(&form), 1..=255, "a block's number")?),
            _ => None,
        };
        if !given.insert((key, number)) && !["layer", "square"].contains(&key) {
            return self.refuse(form.span, &format!("this `{key}` is given twice"), "keep one of them");
        }
        match (key, values) {
            ("name", _) => (map.name, map.span) = (self.words(&form, key, values)?, values[0].span),
            ("background", _) => map.background = self.words(&form, key, values)?,
            ("light-color", _) => map.light_colour = self.colour(&form, values)?,
            ("light-direction", _) => map.light_direction = self.vector(&form, values)?,
            ("id", _) => {
                let id = values
                    .first()
                    .and_then(|id| self.symbol(id))
                    .map(VertexName::new)
                    .filter(|id| values.len() == 1 && id_from(id.as_str()) == *id);
                let hint = format!("write (id river), with at most {LONGEST_ID} characters");
                map.id = id.or_else(|| {
                    self.refuse(form.span, "a map's id is one word of letters, digits and hyphens", &hint)
                })?;
            }
            ("dimensions", [width, height]) => {
                let [width, height] = [(width, "a map's width"), (height, "a map's height")]
                    .map(|(size, what)| self.byte(size, 1..=255, what));
                later.dimensions = Some([width?, height?]);
            }
            ("dimensions", _) => {
                return self.refuse(
                    form.span,
                    "`dimensions` takes a width and a height",
                    "write (dimensions 10 10)",
                );
            }
            ("block", _) => self.block_type(map, BlockId(number?), form)?,
            ("layer", _) => later.layers.push(form),
            ("square", _) => later.squares.push(form),
            _ => later.start = Some(form),
        }
        Some(())
    }

    /// A built-in type keeps what is not given.
    fn block_type(&mut self, map: &mut BlockMap, id: BlockId, form: Form) -> Option<()> {
        let Kind::List(parts) = form.kind else { return None };
        let old = map.types.remove(&id);
        let (mut name, mut colour) = old.as_ref().map(|old| (old.name.clone(), old.colour)).unzip();
        let (mut description, mut can_stand) =
            old.map_or(((String::new(), None), true), |old| (old.description, old.can_stand));
        for part in parts.into_iter().skip(2) {
            match self.key(&part, &BLOCK_KEYS, "a block")? {
                ("name", values) => name = Some(self.words(&part, "name", values)?),
                ("color", values) => colour = Some(self.colour(&part, values)?),
                ("description", lines) => {
                    let lines = lines.iter().map(text).collect::<Option<Vec<&str>>>();
                    let hint = r#"write (description "Warm sand.")"#;
                    let lines = lines.or_else(|| {
                        self.refuse(part.span, "a description holds only text in double quotes", hint)
                    })?;
                    description = (lines.join("\n"), Some(part));
                }
                (_, values) => {
                    let answer =
                        values.first().and_then(|answer| self.symbol(answer)).map(str::to_ascii_lowercase);
                    can_stand = match answer.as_deref() {
                        Some("yes") => true,
                        Some("no") => false,
                        _ => {
                            return self.refuse(
                                part.span,
                                "`stand` takes yes or no",
                                "write (stand no) for a block that nobody can stand on",
                            );
                        }
                    };
                }
            }
        }
        let Some((name, colour)) = name.zip(colour) else {
            return self.refuse(
                form.span,
                "a new block needs a name and a colour",
                r##"write (block 7 (name "sand") (color "#e0c890"))"##,
            );
        };
        map.types.insert(id, BlockType { name, colour, description, can_stand });
        Some(())
    }

    fn layers(&mut self, map: &mut BlockMap, layers: &[Form]) -> Option<()> {
        if let Some(extra) = layers.get(usize::from(u8::MAX)) {
            let message =
                format!("this map has {}, and may have at most 255", counted(layers.len() as u64, "layer"));
            return self.report(extra.span, || Diagnostic::error(Code::Limit, message));
        }
        let area = usize::from(map.width) * usize::from(map.height);
        let is_known: [bool; 256] =
            std::array::from_fn(|number| number == 0 || map.types.contains_key(&BlockId(number as u8)));
        let (mut unknown, mut is_sound) = (BTreeSet::new(), true);
        map.tops = vec![None; area];
        for (layer, form) in (0..=u8::MAX).zip(layers) {
            let (head, numbers) = items(form)?.split_first()?;
            if numbers.len() != area {
                let message = format!(
                    "this layer has {}, and needs {}",
                    counted(numbers.len() as u64, "block"),
                    with_commas(area as u64)
                );
                let hint = format!(
                    "the map is {} wide and {} high; write 0 where there is no block",
                    map.width, map.height
                );
                is_sound &= self.refuse::<()>(head.span, &message, &hint).is_some();
            }
            for (at, number) in numbers.iter().enumerate() {
                let word = &self.source.text()[number.span.range()];
                match word.parse().ok().filter(|&value: &u8| is_known[usize::from(value)]).map(BlockId) {
                    Some(block) => {
                        map.blocks.push(block);
                        if block != BlockId::EMPTY && at < area {
                            map.tops[at] = Some((Top { block, layer }, number.span));
                        }
                    }
                    None if unknown.insert(word) => self.unknown_block(map, word, number.span),
                    None => {}
                }
            }
        }
        (is_sound && unknown.is_empty()).then_some(())
    }

    fn unknown_block(&mut self, map: &BlockMap, word: &str, span: Span) {
        self.report::<()>(span, || {
            let known: Vec<String> =
                map.types.iter().map(|(id, kind)| format!("{} ({})", id.0, kind.name)).collect();
            let declare = word
                .parse::<u8>()
                .ok()
                .map(|number| format!(r##"add one with (block {number} (name "sand") (color "#e0c890"))"##));
            Diagnostic::error(Code::UnknownName, format!("there is no block `{word}`"))
                .hint(format!("this map's blocks are 0 (empty), {}", known.join(", ")))
                .hints(declare)
        });
    }

    /// One that can be stood on.
    fn square(&mut self, map: &BlockMap, column: &Form, row: &Form) -> Option<Square> {
        let (across, down) =
            (self.byte(column, 1..=map.width, "the column"), self.byte(row, 1..=map.height, "the row"));
        let square = Square { column: across? - 1, row: down? - 1 };
        if !map.can_stand(square) {
            let what = map.top(square).map_or("empty", |(top, _)| &map.types[&top.block].name);
            let hint = "the column comes first, and both count from 1 at the top left";
            return self.refuse(
                (column.span.start..row.span.end).into(),
                &format!("nobody can stand on this square: it is {what}"),
                hint,
            );
        }
        Some(square)
    }

    fn landmark(&mut self, map: &mut BlockMap, form: Form) -> Option<()> {
        let Kind::List(mut parts) = form.kind else { return None };
        let [_, column, row, rest @ ..] = &parts[..] else {
            return self.refuse(
                form.span,
                "a square starts with its column and its row",
                r#"write (square 4 7 ford ("Shallows."))"#,
            );
        };
        let (square, position) =
            (self.square(map, column, row)?, Span::from(column.span.start..row.span.end));
        let named = rest.first().and_then(|name| Some((VertexName::new(self.symbol(name)?), name.span)));
        let forms = parts.split_off(3 + usize::from(named.is_some()));
        let (name, head) = named.map_or((None, position), |(name, span)| (Some(name), span));
        match map.landmarks.insert(square, Landmark { name, whole: form.span, head, forms }) {
            Some(first) => {
                let hint =
                    format!("the first is on line {}; put all of it in one", self.source.line_of(first.head));
                self.refuse(position, "this square is given twice", &hint)
            }
            None => Some(()),
        }
    }

    fn start(&mut self, map: &BlockMap, form: &Form) -> Option<Square> {
        match &items(form)?[1..] {
            [column, row] => self.square(map, column, row),
            [name] if self.symbol(name).is_some() => {
                let name = VertexName::new(self.symbol(name)?);
                let found = map.landmarks.iter().find(|(_, landmark)| landmark.name.as_ref() == Some(&name));
                found.map(|(&square, _)| square).or_else(|| {
                    let names =
                        map.landmarks.values().filter_map(|landmark| Some(landmark.name.as_ref()?.as_str()));
                    let error = Diagnostic::error(
                        Code::UnknownName,
                        format!("this map has no square named `{name}`"),
                    );
                    self.report(form.span, || error.suggest(name.as_str(), names))
                })
            }
            _ => self.refuse(
                form.span,
                "`start` takes a column and a row, or a square's name",
                "write (start 1 10)",
            ),
        }
    }
}
