//! Identifies the page of each state, and follows a click to the state whose page it leads to,
//! through any transient vertexes.

use std::borrow::Cow;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::naming::PageId;
use super::{Naming, PageName};
use crate::model::machine::{Link, Narration, Row, Tag, run_to_end};
use crate::model::program::{Program, VertexId};
use crate::verify::explore::{Reached, StateSpace};

/// The state at which a click ends, and what is told on the way there.
pub(super) struct Landing<'a> {
    pub(super) vertex: VertexId,
    pub(super) state: PageId,
    pub(super) message: Option<Told<'a>>,
}

/// All that one click tells.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Told<'a> {
    /// This is empty if only tags are told.
    pub(super) html: Cow<'a, str>,
    pub(super) tags: Vec<Tag>,
}

impl<'a> Told<'a> {
    fn of(narration: Narration<'a>) -> Option<Self> {
        let is_silent = narration.html.is_none() && narration.tags.is_empty();
        (!is_silent).then(|| Self {
            html: narration.html.unwrap_or_default(),
            tags: narration.tags,
        })
    }
}

pub(super) struct Navigator<'a> {
    pub(super) program: &'a Program,
    pub(super) space: &'a StateSpace,
    pub(super) naming: Naming,
    /// For each vertex, the id of each of its states.
    state_ids: Vec<OnceLock<SmallVec<[PageId; 1]>>>,
    /// For each vertex, the index of the state that has each id. A message's page needs this if it
    /// shows something of the state that it leads to.
    state_indexes: Vec<OnceLock<Box<FxHashMap<PageId, usize>>>>,
}

/// Where one link leads, which may be a transient vertex.
struct Successor<'a> {
    vertex: Reached<'a>,
    /// The new state, still in the layout of the vertex that was left.
    row: Row,
}

impl<'a> Navigator<'a> {
    pub(super) fn new(program: &'a Program, space: &'a StateSpace, naming: Naming) -> Self {
        Self {
            program,
            space,
            naming,
            state_ids: program.logic.ids().map(|_| OnceLock::new()).collect(),
            state_indexes: program.logic.ids().map(|_| OnceLock::new()).collect(),
        }
    }

    /// The id of each of a vertex's states, in the order of the states.
    pub(super) fn state_ids(&self, vertex: Reached<'_>) -> &[PageId] {
        self.state_ids[vertex.id.0].get_or_init(|| {
            let name = &self.program.logic[vertex.id].name;
            let layout = vertex.code.layout();
            let rows = vertex.states().rows();
            rows.map(|row| self.naming.state(name, layout.read(row)))
                .collect()
        })
    }

    /// One of a vertex's states, by its id.
    pub(super) fn state_with_id(&self, vertex: Reached<'a>, id: PageId) -> &'a [u64] {
        let indexes = self.state_indexes[vertex.id.0].get_or_init(|| {
            let ids = self.state_ids(vertex).iter().copied();
            Box::new(ids.zip(0..).collect())
        });
        vertex.states().row(indexes[&id])
    }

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
        let mut narration = Narration::default();
        let next = self.step(from, link, row, &mut narration)?;
        if next.vertex.is_transient() {
            let row = self.space.translate(&next.row, from, next.vertex);
            return self.settle(next.vertex, row, narration);
        }
        Some(Landing {
            vertex: next.vertex.id,
            state: self.successor_id(from, &next),
            message: Told::of(narration),
        })
    }

    /// The page that a click opens, which is that of its message if it has one.
    pub(super) fn first_page(&self, landing: Option<Landing<'_>>) -> PageName {
        let landing = landing.expect("a game with an error is not rendered");
        self.naming.name(self.first_page_id(&landing))
    }

    pub(super) fn first_page_id(&self, landing: &Landing<'_>) -> PageId {
        match &landing.message {
            Some(told) => {
                let text_hash = blake3::hash(told.html.as_bytes());
                self.naming.message(&text_hash, &told.tags, landing.state)
            }
            None => landing.state,
        }
    }

    #[inline]
    fn successor_id(&self, from: Reached<'a>, next: &Successor<'a>) -> PageId {
        // Most links lead among vertexes with the same states, and to find a state costs less than
        // to hash it.
        if next.vertex.shares_states_with(from)
            && let Some(index) = next.vertex.states().position(&next.row)
        {
            return self.state_ids(next.vertex)[index];
        }
        let name = &self.program.logic[next.vertex.id].name;
        self.naming.state(name, from.code.layout().read(&next.row))
    }

    /// Follows one link, and adds its message to `narration`.
    fn step(
        &self,
        from: Reached<'a>,
        link: Link<'_>,
        row: &[u64],
        narration: &mut Narration<'a>,
    ) -> Option<Successor<'a>> {
        let mut next_row = Row::from_slice(row);
        from.code
            .step(link, row, &mut next_row)
            .expect("a game with a fault is not rendered");
        let prose = self.program.prose(from.id);
        from.code.tell(prose, link, &next_row, narration);
        let target = self.program.logic.target(from.id, link.target)?;
        Some(Successor {
            vertex: self.space.vertex(target)?,
            row: next_row,
        })
    }

    /// Runs on from a state until it comes to a vertex that has pages.
    fn settle(
        &self,
        first: Reached<'a>,
        row: Row,
        mut narration: Narration<'a>,
    ) -> Option<Landing<'a>> {
        let last_state = run_to_end((first.id, row), |(vertex, row)| {
            self.pass_through(*vertex, row, &mut narration)
        });
        let (vertex, row) = last_state.ok()?;
        let end = self.space.vertex(vertex)?;
        if end.is_transient() {
            return None;
        }
        let name = &self.program.logic[vertex].name;
        Some(Landing {
            vertex,
            state: self.naming.state(name, end.code.layout().read(&row)),
            message: Told::of(narration),
        })
    }

    /// The state that follows one of a transient vertex. Gives `None` at a vertex that has pages.
    fn pass_through(
        &self,
        vertex: VertexId,
        row: &[u64],
        narration: &mut Narration<'a>,
    ) -> Option<(VertexId, Row)> {
        let from = self.space.vertex(vertex)?;
        if !from.is_transient() {
            return None;
        }
        let link = from.code.pass(self.program.prose(from.id), row, narration);
        let next = self.step(from, link, row, narration)?;
        let row = self.space.translate(&next.row, from, next.vertex);
        Some((next.vertex.id, row))
    }
}
