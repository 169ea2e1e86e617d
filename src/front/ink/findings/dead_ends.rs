//! Finds the places where a player is left with nothing to read and nothing to choose.

use std::collections::BTreeMap;

use super::Story;
use crate::front::front_end::{Caution, Plays, SourceFinding};
use crate::front::ink::graph::NodeId;
use crate::front::ink::lower::Stop;
use crate::model::program::VertexId;
use crate::support::diagnostic::{Code, Diagnostic};

const WAYS_ON: &str =
    "go on with a divert, finish with `-> END`, or return from a tunnel with `->->`";

fn describe(stop: Stop) -> Diagnostic {
    let error = |message: &str| Diagnostic::error(Code::DeadEnd, message);
    match stop {
        Stop::NoChoice(_) => {
            error("the story runs out of content when none of these choices is left")
                .hint("add a fallback such as `* -> next`, or make a choice sticky with `+`")
        }
        Stop::NoCaller(_) => error("a player comes to this `->->` from outside any tunnel")
            .hint("call the tunnel with two arrows, as in `-> name ->`"),
        _ => error("the story runs out of content after this line").hint(WAYS_ON),
    }
}

impl Story {
    pub(super) fn dead_ends(&self, plays: &dyn Plays) -> Vec<SourceFinding<'_>> {
        let mut stops = BTreeMap::<(NodeId, Stop), Vec<VertexId>>::new();
        for (vertex, source) in self.vertexes() {
            if let Some(stop) = source.stop
                && let Some(node) = stop.node()
                && plays.reaches(vertex)
            {
                stops.entry((node, stop)).or_default().push(vertex);
            }
        }
        let finding = |((node, stop), vertexes)| SourceFinding {
            vertexes,
            ..self.finding(plays, node, describe(stop))
        };
        stops.into_iter().map(finding).collect()
    }

    /// The parts of knots that have no divert at all. Ink warns of these without playing.
    pub(super) fn loose_ends(&self) -> Vec<Caution<'_>> {
        let message = "this looks like a loose end: nothing leads on from here";
        let caution = |&(flow, origin)| Caution {
            warning: Diagnostic::error(Code::DeadEnd, message)
                .into_warning()
                .hint(WAYS_ON),
            origin,
            names: self.names(flow),
        };
        self.graph.loose_ends.iter().map(caution).collect()
    }
}
