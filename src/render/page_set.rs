//! All the pages of a game, in groups that are rendered or skipped as one.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::messages::MessagePages;
use super::naming::PageId;
use super::template::Template;
use super::{Naming, PageName, PageSettings, Shape};
use crate::diagnostic::Result;
use crate::digest::Digest;
use crate::explore::{Reached, StateSpace};
use crate::fingerprint::Fingerprint;
use crate::machine::{Link, Row, StateLayout};
use crate::program::{LevelId, Message, Program, VertexId, VertexName};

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
    logic: Digest,
    words: Digest,
    /// The level and the vertex in which the author wrote it.
    pub(crate) origin: (LevelId, &'a VertexName),
    pub(super) kind: GroupKind<'a>,
}

pub(super) enum GroupKind<'a> {
    States(Reached<'a>),
    /// The pages of one message on the way to a vertex, or of all such messages if one of them varies.
    /// Links from several vertexes may share a message's page, so it belongs to none of them.
    Messages(VertexId, Vec<MessageLink<'a>>),
}

#[derive(Clone, Copy)]
pub(super) struct MessageLink<'a> {
    pub(super) from: Reached<'a>,
    pub(super) link: Link<'a>,
    pub(super) message: &'a Message,
    /// The position of the group of `from`'s states.
    source: usize,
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
        let of_states = |vertex: Reached<'a>| PageGroup {
            key: program.logic[vertex.id].name.fingerprint(),
            logic: vertex.fingerprint(),
            words: program.prose(vertex.id).fingerprint(),
            origin: (program.logic.level(vertex.id), &program.logic[vertex.id].name),
            kind: GroupKind::States(vertex),
        };
        let vertexes = Vec::from_iter(space.vertexes());
        let mut groups: Vec<PageGroup<'a>> = vertexes.par_iter().copied().map(of_states).collect();
        groups.extend(message_groups(program, &vertexes, &groups));
        let template = Template::for_pages(settings, naming.shape);
        let (ids, unknown) = (program.logic.ids().map(|_| OnceLock::new()).collect(), Digest::default());
        let mut set =
            Self { groups, program, space, template, naming: naming.clone(), settings: unknown, ids };
        if naming.shape.can_collide() {
            let ids = |pages: Pages<'_>| Vec::from_iter((0..pages.len()).map(|index| set.id(&pages, index)));
            let all = set.groups.par_iter().flat_map_iter(|group| ids(set.open(group))).collect();
            set.naming.resolve_collisions(all)?;
        }
        Ok(Self { settings: (settings, &set.naming).fingerprint(), ..set })
    }

    pub(crate) fn shape(&self) -> Shape {
        self.naming.shape
    }

    pub(crate) fn version(&self, group: &PageGroup<'_>) -> GroupVersion {
        GroupVersion { settings: self.settings, logic: group.logic, words: group.words }
    }

    pub(crate) fn index_page(&self) -> String {
        let start = &self.program.logic[self.program.start.expect("an explored game has a start")].name;
        self.template.index(self.naming.name(self.naming.state(start, StateLayout::default().read(&[0]))))
    }

    pub(crate) fn open(&self, group: &PageGroup<'a>) -> Pages<'a> {
        match &group.kind {
            GroupKind::States(vertex) => Pages::States(*vertex),
            GroupKind::Messages(_, links) => Pages::Messages(Box::new(MessagePages::new(self, links))),
        }
    }

    /// The number of pages in each group.
    pub(crate) fn counts(&self) -> Vec<u64> {
        self.groups.par_iter().map(|group| self.open(group).len() as u64).collect()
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
            self.naming.state(&self.program.logic[vertex.id].name, vertex.code.layout().read(row))
        };
        self.ids[vertex.id.0].get_or_init(|| vertex.states().rows().map(id).collect())
    }

    /// The variables and the id of the state that a link leads to from one of a vertex's states.
    pub(super) fn follow(&self, from: Reached<'_>, link: Link<'_>, row: &[u64]) -> (Row, PageId) {
        let (mut next, logic) = (Row::from_slice(row), &self.program.logic);
        from.code.step(link, row, &mut next).expect("a game with a fault is not rendered");
        // Most links lead among vertexes with the same states, and finding one costs less than hashing it.
        let target = logic.target(from.id, link.target).and_then(|target| self.space.vertex(target));
        let known = target.filter(|target| target.shares_states_with(from));
        let id = known.and_then(|target| Some(self.state_ids(target)[target.states().position(&next)?]));
        let id = id.unwrap_or_else(|| {
            self.naming.state(logic[from.id].name_of(link.target), from.code.layout().read(&next))
        });
        (next, id)
    }
}

/// `states` has the group of each of `vertexes`.
fn message_groups<'a>(
    program: &'a Program,
    vertexes: &[Reached<'a>],
    states: &[PageGroup<'a>],
) -> Vec<PageGroup<'a>> {
    let told = vertexes.par_iter().enumerate().flat_map_iter(|(source, &from)| {
        from.offered_links().filter_map(move |link| {
            let message = program.prose(from.id).link(link.modifier).message.as_ref()?;
            Some((program.logic.target(from.id, link.target)?, MessageLink { from, link, message, source }))
        })
    });
    let mut by_target: BTreeMap<VertexId, Vec<MessageLink<'a>>> = BTreeMap::new();
    told.collect::<Vec<_>>()
        .into_iter()
        .for_each(|(target, link)| by_target.entry(target).or_default().push(link));
    let groups_to = |(target, mut links): (VertexId, Vec<MessageLink<'a>>)| {
        // A message that varies may come out the same as any other, and then the two share a page.
        let are_fixed = links.iter().all(|link| link.message.fixed().is_some());
        let text = |link: &MessageLink<'a>| link.message.fixed().filter(|_| are_fixed);
        links.sort_by_key(|link| (text(link), states[link.source].logic, link.link.position));
        let group = |links: &[MessageLink<'a>]| PageGroup {
            key: (&program.logic[target].name, text(&links[0])).fingerprint(),
            logic: Vec::from_iter(links.iter().map(|link| (states[link.source].logic, link.link.position)))
                .fingerprint(),
            words: Vec::from_iter(links.iter().map(|link| link.message)).fingerprint(),
            origin: links.iter().map(|link| states[link.source].origin).min().expect("a group has a link"),
            kind: GroupKind::Messages(target, links.to_vec()),
        };
        Vec::from_iter(links.chunk_by(|a, b| text(a) == text(b)).map(group))
    };
    by_target.into_par_iter().flat_map_iter(groups_to).collect()
}
