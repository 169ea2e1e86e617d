//! The one driver of exploration, for builds and checks alike. It takes the levels in the order in
//! which players can reach them, and memoizes each by its logic and its entry states.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::database::{Db, run_ahead};
use super::inputs::Sources;
use super::reading;
use crate::model::program::{LevelId, VertexId};
use crate::verify::explore::{
    Component, Crossings, Exploration, ExploredLevel, Explosion, Frontier, Liveness, SolvedLevel,
    StateCounter, StateSpace, Task, TaskKey, explore_together, is_settled, waves,
};

/// A level's logic and its set of entry states. It holds only their key, or each memo would keep
/// the whole game as it was when that memo was made.
#[salsa::interned]
struct Job<'db> {
    key: TaskKey,
    limit: u64,
}

#[salsa::tracked]
fn explore_level<'db>(db: &'db dyn Db, job: Job<'db>) -> Result<Arc<Exploration>, Explosion> {
    let untracked = db.untracked();
    if let Some(finished) = untracked.finished(*job.key(db)) {
        return Ok(finished);
    }
    let progress = untracked.progress();
    let counter = StateCounter::new(*job.limit(db), &*progress);
    let exploration = untracked.task(*job.key(db)).run(&counter)?;
    Ok(untracked.add_finished(exploration))
}

/// The states of the game as a build needs them.
#[salsa::tracked(no_eq)]
pub(super) fn state_space(db: &dyn Db, sources: Sources) -> Result<Arc<StateSpace>, Explosion> {
    let liveness = reading::liveness(db, sources);
    let start = *reading::start(db, sources);
    explore_game(db, liveness, start, *sources.max_pages(db)).map(Arc::new)
}

/// Fails if there are more than `limit` states. A game without a start has none.
pub(super) fn explore_game(
    db: &dyn Db,
    liveness: &Arc<Liveness>,
    start: Option<VertexId>,
    limit: u64,
) -> Result<StateSpace, Explosion> {
    let Some(start) = start else {
        return Ok(StateSpace::new(liveness));
    };
    let logic = &*liveness.logic;
    let mut earlier = vec![None; logic.levels().len()];
    for exploration in db.untracked().earlier.get() {
        if let Some(level) = exploration.level_in(logic) {
            earlier[level.0] = Some(exploration);
        }
    }
    let mut traversal = Traversal {
        db,
        limit,
        earlier,
        frontier: Frontier::new(logic, start),
        space: StateSpace::new(liveness),
        state_count: 0,
    };
    for wave in waves(logic) {
        traversal.explore_wave(wave)?;
    }
    Ok(traversal.space)
}

/// One pass over the game's components.
struct Traversal<'db> {
    db: &'db dyn Db,
    limit: u64,
    /// Each level's last exploration, whose entries serve as a guess at its present ones.
    earlier: Vec<Option<Arc<Exploration>>>,
    frontier: Frontier,
    space: StateSpace,
    state_count: u64,
}

/// A job, with its task as this search compiled it.
struct Attempt<'db> {
    job: Job<'db>,
    task: Arc<Task>,
}

/// A component that some play enters.
struct Entered<'db> {
    component: Component,
    /// Each level's entries from earlier components.
    outside: Vec<Crossings>,
    /// Each level's first attempt, unless there is no guess at its entries.
    attempts: Vec<Option<Attempt<'db>>>,
}

/// The result for each level of a component, or `None` for one that no play reaches.
type Members = Vec<Option<ExploredLevel>>;

