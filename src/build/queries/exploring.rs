//! The queries that explore: each level from its entries, and the game from its start.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::database::{Db, Sources, run_ahead};
use super::reading;
use crate::model::program::LevelId;
use crate::verify::explore::{
    Component, Crossings, Exploration, ExploredLevel, Explosion, Frontier, StateCounter,
    StateSpace, Task, TaskKey, explore_together, is_settled, waves,
};

/// A level's logic and its set of entry states. It holds only their key, or each memo would keep the whole game
/// as it was when that memo was made.
#[salsa::interned]
struct Job<'db> {
    key: TaskKey,
    limit: u64,
}

#[salsa::tracked]
fn explore_level<'db>(db: &'db dyn Db, job: Job<'db>) -> Result<Arc<Exploration>, Explosion> {
    if let Some(finished) = db.untracked().finished(*job.key(db)) {
        return Ok(finished);
    }
    let task = db.untracked().task(*job.key(db));
    let exploration = task.run(&StateCounter::new(
        *job.limit(db),
        &*db.untracked().progress(),
    ))?;
    db.untracked().note_search(task.key);
    Ok(Arc::new(exploration))
}

#[salsa::tracked(no_eq)]
pub(super) fn state_space(db: &dyn Db, sources: Sources) -> Result<Arc<StateSpace>, Explosion> {
    let liveness = reading::liveness(db, sources);
    let logic = &*liveness.logic;
    let mut traversal = Traversal {
        db,
        limit: sources.setup(db).max_pages,
        guesses: vec![None; logic.levels().len()],
        space: StateSpace::new(liveness),
        states: 0,
    };
    for earlier in db.untracked().latest() {
        if let Some(level) = earlier.level_in(logic) {
            traversal.guesses[level.0] = Some(earlier);
        }
    }
    if let &Some(start) = reading::start(db, sources) {
        let mut frontier = Frontier::new(logic, start);
        waves(logic)
            .iter()
            .try_for_each(|wave| traversal.explore_wave(wave, &mut frontier))?;
    }
    Ok(Arc::new(traversal.space))
}

/// One pass over the game's components, in the order in which a player can reach them.
struct Traversal<'db> {
    db: &'db dyn Db,
    limit: u64,
    guesses: Vec<Option<Arc<Exploration>>>,
    space: StateSpace,
    states: u64,
}

/// A job with its task as this build compiled it.
type Attempt<'db> = (Job<'db>, Arc<Task>);

type Answers = Vec<(LevelId, ExploredLevel)>;

impl<'db> Traversal<'db> {
    fn explore_wave(
        &mut self,
        wave: &[Component],
        frontier: &mut Frontier,
    ) -> Result<(), Explosion> {
        let entered = wave
            .iter()
            .map(|component| (component, frontier.take(component)));
        let entered =
            Vec::from_iter(entered.filter(|(_, outside)| !outside.iter().all(Crossings::is_empty)));
        let attempts = Vec::from_iter(
            entered
                .iter()
                .map(|(component, outside)| self.first_attempts(component, outside)),
        );
        let (found, limit) = (AtomicU64::new(self.states), self.limit);
        run_ahead(
            self.db,
            &Vec::from_iter(attempts.iter().flatten().flatten()),
            |db, (job, _)| {
                let states = explore_level(db, *job)
                    .as_ref()
                    .map_or(limit + 1, |level| level.state_count());
                found.fetch_add(states, Ordering::Relaxed) + states <= limit
            },
        );

        let logic = self.space.liveness.logic.clone();
        for ((component, outside), attempts) in entered.iter().zip(attempts) {
            let levels = match attempts.as_slice() {
                [Some(attempt)] => vec![(component[0], self.answer(attempt)?)],
                _ => self
                    .confirm(component, outside, &attempts)
                    .map_or_else(|| self.explore_component(component, outside), Ok)?,
            };
            for (level, explored) in levels {
                frontier.pass_on(&logic, component, &explored.exploration);
                self.states += explored.exploration.state_count();
                self.space.levels[level.0] = Some(explored);
            }
            if let Some(largest) = (self.states > self.limit)
                .then(|| self.space.largest())
                .flatten()
            {
                return Err(Explosion::of(&logic, largest));
            }
        }
        Ok(())
    }

    /// A lone level's entries are known. Those of levels that lead into each other are guessed.
    fn first_attempts(
        &self,
        component: &Component,
        outside: &[Crossings],
    ) -> Vec<Option<Attempt<'db>>> {
        let (liveness, guesses) = (&*self.space.liveness, &self.guesses);
        let guess = |&level: &LevelId| {
            Some(Task::new(
                liveness,
                level,
                guesses[level.0].as_ref()?.entries.clone(),
            ))
        };
        let tasks: Vec<Option<Task>> = match outside {
            [entries] => vec![Some(Task::new(liveness, component[0], entries.clone()))],
            _ => component.par_iter().map(guess).collect(),
        };
        tasks
            .into_iter()
            .map(|task| Some(self.attempt(task?)))
            .collect()
    }

    fn attempt(&self, task: Task) -> Attempt<'db> {
        let task = Arc::new(task);
        self.db.untracked().add_task(task.clone());
        (Job::new(self.db, task.key, self.limit), task)
    }

    fn answer(&self, (job, task): &Attempt<'db>) -> Result<ExploredLevel, Explosion> {
        Ok(ExploredLevel::new(
            task,
            explore_level(self.db, *job).clone()?,
        ))
    }

    /// The component's levels, if the guessed entries prove right.
    fn confirm(
        &self,
        component: &Component,
        outside: &[Crossings],
        attempts: &[Option<Attempt<'db>>],
    ) -> Option<Answers> {
        let answers = attempts.iter().map(|attempt| {
            attempt
                .as_ref()
                .map(|attempt| self.answer(attempt))
                .transpose()
        });
        let answers: Vec<Option<ExploredLevel>> = answers.collect::<Result<_, _>>().ok()?;
        let guessed = Vec::from_iter(
            answers
                .iter()
                .map(|answer| Some(&*answer.as_ref()?.exploration)),
        );
        is_settled(&self.space.liveness.logic, component, outside, &guessed).then_some(())?;
        Some(
            component
                .iter()
                .zip(answers)
                .filter_map(|(&level, answer)| Some((level, answer?)))
                .collect(),
        )
    }

    /// Explores the component's levels together, and leaves each result as that level's memo.
    fn explore_component(
        &self,
        component: &Component,
        outside: &[Crossings],
    ) -> Result<Answers, Explosion> {
        let progress = self.db.untracked().progress();
        let counter = StateCounter::new(self.limit, &*progress);
        let levels = explore_together(&self.space.liveness, component, outside, &counter)?;
        let memoize = |(level, task, exploration): (LevelId, Task, Exploration)| {
            self.db.untracked().add_finished(exploration);
            Ok((level, self.answer(&self.attempt(task))?))
        };
        levels.into_iter().map(memoize).collect()
    }
}
