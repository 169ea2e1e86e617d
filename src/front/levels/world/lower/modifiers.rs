//! Adds the world's commands, items and turns to a room, as modifiers.

use std::cell::LazyCell;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use super::WorldForms;
use crate::front::levels::core::{
    Action, Authorship, Description, Destination, Enclosing, Group, GroupBuilder, LinkDraft,
    Lowerer, Modifier, Use, VertexBuilder, copy_weight,
};
use crate::front::levels::world::behaviour::{Behaviour, Reaction};
use crate::front::levels::world::listing::Line;
use crate::front::levels::world::outcomes::{Branch, MOST_CASES};
use crate::front::levels::world::{Case, Command, ItemId, RoomScope, World};
use crate::model::program::{Condition, Content, Direction, Effect, Expr, Piece, Placement};
use crate::support::diagnostic::{Code, Diagnostic};
use crate::support::fingerprint::Fingerprint;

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
        let goings = Vec::from_iter(
            goings.map(|going| (going, take_exits(own, staying.as_ref(), going.direction))),
        );
        for (going, exits) in &goings {
            let door = going.direction.and_then(|way| world.door(&room.name, way));
            if let Some(((door, _), exit)) =
                door.zip(exits.iter().find(|exit| exit.when == Expr::TRUE))
            {
                let message = format!("the door `{}` already leads this way", world[door].id);
                let hint = "a door needs no exit or passage; leave this one out";
                cx.refuse_at(exit.action.origin, &message, hint);
            }
        }
        for link in own
            .logic
            .iter_mut()
            .filter_map(|modifier| modifier.link.as_mut())
        {
            let target = link
                .target
                .clone()
                .filter(|target| Some(target) != staying.as_ref());
            let action = Action {
                target,
                effects: link.effects.clone(),
                ..Action::nothing(room.origin)
            };
            if action.changes_something() {
                link.effects = world.with_turn(action, &room.name).effects;
            }
        }
        let mut added = Vec::from_iter(
            scope
                .local
                .iter()
                .flat_map(|&actor| step_words(scope, actor)),
        );
        for (command, exits) in scope
            .commands(None)
            .into_iter()
            .map(|command| (command, Vec::new()))
            .chain(goings)
        {
            added.extend(links(cx, scope, &command, exits)?);
        }
        add_all(cx, scope, own, added)?;
        room.reactions
            .iter()
            .for_each(|reaction| add_marker(world, own, reaction));

        let (affected, mut shared) = (scope.affected_items(), self.shared.borrow_mut());
        let shared = shared.entry(room.darkness.fingerprint()).or_default();
        for item in scope.in_order().into_iter().chain([ItemId::PLAYER]) {
            cx.spend(room.origin, 1)?;
            vertex.shared.push(match shared.entry(item) {
                _ if affected
                    .as_ref()
                    .is_none_or(|affected| affected.contains(&item)) =>
                {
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
    let Behaviour {
        reactions,
        mentions,
        ..
    } = &world.behaviours[item.0];
    if scope.is_present(item) {
        let line = |Line {
                        when, item: line, ..
                    }: &Line| Modifier {
            description: Description::Own(Piece::new(Content::Item(Arc::new(line.clone())))),
            ..Modifier::when(when.clone(), world[item].origin, Authorship::Echo)
        };
        // A link stands beside the last line before it. A substance has a line for each vessel, with that one's links.
        let (lines, mut commands, mut modifiers) =
            (scope.lines(item), scope.commands(Some(item)), Vec::new());
        for lines in lines.chunk_by(|a, b| a.holder == b.holder) {
            modifiers.extend(lines.iter().map(line));
            let is_own = |command: &mut Command| {
                command
                    .vessel
                    .is_some_and(|vessel| Some(vessel.item) == lines[0].holder)
            };
            for command in commands.extract_if(.., is_own) {
                modifiers.extend(links(cx, scope, &command, Vec::new())?);
            }
        }
        for command in commands {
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
        reactions
            .iter()
            .for_each(|reaction| add_marker(world, &mut group, reaction));
    }
    Some(Arc::new(group.finish()))
}

/// Adds a modifier that never applies, by which a check knows of a reaction that gave no link.
fn add_marker(world: &World, group: &mut GroupBuilder, reaction: &Reaction) {
    if reaction.is_for_pages(world) {
        let marker = Modifier::when(Expr::FALSE, reaction.origin, Authorship::Echo);
        let within = Enclosing {
            parent: reaction.parent,
            ..Enclosing::default()
        };
        group.push(
            &within,
            Modifier {
                mentions: reaction.action.mentions.clone(),
                ..marker
            },
        );
    }
}

fn add_all(
    cx: &mut Lowerer<'_>,
    scope: &RoomScope<'_>,
    group: &mut GroupBuilder,
    modifiers: Vec<Modifier>,
) -> Option<()> {
    for modifier in modifiers {
        let effects = modifier
            .link
            .iter()
            .flat_map(|link| &link.action.effects)
            .filter_map(Effect::expr);
        let exprs = modifier
            .guard
            .iter()
            .filter_map(Condition::test)
            .chain(effects);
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
        let Some(link) = modifier.link.take_if(|link| link.direction == direction) else {
            continue;
        };
        let (text, origins) = (own.prose[at].link.take(), &mut own.origins[at]);
        let action = Action {
            target: link.target.filter(|target| Some(target) != staying),
            effects: link.effects,
            message: text.and_then(|text| text.message.clone()),
            origin: origins.action,
            mentions: origins
                .mentions
                .extract_if(.., |mention| mention.usage != Use::Test)
                .collect(),
        };
        exits.push(Branch {
            when: Expr::of_guard(&modifier.guard),
            action,
            line: None,
        });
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
        let message =
            format!("with its reactions, one command could turn out in {MOST_CASES} ways or more");
        cx.report_at(scope.origin(command), || {
            Diagnostic::error(Code::Limit, message)
        });
        return None;
    }
    let (can_name, labels, mut links) = (
        scope.can_name(command),
        LazyCell::new(|| scope.world.labels(command)),
        Vec::new(),
    );
    // A topic is on no page, so a check learns only from these links of what its conditions test.
    let mentions = command
        .topic()
        .map(|topic| scope.world.behaviours[topic.item.0].mentions.clone())
        .unwrap_or_default();
    for Case {
        when,
        offered,
        action,
        line,
        ..
    } in cases
    {
        let when = can_name.clone() & when & offered;
        if when.is_never() {
            continue;
        }
        let authorship = if line.is_some() {
            Authorship::Echo
        } else {
            Authorship::Implied
        };
        let origin = line.unwrap_or(if command.noun.is_some() {
            scope.origin(command)
        } else {
            action.origin
        });
        for (test, action) in scope.with_departures(&action, &action) {
            let mut link = match command.direction {
                Some(way) => LinkDraft::leading(way, origin, action),
                None => LinkDraft::new(&labels[0], origin, action),
            };
            if command.noun.is_some_and(|noun| noun.item != ItemId::PLAYER) {
                link.text.placement = Placement::Beside(labels[1].clone());
            }
            let modifier = Modifier::when(when.clone() & test, origin, authorship);
            links.push(Modifier {
                link: Some(link),
                mentions: mentions.clone(),
                ..modifier
            });
        }
    }
    Some(links)
}

/// The text of what an actor is seen doing here.
fn step_words(scope: &RoomScope<'_>, actor: ItemId) -> Vec<Modifier> {
    let (item, mut told) = (&scope.world[actor], Vec::new());
    for (at, step) in scope.world.behaviours[actor.0].steps.iter().enumerate() {
        if let Some((message, origin)) = step
            .words
            .as_ref()
            .filter(|_| scope.has(&item.places[at]) && scope.is_present(actor))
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
