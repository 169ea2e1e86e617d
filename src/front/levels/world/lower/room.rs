//! Lowers the forms that only a room can hold: its darkness and its reactions.

use super::forms::WorldForms;
use super::reaction::{lower_reaction, lower_reaction_body};
use crate::front::levels::core::{
    Authorship, Description, Enclosing, Lowerer, Modifier, VertexBuilder, VertexStyle, look_up,
};
use crate::front::levels::world::behaviour::{
    Pattern, REACTION_KINDS, Reaction, ReactionKind, Trigger,
};
use crate::front::levels::world::{Room, Verb};
use crate::front::syntax::Form;
use crate::model::program::{Expr, ModifierId, Piece, VertexName};

pub(crate) const ROOM_FORMS: [&str; 6] =
    ["dark", "blocked", "refuse", "prevent", "instead", "after"];
const DARK_EXAMPLE: &str = r#"(dark), or (dark CONDITION "What the player senses.")"#;
const BLOCKED_EXAMPLE: &str = r#"(blocked N "The crack is too narrow.")"#;

impl WorldForms<'_> {
    /// Starts a room. Its `dark` is lowered before its other forms, which may ask if it is dark.
    pub(super) fn begin_room(
        &self,
        cx: &mut Lowerer<'_>,
        vertex: &mut VertexBuilder,
        forms: &[Form],
    ) {
        self.current_room.replace(Some(Room {
            name: vertex.name.clone(),
            origin: vertex.origins.name,
            can_be_dark: false,
            darkness: Expr::FALSE,
            reactions: Vec::new(),
        }));
        let mut dark_forms = forms.iter().filter(|form| form.calls("dark"));
        let Some(dark) = dark_forms.next() else {
            return;
        };
        if let Some(second) = dark_forms.next() {
            let hint = "join the conditions with `or`";
            cx.refuse_at(second.origin, "a room has one `dark`", hint);
            return;
        }
        self.lower_dark(cx, vertex, dark);
    }

    /// Shows the room's description only while there is light, and other words while there is none.
    fn lower_dark(
        &self,
        cx: &mut Lowerer<'_>,
        vertex: &mut VertexBuilder,
        form: &Form,
    ) -> Option<()> {
        let world = self.world;
        let call = form.call()?;
        let (guard, words) = match call.arguments {
            [condition, words @ ..] if condition.text().is_none() => (cx.guard(condition)?, words),
            words => (Vec::new(), words),
        };
        let darkness = Expr::of_guard(&guard) & !world.has_light(&vertex.name);
        if let Some(room) = self.current_room.borrow_mut().as_mut() {
            room.can_be_dark = true;
            room.darkness = darkness.clone();
        }

        let no_description = Description::Own(Piece::default());
        let while_light = Modifier {
            description: std::mem::replace(&mut vertex.description, no_description),
            mentions: std::mem::take(&mut cx.scope.mentions),
            ..Modifier::when(!darkness.clone(), form.origin, Authorship::Implied)
        };
        vertex.origins.description = Some(ModifierId {
            group: 0,
            index: vertex.own.logic.len(),
        });
        vertex.own.push(&Enclosing::default(), while_light);

        let (_, after_words) = cx.split_words(words);
        if !after_words.is_empty() {
            return cx.misshapen(form, "dark", DARK_EXAMPLE);
        }
        let mut while_dark = Modifier::when(darkness, form.origin, Authorship::Written);
        if words.is_empty() {
            let html = world.remark("darkness", None);
            while_dark.description = Description::Own(world.language.typography().piece(&html));
        }
        let within_dark = vertex.own.nest(&Enclosing::default(), while_dark);
        cx.body(vertex, &within_dark, words);
        Some(())
    }

    /// Lowers one of the [`ROOM_FORMS`].
    pub(super) fn lower_room_form(
        &self,
        cx: &mut Lowerer<'_>,
        within: &Enclosing,
        form: &Form,
    ) -> Option<()> {
        let call = form.call()?;
        let word = call.word;
        let vertex = cx.scope.vertex.as_ref()?;
        if let Some(hint) = hint_if_not_room(&vertex.name, vertex.style) {
            return cx.refuse(call.head, &format!("`{word}` belongs in a room"), &hint);
        }
        if call.head.is("dark") {
            if within.parent.is_some() {
                let hint = format!("write {DARK_EXAMPLE}");
                return cx.refuse(form, "`dark` takes its own condition", &hint);
            }
            // `begin_room` has lowered this form already.
            return Some(());
        }

        let mut reaction = match look_up(&REACTION_KINDS, word) {
            Some(kind) => lower_reaction(cx, self.world, form, kind, None)?,
            None => lower_blocked(cx, form)?,
        };
        reaction.when = Expr::of_guard(&within.guard);
        reaction.parent = within.parent;
        let mut room = self.current_room.borrow_mut();
        room.as_mut()?.reactions.push(reaction);
        Some(())
    }
}

/// How to make a room of a vertex, if it is not a room.
fn hint_if_not_room(name: &VertexName, style: VertexStyle) -> Option<String> {
    match style {
        VertexStyle::Square => {
            Some("squares are rooms once the game has an item; (actor player) will do".to_owned())
        }
        VertexStyle::Plain => Some(format!(
            "start this vertex with the word `room`, as in (room {name} …)"
        )),
        VertexStyle::Room => None,
    }
}

/// Lowers `(blocked DIRECTION WORDS…)`, which is a refusal to go in that direction.
fn lower_blocked(cx: &mut Lowerer<'_>, form: &Form) -> Option<Reaction> {
    let call = form.call()?;
    let [direction, words @ ..] = call.arguments else {
        return cx.misshapen(form, call.word, BLOCKED_EXAMPLE);
    };
    if words.is_empty() {
        return cx.misshapen(form, call.word, BLOCKED_EXAMPLE);
    }
    let trigger = cx.direction(direction).map(|direction| {
        Trigger::Only(Pattern {
            verb: Some(Verb::Go),
            direction: Some(direction),
            ..Pattern::default()
        })
    });
    lower_reaction_body(cx, form, ReactionKind::Refuse, trigger, words)
}
