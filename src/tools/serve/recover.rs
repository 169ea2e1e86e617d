//! Finds the author's place: after a click, after a build, and after a jump.

use serde::Serialize;

use super::search::NEAR;
use super::trail::{Snapshot, Step, Trail, Walk};
use crate::build::pipeline::BuiltGame;
use crate::front::link_names;
use crate::model::machine::{Narration, State};
use crate::model::program::{VertexId, VertexName};
use crate::output::player::read_address;
use crate::output::render::{Messages, Position};
use crate::support::diagnostic::listed;

/// Where the browser is to go.
#[derive(Serialize)]
pub(super) struct Destination {
    address: String,
    trail: Trail,
    note: Option<String>,
    /// Whether this only stands in for a place that a later build may bring back.
    is_provisional: bool,
}

impl Walk<'_> {
    pub(super) fn destination(&self) -> Destination {
        let page = self.page_path();
        let note = (page.is_none() && self.build.explored.is_some()).then(|| {
            "No play reaches this state, so it has no page. The player format shows it.".to_owned()
        });
        Destination {
            address: page.unwrap_or_else(|| self.player_path()),
            trail: self.trail(),
            note,
            is_provisional: false,
        }
    }

    /// A play that ends on a page. If none is near, the walk jumps there.
    fn reaching(build: &BuiltGame, seen: Position) -> Option<Walk<'_>> {
        let mut start = Walk::begin(build)?;
        let mut walk = start
            .search(NEAR, |state| start.shows_as(state, &seen))
            .ok()
            .or_else(|| {
                start
                    .take(&Step::Jump(Snapshot {
                        vertex: seen.vertex.clone(),
                        held: seen.held.clone(),
                    }))
                    .map(|()| start.clone())
            })?;
        walk.message.take_if(|_| seen.message.is_none());
        Some(walk)
    }
}

/// The position that an address of the player shows. Its message has no words.
pub(super) fn in_player(build: &BuiltGame, address: &str) -> Option<Position> {
    let (game, machine) = (build.game(), build.machine());
    let (state, has_message) = read_address(game, machine, address)?;
    let arrival = game.settle(machine, state, Narration::default()).ok()?;
    let (vertex, held) = (
        game.logic(arrival.state.vertex).name.clone(),
        machine.values(&arrival.state).words().collect(),
    );
    Some(Position {
        vertex,
        held,
        message: arrival.message.or(has_message.then(String::new)),
    })
}

/// The trail of an author who has come to a page. `clicked` has the words of the link, if one was clicked.
pub(super) fn follow(
    build: &BuiltGame,
    trail: Option<&Trail>,
    seen: Position,
    clicked: Option<&str>,
) -> Option<Trail> {
    let here = trail.and_then(|trail| Some(Walk::replay(build, trail)?.0));
    let is_inline = build.checker.inputs.page_settings.messages == Messages::Inline;
    let continued = |mut walk: Walk<'_>| {
        let is_seen = |walk: &Walk<'_>| {
            walk.shows_as(&walk.state, &seen) && walk.message.is_some() == seen.message.is_some()
        };
        let has_links = is_inline || walk.message.is_none();
        let page = walk
            .page()
            .filter(|_| has_links && !(walk.steps.is_empty() && trail.is_none()));
        let names = page.as_ref().map(link_names).unwrap_or_default();
        let nexts = names.iter().enumerate().filter_map(|(at, name)| {
            let mut next = walk.clone();
            next.click(at).filter(|()| is_seen(&next))?;
            Some((
                (Some(name.as_str()) == clicked, next.message == seen.message),
                next,
            ))
        });
        let next = nexts
            .rev()
            .max_by_key(|&(rank, _)| rank)
            .map(|(_, next)| next);
        walk.message.take_if(|_| seen.message.is_none());
        let same = is_seen(&walk).then_some(walk);
        (if clicked.is_some() {
            next.or(same)
        } else {
            same.or(next)
        })
        .map(|walk| walk.trail())
    };
    here.and_then(continued)
        .or_else(|| continued(Walk::begin(build)?))
        .or_else(|| Some(Walk::reaching(build, seen.clone())?.trail()))
}

