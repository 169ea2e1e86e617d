//! Reports the expressions that fail in some state: a value out of range, or a division by zero.

use std::collections::BTreeMap;

use super::graph::StateId;
use super::{Explored, Graph, Routes};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::machine::{FaultSite, RuntimeFault};
use crate::syntax::Origin;

/// Gives an error for each place in the text, with the shortest play that fails there.
pub(crate) fn faults(explored: &Explored) -> Vec<Diagnostic> {
    if !explored.space.vertexes().any(|vertex| vertex.has_fault()) {
        return Vec::new();
    }
    let (game, graph) = (&*explored.game, Graph::new(explored));
    let routes = Routes::new(&graph);
    let mut nearest: BTreeMap<Origin, (StateId, RuntimeFault)> = BTreeMap::new();
    for node in graph.nodes.iter().filter(|node| node.vertex.has_fault()) {
        let (code, mut next) = (node.vertex.code, node.vertex.code.layout().empty_row());
        for (state, row) in node.states().map(|state| (state, node.row(state))) {
            let in_links =
                code.links(row).into_iter().rev().filter_map(|link| code.step(link, row, &mut next).err());
            for fault in in_links.chain(code.fault_on_page(row)) {
                let origin = game.fault_origin(node.vertex.id, &fault);
                if nearest.get(&origin).is_none_or(|&(known, _)| routes.rank(state) < routes.rank(known)) {
                    nearest.insert(origin, (state, fault));
                }
            }
        }
    }
    let mut findings = Diagnostics::default();
    for (state, fault) in nearest.into_values() {
        findings.add(|| {
            let last_step = (fault.site == FaultSite::Link).then(|| graph.label((state, fault.modifier)));
            let route = Some(routes.route(state).into_iter().chain(last_step).collect());
            Diagnostic { route, ..game.describe_fault(graph.state(state).0.id, &fault) }
        });
    }
    findings.finish()
}
