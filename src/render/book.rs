//! All the pages of a game, in sheets that are rendered or skipped as one.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::frame::Frame;
use super::naming::PageId;
use super::scene::{Scene, StatePages};
use super::{Look, Naming, PageName, Shape};
use crate::analysis::Explored;
use crate::diagnostic::Result;
use crate::digest::Digest;
use crate::explore::LevelId;
use crate::language::VertexName;

/// Digests of all that a sheet's pages depend on. Equal fingerprints mean equal pages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Fingerprint {
    pub(crate) settings: Digest,
    pub(crate) play: Digest,
    pub(crate) words: Digest,
}

/// A link, as a position among the scenes and one among that scene's links.
type LinkAt = (usize, usize);

pub(super) enum Content<'a> {
    States {
        scene: usize,
    },
    /// Links from several vertexes may share a message's page, so it belongs to none of them.
    Message {
        target: VertexName,
        text: &'a str,
        links: Vec<LinkAt>,
    },
}

/// The states of one vertex, or the pages that show one message on the way to one vertex.
pub(crate) struct Sheet<'a> {
    /// The same from build to build.
    pub(crate) key: Digest,
    play: Digest,
    words: Digest,
    /// Where the author wrote it.
    pub(crate) origin: (LevelId, &'a VertexName),
    pub(super) content: Content<'a>,
}

pub(crate) struct Book<'a> {
    pub(crate) sheets: Vec<Sheet<'a>>,
    pub(super) scenes: Vec<Scene<'a>>,
    pub(super) frame: Frame<'a>,
    pub(super) naming: Naming,
    settings: Digest,
    explored: &'a Explored,
}

impl<'a> Book<'a> {
    pub(crate) fn new(explored: &'a Explored, look: &'a Look, naming: &Naming) -> Result<Self> {
        let Explored { game, plays, .. } = explored;
        let (scenes, mut sheets): (Vec<Scene<'a>>, Vec<Sheet<'a>>) = (plays.par_iter().enumerate())
            .map(|(at, play)| {
                let name = play.name();
                let prose = game.prose(game.id(name).expect("an explored vertex exists"));
                let sheet = Sheet {
                    key: Digest::of(name),
                    play: play.digest,
                    words: Digest::of(prose),
                    origin: (play.level, name),
                    content: Content::States { scene: at },
                };
                (Scene::new(play, prose), sheet)
            })
            .unzip();
        sheets.extend(message_sheets(&scenes, &sheets));
        let mut book = Self {
            sheets,
            scenes,
            frame: Frame::for_pages(look, naming.shape),
            naming: naming.clone(),
            settings: Digest::of(&(look, naming)),
            explored,
        };
        if naming.shape.can_collide() {
            let ids = |pages: Pages<'_>| (0..pages.len()).map(|index| pages.id(index)).collect::<Vec<_>>();
            let all = book.sheets.par_iter().flat_map_iter(|sheet| ids(book.open(sheet))).collect();
            book.naming.resolve_collisions(all)?;
            book.settings = Digest::of(&(look, &book.naming));
        }
        Ok(book)
    }

    pub(crate) fn shape(&self) -> Shape {
        self.naming.shape
    }

    pub(crate) fn fingerprint(&self, sheet: &Sheet<'_>) -> Fingerprint {
        Fingerprint { settings: self.settings, play: sheet.play, words: sheet.words }
    }

    pub(crate) fn index_page(&self) -> String {
        let start = self.explored.game.start.as_ref().expect("an explored game has a start");
        self.frame.index(self.naming.name(self.naming.state(start, std::iter::empty())))
    }

    /// `None` for a vertex that no play reaches.
    pub(super) fn scene(&self, vertex: &VertexName) -> Option<&Scene<'a>> {
        Some(&self.scenes[self.explored.position(vertex)?])
    }

    /// How many pages a sheet has.
    pub(crate) fn count(&self, sheet: &Sheet<'a>) -> u64 {
        match sheet.content {
            Content::States { scene } => self.scenes[scene].states.len() as u64,
            Content::Message { .. } => self.open(sheet).len() as u64,
        }
    }

    pub(crate) fn open(&self, sheet: &Sheet<'a>) -> Pages<'_> {
        let kind = match &sheet.content {
            Content::States { scene } => Kind::States(StatePages::new(&self.scenes[*scene], self)),
            Content::Message { text, links, .. } => {
                let destinations = |&(scene, link): &LinkAt| {
                    let scene = &self.scenes[scene];
                    scene.destinations(&self.naming, &scene.play.links()[link])
                };
                let mut onward: Vec<PageId> = links.iter().flat_map(destinations).collect();
                onward.sort_unstable();
                onward.dedup();
                let (title, html) = (self.frame.title(""), self.frame.rebase(text).into_owned());
                Kind::Message { text: blake3::hash(text.as_bytes()), title, html, onward }
            }
        };
        Pages { frame: &self.frame, naming: &self.naming, kind }
    }
}

fn message_sheets<'a>(scenes: &[Scene<'a>], state_sheets: &[Sheet<'a>]) -> Vec<Sheet<'a>> {
    let mut groups: BTreeMap<(&VertexName, &'a str), Vec<LinkAt>> = BTreeMap::new();
    for (at, scene) in scenes.iter().enumerate() {
        for (position, link) in scene.play.links().iter().enumerate() {
            if let Some(text) = scene.message(link) {
                groups.entry((&scene.rules.names()[link.target.0], text)).or_default().push((at, position));
            }
        }
    }
    let sheet = |((target, text), links): ((&VertexName, &'a str), Vec<LinkAt>)| {
        let key = Digest::of(&(target, text));
        let mut sources: Vec<_> =
            links.iter().map(|&(scene, link)| (scenes[scene].play.digest, link)).collect();
        sources.sort_unstable();
        let origin = state_sheets[links[0].0].origin;
        Sheet {
            key,
            play: Digest::of(&sources),
            words: key,
            origin,
            content: Content::Message { target: target.clone(), text, links },
        }
    };
    groups.into_iter().map(sheet).collect()
}

enum Kind<'a> {
    States(StatePages<'a>),
    Message { text: blake3::Hash, title: String, html: String, onward: Vec<PageId> },
}

/// The pages of one sheet, in an order that depends only on its fingerprint.
pub(crate) struct Pages<'a> {
    frame: &'a Frame<'a>,
    naming: &'a Naming,
    kind: Kind<'a>,
}

impl Pages<'_> {
    pub(crate) fn len(&self) -> usize {
        match &self.kind {
            Kind::States(states) => states.len(),
            Kind::Message { onward, .. } => onward.len(),
        }
    }

    fn id(&self, index: usize) -> PageId {
        match &self.kind {
            Kind::States(states) => states.id(index),
            Kind::Message { text, onward, .. } => self.naming.message(text, onward[index]),
        }
    }

    pub(crate) fn name(&self, index: usize) -> PageName {
        self.naming.name(self.id(index))
    }

    /// The state that a page shows, or that its message leads to.
    pub(super) fn state(&self, index: usize) -> PageId {
        match &self.kind {
            Kind::States(states) => states.id(index),
            Kind::Message { onward, .. } => onward[index],
        }
    }

    /// Replaces what `page` holds.
    pub(crate) fn write(&self, index: usize, page: &mut String) {
        match &self.kind {
            Kind::States(states) => states.write(index, page),
            Kind::Message { title, html, onward, .. } => {
                self.frame.begin(title, page);
                page.extend(["<p class=\"message\">", html, "\n"]);
                self.frame.push_onward(self.naming.name(onward[index]), &self.frame.look.continue_text, page);
                self.frame.end(page);
            }
        }
    }
}
