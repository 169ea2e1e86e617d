//! Names the vertexes of a story.
//!
//! Bookmarks rest on the names of pages and, in the player format, on those of the vertexes that
//! choices lead to. So these must never change.

use super::Lowering;
use super::source_map::Stop;
use super::spots::{Offered, Point, Spot};
use crate::model::program::{VertexKind, VertexName};

/// A key, with those of the tunnels that are open.
fn within(key: &str, tunnels: &[String]) -> String {
    let mut name = key.to_owned();
    for tunnel in tunnels {
        name.extend(["<", tunnel]);
    }
    name
}

impl Lowering<'_> {
    /// A spot that is new gets its turn to become a vertex.
    pub(super) fn name(&mut self, spot: Spot) -> VertexName {
        if let Some(name) = self.spots.get(&spot) {
            return name.clone();
        }
        let (flow, _) = self.place_of(&spot);
        let knot = VertexName::new(&self.graph.flows[flow.0].key);
        let context = self.context_of(&spot);
        let name = self.names.fresh(|mark| match &context {
            Some(context) => VertexName::made_up(VertexKind::Instance {
                original: knot.clone(),
                context: format!("{context}{mark}"),
            }),
            None => knot.clone(),
        });
        self.spots.insert(spot, name.clone());
        name
    }

    /// What tells a spot from the others of its knot. The knot's own start needs nothing.
    fn context_of(&self, spot: &Spot) -> Option<String> {
        Some(match spot {
            Spot::Passing(Point { node, offers }) if offers.is_empty() => {
                if self.entries.contains(node) {
                    return None;
                }
                match self
                    .chosen
                    .get(node)
                    .map(|offer| &self.code.offers[offer.0])
                {
                    Some(offer) => format!("chosen;{}", within(&offer.key, &offer.tunnels)),
                    None => "step".to_owned(),
                }
            }
            Spot::Passing(_) => "step".to_owned(),
            Spot::Choices(offers) => {
                let sets = offers.chunk_by(|a, b| self.offer(a).set_key == self.offer(b).set_key);
                let names: Vec<String> = sets.map(|set| self.name_of_set(set)).collect();
                names.join("+")
            }
            Spot::Stopped(_, Stop::Ended) => "end".to_owned(),
            Spot::Stopped(_, Stop::Failed) => "error".to_owned(),
            Spot::Stopped(..) => "stuck".to_owned(),
        })
    }

    fn name_of_set(&self, set: &[Offered]) -> String {
        let tunnels = set.iter().map(|offered| &self.offer(offered).tunnels);
        let deepest = tunnels
            .max_by_key(|tunnels| tunnels.len())
            .expect("a set has a choice");
        within(&self.offer(&set[0]).set_key, deepest)
    }
}