impl<'db> Traversal<'db> {
    /// No component of a wave leads to another, so all can be explored at once.
    fn explore_wave(&mut self, wave: Vec<Component>) -> Result<(), Explosion> {
        let mut entered = Vec::new();
        for component in wave {
            let outside = self.frontier.take(&component);
            if !outside.iter().all(Crossings::is_empty) {
                let attempts = self.first_attempts(&component, &outside);
                entered.push(Entered {
                    component,
                    outside,
                    attempts,
                });
            }
        }
        self.attempt_in_parallel(&entered);
        for entered in entered {
            let members = self.explore_component(&entered)?;
            self.add(entered.component, members);
            if self.state_count > self.limit {
                return Err(self.space.explosion());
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
        let liveness = &*self.space.liveness;
        if let [entries] = outside {
            return vec![Some(self.attempt(Task::new(
                liveness,
                component[0],
                entries.clone(),
            )))];
        }
        let earlier = &self.earlier;
        let guess = |&level: &LevelId| {
            let entries = earlier[level.0].as_ref()?.entries.clone();
            Some(Task::new(liveness, level, entries))
        };
        let tasks: Vec<Option<Task>> = component.par_iter().map(guess).collect();
        tasks
            .into_iter()
            .map(|task| task.map(|task| self.attempt(task)))
            .collect()
    }

    fn attempt(&self, task: Task) -> Attempt<'db> {
        let task = Arc::new(task);
        self.db.untracked().add_task(task.clone());
        Attempt {
            job: Job::new(self.db, task.key, self.limit),
            task,
        }
    }

    /// Stops starting jobs once the game is known to be over its limit.
    fn attempt_in_parallel(&self, entered: &[Entered<'db>]) {
        let attempts = entered
            .iter()
            .flat_map(|entered| &entered.attempts)
            .flatten();
        let jobs: Vec<Job<'db>> = attempts.map(|attempt| attempt.job).collect();
        let limit = self.limit;
        let found = AtomicU64::new(self.state_count);
        run_ahead(self.db, &jobs, |db, job| {
            if found.load(Ordering::Relaxed) > limit {
                return;
            }
            let states = match explore_level(db, job) {
                Ok(exploration) => exploration.state_count(),
                Err(_) => limit + 1,
            };
            found.fetch_add(states, Ordering::Relaxed);
        });
    }

    fn result_of(&self, attempt: &Attempt<'db>) -> Result<ExploredLevel, Explosion> {
        let exploration = explore_level(self.db, attempt.job).clone()?;
        Ok(ExploredLevel::new(&attempt.task, exploration))
    }

    fn explore_component(&self, entered: &Entered<'db>) -> Result<Members, Explosion> {
        if let [Some(attempt)] = entered.attempts.as_slice() {
            return Ok(vec![Some(self.result_of(attempt)?)]);
        }
        if let Some(members) = self.members_if_guessed_right(entered) {
            return Ok(members);
        }
        self.explore_afresh(entered)
    }

    fn members_if_guessed_right(&self, entered: &Entered<'db>) -> Option<Members> {
        let mut members = Vec::new();
        for attempt in &entered.attempts {
            members.push(match attempt {
                // A wrong guess may have too many states where the right entries do not.
                Some(attempt) => Some(self.result_of(attempt).ok()?),
                None => None,
            });
        }
        let guessed: Vec<Option<&Exploration>> = members
            .iter()
            .map(|member| member.as_ref().map(|level| &*level.exploration))
            .collect();
        let logic = &self.space.liveness.logic;
        is_settled(logic, &entered.component, &entered.outside, &guessed).then_some(members)
    }

    /// Explores the component's levels together, and leaves each result as that level's memo.
    fn explore_afresh(&self, entered: &Entered<'db>) -> Result<Members, Explosion> {
        let Entered {
            component, outside, ..
        } = entered;
        let progress = self.db.untracked().progress();
        let counter = StateCounter::new(self.limit, &*progress);
        let mut members: Members = component.iter().map(|_| None).collect();
        for solved in explore_together(&self.space.liveness, component, outside, &counter)? {
            let SolvedLevel {
                level,
                task,
                exploration,
            } = solved;
            self.db.untracked().add_finished(exploration);
            let index = component
                .binary_search(&level)
                .expect("the level is a member");
            members[index] = Some(self.result_of(&self.attempt(task))?);
        }
        Ok(members)
    }

    fn add(&mut self, component: Component, members: Members) {
        for (level, member) in component.iter().zip(members) {
            if let Some(explored) = &member {
                self.frontier.pass_on(
                    &self.space.liveness.logic,
                    &component,
                    &explored.exploration,
                );
                self.state_count += explored.exploration.state_count();
            }
            self.space.levels[level.0] = member;
        }
        self.space.components.push(component);
    }
}
