//! A vertex, and the modifiers that its forms add to it.

use std::sync::{Arc, LazyLock};

use super::{Lowering, PARTS_IN_A_COPY, Scope, items};
use crate::diagnostic::{Origin, Span};
use crate::digest::Digested;
use crate::language::copies::CopyFrom;
use crate::language::file::VertexKind;
use crate::language::level::{Authorship, Lowered, Mention, ModifierOrigins, VertexSpans};
use crate::language::logic::LinkLogic;
use crate::language::prose::{Description, ModifierProse};
use crate::language::{
    Action, Condition, Direction, Expr, LinkText, ModifierId, ModifierLogic, Piece, Placement, VertexLogic,
    VertexName, VertexProse,
};
use crate::syntax::{Form, Kind};

const VERTEX_SHAPE: &str = r#"a vertex looks like (cellar ("It is dark here.") …)"#;

/// Most links of a large game are these, so they are shared.
static COMPASS_TEXTS: LazyLock<[Arc<LinkText>; Direction::COUNT]> = LazyLock::new(|| {
    Direction::ALL.map(|(_, label, _)| Arc::new(LinkText { label: label.to_owned(), ..LinkText::default() }))
});

/// A vertex that is still gaining modifiers.
pub(in crate::language) struct Vertex {
    pub(super) name: VertexName,
    pub(super) title: Option<Arc<str>>,
    pub(super) description: Description,
    /// These three have an entry for each modifier.
    pub(super) logic: Vec<ModifierLogic<VertexName>>,
    pub(super) prose: Vec<ModifierProse>,
    pub(super) origins: Vec<ModifierOrigins>,
    copies: Vec<CopyFrom>,
    pub(super) spans: VertexSpans,
}

/// A link that is not yet in a vertex.
#[derive(Clone)]
pub(in crate::language) struct LinkDraft {
    pub(super) text: LinkText,
    pub(super) direction: Option<Direction>,
    pub(super) label: Origin,
    pub(in crate::language) action: Action,
}

impl LinkDraft {
    pub(super) fn new(label: &str, origin: Origin, action: Action) -> Self {
        let text = LinkText { label: label.to_owned(), ..LinkText::default() };
        Self { text, direction: Direction::from_label(label), label: origin, action }
    }
}

/// The `when` or the clause that a form stands in.
#[derive(Clone, Default)]
pub(super) struct Enclosing {
    pub(super) guard: Vec<Condition>,
    pub(super) parent: Option<ModifierId>,
    /// What each use of the guard counts toward the file's limit. A long test counts as several.
    pub(super) copies: usize,
}

impl Enclosing {
    pub(super) fn require(&mut self, condition: Condition) {
        self.copies += 1 + condition.test().map_or(0, |test| test.all().count() / PARTS_IN_A_COPY);
        self.guard.push(condition);
    }
}

/// A modifier that is not yet in a vertex.
pub(super) struct Modifier {
    pub(super) guard: Vec<Condition>,
    pub(super) condition: Origin,
    pub(super) authorship: Authorship,
    pub(super) description: Description,
    pub(super) link: Option<LinkDraft>,
    /// Besides those of its link.
    pub(super) mentions: Vec<Mention>,
}

impl Modifier {
    /// One that adds nothing, always.
    pub(super) fn at(origin: Origin) -> Self {
        let description = Description::Own(Piece::default());
        Self {
            guard: Vec::new(),
            authorship: Authorship::Written,
            condition: origin,
            description,
            link: None,
            mentions: Vec::new(),
        }
    }

    pub(super) fn when(test: Expr, origin: Origin, authorship: Authorship) -> Self {
        Self { guard: test.into_guard(), authorship, ..Self::at(origin) }
    }

    pub(super) fn offering(link: LinkDraft) -> Self {
        let blank = Self::at(link.label.clone());
        Self { link: Some(link), ..blank }
    }
}

impl Vertex {
    pub(in crate::language) fn new(name: VertexName, whole: Span, name_span: Span) -> Self {
        let (title, logic, prose, origins, copies) = Default::default();
        let (description, spans) = (Description::Own(Piece::default()), VertexSpans::new(whole, name_span));
        Self { name, title, description, logic, prose, origins, copies, spans }
    }

    pub(in crate::language) fn finish(self) -> Lowered {
        let (description, copy) = split(self.description, None);
        let modifiers = Digested::new(self.prose.into());
        let copies = copy.into_iter().chain(self.copies).collect();
        (
            VertexLogic::new(self.name, self.logic),
            VertexProse { title: self.title, figure: None, description, modifiers },
            VertexSpans { modifiers: self.origins.into_boxed_slice().into(), copies, ..self.spans },
        )
    }

    fn always_leads(&self, direction: Option<Direction>) -> bool {
        let leads = |link: &LinkLogic<VertexName>| link.direction == direction;
        self.logic
            .iter()
            .any(|modifier| modifier.guard.is_empty() && modifier.link.as_ref().is_some_and(leads))
    }

    /// Adds a link that gives way while one of the first `own` modifiers, with a condition, has its direction.
    fn push_yielding(&mut self, own: usize, link: LinkDraft) {
        let is_rival = |modifier: &&ModifierLogic<VertexName>| {
            !modifier.guard.is_empty()
                && modifier.link.as_ref().is_some_and(|own| own.direction == link.direction)
        };
        let guard =
            self.logic[..own].iter().filter(is_rival).map(|rival| Condition::against(&rival.guard)).collect();
        self.push(&Enclosing::default(), Modifier { guard, ..Modifier::offering(link) });
    }

