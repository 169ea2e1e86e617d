//! Finishes a room by adding the world's commands, items and turns to it, as modifiers.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use super::forms::WorldForms;
use super::links::command_links;
use crate::front::levels::core::{
    Action, Authorship, Description, Destination, Enclosing, Group, GroupBuilder, Lowerer,
    Modifier, Use, VertexBuilder, copy_weight,
};
use crate::front::levels::world::behaviour::Reaction;
use crate::front::levels::world::case::Branch;
use crate::front::levels::world::{Command, ItemId, RoomScope, World};
use crate::model::program::{Condition, Content, Direction, Effect, Expr, Piece};
use crate::support::fingerprint::Fingerprint;

/// A direction in which a door or a reaction has a say, so that going that way is a command.
struct InterceptedDirection {
    command: Command,
    /// The author's links in that direction, which have been taken off their modifiers.
    exits: Vec<Branch>,
}

impl WorldForms<'_> {
    pub(super) fn finish_room(
        &self,
        cx: &mut Lowerer<'_>,
        vertex: &mut VertexBuilder,
        scope: &RoomScope<'_>,
    ) -> Option<()> {
        // A link back into the same room only stays there, unless arriving does something.
        let staying = if vertex.has_arrival {
            None
        } else {
            Some(Destination::go(scope.name().clone()))
        };
        let own = &mut vertex.own;
        let intercepted = intercept_directions(cx, scope, own, staying.as_ref());
        add_turns(scope, own, staying.as_ref());

        let mut modifiers = Vec::new();
        for &item in &scope.local {
            modifiers.extend(step_texts(scope, item));
        }
        for command in scope.commands(None) {
            modifiers.extend(command_links(cx, scope, &command, Vec::new())?);
        }
        for going in intercepted {
            modifiers.extend(command_links(cx, scope, &going.command, going.exits)?);
        }
        add_within_limit(cx, scope, own, modifiers)?;
        for reaction in &scope.room.reactions {
            add_reaction_marker(self.world, own, reaction);
        }
        self.add_item_groups(cx, vertex, scope)
    }

    /// Adds a group for each item. An item to which this room makes no difference gets the group
    /// that it has in other such rooms.
    fn add_item_groups(
        &self,
        cx: &mut Lowerer<'_>,
        vertex: &mut VertexBuilder,
        scope: &RoomScope<'_>,
    ) -> Option<()> {
        let affected = scope.affected_items();
        let mut by_darkness = self.shared_groups.borrow_mut();
        let shared = by_darkness
            .entry(scope.room.darkness.fingerprint())
            .or_default();
        let items = scope.items_in_listing_order();
        for item in items.into_iter().chain([ItemId::PLAYER]) {
            cx.spend(scope.room.origin, 1)?;
            let group = if affected.contains(item) {
                item_group(cx, scope, item)?
            } else {
                match shared.entry(item) {
                    Entry::Occupied(entry) => entry.get().clone(),
                    Entry::Vacant(entry) => entry.insert(item_group(cx, scope, item)?).clone(),
                }
            };
            vertex.shared.push(group);
        }
        Some(())
    }
}

/// Takes the author's links in each direction in which a door or a reaction has a say.
fn intercept_directions(
    cx: &mut Lowerer<'_>,
    scope: &RoomScope<'_>,
    own: &mut GroupBuilder,
    staying: Option<&Destination>,
) -> Vec<InterceptedDirection> {
    let mut intercepted = Vec::new();
    for (direction, ..) in Direction::ALL {
        let command = Command::going(direction);
        if !scope.intercepts(&command) {
            continue;
        }
        let exits = take_exits(own, direction, staying);
        // Exits come before a door, so an exit with no condition would leave the door unused.
        if let Some(doorway) = scope.doorway(&command)
            && let Some(exit) = exits.iter().find(|exit| exit.when == Expr::TRUE)
        {
            let door = &scope.world[doorway.door];
            let message = format!("the door `{}` already leads this way", door.id);
            let hint = "a door needs no exit or passage; leave this one out";
            cx.refuse_at(exit.action.origin, &message, hint);
        }
        intercepted.push(InterceptedDirection { command, exits });
    }
    intercepted
}

/// Takes a room's links in one direction off their modifiers, the last first. A link whose target
/// is `staying` loses that target.
fn take_exits(
    own: &mut GroupBuilder,
    direction: Direction,
    staying: Option<&Destination>,
) -> Vec<Branch> {
    let mut exits = Vec::new();
    for (index, modifier) in own.logic.iter_mut().enumerate().rev() {
        let Some(link) = modifier
            .link
            .take_if(|link| link.direction == Some(direction))
        else {
            continue;
        };
        let text = own.prose[index].link.take();
        let origins = &mut own.origins[index];
        let action = Action {
            sounds: Vec::new(),
            target: link.target.filter(|target| Some(target) != staying),
            effects: link.effects,
            message: text.and_then(|text| text.message.clone()),
            origin: origins.action,
            mentions: origins
                .mentions
                .extract_if(.., |mention| mention.usage != Use::Test)
                .collect(),
        };
        exits.push(Branch::new(Expr::of_guard(&modifier.guard), action));
    }
    exits
}

