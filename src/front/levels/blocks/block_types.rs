//! The built-in types of block, and the `block` forms that change them or add others.

use std::collections::BTreeMap;

use super::map::{BlockDescription, BlockId, BlockMap, BlockType, Colour};
use super::values::{Entry, Reader};
use crate::front::syntax::{Form, FormKind};

const BLOCK_KEYS: [&str; 4] = ["name", "color", "description", "stand"];

/// The types of block that every map starts with.
pub(super) fn built_in_types() -> BTreeMap<BlockId, BlockType> {
    let ground = |name: &str, colour: Colour| BlockType {
        name: name.to_owned(),
        colour,
        description: None,
        is_built_in: true,
        can_stand: true,
    };
    let water = BlockType {
        can_stand: false,
        ..ground("water", [70, 150, 240])
    };
    BTreeMap::from([
        (BlockId(2), ground("dirt", [150, 108, 70])),
        (BlockId(3), ground("grass", [112, 182, 84])),
        (BlockId(5), ground("stone", [170, 172, 178])),
        (BlockId(6), water),
    ])
}

/// A type of block whose `block` form is being read, and which may still lack a name or a colour.
struct BlockDraft {
    name: Option<String>,
    colour: Option<Colour>,
    description: Option<BlockDescription>,
    is_built_in: bool,
    can_stand: bool,
}

impl BlockDraft {
    fn blank() -> Self {
        Self {
            name: None,
            colour: None,
            description: None,
            is_built_in: false,
            can_stand: true,
        }
    }

    fn based_on(block: BlockType) -> Self {
        Self {
            name: Some(block.name),
            colour: Some(block.colour),
            description: block.description,
            is_built_in: block.is_built_in,
            can_stand: block.can_stand,
        }
    }

    fn finish(self) -> Option<BlockType> {
        Some(BlockType {
            name: self.name?,
            colour: self.colour?,
            description: self.description,
            is_built_in: self.is_built_in,
            can_stand: self.can_stand,
        })
    }
}

impl Reader<'_> {
    /// Reads the `block` form for the type `id`. A built-in type keeps whatever the form omits.
    pub(super) fn block_type(&mut self, map: &mut BlockMap, id: BlockId, form: Form) -> Option<()> {
        let whole = form.span();
        let FormKind::List(items) = form.kind else {
            return None;
        };
        let mut draft = match map.types.remove(&id) {
            Some(built_in) => BlockDraft::based_on(built_in),
            None => BlockDraft::blank(),
        };
        // The first two items are the word `block` and the type's number.
        for entry in items.into_iter().skip(2) {
            self.block_entry(&mut draft, entry)?;
        }
        let Some(block) = draft.finish() else {
            let hint = r##"write (block 7 (name "sand") (color "#e0c890"))"##;
            return self.refuse(whole, "a new block needs a name and a colour", hint);
        };
        map.types.insert(id, block);
        Some(())
    }

    fn block_entry(&mut self, draft: &mut BlockDraft, form: Form) -> Option<()> {
        let Entry { key, values } = self.entry(&form, &BLOCK_KEYS, "a block")?;
        match key {
            "name" => {
                let name = self.name(&form, values)?;
                // A renamed type loses the catalogue's words, so that snow is not called grass.
                if draft.name.as_ref() != Some(&name) {
                    draft.is_built_in = false;
                }
                draft.name = Some(name);
            }
            "color" => draft.colour = Some(self.colour(&form, values)?),
            "description" => {
                let html = self.description(&form, values)?;
                draft.description = Some(BlockDescription { html, form });
            }
            "stand" => draft.can_stand = self.can_stand(&form, values)?,
            _ => unreachable!("`{key}` is not among the keys of a block"),
        }
        Some(())
    }

    fn description(&mut self, form: &Form, values: &[Form]) -> Option<String> {
        let lines: Option<Vec<&str>> = values.iter().map(Form::text).collect();
        let Some(lines) = lines else {
            let message = "a description holds only text in double quotes";
            return self.refuse(form.span(), message, r#"write (description "Warm sand.")"#);
        };
        Some(lines.join("\n"))
    }

    fn can_stand(&mut self, form: &Form, values: &[Form]) -> Option<bool> {
        match values.first() {
            Some(answer) if answer.is("yes") => Some(true),
            Some(answer) if answer.is("no") => Some(false),
            _ => {
                let hint = "write (stand no) for a block that nobody can stand on";
                self.refuse(form.span(), "`stand` takes yes or no", hint)
            }
        }
    }
}
