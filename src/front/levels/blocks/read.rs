//! A `define-map` form to a map.

use std::collections::BTreeSet;

use super::values::Reader;
use super::{BlockId, BlockMap, BlockType, Colour};
use crate::front::syntax::{Form, Kind};
use crate::model::program::VertexName;
use crate::support::diagnostic::{Diagnostics, Source};

pub(crate) const KEYS: [&str; 10] = [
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
/// A map's id is part of a file's name, so it has at most this many characters.
const LONGEST_ID: usize = 50;

const BUILT_IN: [(u8, &str, Colour, bool); 4] = [
    (2, "dirt", [150, 108, 70], true),
    (3, "grass", [112, 182, 84], true),
    (5, "stone", [170, 172, 178], true),
    (6, "water", [70, 150, 240], false),
];

/// The forms of a map that need all the others read first.
#[derive(Default)]
struct Later {
    dimensions: Option<[u8; 2]>,
    layers: Vec<Form>,
    squares: Vec<Form>,
    start: Option<Form>,
}

/// Gives `None` for a map that has an error.
pub(crate) fn read(source: &Source, form: Form, findings: &mut Diagnostics) -> Option<BlockMap> {
    let (mut reader, Kind::List(parts)) = (Reader { source, findings }, form.kind) else {
        return None;
    };
    let built_in = BUILT_IN.map(|(number, name, colour, can_stand)| {
        (
            BlockId(number),
            BlockType {
                name: name.to_owned(),
                colour,
                description: None,
                is_built_in: true,
                can_stand,
            },
        )
    });
    let (types, origin) = (built_in.into(), parts[0].origin);
    let (light_colour, light_direction) = ([255; 3], [-0.2, -0.8, 0.4]);
    let mut map = BlockMap {
        light_colour,
        light_direction,
        types,
        origin,
        ..BlockMap::default()
    };
    let (head, mut later, mut given, mut is_sound) =
        (map.origin.span, Later::default(), BTreeSet::new(), true);
    for part in parts.into_iter().skip(1) {
        is_sound &= reader
            .part((&mut map, &mut later), &mut given, part)
            .is_some();
    }
    is_sound.then_some(())?;
    let lacking = [
        ("name", r#"(name "The Blocky River")"#),
        ("dimensions", "(dimensions 10 10)"),
        ("layer", "(layer 2 2 6 …)"),
    ];
    if let Some((key, example)) = lacking
        .into_iter()
        .find(|&(key, _)| !given.contains(&(key, None)))
    {
        return reader.refuse(
            head,
            &format!("this map has no `{key}`"),
            &format!("give it {example}"),
        );
    }
    [map.width, map.height] = later.dimensions?;
    if map.id.as_str().is_empty() {
        map.id = id_from(&map.name);
    }
    reader.layers(&mut map, &later.layers)?;
    let landmarks: Vec<Option<()>> = later
        .squares
        .into_iter()
        .map(|square| reader.landmark(&mut map, square))
        .collect();
    landmarks.into_iter().collect::<Option<()>>()?;
    map.start = match &later.start {
        Some(form) => Some(reader.start(&map, form)?),
        None => map.squares().find(|&square| map.can_stand(square)),
    };
    Some(map)
}

/// Turns "The Blocky River" into `the-blocky-river`.
fn id_from(name: &str) -> VertexName {
    let plain = name.replace(['\'', '’'], "");
    let words: Vec<&str> = plain
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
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
        self.without_commas(values)?;
        let number = match (key, values.first()) {
            ("block", number) => {
                Some(self.byte(number.unwrap_or(&form), 1..=255, "a block's number")?)
            }
            _ => None,
        };
        if !given.insert((key, number)) && !["layer", "square"].contains(&key) {
            return self.refuse(
                form.span(),
                &format!("this `{key}` is given twice"),
                "keep one of them",
            );
        }
        match (key, values) {
            ("name", _) => (map.name, map.origin) = (self.name(&form, values)?, values[0].origin),
            ("background", _) => map.background = self.words(&form, key, values)?,
            ("light-color", _) => map.light_colour = self.colour(&form, values)?,
            ("light-direction", _) => map.light_direction = self.vector(&form, values)?,
            ("id", _) => {
                let id = values.first().and_then(Form::symbol).map(VertexName::new);
                let id = id.filter(|id| values.len() == 1 && id_from(id.as_str()) == *id);
                let hint = format!("write (id river), with at most {LONGEST_ID} characters");
                map.id = id.or_else(|| {
                    self.refuse(
                        form.span(),
                        "a map's id is one word of letters, digits and hyphens",
                        &hint,
                    )
                })?;
            }
            ("dimensions", [width, height]) => {
                let [width, height] = [(width, "a map's width"), (height, "a map's height")]
                    .map(|(size, what)| self.byte(size, 1..=255, what));
                later.dimensions = Some([width?, height?]);
            }
            ("dimensions", _) => {
                let hint = "write (dimensions 10 10)";
                return self.refuse(form.span(), "`dimensions` takes a width and a height", hint);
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
        let (whole, Kind::List(parts)) = (form.span(), form.kind) else {
            return None;
        };
        let old = map.types.remove(&id);
        let (mut name, mut colour) = old
            .as_ref()
            .map(|old| (old.name.clone(), old.colour))
            .unzip();
        let (mut description, mut is_built_in, mut can_stand) = old
            .map_or((None, false, true), |old| {
                (old.description, old.is_built_in, old.can_stand)
            });
        for part in parts.into_iter().skip(2) {
            match self.key(&part, &BLOCK_KEYS, "a block")? {
                ("name", values) => {
                    let new = self.name(&part, values)?;
                    // Snow is not described as grass.
                    is_built_in &= name.as_ref() == Some(&new);
                    name = Some(new);
                }
                ("color", values) => colour = Some(self.colour(&part, values)?),
                ("description", lines) => {
                    let lines = lines.iter().map(Form::text).collect::<Option<Vec<&str>>>();
                    let hint = r#"write (description "Warm sand.")"#;
                    let lines = lines.or_else(|| {
                        self.refuse(
                            part.span(),
                            "a description holds only text in double quotes",
                            hint,
                        )
                    })?;
                    description = Some((lines.join("\n"), part));
                }
                (_, values) => {
                    let answer = values
                        .first()
                        .and_then(|answer| answer.symbol())
                        .map(str::to_ascii_lowercase);
                    can_stand = match answer.as_deref() {
                        Some("yes") => true,
                        Some("no") => false,
                        _ => {
                            let hint = "write (stand no) for a block that nobody can stand on";
                            return self.refuse(part.span(), "`stand` takes yes or no", hint);
                        }
                    };
                }
            }
        }
        let Some((name, colour)) = name.zip(colour) else {
            let hint = r##"write (block 7 (name "sand") (color "#e0c890"))"##;
            return self.refuse(whole, "a new block needs a name and a colour", hint);
        };
        map.types.insert(
            id,
            BlockType {
                name,
                colour,
                description,
                is_built_in,
                can_stand,
            },
        );
        Some(())
    }
}
