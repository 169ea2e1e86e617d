//! Turns the cases of one command into modifiers with links.

use std::cell::LazyCell;

use crate::front::levels::core::{Authorship, LinkDraft, Lowerer, Modifier};
use crate::front::levels::world::case::{Branch, MAX_CASES};
use crate::front::levels::world::{Command, ItemId, RoomScope};
use crate::model::program::Placement;
use crate::support::diagnostic::{Code, Diagnostic};

/// A link for each case of a command that is worth offering. `exits` are the room's own links in
/// the command's direction.
pub(super) fn command_links(
    cx: &mut Lowerer<'_>,
    scope: &RoomScope<'_>,
    command: &Command,
    exits: Vec<Branch>,
) -> Option<Vec<Modifier>> {
    let cases = scope.cases_with_exits(command, exits);
    if cases.len() == MAX_CASES {
        cx.report_at(scope.origin(command), too_many_cases);
        return None;
    }
    let can_name = scope.can_name(command);
    let labels = LazyCell::new(|| scope.world.link_labels(command));
    let noun = command.noun.filter(|noun| noun.item != ItemId::PLAYER);
    // A topic is on no page, so a check learns only from these links of what its conditions test.
    let mentions = match command.topic() {
        Some(topic) => &scope.world.behaviour(topic.item).mentions[..],
        None => &[],
    };

    let mut links = Vec::new();
    for case in cases {
        let is_shown = can_name.clone() & case.when & case.offered;
        if is_shown.is_never() {
            continue;
        }
        let authorship = match case.reaction_origin {
            Some(_) => Authorship::Echo,
            None => Authorship::Implied,
        };
        let origin = match case.reaction_origin {
            Some(origin) => origin,
            None if command.noun.is_some() => scope.origin(command),
            None => case.action.origin,
        };
        for variant in scope.with_departures(&case.action, &case.action) {
            let mut link = match command.direction {
                Some(direction) => LinkDraft::leading(direction, origin, variant.action),
                None => LinkDraft::new(&labels.long, origin, variant.action),
            };
            if noun.is_some() {
                link.text.placement = Placement::Beside(labels.short.clone());
            }
            links.push(Modifier {
                link: Some(link),
                mentions: mentions.to_vec(),
                item: noun.map(|noun| scope.world[noun.item].id.clone()),
                ..Modifier::when(is_shown.clone() & variant.when, origin, authorship)
            });
        }
    }
    Some(links)
}

fn too_many_cases() -> Diagnostic {
    let message =
        format!("with its reactions, one command could turn out in {MAX_CASES} ways or more");
    Diagnostic::error(Code::Limit, message)
}
