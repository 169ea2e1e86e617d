//! All the pages of a game, in groups that are rendered or skipped as one.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::group::{Fingerprints, GroupKind};
use super::message_groups::MessageGrouper;
use super::messages::MessagePages;
use super::naming::PageId;
use super::navigator::Navigator;
use super::packing::SECTION_STYLE;
use super::template::Template;
use super::transit::{Transits, find_transits, link_targets};
use super::{
    GroupVersion, Messages, Naming, PackedStyles, Packing, PageGroup, PageName, PageSettings, Shape,
};
use crate::model::program::{Program, Region, Renames, VertexProse};
use crate::support::diagnostic::Result;
use crate::support::digest::Digest;
use crate::support::fingerprint::Fingerprint;
use crate::verify::explore::{Reached, StateSpace};

pub(crate) struct PageSet<'a> {
    pub(crate) groups: Vec<PageGroup<'a>>,
    pub(super) navigator: Navigator<'a>,
    pub(super) template: Template<'a>,
    /// The fingerprint of the settings and the naming, on which every page depends.
    settings_fingerprint: Digest,
}

/// The pages of one group, in an order that depends only on the group's version.
pub(crate) enum Pages<'a> {
    States(Reached<'a>),
    Messages(Box<MessagePages<'a>>),
}

impl<'a> Pages<'a> {
    fn of(group: &PageGroup<'a>, navigator: &Navigator<'a>) -> Self {
        match &group.kind {
            GroupKind::States(vertex) => Self::States(*vertex),
            GroupKind::Messages { target, sources } => {
                Self::Messages(Box::new(MessagePages::new(navigator, *target, sources)))
            }
        }
    }

    pub(crate) fn len(&self) -> usize {
        match self {
            Self::States(vertex) => vertex.state_count(),
            Self::Messages(messages) => messages.len(),
        }
    }

    fn id(&self, navigator: &Navigator<'_>, index: usize) -> PageId {
        match self {
            Self::States(vertex) => navigator.state_ids(*vertex)[index],
            Self::Messages(messages) => messages.id(&navigator.naming, index),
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
        let mut all_prose = program.prose.iter().flat_map(|level| level.iter());
        let has_tags = all_prose.any(VertexProse::tells_tags);
        // A sound with no words has no page of its own, whatever the settings say of messages.
        let placement = if has_tags {
            Messages::Inline
        } else {
            settings.messages
        };
        let groups = page_groups(program, space, placement);
        let mut navigator = Navigator::new(program, space, naming.clone());
        navigator.naming.first_spellings = first_spellings(space, &settings.renames);
        if has_tags {
            navigator.naming.first_tags = shared_ids(&groups, &navigator);
        }
        if naming.shape.can_collide() {
            let ids = all_page_ids(&groups, &navigator);
            navigator.naming.resolve_collisions(ids)?;
        }
        Ok(Self {
            groups,
            template: Template::new(settings, naming.shape),
            settings_fingerprint: (settings, &navigator.naming).fingerprint(),
            navigator,
        })
    }

    /// Turns the pages into sections of a few files. They lose their heads, and link to each other
    /// by fragment. The layout must be flat.
    pub(crate) fn packed(mut self, packing: Packing) -> Self {
        self.template.packing = Some(packing);
        self
    }

    /// What comes before and after the sections in each file of a packed page set.
    pub(crate) fn around_sections(&self) -> [String; 2] {
        [
            self.template.before_sections(SECTION_STYLE),
            self.template.after_sections(),
        ]
    }

    pub(crate) fn packed_styles(&self) -> PackedStyles {
        let program = self.navigator.program;
        let mut page_classes = BTreeSet::new();
        let mut add =
            |classes: &str| page_classes.extend(classes.split_whitespace().map(str::to_owned));
        for vertex in self.navigator.space.vertexes() {
            let name = &program.logic[vertex.id].name;
            add(self
                .template
                .settings
                .ending_classes(name)
                .unwrap_or_default());
            let prose = program.prose(vertex.id);
            let mut modifiers = prose.groups.iter().flat_map(|group| group.iter());
            if modifiers.any(|modifier| modifier.region == Region::Class) {
                for row in vertex.states().rows() {
                    add(&vertex.code.view(prose, row).classes);
                }
            }
        }
        PackedStyles { page_classes }
    }

    pub(crate) fn shape(&self) -> Shape {
        self.navigator.naming.shape
    }

    pub(crate) fn version(&self, group: &PageGroup<'_>) -> GroupVersion {
        GroupVersion {
            settings: self.settings_fingerprint,
            logic: group.fingerprints.logic,
            words: group.fingerprints.words,
        }
    }

    pub(crate) fn index_page(&self) -> String {
        let start = self.navigator.first_page(self.navigator.opening());
        self.template.index_page(start)
    }

    /// Lists a group's pages. For messages, that means following their links from every state.
    pub(crate) fn open(&self, group: &PageGroup<'a>) -> Pages<'a> {
        Pages::of(group, &self.navigator)
    }

    /// The number of pages in each group.
    pub(crate) fn counts(&self) -> Vec<u64> {
        self.groups
            .par_iter()
            .map(|group| self.open(group).len() as u64)
            .collect()
    }

    pub(crate) fn name(&self, pages: &Pages<'_>, index: usize) -> PageName {
        self.navigator.naming.name(pages.id(&self.navigator, index))
    }
}

/// Gives the groups of states in the order of their vertexes, and then the groups of messages.
fn page_groups<'a>(
    program: &'a Program,
    space: &'a StateSpace,
    placement: Messages,
) -> Vec<PageGroup<'a>> {
    let vertexes: Vec<Reached<'a>> = space
        .vertexes()
        .filter(|vertex| !vertex.is_transient())
        .collect();
    let transits = find_transits(program, space);
    let mut groups: Vec<PageGroup<'a>> = vertexes
        .par_iter()
        .map(|&vertex| state_group(program, vertex, &transits))
        .collect();
    let grouper = MessageGrouper {
        program,
        placement,
        vertexes: &vertexes,
        state_groups: &groups,
        transits: &transits,
    };
    let message_groups = grouper.groups();
    groups.extend(message_groups);
    groups
}

fn state_group<'a>(
    program: &'a Program,
    vertex: Reached<'a>,
    transits: &Transits,
) -> PageGroup<'a> {
    let mut fingerprints = Fingerprints::of_vertex(program, vertex);
    // The addresses on a page depend on all that its links pass through.
    if !transits.is_empty() {
        for target in link_targets(program, vertex) {
            if let Some(transit) = transits.get(&target) {
                fingerprints = fingerprints.combined_with(transit.fingerprints);
            }
        }
    }
    let name = &program.logic[vertex.id].name;
    PageGroup {
        key: name.fingerprint(),
        fingerprints,
        origin: (program.logic.level(vertex.id), name),
        kind: GroupKind::States(vertex),
    }
}

