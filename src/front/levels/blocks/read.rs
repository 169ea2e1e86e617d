//! Reads a `define-map` form into a [`BlockMap`].

use std::collections::BTreeSet;

use super::block_types::built_in_types;
use super::map::{BlockId, BlockMap, Dimensions};
use super::values::{Entry, Reader};
use crate::front::syntax::{Form, FormKind};
use crate::model::program::VertexName;
use crate::support::diagnostic::{Diagnostics, Source, Span};

/// The keys that the entries of a map may start with.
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

/// The keys that every map must have, each with an example.
const REQUIRED_KEYS: [(&str, &str); 3] = [
    ("name", r#"(name "The Blocky River")"#),
    ("dimensions", "(dimensions 10 10)"),
    ("layer", "(layer 2 2 6 …)"),
];

/// The limit on the characters in a map's id, which becomes part of a file's name.
const MAX_ID_LENGTH: usize = 50;

/// A map whose entries are being read. They may come in any order, so those that depend on other
/// entries are put aside until all have been seen.
#[derive(Default)]
struct MapDraft {
    map: BlockMap,
    seen_keys: BTreeSet<&'static str>,
    seen_blocks: BTreeSet<BlockId>,
    dimensions: Option<Dimensions>,
    layers: Vec<Form>,
    squares: Vec<Form>,
    start: Option<Form>,
}

/// Reads a `define-map` form, which the caller knows to be a list that starts with that word.
/// Throughout this file, `None` means that an error has been reported.
pub(crate) fn read(source: &Source, form: Form, diagnostics: &mut Diagnostics) -> Option<BlockMap> {
    let FormKind::List(items) = form.kind else {
        return None;
    };
    let mut items = items.into_iter();
    let head = items.next()?;
    let mut draft = MapDraft {
        map: BlockMap {
            // Unless the author says otherwise, white light falls at a slant.
            light_colour: [255; 3],
            light_direction: [-0.2, -0.8, 0.4],
            types: built_in_types(),
            origin: head.origin,
            ..BlockMap::default()
        },
        ..MapDraft::default()
    };
    let mut reader = Reader {
        source,
        diagnostics,
    };

    let mut has_error = false;
    for entry in items {
        has_error |= reader.map_entry(&mut draft, entry).is_none();
    }
    if has_error {
        return None;
    }
    reader.check_required_keys(&draft, head.span())?;
    reader.finish_map(draft)
}

/// Turns "The Blocky River" into `the-blocky-river`.
fn id_from_name(name: &str) -> VertexName {
    let without_apostrophes = name.replace(['\'', '’'], "");
    let words: Vec<&str> = without_apostrophes
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let id: String = words.join("-").chars().take(MAX_ID_LENGTH).collect();
    VertexName::new(if id.is_empty() { "map" } else { &id })
}

impl Reader<'_> {
    fn map_entry(&mut self, draft: &mut MapDraft, form: Form) -> Option<()> {
        let Entry { key, values } = self.entry(&form, &KEYS, "a map")?;
        self.forbid_commas(values)?;
        if key == "block" {
            // If the number is missing, the error points at the whole entry.
            let number = values.first().unwrap_or(&form);
            let id = BlockId(self.byte(number, 1..=255, "a block's number")?);
            if !draft.seen_blocks.insert(id) {
                return self.refuse_duplicate(&form, key);
            }
            return self.block_type(&mut draft.map, id, form);
        }

        let is_first = draft.seen_keys.insert(key);
        if !is_first && !matches!(key, "layer" | "square") {
            return self.refuse_duplicate(&form, key);
        }
        let map = &mut draft.map;
        match key {
            "name" => {
                map.name = self.name(&form, values)?;
                map.origin = values[0].origin;
            }
            "id" => map.id = self.id(&form, values)?,
            "background" => map.background = self.text(&form, key, values)?,
            "light-color" => map.light_colour = self.colour(&form, values)?,
            "light-direction" => map.light_direction = self.vector(&form, values)?,
            "dimensions" => draft.dimensions = Some(self.dimensions(&form, values)?),
            "layer" => draft.layers.push(form),
            "square" => draft.squares.push(form),
            "start" => draft.start = Some(form),
            _ => unreachable!("`{key}` is not among the keys of a map"),
        }
        Some(())
    }

    fn refuse_duplicate(&mut self, form: &Form, key: &str) -> Option<()> {
        let message = format!("this `{key}` is given twice");
        self.refuse(form.span(), &message, "keep one of them")
    }

    fn id(&mut self, form: &Form, values: &[Form]) -> Option<VertexName> {
        // An id is valid if it needs none of the cleaning that a map's name gets.
        if let [only] = values
            && let Some(id) = only.symbol().map(VertexName::new)
            && id_from_name(id.as_str()) == id
        {
            return Some(id);
        }
        let message = "a map's id is one word of letters, digits and hyphens";
        let hint = format!("write (id river), with at most {MAX_ID_LENGTH} characters");
        self.refuse(form.span(), message, &hint)
    }

    fn dimensions(&mut self, form: &Form, values: &[Form]) -> Option<Dimensions> {
        let [width, height] = values else {
            let message = "`dimensions` takes a width and a height";
            return self.refuse(form.span(), message, "write (dimensions 10 10)");
        };
        let width = self.byte(width, 1..=255, "a map's width");
        let height = self.byte(height, 1..=255, "a map's height");
        Some(Dimensions {
            width: width?,
            height: height?,
        })
    }

    /// Reports the first key that the map lacks, at `head`.
    fn check_required_keys(&mut self, draft: &MapDraft, head: Span) -> Option<()> {
        for (key, example) in REQUIRED_KEYS {
            if !draft.seen_keys.contains(key) {
                let message = format!("this map has no `{key}`");
                return self.refuse(head, &message, &format!("give it {example}"));
            }
        }
        Some(())
    }

    /// Reads the entries that were put aside: the layers, then the squares, then the start.
    fn finish_map(&mut self, draft: MapDraft) -> Option<BlockMap> {
        let mut map = draft.map;
        let dimensions = draft.dimensions?;
        map.width = dimensions.width;
        map.height = dimensions.height;
        if map.id.as_str().is_empty() {
            map.id = id_from_name(&map.name);
        }
        self.layers(&mut map, &draft.layers)?;

        let mut has_error = false;
        for form in draft.squares {
            has_error |= self.described_square(&mut map, form).is_none();
        }
        if has_error {
            return None;
        }

        if let Some([_, name]) = draft.start.as_ref().and_then(|form| form.items()) {
            map.start_name = Some(name.origin);
        }
        map.start = match &draft.start {
            Some(form) => Some(self.start(&map, form)?),
            None => map.squares().find(|&square| map.can_stand(square)),
        };
        Some(map)
    }
}