/// Makes each of the author's links that changes something take a turn, in which the actors step.
fn add_turns(scope: &RoomScope<'_>, own: &mut GroupBuilder, staying: Option<&Destination>) {
    for modifier in &mut own.logic {
        let Some(link) = &mut modifier.link else {
            continue;
        };
        let action = Action {
            target: link.target.clone().filter(|target| Some(target) != staying),
            effects: link.effects.clone(),
            ..Action::nothing(scope.room.origin)
        };
        if action.changes_something() {
            link.effects = scope.world.with_turn(action, scope.name()).effects;
        }
    }
}

/// The modifiers that tell what an actor is seen doing here. An item with no steps has none.
fn step_texts(scope: &RoomScope<'_>, id: ItemId) -> Vec<Modifier> {
    let actor = &scope.world[id];
    let mut modifiers = Vec::new();
    for (index, step) in scope.world.behaviour(id).steps.iter().enumerate() {
        let Some(text) = &step.text else {
            continue;
        };
        if !scope.contains(&actor.places[index]) || !scope.can_be_noticed(id) {
            continue;
        }
        let when = actor.is_at(index) & scope.noticed(id);
        modifiers.extend(text.message.0.iter().map(|piece| Modifier {
            description: Description::Own(piece.clone()),
            ..Modifier::when(when.clone(), text.origin, Authorship::Echo)
        }));
    }
    modifiers
}

/// All that one item adds to a room's page.
fn item_group(cx: &mut Lowerer<'_>, scope: &RoomScope<'_>, item: ItemId) -> Option<Arc<Group>> {
    let world = scope.world;
    let behaviour = world.behaviour(item);
    let mut group = GroupBuilder::default();
    if scope.can_be_noticed(item) {
        let mut modifiers = lines_and_links(cx, scope, item)?;
        // A check learns from this modifier of the properties that the item's conditions test.
        if !behaviour.mentions.is_empty() {
            modifiers.push(Modifier {
                mentions: behaviour.mentions.clone(),
                ..Modifier::when(Expr::TRUE, world[item].origin, Authorship::Implied)
            });
        }
        add_within_limit(cx, scope, &mut group, modifiers)?;
    }
    if !scope.is_here(item).is_never() {
        for reaction in &behaviour.reactions {
            add_reaction_marker(world, &mut group, reaction);
        }
    }
    Some(Arc::new(group.finish()))
}

/// An item's lines in the lists, and the links beside them.
///
/// A link stands beside the last line before it. A substance has lines for each vessel, so the
/// links that pour from a vessel follow that vessel's lines.
fn lines_and_links(
    cx: &mut Lowerer<'_>,
    scope: &RoomScope<'_>,
    item: ItemId,
) -> Option<Vec<Modifier>> {
    let origin = scope.world[item].origin;
    let all_lines = scope.lines(item);
    let mut commands = scope.commands(Some(item));
    let mut modifiers = Vec::new();
    for lines in all_lines.chunk_by(|line, next| line.holder == next.holder) {
        for line in lines {
            let piece = Piece::new(Content::Item(Arc::new(line.entry.clone())));
            modifiers.push(Modifier {
                description: Description::Own(piece),
                ..Modifier::when(line.when.clone(), origin, Authorship::Echo)
            });
        }
        let Some(holder) = lines[0].holder else {
            continue;
        };
        let pours_from_holder =
            |command: &mut Command| command.vessel.is_some_and(|vessel| vessel.item == holder);
        for command in commands.extract_if(.., pours_from_holder) {
            modifiers.extend(command_links(cx, scope, &command, Vec::new())?);
        }
    }
    for command in commands {
        modifiers.extend(command_links(cx, scope, &command, Vec::new())?);
    }
    Some(modifiers)
}

/// Adds a modifier that never applies, by which a check knows of a reaction that gave no link.
fn add_reaction_marker(world: &World, group: &mut GroupBuilder, reaction: &Reaction) {
    if !reaction.is_for_pages(world) {
        return;
    }
    let within = Enclosing {
        parent: reaction.parent,
        ..Enclosing::default()
    };
    let marker = Modifier {
        mentions: reaction.action.mentions.clone(),
        ..Modifier::when(Expr::FALSE, reaction.origin, Authorship::Echo)
    };
    group.push(&within, marker);
}

/// Adds modifiers to a group, and counts each toward the file's limit on conditions and links.
fn add_within_limit(
    cx: &mut Lowerer<'_>,
    scope: &RoomScope<'_>,
    group: &mut GroupBuilder,
    modifiers: Vec<Modifier>,
) -> Option<()> {
    for modifier in modifiers {
        cx.spend(scope.room.origin, weight(&modifier))?;
        group.push(&Enclosing::default(), modifier);
    }
    Some(())
}

fn weight(modifier: &Modifier) -> usize {
    let tests = modifier.guard.iter().filter_map(Condition::test);
    let values = modifier
        .link
        .iter()
        .flat_map(|link| &link.action.effects)
        .filter_map(Effect::expr);
    1 + tests.chain(values).map(copy_weight).sum::<usize>()
}