/// The author's place in a new build, or the nearest to it.
pub(super) fn recover(build: &BuiltGame, trail: &Trail) -> Option<Destination> {
    let (walk, missed) = Walk::replay(build, trail)?;
    let (game, Snapshot { vertex, held }) = (build.game(), &trail.end);
    let is_there = walk.vertex().as_written() == vertex.as_written();
    let exists = game.id(vertex.written()).is_some();
    let why = match &missed {
        None if is_there || !exists => return Some(walk.destination()),
        None => format!("Your clicks now lead to `{}`.", walk.vertex().as_written()),
        Some((Step::Click(click), before)) => {
            format!(
                "Your click on “{}” no longer works at `{}`.",
                click.name,
                before.vertex().as_written()
            )
        }
        Some(_) => "Something that you set or jumped to is no longer in the game.".to_owned(),
    };
    let nearest = match is_there {
        true => Some(walk.clone()),
        false => nearest(
            &walk,
            &Position {
                vertex: vertex.clone(),
                held: held.clone(),
                message: None,
            },
        ),
    };
    let shown = nearest
        .clone()
        .or(missed.map(|(_, before)| before))
        .unwrap_or(walk);
    let now = shown.held(&shown.state);
    let differences =
        [(held, &now, "without"), (&now, held, "with")].map(|(these, others, word)| {
            let names = listed(
                these
                    .difference(others)
                    .map(String::as_str)
                    .filter(|name| !name.contains(['(', '['])),
            );
            if names.is_empty() {
                names
            } else {
                format!(", {word} {names}")
            }
        });
    let what = match nearest {
        Some(_) => format!(
            "This is the nearest state of `{}`{}.",
            vertex.as_written(),
            differences.concat()
        ),
        None => {
            format!(
                "`{}` is out of reach, and this is as near as your clicks come.",
                vertex.as_written()
            )
        }
    };
    let note = Some(format!(
        "{why} {what} You will be taken back when a save allows it."
    ));
    Some(Destination {
        note,
        is_provisional: true,
        ..shown.destination()
    })
}

/// A play to the state of a vertex that is most like `wanted`. Without pages to tell that, it is the one nearest to `from`.
fn nearest<'b>(from: &Walk<'b>, wanted: &Position) -> Option<Walk<'b>> {
    let (build, game) = (from.build, from.build.game());
    let mut walk = match build.page_set() {
        Some(pages) => Walk::reaching(build, pages.nearest(wanted)?.1)?,
        None => {
            let is_wanted = |state: &State| game.name(state.vertex) == wanted.vertex.as_written();
            from.search(NEAR, is_wanted)
                .ok()
                .or_else(|| Walk::begin(build)?.search(NEAR, is_wanted).ok())?
        }
    };
    walk.message = None;
    Some(walk)
}

/// The vertexes that may have a page.
pub(super) fn places(build: &BuiltGame) -> Vec<VertexId> {
    let game = build.game();
    let is_reached = |id: &VertexId| {
        build
            .explored
            .as_ref()
            .is_none_or(|explored| explored.space.vertex(*id).is_some())
    };
    let mut all = Vec::from_iter(
        game.ids()
            .filter(|&id| !game.logic(id).is_transient)
            .filter(is_reached)
            .map(|id| game.original(id)),
    );
    all.sort_unstable();
    all.dedup();
    all
}

/// The vertex with some words as its name, or else as its heading.
pub(super) fn place_named(build: &BuiltGame, words: &str) -> Option<VertexName> {
    let (game, wanted, places) = (build.game(), VertexName::new(words.trim()), places(build));
    let named = places.iter().find(|&&id| game.logic(id).name == wanted);
    let headed = || {
        places
            .iter()
            .find(|&&id| VertexName::new(game.prose(id).heading.trim()) == wanted)
    };
    Some(game.logic(*named.or_else(headed)?).name.clone())
}

pub(super) fn jump(mut from: Walk<'_>, words: &str) -> Option<Destination> {
    let wanted = Position {
        vertex: place_named(from.build, words)?,
        message: None,
        ..from.position()
    };
    let walk = nearest(&from, &wanted).or_else(|| {
        from.take(&Step::Jump(Snapshot {
            vertex: wanted.vertex,
            held: wanted.held,
        }))
        .map(|()| from.clone())
    });
    Some(walk?.destination())
}
