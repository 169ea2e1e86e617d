//! Refuses items that start inside themselves, or that can be nested in too many ways. A condition
//! on an item's whereabouts spells out every chain of containers, so the chains must be few.

use crate::front::levels::core::Lowerer;
use crate::front::levels::world::{ItemId, Place, World};
use crate::support::diagnostic::{Code, Diagnostic, listed};

/// The most chains of containers that one item may lie at the end of.
const MAX_CHAINS: usize = 200;
/// The most items in one such chain.
const MAX_DEPTH: usize = 12;

/// Reports each item that is nested wrongly. From then on that item counts as one that can never be
/// in another, so that the rest of the game can still be lowered.
pub(super) fn check_nesting(cx: &mut Lowerer<'_>, world: &mut World) {
    for id in world.ids() {
        let Some(error) = cycle_error(world, id).or_else(|| limit_error(world, id)) else {
            continue;
        };
        cx.report_at(world[id].origin, || error);
        for place in &mut world.item_mut(id).places {
            if place.holder().is_some() {
                *place = Place::Nowhere;
            }
        }
    }
}

/// The items that an item starts in or on, from the innermost outward, up to the limit on depth.
fn starting_holders(world: &World, id: ItemId) -> impl Iterator<Item = ItemId> {
    let innermost = world[id].starting_holder();
    std::iter::successors(innermost, |&inner| world[inner].starting_holder()).take(MAX_DEPTH)
}

fn cycle_error(world: &World, id: ItemId) -> Option<Diagnostic> {
    let count_of_others = starting_holders(world, id).position(|holder| holder == id)?;
    let mut message = format!("`{}` starts inside itself", world[id].id);
    if count_of_others > 0 {
        let others = starting_holders(world, id)
            .take(count_of_others)
            .map(|holder| world[holder].id.as_str());
        message.push_str(", by way of ");
        message.push_str(&listed(others));
    }
    Some(Diagnostic::error(Code::Recursion, message).hint("start one of them in a room"))
}

fn limit_error(world: &World, id: ItemId) -> Option<Diagnostic> {
    if count_chains(world, &mut vec![id]).is_some() {
        return None;
    }
    let message = format!(
        "`{}` could be nested in other items in more than {MAX_CHAINS} ways, \
         or more than {MAX_DEPTH} deep",
        world[id].id
    );
    Some(Diagnostic::error(Code::Limit, message).hint("let fewer containers rest in each other"))
}

/// Counts `path`, and each chain of containers that continues it outward. Gives `None` as soon as
/// the chains are too many or too long.
fn count_chains(world: &World, path: &mut Vec<ItemId>) -> Option<usize> {
    let outermost = &world[path[path.len() - 1]];
    let mut count = 1;
    for holder in outermost.places.iter().filter_map(Place::holder) {
        if path.contains(&holder) {
            continue;
        }
        if path.len() >= MAX_DEPTH {
            return None;
        }
        path.push(holder);
        count += count_chains(world, path)?;
        path.pop();
        if count > MAX_CHAINS {
            return None;
        }
    }
    Some(count)
}
