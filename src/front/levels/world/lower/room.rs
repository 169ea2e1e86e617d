//! The forms that only a room can hold: its darkness and its reactions.

use super::WorldForms;
use super::reaction::REACTION_KINDS;
use crate::front::levels::core::{
    Authorship, Description, Enclosing, Lowerer, Modifier, VertexBuilder, VertexStyle, look_up,
};
use crate::front::levels::world::behaviour::{Pattern, ReactionKind, Trigger};
use crate::front::levels::world::{Room, Verb};
use crate::front::syntax::Form;
use crate::model::program::{Direction, Expr, ModifierId, Piece};

pub(crate) const ROOM_FORMS: [&str; 6] =
    ["dark", "blocked", "refuse", "prevent", "instead", "after"];
const DARK_SHAPE: &str = r#"(dark), or (dark CONDITION "What the player senses.")"#;

impl WorldForms<'_> {
    /// Lowers a room's `dark` before its other forms, which may ask whether it is dark.
    pub(super) fn begin_room(
        &self,
        cx: &mut Lowerer<'_>,
        vertex: &mut VertexBuilder,
        forms: &[Form],
    ) -> Option<()> {
        let (name, origin) = (vertex.name.clone(), vertex.origins.name);
        let room = Room {
            name,
            origin,
            can_be_dark: false,
            darkness: Expr::FALSE,
            reactions: Vec::new(),
        };
        self.room.replace(Some(room));
        let darks = forms.iter().filter(|form| form.calls("dark"));
        let darks: Vec<&Form> = darks.collect();
        if let Some(second) = darks.get(1) {
            return cx.refuse(
                second,
                "a room has one `dark`",
                "join the conditions with `or`",
            );
        }
        let form = *darks.first()?;
        let (guard, words) = match &form.items()?[1..] {
            [condition, words @ ..] if condition.text().is_none() => (cx.guard(condition)?, words),
            words => (Vec::new(), words),
        };
        let mentions = std::mem::take(&mut cx.scope.mentions);
        let world = self.world;
        let darkness = Expr::of_guard(&guard) & !world.is_lighted(&vertex.name);
        let description =
            std::mem::replace(&mut vertex.description, Description::Own(Piece::default()));
        let lit = Modifier {
            description,
            mentions,
            ..Modifier::when(!darkness.clone(), form.origin, Authorship::Implied)
        };
        vertex.origins.description = Some(ModifierId {
            group: 0,
            index: vertex.own.logic.len(),
        });
        vertex.own.push(&Enclosing::default(), lit);
        self.room
            .borrow_mut()
            .iter_mut()
            .for_each(|room| (room.can_be_dark, room.darkness) = (true, darkness.clone()));

        let mut dark = Modifier::when(darkness, form.origin, Authorship::Written);
        if words.is_empty() {
            dark.description = Description::Own(
                world
                    .language
                    .typography()
                    .piece(&world.remark("darkness", None)),
            );
        } else if !cx.split_words(words).1.is_empty() {
            return cx.misshapen(form, "dark", DARK_SHAPE);
        }
        let inside = vertex.own.nest(&Enclosing::default(), dark);
        cx.body(vertex, &inside, words);
        Some(())
    }

    /// Lowers one of the [`ROOM_FORMS`].
    pub(super) fn room_form(
        &self,
        cx: &mut Lowerer<'_>,
        within: &Enclosing,
        form: &Form,
    ) -> Option<()> {
        let (head, word, rest) = form.call()?;
        let (name, kind) = cx.scope.vertex.clone()?;
        let mut reaction = match (look_up(&REACTION_KINDS, word), rest) {
            _ if kind == VertexStyle::Square => {
                let hint = "squares are rooms once the game has an item; (actor player) will do";
                return cx.refuse(head, &format!("`{word}` belongs in a room"), hint);
            }
            _ if kind == VertexStyle::Plain => {
                let hint = format!("start this vertex with the word `room`, as in (room {name} …)");
                return cx.refuse(head, &format!("`{word}` belongs in a room"), &hint);
            }
            (Some(kind), _) => self.reaction(cx, form, kind, None)?,
            _ if head.is("dark") && within.parent.is_none() => return Some(()),
            _ if head.is("dark") => {
                return cx.refuse(
                    form,
                    "`dark` takes its own condition",
                    &format!("write {DARK_SHAPE}"),
                );
            }
            (None, [way, words @ ..]) if !words.is_empty() => {
                let going = |way: Direction| Pattern {
                    verb: Some(Verb::Go),
                    direction: Some(way),
                    ..Pattern::default()
                };
                let trigger = cx.direction(way).map(going).map(Trigger::Only);
                self.reacting(cx, form, ReactionKind::Refuse, trigger, words)?
            }
            _ => return cx.misshapen(form, word, r#"(blocked N "The crack is too narrow.")"#),
        };
        (reaction.when, reaction.parent) = (Expr::of_guard(&within.guard), within.parent);
        self.room.borrow_mut().as_mut()?.reactions.push(reaction);
        Some(())
    }
}
