//! Adds the world's commands, items and turns to a room, as modifiers.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use super::WorldForms;
use crate::diagnostic::{Code, Diagnostic};
use crate::fingerprint::Fingerprint;
use crate::front::core::{
    Action, Authorship, Description, Destination, Enclosing, Group, GroupBuilder, LinkDraft, Lowerer,
    Modifier, Use, VertexBuilder, copy_weight,
};
use crate::front::world::behaviour::{Behaviour, Reaction};
use crate::front::world::outcomes::{Branch, MOST_CASES};
use crate::front::world::{Case, Command, ItemId, RoomScope, World};
use crate::program::{Condition, Content, Direction, Effect, Expr, ListItem, Piece, Placement};

impl WorldForms<'_> {
    pub(super) fn finish_room(
        &self,
        cx: &mut Lowerer<'_>,
        vertex: &mut VertexBuilder,
        scope: &RoomScope<'_>,
    ) -> Option<()> {
        let (world, room, own) = (self.world, scope.room, &mut vertex.own);
        // A way back into the same room is only a way of staying, unless arriving there does something.
        let staying = (!vertex.has_arrival).then(|| Destination::go(room.name.clone()));
        let goings = Direction::ALL
            .into_iter()
            .map(|(way, ..)| Command::going(way))
            .filter(|going| scope.concerns(going));
        let goings =
            Vec::from_iter(goings.map(|going| (going, take_exits(own, staying.as_ref(), going.direction))));
        for (going, exits) in &goings {
            let door = going.direction.and_then(|way| world.door(&room.name, way));
            if let Some(((door, _), exit)) = door.zip(exits.iter().find(|exit| exit.when == Expr::TRUE)) {
                let message = format!("the door `{}` already leads this way", world[door].id);
                let hint = "a door needs no exit or passage; leave this one out";
                cx.refuse_at(exit.action.origin, &message, hint);
            }
        }
        for link in own.logic.iter_mut().filter_map(|modifier| modifier.link.as_mut()) {
            let target = link.target.clone().filter(|target| Some(target) != staying.as_ref());
            let action = Action { target, effects: link.effects.clone(), ..Action::nothing(room.origin) };
            if action.changes_something() {
                link.effects = world.with_turn(action, &room.name).effects;
            }
        }
        let mut added = Vec::from_iter(scope.local.iter().flat_map(|&actor| step_words(scope, actor)));
        for (command, exits) in
            scope.commands(None).into_iter().map(|command| (command, Vec::new())).chain(goings)
        {
            added.extend(links(cx, scope, &command, exits)?);
        }
        add_all(cx, scope, own, added)?;
        room.reactions.iter().for_each(|reaction| add_marker(world, own, reaction));

        let (affected, mut shared) = (scope.affected_items(), self.shared.borrow_mut());
        let shared = shared.entry(room.darkness.fingerprint()).or_default();
        for item in scope.in_order().into_iter().chain([ItemId::PLAYER]) {
            cx.spend(room.origin, 1)?;
            vertex.shared.push(match shared.entry(item) {
                _ if affected.as_ref().is_none_or(|affected| affected.contains(&item)) => {
                    item_group(cx, scope, item)?
                }
                Entry::Occupied(known) => known.get().clone(),
                Entry::Vacant(first) => first.insert(item_group(cx, scope, item)?).clone(),
            });
        }
        Some(())
    }
}

/// All that one item adds to a room's page: its lines in the lists, and the links beside those.
fn item_group(cx: &mut Lowerer<'_>, scope: &RoomScope<'_>, item: ItemId) -> Option<Arc<Group>> {
    let (world, mut group) = (scope.world, GroupBuilder::default());
    let Behaviour { reactions, mentions, .. } = &world.behaviours[item.0];
    if scope.is_present(item) {
        let line = |(when, line): (Expr, ListItem)| Modifier {
            description: Description::Own(Piece::new(Content::Item(Arc::new(line)))),
            ..Modifier::when(when, world[item].origin, Authorship::Echo)
        };
        let mut modifiers = Vec::from_iter(scope.lines(item).into_iter().map(line));
        for command in scope.commands(Some(item)) {
            modifiers.extend(links(cx, scope, &command, Vec::new())?);
        }
        // A check learns from this modifier of the properties that the item's conditions test.
        let marker = Modifier {
            mentions: mentions.clone(),
            ..Modifier::when(Expr::TRUE, world[item].origin, Authorship::Implied)
        };
        modifiers.extend((!mentions.is_empty()).then_some(marker));
        add_all(cx, scope, &mut group, modifiers)?;
    }
    if !scope.is_here(item).is_never() {
        reactions.iter().for_each(|reaction| add_marker(world, &mut group, reaction));
    }
    Some(Arc::new(group.finish()))
}

