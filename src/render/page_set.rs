//! All the pages of a game, in page groups that are rendered or skipped as one.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::frame::Template;
use super::messages::LinkAt;
use super::scene::Scene;
use super::{Naming, PageSettings, Pages, Shape};
use crate::analysis::Explored;
use crate::diagnostic::Result;
use crate::digest::Digest;
use crate::explore::StateLayout;
use crate::language::{LevelId, Message, VertexId, VertexName};

/// Digests of all that a page group's pages depend on. Equal fingerprints mean equal pages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Fingerprint {
    #[serde(with = "serde_bytes")]
    pub(crate) settings: Digest,
    #[serde(with = "serde_bytes")]
    pub(crate) play: Digest,
    #[serde(with = "serde_bytes")]
    pub(crate) words: Digest,
}

pub(super) enum Content {
    States {
        scene: usize,
    },
    /// Links from several vertexes may share a message's page, so it belongs to none of them.
    Messages {
        target: VertexName,
        links: Vec<LinkAt>,
    },
}

/// The states of one vertex, or the pages of one message on the way to one vertex, or of all if one varies.
pub(crate) struct PageGroup<'a> {
    /// The same from build to build.
    pub(crate) key: Digest,
    play: Digest,
    words: Digest,
    /// Where the author wrote it.
    pub(crate) origin: (LevelId, &'a VertexName),
    pub(super) content: Content,
}

pub(crate) struct PageSet<'a> {
    pub(crate) groups: Vec<PageGroup<'a>>,
    pub(super) scenes: Vec<Scene<'a>>,
    pub(super) frame: Template<'a>,
    pub(super) naming: Naming,
    settings: Digest,
    pub(super) explored: &'a Explored,
}

impl<'a> PageSet<'a> {
    pub(crate) fn new(explored: &'a Explored, look: &'a PageSettings, naming: &Naming) -> Result<Self> {
        let Explored { game, plays, .. } = explored;
        let (scenes, mut groups): (Vec<Scene<'a>>, Vec<PageGroup<'a>>) = (plays.par_iter().enumerate())
            .map(|(at, play)| {
                let (name, scene) = (play.name(), Scene::new(game, play));
                let group = PageGroup {
                    key: Digest::of(name),
                    play: play.digest,
                    words: Digest::of(scene.prose),
                    origin: (play.level, name),
                    content: Content::States { scene: at },
                };
                (scene, group)
            })
            .unzip();
        groups.extend(message_groups(&scenes, &groups));
        let mut page_set = Self {
            groups,
            scenes,
            frame: Template::for_pages(look, naming.shape),
            naming: naming.clone(),
            settings: Digest::of(&(look, naming)),
            explored,
        };
        if naming.shape.can_collide() {
            let ids = |pages: Pages<'_>| (0..pages.len()).map(|index| pages.id(index)).collect::<Vec<_>>();
            let all = page_set.groups.par_iter().flat_map_iter(|group| ids(page_set.open(group))).collect();
            page_set.naming.resolve_collisions(all)?;
            page_set.settings = Digest::of(&(look, &page_set.naming));
        }
        Ok(page_set)
    }

    pub(crate) fn shape(&self) -> Shape {
        self.naming.shape
    }

    pub(crate) fn fingerprint(&self, group: &PageGroup<'_>) -> Fingerprint {
        Fingerprint { settings: self.settings, play: group.play, words: group.words }
    }

    pub(crate) fn index_page(&self) -> String {
        let start = self.explored.game.start.as_ref().expect("an explored game has a start");
        self.frame.index(self.naming.name(self.naming.state(start, StateLayout::default().read(&[0]))))
    }

    /// `None` for a vertex that no play reaches.
    pub(super) fn scene(&self, vertex: VertexId) -> Option<&Scene<'a>> {
        Some(&self.scenes[self.explored.position(vertex)?])
    }

    /// How many pages a page group has.
    pub(crate) fn count(&self, group: &PageGroup<'a>) -> u64 {
        self.open(group).len() as u64
    }

    pub(crate) fn open(&self, group: &PageGroup<'a>) -> Pages<'_> {
        Pages::new(self, &group.content)
    }
}

fn message_groups<'a>(scenes: &[Scene<'a>], state_groups: &[PageGroup<'a>]) -> Vec<PageGroup<'a>> {
    let told = scenes.par_iter().enumerate().flat_map_iter(|(at, scene)| {
        let links = scene.play.links().iter().enumerate();
        links.filter_map(move |(position, link)| {
            Some((scene.message(link)?, (at, position), scene.target(link)))
        })
    });
    let mut targets: BTreeMap<&VertexName, Vec<(&'a Message, LinkAt)>> = BTreeMap::new();
    for (message, link, target) in told.collect::<Vec<_>>() {
        targets.entry(target).or_default().push((message, link));
    }
    let mut groups = Vec::new();
    for (target, mut messages) in targets {
        // A message that varies may come out the same as any other, and then they share a page.
        let are_fixed = messages.iter().all(|(message, _)| message.fixed().is_some());
        let text = |&(message, _): &(&'a Message, LinkAt)| message.fixed().filter(|_| are_fixed);
        messages.sort_by_key(text);
        groups.extend(messages.chunk_by(|a, b| text(a) == text(b)).map(|group| {
            let mut sources: Vec<_> = group
                .iter()
                .map(|&(message, (scene, link))| ((scenes[scene].play.digest, link), message))
                .collect();
            sources.sort_unstable_by_key(|&(link, _)| link);
            let (play, words): (Vec<_>, Vec<_>) = sources.into_iter().unzip();
            let links: Vec<LinkAt> = group.iter().map(|&(_, link)| link).collect();
            PageGroup {
                key: Digest::of(&(target, text(&group[0]))),
                play: Digest::of(&play),
                words: Digest::of(&words),
                origin: links
                    .iter()
                    .map(|&(scene, _)| state_groups[scene].origin)
                    .min()
                    .expect("a group has a link"),
                content: Content::Messages { target: target.clone(), links },
            }
        }));
    }
    groups
}