    /// Gives what stands within the new modifier.
    pub(super) fn nest(&mut self, within: &Enclosing, modifier: Modifier) -> Enclosing {
        let parent = ModifierId(self.logic.len());
        self.push(within, modifier);
        let mut inside = Enclosing { parent: Some(parent), ..Enclosing::default() };
        self.logic[parent.0].guard.iter().for_each(|condition| inside.require(condition.clone()));
        inside
    }

    pub(super) fn push(&mut self, within: &Enclosing, modifier: Modifier) {
        let Modifier { mut guard, condition, authorship, description, link, mut mentions } = modifier;
        if !within.guard.is_empty() {
            guard.splice(..0, within.guard.iter().cloned());
        }
        let (description, copy) = split(description, Some(ModifierId(self.logic.len())));
        self.copies.extend(copy);
        let shows = description.exprs().into();
        let (logic, text, words, action) = match link {
            None => (None, None, condition.clone(), condition.clone()),
            Some(LinkDraft { text, direction, label, action }) => {
                mentions.extend(action.mentions);
                let target = action.target.unwrap_or_else(|| self.name.clone());
                let is_bare = action.message.is_none() && text.placement == Placement::Apart;
                let text = match direction.filter(|_| is_bare) {
                    Some(way) => COMPASS_TEXTS[way as usize].clone(),
                    None => Arc::new(LinkText { message: action.message, ..text }),
                };
                (
                    Some(LinkLogic { target, effects: action.effects, direction }),
                    Some(text),
                    label,
                    action.origin,
                )
            }
        };
        self.logic.push(ModifierLogic { guard, shows, link: logic });
        self.prose.push(ModifierProse { description, link: text });
        let (parent, inherits) = (within.parent, !within.guard.is_empty());
        self.origins.push(ModifierOrigins {
            condition,
            authorship,
            parent,
            inherits,
            words,
            action,
            mentions,
        });
    }
}

/// A copy leaves a blank, which is filled when the levels are joined.
fn split(description: Description, modifier: Option<ModifierId>) -> (Piece, Option<CopyFrom>) {
    match description {
        Description::Own(piece) => (piece, None),
        Description::CopyFrom(name, origin) => (Piece::default(), Some(CopyFrom { modifier, name, origin })),
    }
}

impl Lowering<'_> {
    pub(in crate::language) fn vertex(&mut self, form: &Form, kind: VertexKind) -> Option<Vertex> {
        let Some([head, rest @ ..]) = items(form) else {
            let hint = match self.source.text().starts_with("{\\rtf") {
                true => "this file is saved as rich text; save it as plain text",
                false => "a comment starts with a semicolon",
            };
            return self.refuse(form, "this stands outside any vertex", hint);
        };
        let Some(name) = self.symbol(head).map(VertexName::new) else {
            let hint = match (&head.kind, rest.first().and_then(|next| self.call(next))) {
                (Kind::List(_), _) | (_, Some(_)) => {
                    "if this belongs to the vertex above, that has one `)` too many"
                }
                _ => VERTEX_SHAPE,
            };
            return self.refuse(head, "a vertex starts with its name, without quotes", hint);
        };
        let mut vertex = self.begin_vertex(name, form.span, head.span);
        let words = rest.iter().take_while(|form| self.symbol(form).is_some()).count();
        if words > 0 && rest.get(words).and_then(items).is_some() {
            self.refuse::<()>(
                &rest[0],
                "a vertex's name is one word",
                "join the words with hyphens, as in dark-room",
            );
            return Some(vertex);
        }
        let (description, rest) = match rest {
            [first, rest @ ..] if !self.is_item(first) => (self.description(first), rest),
            _ => (
                self.refuse(head, "this vertex has no description", "put one after its name, or () for none"),
                rest,
            ),
        };
        if let Some(description) = description {
            vertex.description = description;
        }
        self.fill_vertex(&mut vertex, (head, kind), rest, []);
        Some(vertex)
    }

    pub(super) fn begin_vertex(&mut self, name: VertexName, whole: Span, head: Span) -> Vertex {
        self.scope = Scope { vertex: Some(name.clone()), ..Scope::default() };
        Vertex::new(name, whole, head)
    }

    /// `forms` follow its description. A link of its own or a passage replaces one of a square's `steps`.
    pub(super) fn fill_vertex(
        &mut self,
        vertex: &mut Vertex,
        (head, kind): (&Form, VertexKind),
        forms: &[Form],
        steps: impl IntoIterator<Item = LinkDraft>,
    ) {
        vertex.logic.reserve_exact(forms.len());
        vertex.prose.reserve_exact(forms.len());
        vertex.origins.reserve_exact(forms.len());
        self.scope.is_square = kind == VertexKind::Square;
        if kind == VertexKind::Room {
            self.begin_room(vertex, forms);
        }
        self.items(vertex, &Enclosing::default(), forms);
        let (own, name, world) = (vertex.logic.len(), vertex.name.clone(), &self.symbols.world);
        let door = |link: &LinkDraft| world.door(&name, link.direction?);
        for passage in self.symbols.passages.get(&vertex.name).into_iter().flatten() {
            // A door takes the place of a passage between the same rooms.
            let is_door =
                door(passage).is_some_and(|(_, beyond)| Some(beyond) == passage.action.target.as_ref());
            if self.spend(head, own).is_some() && !is_door {
                vertex.push_yielding(own, passage.clone());
            }
        }
        for step in steps {
            if !vertex.always_leads(step.direction) && door(&step).is_none() {
                vertex.push_yielding(own, step);
            }
        }
        self.finish_room(vertex, head);
    }
}
