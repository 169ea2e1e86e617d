//! Conditions that ask which room the player is in.
//!
//! The player's room is the vertex, and no variable holds it. An item's conditions are lowered once
//! for all rooms, so they hold a placeholder, which each room replaces with a constant.

use crate::model::program::{Effect, Expr, Name, Variable, VariableKind, VertexName};

/// The placeholder for "the player is in this room", which [`localise`] replaces.
pub(super) fn player_is_in(room: &VertexName) -> Expr {
    let kind = VariableKind::Presence { room: room.clone() };
    Expr::property(&Name::made_up(kind))
}

/// The room of a variable that [`player_is_in`] has made.
fn room_of_placeholder(variable: &Variable) -> Option<&VertexName> {
    match variable.name().kind() {
        Some(VariableKind::Presence { room }) => Some(room),
        _ => None,
    }
}

/// The rooms of which an expression asks whether the player is there.
pub(super) fn rooms_named(expr: &Expr) -> impl Iterator<Item = VertexName> {
    expr.reads().filter_map(room_of_placeholder).cloned()
}

/// An expression as it is for a player who is at `vertex`.
pub(super) fn localise(expr: &Expr, vertex: &VertexName) -> Expr {
    expr.replacing(&|variable| {
        let room = room_of_placeholder(variable)?;
        Some(Expr::from(room == vertex))
    })
}

/// An effect as it is for a player who is at `vertex`.
pub(super) fn localise_effect(effect: &Effect, vertex: &VertexName) -> Effect {
    match effect {
        Effect::Set(number, value) => Effect::Set(number.clone(), localise(value, vertex).into()),
        other => other.clone(),
    }
}
