//! Explores a whole program at once, with no memos, for a check that sets its own limit.

use std::sync::Arc;

use super::{
    Crossings, ExploredLevel, Frontier, Liveness, StateCounter, StateSpace, Task, explore_together,
    waves,
};
use crate::model::program::VertexId;
use crate::support::progress::Progress;

/// Gives `None` if there are more than `limit` states, or if it is cancelled.
pub(crate) fn explore_whole(
    liveness: &Arc<Liveness>,
    start: Option<VertexId>,
    limit: u64,
    progress: &dyn Progress,
) -> Option<StateSpace> {
    let (logic, counter) = (&*liveness.logic, StateCounter::new(limit, progress));
    let mut space = StateSpace::new(liveness);
    let Some(mut frontier) = start.map(|start| Frontier::new(logic, start)) else {
        return Some(space);
    };
    for component in waves(logic).iter().flatten() {
        let explored = match &frontier.take(component)[..] {
            outside if outside.iter().all(Crossings::is_empty) => continue,
            [entries] => {
                let task = Task::new(liveness, component[0], entries.clone());
                let exploration = task.run(&counter).ok()?;
                vec![(component[0], task, exploration)]
            }
            outside => explore_together(liveness, component, outside, &counter).ok()?,
        };
        for (level, task, exploration) in explored {
            frontier.pass_on(logic, component, &exploration);
            space.levels[level.0] = Some(ExploredLevel::new(&task, Arc::new(exploration)));
        }
    }
    Some(space)
}
