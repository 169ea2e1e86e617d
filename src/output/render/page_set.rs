//! All the pages of a game, in groups that are rendered or skipped as one.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::landing::{Transit, transits};
use super::message_groups::{MessageSource, message_groups};
use super::messages::MessagePages;
use super::naming::PageId;
use super::template::Template;
use super::{Naming, PageName, PageSettings, Shape};
use crate::model::program::{LevelId, Program, VertexId, VertexName};
use crate::support::diagnostic::Result;
use crate::support::digest::Digest;
use crate::support::fingerprint::Fingerprint;
use crate::verify::explore::{Reached, StateSpace};

/// Fingerprints of all that a group's pages depend on. Equal versions mean equal pages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct GroupVersion {
    pub(crate) settings: Digest,
    pub(crate) logic: Digest,
    pub(crate) words: Digest,
}

pub(crate) struct PageGroup<'a> {
    /// This names the group from build to build.
    pub(crate) key: Digest,
    pub(super) logic: Digest,
    pub(super) words: Digest,
    /// The level and the vertex in which the author wrote it.
    pub(crate) origin: (LevelId, &'a VertexName),
    pub(super) kind: GroupKind<'a>,
}

pub(super) enum GroupKind<'a> {
    States(Reached<'a>),
    /// The pages of one message on the way to a vertex, or of all such messages if one of them varies.
    /// Links from several vertexes may share a message's page, so it belongs to none of them.
    Messages(VertexId, Vec<MessageSource<'a>>),
}

pub(crate) struct PageSet<'a> {
    pub(crate) groups: Vec<PageGroup<'a>>,
    pub(super) program: &'a Program,
    pub(super) space: &'a StateSpace,
    pub(super) template: Template<'a>,
    pub(super) naming: Naming,
    settings: Digest,
    /// For each vertex, the id of each of its states.
    ids: Vec<OnceLock<SmallVec<[PageId; 1]>>>,
    /// The way back from each of those ids, for the messages that show something of the state that they lead to.
    indexes: Vec<OnceLock<Box<FxHashMap<PageId, usize>>>>,
}

/// The pages of one group, in an order that depends only on the group's version.
pub(crate) enum Pages<'a> {
    States(Reached<'a>),
    Messages(Box<MessagePages<'a>>),
}

impl Pages<'_> {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::States(vertex) => vertex.state_count(),
            Self::Messages(messages) => messages.len(),
        }
    }
}

impl<'a> PageSet<'a> {
    /// The game must have no error.
    pub(crate) fn new(
        program: &'a Program,
        space: &'a StateSpace,
        settings: &'a PageSettings,
        naming: &Naming,
    ) -> Result<Self> {
        let (vertexes, transits) = (
            Vec::from_iter(space.vertexes().filter(|it| !it.is_transient())),
            transits(program, space),
        );
        let mut groups: Vec<PageGroup<'a>> = vertexes
            .par_iter()
            .map(|&vertex| state_group(program, vertex, &transits))
            .collect();
        groups.extend(message_groups(
            program,
            settings,
            (&vertexes, &groups),
            &transits,
        ));
        let template = Template::for_pages(settings, naming.shape);
        let (ids, indexes) = program.logic.ids().map(|_| Default::default()).unzip();
        let mut set = Self {
            groups,
            program,
            space,
            template,
            naming: naming.clone(),
            settings: Digest::default(),
            ids,
            indexes,
        };
        if naming.shape.can_collide() {
            let ids = |pages: Pages<'_>| {
                Vec::from_iter((0..pages.len()).map(|index| set.id(&pages, index)))
            };
            let all = set
                .groups
                .par_iter()
                .flat_map_iter(|group| ids(set.open(group)))
                .collect();
            set.naming.resolve_collisions(all)?;
        }
        Ok(Self {
            settings: (settings, &set.naming).fingerprint(),
            ..set
        })
    }

    pub(crate) fn shape(&self) -> Shape {
        self.naming.shape
    }

    pub(crate) fn version(&self, group: &PageGroup<'_>) -> GroupVersion {
        GroupVersion {
            settings: self.settings,
            logic: group.logic,
            words: group.words,
        }
    }

    pub(crate) fn index_page(&self) -> String {
        self.template.index(self.first_page(self.opening()))
    }

    pub(crate) fn open(&self, group: &PageGroup<'a>) -> Pages<'a> {
        match &group.kind {
            GroupKind::States(vertex) => Pages::States(*vertex),
            GroupKind::Messages(target, sources) => {
                Pages::Messages(Box::new(MessagePages::new(self, *target, sources)))
            }
        }
    }

    /// The number of pages in each group.
    pub(crate) fn counts(&self) -> Vec<u64> {
        self.groups
            .par_iter()
            .map(|group| self.open(group).len() as u64)
            .collect()
    }

    pub(crate) fn name(&self, pages: &Pages<'_>, index: usize) -> PageName {
        self.naming.name(self.id(pages, index))
    }

    fn id(&self, pages: &Pages<'_>, index: usize) -> PageId {
        match pages {
            Pages::States(vertex) => self.state_ids(*vertex)[index],
            Pages::Messages(messages) => messages.id(&self.naming, index),
        }
    }

    pub(super) fn state_ids(&self, vertex: Reached<'_>) -> &[PageId] {
        let id = |row: &[u64]| {
            self.naming.state(
                &self.program.logic[vertex.id].name,
                vertex.code.layout().read(row),
            )
        };
        self.ids[vertex.id.0].get_or_init(|| vertex.states().rows().map(id).collect())
    }

    /// One of a vertex's states, by its id.
    pub(super) fn state_with(&self, vertex: Reached<'a>, id: PageId) -> &'a [u64] {
        let index = || Box::new(self.state_ids(vertex).iter().copied().zip(0..).collect());
        vertex
            .states()
            .row(self.indexes[vertex.id.0].get_or_init(index)[&id])
    }
}

/// The addresses on a page depend on all that its links pass through.
fn state_group<'a>(
    program: &'a Program,
    vertex: Reached<'a>,
    transits: &BTreeMap<VertexId, Transit>,
) -> PageGroup<'a> {
    let (name, mut logic, mut words) = (
        &program.logic[vertex.id].name,
        vertex.fingerprint(),
        program.prose(vertex.id).fingerprint(),
    );
    for link in vertex.offered_links().take_while(|_| !transits.is_empty()) {
        if let Some(transit) = program
            .logic
            .target(vertex.id, link.target)
            .and_then(|to| transits.get(&to))
        {
            (logic, words) = (
                (logic, transit.logic).fingerprint(),
                (words, transit.words).fingerprint(),
            );
        }
    }
    PageGroup {
        key: name.fingerprint(),
        logic,
        words,
        origin: (program.logic.level(vertex.id), name),
        kind: GroupKind::States(vertex),
    }
}
