//! Attributes: the forms that say what an item is like and where it may be, such as `(fixed)` and
//! `(in cellar)`.

use crate::front::levels::core::look_up;
use crate::front::levels::world::item::Latch;
use crate::front::levels::world::{ItemId, ItemKind, Relation, World};
use crate::front::syntax::Form;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Attribute {
    Start(Relation),
    Nowhere,
    Rests,
    Fixed,
    Wearable,
    Holds,
    Transparent,
    Latch(Latch),
    LockedBy,
    Lightable,
    Lit,
    Glows,
    Source,
    Vessel,
    FullOf,
    Between,
    Route,
    Script,
}

/// Each attribute with its word, in the order in which an error lists them.
pub(super) const ATTRIBUTES: [(&str, Attribute); 23] = [
    ("in", Attribute::Start(Relation::In)),
    ("on", Attribute::Start(Relation::On)),
    ("of", Attribute::Start(Relation::Of)),
    ("part-of", Attribute::Start(Relation::PartOf)),
    ("nowhere", Attribute::Nowhere),
    ("rests", Attribute::Rests),
    ("fixed", Attribute::Fixed),
    ("wearable", Attribute::Wearable),
    ("holds", Attribute::Holds),
    ("transparent", Attribute::Transparent),
    ("open", Attribute::Latch(Latch::Open)),
    ("closed", Attribute::Latch(Latch::Closed)),
    ("locked", Attribute::Latch(Latch::Locked)),
    ("locked-by", Attribute::LockedBy),
    ("lightable", Attribute::Lightable),
    ("lit", Attribute::Lit),
    ("glows", Attribute::Glows),
    ("source", Attribute::Source),
    ("vessel", Attribute::Vessel),
    ("full-of", Attribute::FullOf),
    ("between", Attribute::Between),
    ("route", Attribute::Route),
    ("script", Attribute::Script),
];

impl Attribute {
    /// How the attribute is written, for the hint of an error.
    pub(super) fn example(self) -> &'static str {
        match self {
            Self::Start(Relation::In) => "(in cellar)",
            Self::Start(Relation::On) => "(on table)",
            Self::Start(Relation::Of) => "(of player)",
            Self::Start(Relation::PartOf) => "(part-of cellar)",
            Self::Nowhere => "(nowhere)",
            Self::Rests => "(rests cellar (on hook))",
            Self::Fixed => "(fixed)",
            Self::Wearable => "(wearable)",
            Self::Holds => "(holds in), (holds on) or (holds in on)",
            Self::Transparent => "(transparent)",
            Self::Latch(Latch::Open) => "(open)",
            Self::Latch(Latch::Closed) => "(closed)",
            Self::Latch(Latch::Locked) => "(locked), or (locked-by iron-key)",
            Self::LockedBy => "(locked-by iron-key)",
            Self::Lightable => "(lightable)",
            Self::Lit => "(lit)",
            Self::Glows => "(glows)",
            Self::Source => "(source water)",
            Self::Vessel => "(vessel water oil)",
            Self::FullOf => "(full-of water)",
            Self::Between => "(between gully D crypt)",
            Self::Route => "(route hall pantry yard)",
            Self::Script => r#"(script hall (pantry "He counts the spoons."))"#,
        }
    }

    /// Whether an item may have this attribute.
    pub(super) fn applies_to(self, world: &World, id: ItemId) -> bool {
        let kind = world[id].kind;
        if id == ItemId::PLAYER || matches!(kind, ItemKind::Substance | ItemKind::Topic) {
            return false;
        }
        match self {
            Self::Between => kind == ItemKind::Door,
            Self::Route | Self::Script => kind == ItemKind::Actor,
            Self::Latch(_) | Self::LockedBy => kind != ItemKind::Actor,
            Self::Start(_) | Self::Nowhere | Self::Rests | Self::Glows => kind != ItemKind::Door,
            _ => kind == ItemKind::Thing,
        }
    }

    pub(super) fn accepts_argument_count(self, count: usize) -> bool {
        match self {
            Self::Start(Relation::PartOf)
            | Self::Rests
            | Self::Holds
            | Self::Source
            | Self::Vessel
            | Self::Route
            | Self::Script => count > 0,
            Self::Start(_) | Self::LockedBy | Self::FullOf => count == 1,
            Self::Between => count == 3,
            _ => count == 0,
        }
    }

    /// Whether the attribute says where an item starts.
    pub(super) fn gives_start(self) -> bool {
        matches!(
            self,
            Self::Start(_) | Self::Nowhere | Self::Between | Self::Route | Self::Script
        )
    }
}

/// An attribute as it is written. It applies to its item, and has a fit number of arguments.
pub(super) struct AttributeForm<'f> {
    pub(super) attribute: Attribute,
    pub(super) form: &'f Form,
    pub(super) arguments: &'f [Form],
}

/// The valid attributes among an item's forms. This reports nothing about the other forms.
pub(super) fn valid_attributes<'f>(
    world: &World,
    id: ItemId,
    forms: &'f [Form],
) -> Vec<AttributeForm<'f>> {
    let mut attributes = Vec::new();
    for form in forms {
        if let Some(call) = form.call()
            && let Some(attribute) = look_up(&ATTRIBUTES, call.word)
            && attribute.applies_to(world, id)
            && attribute.accepts_argument_count(call.arguments.len())
        {
            attributes.push(AttributeForm {
                attribute,
                form,
                arguments: call.arguments,
            });
        }
    }
    attributes
}
