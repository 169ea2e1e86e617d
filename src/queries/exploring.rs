//! The queries that explore: each level from its entries, and the game from its start.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::database::{Db, Sources, run_ahead};
use super::reading;
use crate::explore::{
    Atlas, Component, Crossings, Exploration, Explosion, Frontier, Reach, StateCounter, Task, VertexPlay,
    explore_together, is_settled,
};
use crate::language::LevelId;

/// A level's logic and its set of entry states.
#[salsa::interned]
struct Job<'db> {
    task: Arc<Task>,
    limit: u64,
}

#[salsa::tracked]
fn explore_level<'db>(db: &'db dyn Db, job: Job<'db>) -> Result<Arc<Exploration>, Explosion> {
    let task = job.task(db);
    if let Some(finished) = db.shelf().finished.get(&task.key) {
        return Ok(finished.clone());
    }
    let progress = db.shelf().progress.clone();
    let exploration = Arc::new(task.run(&StateCounter::new(*job.limit(db), &*progress))?);
    db.shelf().searched.insert(task.key);
    Ok(exploration)
}

#[salsa::tracked]
pub(super) fn reach(db: &dyn Db, sources: Sources) -> Result<Arc<Reach>, Explosion> {
    let atlas = &**reading::atlas(db, sources);
    let mut tour = Traversal {
        db,
        atlas,
        limit: sources.setup(db).max_pages,
        guesses: vec![None; atlas.level_count()],
        reach: Reach(vec![None; atlas.level_count()]),
        states: 0,
    };
    for earlier in &db.shelf().latest {
        if let Some(level) = earlier.level_in(atlas) {
            tour.guesses[level.0] = Some(earlier.clone());
        }
    }
    if let Some(start) = reading::start(db, sources) {
        let mut frontier = Frontier::new(atlas, start);
        for wave in atlas.waves() {
            tour.explore_wave(&wave, &mut frontier)?;
        }
    }
    Ok(Arc::new(tour.reach))
}

#[salsa::tracked(no_eq)]
pub(super) fn plays(db: &dyn Db, sources: Sources) -> Arc<Vec<VertexPlay>> {
    let compile = |reach: &Arc<Reach>| VertexPlay::all(reading::atlas(db, sources), reach);
    reach(db, sources).as_ref().map(compile).unwrap_or_default().into()
}

/// One pass over the game's units, in the order that a player can reach them.
struct Traversal<'db> {
    db: &'db dyn Db,
    atlas: &'db Atlas,
    limit: u64,
    guesses: Vec<Option<Arc<Exploration>>>,
    reach: Reach,
    states: u64,
}

impl<'db> Traversal<'db> {
    fn explore_wave(&mut self, wave: &[Component], frontier: &mut Frontier) -> Result<(), Explosion> {
        let entered: Vec<(&Component, Vec<Crossings>)> = (wave.iter())
            .map(|unit| (unit, frontier.take(unit)))
            .filter(|(_, outside)| !outside.iter().all(Crossings::is_empty))
            .collect();
        let jobs: Vec<Vec<Option<Job<'db>>>> =
            entered.iter().map(|(unit, outside)| self.first_tries(unit, outside)).collect();
        let (found, limit) = (AtomicU64::new(self.states), self.limit);
        run_ahead(self.db, &jobs.iter().flatten().flatten().copied().collect::<Vec<_>>(), |db, &job| {
            let states = explore_level(db, job).as_ref().map_or(limit + 1, |level| level.state_count());
            found.fetch_add(states, Ordering::Relaxed) + states <= limit
        });

        for ((unit, outside), jobs) in entered.iter().zip(jobs) {
            let levels = match jobs.as_slice() {
                &[Some(job)] => vec![(unit[0], explore_level(self.db, job).clone()?)],
                _ => {
                    self.confirm(unit, outside, &jobs).map_or_else(|| self.explore_unit(unit, outside), Ok)?
                }
            };
            for (level, exploration) in levels {
                frontier.pass_on(self.atlas, unit, &exploration);
                self.states += exploration.state_count();
                self.reach.0[level.0] = Some(exploration);
            }
            if let Some((_, largest)) = (self.states > self.limit).then(|| self.reach.largest()).flatten() {
                return Err(Explosion::of(largest));
            }
        }
        Ok(())
    }

    /// A lone level's entries are known. Those of levels that lead into each other are guessed.
    fn first_tries(&self, unit: &Component, outside: &[Crossings]) -> Vec<Option<Job<'db>>> {
        let (atlas, guesses) = (self.atlas, &self.guesses);
        let tasks: Vec<Option<Task>> = match outside {
            [entries] => vec![Some(Task::new(atlas, unit[0], entries.clone()))],
            _ => (unit.par_iter())
                .map(|&level| Some(Task::new(atlas, level, guesses[level.0].as_ref()?.entries.clone())))
                .collect(),
        };
        tasks.into_iter().map(|task| Some(self.job(task?))).collect()
    }

    fn job(&self, task: Task) -> Job<'db> {
        Job::new(self.db, Arc::new(task), self.limit)
    }

    /// The unit's explorations, if the guessed entries prove right.
    fn confirm(
        &self,
        unit: &Component,
        outside: &[Crossings],
        jobs: &[Option<Job<'db>>],
    ) -> Option<Vec<(LevelId, Arc<Exploration>)>> {
        let answers = jobs.iter().map(|job| job.map(|job| explore_level(self.db, job).clone()).transpose());
        let answers: Vec<Option<Arc<Exploration>>> = answers.collect::<Result<_, _>>().ok()?;
        let guessed: Vec<Option<&Exploration>> = answers.iter().map(Option::as_deref).collect();
        let levels = unit.iter().zip(&answers).filter_map(|(&level, answer)| Some((level, answer.clone()?)));
        is_settled(self.atlas, unit, outside, &guessed).then(|| levels.collect())
    }

    /// Explores the unit's levels together, and leaves each result as that level's memo.
    fn explore_unit(
        &self,
        unit: &Component,
        outside: &[Crossings],
    ) -> Result<Vec<(LevelId, Arc<Exploration>)>, Explosion> {
        let progress = self.db.shelf().progress.clone();
        let levels = explore_together(self.atlas, unit, outside, &StateCounter::new(self.limit, &*progress))?;
        let memoize = |(level, task, exploration): (LevelId, Task, Exploration)| {
            self.db.shelf().finished.insert(task.key, Arc::new(exploration));
            self.db.shelf().searched.insert(task.key);
            Ok((level, explore_level(self.db, self.job(task)).clone()?))
        };
        levels.into_iter().map(memoize).collect()
    }
}