/// The first spelling of each name in the states of `space` that has been renamed.
fn first_spellings(space: &StateSpace, renames: &Renames) -> BTreeMap<String, String> {
    let mut changed = BTreeMap::new();
    if renames.is_empty() {
        return changed;
    }
    let mut add = |spelling: &str| {
        let first = renames.first_spelling(spelling);
        if first != spelling {
            changed.insert(spelling.to_owned(), first.into_owned());
        }
    };
    for vertex in space.vertexes() {
        let name = &space.liveness.logic[vertex.id].name;
        add(name.as_str());
        add(name.as_written());
    }
    for (variable, _) in space
        .entered()
        .flat_map(|(_, level)| level.layout().fields())
    {
        add(variable.name().as_str());
        for label in variable.number().iter().flat_map(|number| &number.labels) {
            add(label);
        }
    }
    changed
}

pub(super) fn all_page_ids<'a>(groups: &[PageGroup<'a>], navigator: &Navigator<'a>) -> Vec<PageId> {
    groups
        .par_iter()
        .flat_map_iter(|group| {
            let pages = Pages::of(group, navigator);
            (0..pages.len()).map(move |index| pages.id(navigator, index))
        })
        .collect()
}

/// The id of a message's page comes of its words alone, unless only tags tell it from another.
fn shared_ids<'a>(groups: &[PageGroup<'a>], navigator: &Navigator<'a>) -> BTreeMap<PageId, Digest> {
    let of_group = |group: &PageGroup<'a>| match Pages::of(group, navigator) {
        Pages::Messages(messages) => messages.shared_ids(&navigator.naming),
        Pages::States(_) => Vec::new(),
    };
    groups.par_iter().flat_map_iter(of_group).collect()
}
