//! Makes some vertexes read more variables, so that a question can be asked about those.
//!
//! Pruning and slicing drop each variable that nothing reads. A modifier that reads the variable,
//! and does nothing else, holds it in the states of its vertex.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::model::program::{
    Condition, Expr, GameLogic, GroupLogic, Include, LevelLogic, ModifierLogic, Operator, Variable,
    VertexId,
};
use crate::support::fingerprint::Shared;

/// The same logic, in which `vertexes` read all that `exprs` read. Each modifier keeps its id.
pub(crate) fn watching<'a>(
    logic: &Arc<GameLogic>,
    vertexes: &[VertexId],
    exprs: impl IntoIterator<Item = &'a Expr>,
) -> Arc<GameLogic> {
    let variables: BTreeSet<&Variable> = exprs.into_iter().flat_map(Expr::reads).collect();
    if variables.is_empty() {
        return logic.clone();
    }
    let readers: GroupLogic = Shared::new(variables.into_iter().map(reader_of).collect());
    let watchers: BTreeSet<&VertexId> = vertexes.iter().collect();

    let mut levels = Vec::new();
    for level in logic.levels() {
        let mut vertexes = Vec::new();
        for id in logic.id_range(level).map(VertexId) {
            let mut vertex = logic[id].clone();
            if watchers.contains(&id) {
                vertex.groups.push(Include {
                    modifiers: readers.clone(),
                    first_target: vertex.targets.len(),
                });
            }
            vertexes.push(vertex);
        }
        levels.push(Arc::new(LevelLogic { vertexes }));
    }
    let mut watching = GameLogic::new(levels);
    watching.kept.clone_from(&logic.kept);
    Arc::new(watching)
}

fn reader_of(variable: &Variable) -> ModifierLogic {
    let operands = vec![
        Expr::Read(variable.clone()),
        Expr::Constant(variable.start()),
    ];
    ModifierLogic {
        guard: vec![Condition::of(Expr::Apply(Operator::Equal, operands))],
        shows: Box::default(),
        link: None,
    }
}
