//! Sorts the clicks that tell something into groups of pages, by the vertex that they lead to and
//! by their words.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::group::{Fingerprints, GroupKind, MessageSource};
use super::messages::is_surrounding;
use super::transit::{Transit, Transits};
use super::{Messages, PageGroup};
use crate::model::machine::Link;
use crate::model::program::{Message, Program, VertexId};
use crate::support::fingerprint::Fingerprint;
use crate::verify::explore::Reached;

/// Makes the groups of message pages, once the groups of states are known.
pub(super) struct MessageGrouper<'a, 'b> {
    pub(super) program: &'a Program,
    pub(super) placement: Messages,
    /// The vertexes that have pages, in the order of their ids.
    pub(super) vertexes: &'b [Reached<'a>],
    /// The group of each of `vertexes`.
    pub(super) state_groups: &'b [PageGroup<'a>],
    pub(super) transits: &'b Transits,
}

/// A link, or the opening, that may tell something.
#[derive(Clone, Copy)]
struct Teller<'a, 'b> {
    source: MessageSource<'a>,
    /// The group of the link's vertex, or for the opening that of its target.
    group: &'b PageGroup<'a>,
    message: Option<&'a Message>,
    transit: Option<&'b Transit>,
}

impl<'a> Teller<'a, '_> {
    /// The words, if they are the same in every state.
    fn fixed_text(&self) -> Option<&'a str> {
        if self.transit.is_some_and(|transit| transit.has_words) {
            return None;
        }
        self.message?.fixed()
    }

    fn link_position(&self) -> Option<usize> {
        match self.source {
            MessageSource::Link { link, .. } => Some(link.position),
            MessageSource::Opening => None,
        }
    }
}

impl<'a, 'b> MessageGrouper<'a, 'b> {
    pub(super) fn groups(&self) -> Vec<PageGroup<'a>> {
        self.tellers_by_target()
            .into_par_iter()
            .flat_map_iter(|(target, tellers)| self.groups_to(target, tellers))
            .collect()
    }

    fn state_group_of(&self, id: VertexId) -> Option<&'b PageGroup<'a>> {
        let found = self.vertexes.binary_search_by_key(&id, |vertex| vertex.id);
        Some(&self.state_groups[found.ok()?])
    }

    /// Lists each teller under every vertex with pages that it may lead to.
    fn tellers_by_target(&self) -> BTreeMap<VertexId, Vec<Teller<'a, 'b>>> {
        let links: Vec<(VertexId, Teller<'a, 'b>)> = self
            .vertexes
            .par_iter()
            .zip(self.state_groups)
            .flat_map_iter(|(&from, group)| {
                from.offered_links()
                    .filter_map(move |link| self.link_teller(from, link, group))
            })
            .collect();
        let mut by_target: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (target, teller) in links {
            let Some(transit) = teller.transit else {
                by_target.entry(target).or_default().push(teller);
                continue;
            };
            for &end in &transit.ends {
                by_target.entry(end).or_default().push(teller);
            }
        }
        if let Some(start) = self.program.start
            && let Some(transit) = self.transits.get(&start)
            && transit.has_words
        {
            for &end in &transit.ends {
                let Some(group) = self.state_group_of(end) else {
                    continue;
                };
                by_target.entry(end).or_default().push(Teller {
                    source: MessageSource::Opening,
                    group,
                    message: None,
                    transit: Some(transit),
                });
            }
        }
        by_target
    }

    /// Gives a link's direct target and its teller, unless the link never tells anything.
    fn link_teller(
        &self,
        from: Reached<'a>,
        link: Link<'a>,
        group: &'b PageGroup<'a>,
    ) -> Option<(VertexId, Teller<'a, 'b>)> {
        let target = self.program.logic.target(from.id, link.target)?;
        let prose = self.program.prose(from.id);
        let message = prose.link(link.modifier).message.as_ref();
        let transit = self.transits.get(&target);
        if message.is_none() && !transit.is_some_and(|transit| transit.has_words) {
            return None;
        }
        let teller = Teller {
            source: MessageSource::Link { from, link },
            group,
            message,
            transit,
        };
        Some((target, teller))
    }

    /// Gives a group for each text on the way to `target`, or a single group if any text varies.
    fn groups_to(&self, target: VertexId, mut tellers: Vec<Teller<'a, 'b>>) -> Vec<PageGroup<'a>> {
        let shown = self.shown_of_target(target);
        // A message that varies may come out the same as any other, and then the two share a page.
        let are_all_fixed = tellers.iter().all(|teller| teller.fixed_text().is_some());
        let text_of = |teller: &Teller<'a, 'b>| teller.fixed_text().filter(|_| are_all_fixed);
        tellers.sort_by_key(|teller| {
            let logic = teller.group.fingerprints.logic;
            (text_of(teller), logic, teller.link_position())
        });
        let target_name = &self.program.logic[target].name;
        tellers
            .chunk_by(|a, b| text_of(a) == text_of(b))
            .map(|tellers| PageGroup {
                key: (target_name, text_of(&tellers[0])).fingerprint(),
                fingerprints: group_fingerprints(tellers, shown),
                origin: tellers
                    .iter()
                    .map(|teller| teller.group.origin)
                    .min()
                    .expect("a group has a source"),
                kind: GroupKind::Messages {
                    target,
                    sources: tellers.iter().map(|teller| teller.source).collect(),
                },
            })
            .collect()
    }

    /// The fingerprints of all that a message's page shows of the vertex that it leads to.
    fn shown_of_target(&self, target: VertexId) -> Fingerprints {
        match self.placement {
            Messages::Inline => self
                .state_group_of(target)
                .map(|group| group.fingerprints)
                .unwrap_or_default(),
            Messages::OwnPage => surroundings(self.program, target),
        }
    }
}

/// `shown` covers what the group's pages show of the vertex that they lead to.
fn group_fingerprints(tellers: &[Teller<'_, '_>], shown: Fingerprints) -> Fingerprints {
    let mut logic = Vec::with_capacity(tellers.len());
    let mut words = Vec::with_capacity(tellers.len());
    for teller in tellers {
        let transit = teller.transit.map(|transit| transit.fingerprints);
        logic.push((
            teller.group.fingerprints.logic,
            teller.link_position(),
            transit.map(|transit| transit.logic),
        ));
        words.push((teller.message, transit.map(|transit| transit.words)));
    }
    Fingerprints {
        logic: (logic, shown.logic).fingerprint(),
        words: (words, shown.words).fingerprint(),
    }
}

/// The fingerprints of a vertex's status line and classes, which a message's own page shares.
fn surroundings(program: &Program, vertex: VertexId) -> Fingerprints {
    let prose = program.prose(vertex);
    let mut logic = Vec::new();
    let mut words = Vec::new();
    for (id, modifier) in program.logic[vertex].modifiers() {
        if is_surrounding(prose[id].region) {
            logic.push(modifier);
            words.push(&prose[id]);
        }
    }
    Fingerprints {
        logic: logic.fingerprint(),
        words: words.fingerprint(),
    }
}
