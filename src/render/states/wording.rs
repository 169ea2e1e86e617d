//! A vertex's words, made ready for its pages.

use std::borrow::Cow;
use std::sync::Arc;

use html_escape::encode_text;

use crate::language::{Message, ModifierProse, Placement, VertexProse};
use crate::render::frame::Template;
use crate::render::scene::Scene;

/// Of one modifier.
#[derive(Default)]
pub(super) struct Passage<'a> {
    pub(super) description: Cow<'a, str>,
    pub(super) prefix: Cow<'a, str>,
    pub(super) label: Cow<'a, str>,
    pub(super) suffix: Cow<'a, str>,
    pub(super) placement: Placement,
    /// Of a message that is the same in every state.
    pub(super) message: Option<blake3::Hash>,
}

impl<'a> Passage<'a> {
    fn new(modifier: &'a ModifierProse, frame: &Template<'_>) -> Self {
        let description = frame.rebase(modifier.description.fixed().unwrap_or_default());
        let Some(link) = &modifier.link else { return Self { description, ..Self::default() } };
        Self {
            description,
            prefix: frame.rebase(&link.prefix),
            label: frame.rebase(&link.label),
            suffix: frame.rebase(&link.suffix),
            placement: link.placement,
            message: link.message.as_ref().and_then(Message::fixed).map(|text| blake3::hash(text.as_bytes())),
        }
    }
}

/// All but the description and the figure.
pub(super) struct Wording<'a> {
    prose: &'a VertexProse,
    pub(super) title: String,
    pub(super) heading: String,
    pub(super) passages: Vec<Passage<'a>>,
    pub(super) has_entries: bool,
}

impl<'a> Wording<'a> {
    fn new(Scene { prose, logic, .. }: &Scene<'a>, frame: &Template<'_>) -> Self {
        let heading = prose.heading(&logic.name);
        Self {
            prose,
            title: frame.title(&heading),
            heading: match heading.trim() {
                "" => String::new(),
                _ => ["<h1>", &encode_text(&heading), "</h1>\n"].concat(),
            },
            passages: prose.modifiers.iter().map(|modifier| Passage::new(modifier, frame)).collect(),
            has_entries: prose.modifiers.iter().any(|modifier| modifier.description.entry().is_some()),
        }
    }

    /// Without a title, each vertex is headed by its own name.
    fn suits(&self, other: &VertexProse) -> bool {
        other.modifiers == self.prose.modifiers && other.title.is_some() && other.title == self.prose.title
    }
}

/// What was last prepared for a page group of one page set. The next often has the same, as on a map.
#[derive(Default)]
pub(crate) struct LastWording<'a>(Option<Arc<Wording<'a>>>);

impl<'a> LastWording<'a> {
    pub(super) fn of(&mut self, scene: &Scene<'a>, frame: &Template<'_>) -> Arc<Wording<'a>> {
        self.0.take_if(|last| !last.suits(scene.prose));
        self.0.get_or_insert_with(|| Arc::new(Wording::new(scene, frame))).clone()
    }
}