/// Adds a modifier that never applies, by which a check knows of a reaction that gave no link.
fn add_marker(world: &World, group: &mut GroupBuilder, reaction: &Reaction) {
    if reaction.is_for_pages(world) {
        let marker = Modifier::when(Expr::FALSE, reaction.origin, Authorship::Echo);
        let within = Enclosing { parent: reaction.parent, ..Enclosing::default() };
        group.push(&within, Modifier { mentions: reaction.action.mentions.clone(), ..marker });
    }
}

fn add_all(
    cx: &mut Lowerer<'_>,
    scope: &RoomScope<'_>,
    group: &mut GroupBuilder,
    modifiers: Vec<Modifier>,
) -> Option<()> {
    for modifier in modifiers {
        let effects = modifier.link.iter().flat_map(|link| &link.action.effects).filter_map(Effect::expr);
        let exprs = modifier.guard.iter().filter_map(Condition::test).chain(effects);
        cx.spend(scope.room.origin, 1 + exprs.map(copy_weight).sum::<usize>())?;
        group.push(&Enclosing::default(), modifier);
    }
    Some(())
}

/// Takes a room's links in one direction off their modifiers, the last first.
fn take_exits(
    own: &mut GroupBuilder,
    staying: Option<&Destination>,
    direction: Option<Direction>,
) -> Vec<Branch> {
    let mut exits = Vec::new();
    for (at, modifier) in own.logic.iter_mut().enumerate().rev() {
        let Some(link) = modifier.link.take_if(|link| link.direction == direction) else { continue };
        let (text, origins) = (own.prose[at].link.take(), &mut own.origins[at]);
        let action = Action {
            target: link.target.filter(|target| Some(target) != staying),
            effects: link.effects,
            message: text.and_then(|text| text.message.clone()),
            origin: origins.action,
            mentions: origins.mentions.extract_if(.., |mention| mention.usage != Use::Test).collect(),
        };
        exits.push(Branch { when: Expr::of_guard(&modifier.guard), action, line: None });
    }
    exits
}

/// A link for each case of a command that is worth offering.
fn links(
    cx: &mut Lowerer<'_>,
    scope: &RoomScope<'_>,
    command: &Command,
    exits: Vec<Branch>,
) -> Option<Vec<Modifier>> {
    let cases = scope.cases_with(command, exits);
    if cases.len() == MOST_CASES {
        let message = format!("with its reactions, one command could turn out in {MOST_CASES} ways or more");
        cx.report_at(scope.origin(command), || Diagnostic::error(Code::Limit, message));
        return None;
    }
    let (can_name, [label, short]) = (scope.can_name(command), scope.world.labels(command));
    let link = |case: Case| {
        let when = Some(can_name.clone() & case.when & case.offered).filter(|when| !when.is_never())?;
        let authorship = if case.line.is_some() { Authorship::Echo } else { Authorship::Implied };
        let origin = case.line.unwrap_or(if command.noun.is_some() {
            scope.origin(command)
        } else {
            case.action.origin
        });
        let mut link =
            LinkDraft::new(command.direction.map_or(label.as_str(), |way| way.label()), origin, case.action);
        if command.noun.is_some_and(|noun| noun.item != ItemId::PLAYER) {
            link.text.placement = Placement::Beside(short.clone());
        }
        Some(Modifier { link: Some(link), ..Modifier::when(when, origin, authorship) })
    };
    Some(cases.into_iter().filter_map(link).collect())
}

/// The text of what an actor is seen doing here.
fn step_words(scope: &RoomScope<'_>, actor: ItemId) -> Vec<Modifier> {
    let (item, mut told) = (&scope.world[actor], Vec::new());
    for (at, step) in scope.world.behaviours[actor.0].steps.iter().enumerate() {
        if let Some((message, origin)) =
            step.words.as_ref().filter(|_| scope.has(&item.places[at]) && scope.is_present(actor))
        {
            let when = item.is_at(at) & scope.noticed(actor);
            told.extend(message.0.iter().map(|piece| Modifier {
                description: Description::Own(piece.clone()),
                ..Modifier::when(when.clone(), *origin, Authorship::Echo)
            }));
        }
    }
    told
}
