//! Follows a click to the state whose page it leads to, through any transient vertexes.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::naming::PageId;
use super::{PageName, PageSet};
use crate::model::machine::{Link, Narration, Row, run_to_end};
use crate::model::program::{Program, VertexId};
use crate::support::digest::Digest;
use crate::support::fingerprint::Fingerprint;
use crate::verify::explore::{Reached, StateSpace};

pub(super) struct Landing<'a> {
    pub(super) vertex: VertexId,
    pub(super) state: PageId,
    pub(super) message: Option<Cow<'a, str>>,
}

/// All that can come of entering a transient vertex.
pub(super) struct Transit {
    /// The vertexes whose pages a player may come to.
    pub(super) ends: BTreeSet<VertexId>,
    pub(super) has_words: bool,
    /// These are fingerprints of all the vertexes on the way.
    pub(super) logic: Digest,
    pub(super) words: Digest,
}

/// Gives the transit of each transient vertex that the game starts at, or that a page leads to.
pub(super) fn transits(program: &Program, space: &StateSpace) -> BTreeMap<VertexId, Transit> {
    let targets = |from: Reached<'_>| {
        Vec::from_iter(
            from.offered_links()
                .filter_map(|link| program.logic.target(from.id, link.target)),
        )
    };
    let summary = |vertex: Reached<'_>| {
        (
            vertex.id,
            (
                [vertex.fingerprint(), program.prose(vertex.id).fingerprint()],
                targets(vertex),
            ),
        )
    };
    let steps = BTreeMap::from_iter(
        space
            .vertexes()
            .filter(|vertex| vertex.is_transient())
            .map(summary),
    );
    let transit = |first: VertexId| {
        let (mut met, mut waiting) = (BTreeSet::from([first]), vec![first]);
        while let Some(vertex) = waiting.pop() {
            waiting.extend(
                steps
                    .get(&vertex)
                    .into_iter()
                    .flat_map(|(_, targets)| targets)
                    .filter(|&&to| met.insert(to)),
            );
        }
        let (passed, ends): (BTreeSet<VertexId>, _) = met
            .into_iter()
            .partition(|vertex| steps.contains_key(vertex));
        let [logic, words] = [0, 1].map(|part| {
            passed
                .iter()
                .map(|vertex| {
                    (program.logic[*vertex].name.as_str(), steps[vertex].0[part]).fingerprint()
                })
                .sum()
        });
        (
            first,
            Transit {
                ends,
                has_words: passed
                    .iter()
                    .any(|&vertex| program.prose(vertex).has_words()),
                logic,
                words,
            },
        )
    };
    let pages = space
        .vertexes()
        .filter(|vertex| !steps.is_empty() && !vertex.is_transient());
    let entered = pages
        .flat_map(targets)
        .chain(program.start)
        .filter(|vertex| steps.contains_key(vertex));
    BTreeSet::from_iter(entered)
        .into_iter()
        .map(transit)
        .collect()
}

impl<'a> PageSet<'a> {
    /// Where play begins. Only a game with an error can lead nowhere, here or by a link.
    pub(super) fn opening(&self) -> Option<Landing<'a>> {
        let start = self.space.vertex(self.program.start?)?;
        self.settle(start, start.code.layout().empty_row(), Narration::default())
    }

    /// Where a link leads from one of a vertex's states.
    pub(super) fn follow(
        &self,
        from: Reached<'a>,
        link: Link<'_>,
        row: &[u64],
    ) -> Option<Landing<'a>> {
        let mut told = Narration::default();
        let (to, next) = self.step(from, link, row, &mut told)?;
        if to.is_transient() {
            return self.settle(to, self.space.translate(&next, from, to), told);
        }
        // Most links lead among vertexes with the same states, and finding one costs less than hashing it.
        let known = to
            .shares_states_with(from)
            .then(|| to.states().position(&next))
            .flatten();
        let state = match known {
            Some(index) => self.state_ids(to)[index],
            None => self.naming.state(
                &self.program.logic[to.id].name,
                from.code.layout().read(&next),
            ),
        };
        Some(Landing {
            vertex: to.id,
            state,
            message: told.0,
        })
    }

    /// The row that it gives is in the layout of `from`.
    fn step(
        &self,
        from: Reached<'a>,
        link: Link<'_>,
        row: &[u64],
        told: &mut Narration<'a>,
    ) -> Option<(Reached<'a>, Row)> {
        let mut next = Row::from_slice(row);
        from.code
            .step(link, row, &mut next)
            .expect("a game with a fault is not rendered");
        from.code
            .tell(self.program.prose(from.id), link, &next, told);
        Some((
            self.space
                .vertex(self.program.logic.target(from.id, link.target)?)?,
            next,
        ))
    }

    fn settle(&self, first: Reached<'a>, row: Row, mut told: Narration<'a>) -> Option<Landing<'a>> {
        let advance = |(vertex, row): &(VertexId, Row)| {
            let from = self
                .space
                .vertex(*vertex)
                .filter(|from| from.is_transient())?;
            let link = from.code.pass(self.program.prose(from.id), row, &mut told);
            let (to, next) = self.step(from, link, row, &mut told)?;
            Some((to.id, self.space.translate(&next, from, to)))
        };
        let (vertex, row) = run_to_end((first.id, row), advance).ok()?;
        let end = self
            .space
            .vertex(vertex)
            .filter(|end| !end.is_transient())?;
        Some(Landing {
            vertex,
            state: self.naming.state(
                &self.program.logic[vertex].name,
                end.code.layout().read(&row),
            ),
            message: told.0,
        })
    }

    /// The page that a click opens: that of its message, if it has one.
    pub(super) fn first_page(&self, landing: Option<Landing<'_>>) -> PageName {
        let Landing { state, message, .. } = landing.expect("a game with an error is not rendered");
        self.naming.name(message.map_or(state, |text| {
            self.naming.message(&blake3::hash(text.as_bytes()), state)
        }))
    }
}
