//! Levels that lead into each other: exploring them together, and checking a guess at their entries.

use rayon::prelude::*;

use super::crossings::{ArrivalSet, PendingEntries, Round};
use super::search::Search;
use super::{Atlas, Crossings, Exploration, Explosion, PlaceId, Rules, StateCounter, StateLayout, Task};
use crate::language::{LevelId, VertexName};

/// A round with fewer waiting states costs less than handing it to other threads.
const WORTH_SHARING: usize = 64;

/// A level's position in its unit.
type Member = usize;

fn member_with(atlas: &Atlas, unit: &[LevelId], vertex: &VertexName) -> Option<Member> {
    unit.binary_search(&atlas.level_of(vertex)?).ok()
}

/// Explores in rounds, with one crossing between levels a round. `outside` holds each level's
/// entries from earlier units. Gives what [`Task::run`] would, for each level that is reached.
pub(crate) fn explore_together(
    atlas: &Atlas,
    unit: &[LevelId],
    outside: &[Crossings],
    meter: &StateCounter<'_>,
) -> Result<Vec<(LevelId, Task, Exploration)>, Explosion> {
    let vertexes: Vec<_> = unit.iter().map(|&level| atlas.vertexes(level)).collect();
    let layout = StateLayout::covering(
        vertexes.iter().copied().flatten().map(|&id| atlas.directory.logic(id)),
        outside.iter().flat_map(Crossings::layouts),
    );
    let rules: Vec<Rules> =
        vertexes.par_iter().map(|own| Rules::compile(atlas, own, layout.clone())).collect();
    let door = |vertex: &VertexName| {
        let member = member_with(atlas, unit, vertex)?;
        Some((member, Search::place(&rules[member], vertex)?))
    };
    let doors: Vec<Vec<Option<(Member, PlaceId)>>> =
        rules.par_iter().map(|rules| rules.names[rules.own_count()..].iter().map(door).collect()).collect();

    let mut searches: Vec<Search<'_>> = rules.iter().map(Search::new).collect();
    let gatherings = |rules: &Rules| (0..rules.own_count()).map(|_| ArrivalSet::new(&layout)).collect();
    let mut entries: Vec<Vec<ArrivalSet>> = rules.iter().map(gatherings).collect();
    for (vertex, arrivals) in outside.iter().flat_map(|crossings| &crossings.0) {
        let (member, place) = door(vertex).expect("entries lead into their unit");
        for (row, round) in arrivals.unpack(&layout) {
            entries[member][place.0].add(&row, round);
            searches[member].enter(place, &row);
        }
    }

    let mut round = Round::default();
    let mut busy: Vec<Member> = (0..unit.len()).collect();
    let mut row = layout.empty_row();
    while !busy.is_empty() {
        let is_large =
            busy.len() > 1 && busy.iter().map(|&at| searches[at].backlog()).sum::<usize>() >= WORTH_SHARING;
        let outcome = match is_large {
            true => searches.par_iter_mut().try_for_each(|search| search.run(round, meter)),
            false => busy.iter().try_for_each(|&member| searches[member].run(round, meter)),
        };
        if outcome.is_err() {
            let largest =
                searches.iter().max_by_key(|search| search.state_count()).expect("a unit has a level");
            return Err(Explosion::new(&layout, &largest.rules.names, &largest.visited));
        }
        round = round.next();
        for from in std::mem::take(&mut busy) {
            for (target, index) in std::mem::take(&mut searches[from].new_exits) {
                let exit = target.0 - rules[from].own_count();
                let Some((to, place)) = doors[from][exit] else { continue };
                row.copy_from_slice(searches[from].exits[exit].rows.row(index));
                entries[to][place.0].add(&row, round);
                let was_idle = searches[to].backlog() == 0;
                searches[to].enter(place, &row);
                if was_idle && searches[to].backlog() > 0 {
                    busy.push(to);
                }
            }
        }
    }

    let answers = (unit, &searches, &entries).into_par_iter().filter_map(|(&level, search, entries)| {
        let named = search.rules.names.iter().zip(entries);
        let entries =
            Crossings(named.filter_map(|(name, e)| Some((name.clone(), e.finish(&layout)?))).collect());
        (!entries.is_empty()).then(|| {
            let task = Task::new(atlas, level, entries);
            let exploration = task.answer(search);
            (level, task, exploration)
        })
    });
    Ok(answers.collect())
}

/// Whether the levels' exits give back exactly the entries that they were explored from. If so,
/// they are what [`explore_together`] would find, by induction on the round. Without the rounds,
/// a loop of states that only support each other would pass as well.
pub(crate) fn is_settled(
    atlas: &Atlas,
    unit: &[LevelId],
    outside: &[Crossings],
    guessed: &[Option<&Exploration>],
) -> bool {
    let mut inboxes = vec![PendingEntries::default(); unit.len()];
    inboxes.iter_mut().zip(outside).for_each(|(inbox, entries)| inbox.add_all(entries));
    for (vertex, arrivals) in guessed.iter().flatten().flat_map(|level| &level.exits.0) {
        if let Some(member) = member_with(atlas, unit, vertex) {
            inboxes[member].add(vertex, arrivals.with_rounds(Round::next));
        }
    }
    inboxes.into_par_iter().zip(guessed).all(|(inbox, level)| match level {
        Some(level) => inbox.merge() == level.entries,
        None => inbox.merge().is_empty(),
    })
}

/// The entries that wait for each level from the units explored so far.
pub(crate) struct Frontier(Vec<PendingEntries>);

impl Frontier {
    pub(crate) fn new(atlas: &Atlas, start: &VertexName) -> Self {
        let mut inboxes = vec![PendingEntries::default(); atlas.level_count()];
        if let Some(level) = atlas.level_of(start) {
            inboxes[level.0].add_start(start);
        }
        Self(inboxes)
    }

    pub(crate) fn take(&mut self, unit: &[LevelId]) -> Vec<Crossings> {
        unit.iter().map(|level| std::mem::take(&mut self.0[level.0]).merge()).collect()
    }

    /// Rounds start afresh in each unit, so that a detour in one changes nothing for the next.
    pub(crate) fn pass_on(&mut self, atlas: &Atlas, unit: &[LevelId], explored: &Exploration) {
        for (vertex, arrivals) in &explored.exits.0 {
            if let Some(level) = atlas.level_of(vertex).filter(|level| unit.binary_search(level).is_err()) {
                self.0[level.0].add(vertex, arrivals.with_rounds(|_| Round::default()));
            }
        }
    }
}
