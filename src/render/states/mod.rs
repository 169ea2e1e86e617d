//! The pages of one vertex.

mod controls;
mod wording;

use std::borrow::Cow;
use std::sync::Arc;

use html_escape::encode_text;
use smallvec::SmallVec;

use super::blocks::push_figure;
use super::frame::Template;
use super::scene::Scene;
use super::{Naming, PageSet};
use crate::explore::{Link, Unpacked};
use crate::language::{Content, Fragment, ModifierId, Placement, Spacing};
pub(crate) use wording::LastWording;
use wording::{Passage, Wording};

/// A state's position in its scene, and its row.
type State<'a> = (usize, &'a [u64]);

/// Writes a scene's pages. What they share is worked out once.
pub(crate) struct StatePages<'a> {
    scene: &'a Scene<'a>,
    frame: &'a Template<'a>,
    naming: &'a Naming,
    states: Unpacked<'a>,
    /// The scenes of [`Scene::twins`].
    twins: SmallVec<[Option<&'a Scene<'a>>; 8]>,
    description: Cow<'a, str>,
    wording: Arc<Wording<'a>>,
}

impl<'a> StatePages<'a> {
    pub(super) fn new(scene: &'a Scene<'a>, page_set: &'a PageSet<'a>, last: &mut LastWording<'a>) -> Self {
        let (frame, naming) = (&page_set.frame, &page_set.naming);
        Self {
            scene,
            frame,
            naming,
            states: scene.states.unpack(scene.play.layout()),
            twins: scene.twins(page_set).collect(),
            description: frame.rebase(scene.prose.description.fixed().unwrap_or_default()),
            wording: last.of(scene, frame),
        }
    }

    fn passage(&self, link: &Link) -> &Passage<'a> {
        &self.wording.passages[link.modifier.0]
    }

    pub(super) fn write(&self, index: usize, page: &mut String) {
        let row = self.states.row(index);
        // Running text finds its own links.
        let is_outside_text =
            |link: &Link| matches!(self.passage(link).placement, Placement::Apart | Placement::Beside);
        let mut shown: SmallVec<[&Link; 16]> = self.scene.play.shown_among(&row, is_outside_text).collect();
        shown.reverse();
        self.frame.begin(&self.wording.title, page);
        page.push_str(&self.wording.heading);
        let links_in_text = self.push_description((index, &row), page);
        if let Some(figure) = &self.scene.prose.figure
            && figure.is_seen(|modifier| self.scene.play.applies(modifier, &row))
        {
            push_figure(figure, self.frame.way_up, page);
        }
        if self.wording.has_entries {
            self.push_entries(&shown, (index, &row), page);
        }
        self.push_choices(&shown, (index, &row), page);
        self.push_compass(&shown, (index, &row), page);
        if shown.is_empty() && links_in_text == 0 {
            self.frame.push_restart(page);
        }
        self.push_state(&row, page);
        self.frame.end(page);
    }

    /// HTML lets a paragraph's end tag go, and without it prose may hold a `<pre>` or a list.
    /// Gives the number of links in it.
    fn push_description(&self, state: State<'_>, page: &mut String) -> usize {
        let mut links = 0;
        let (prose, start, mut spacing) = (self.scene.prose, page.len(), Spacing::default());
        if !self.description.is_empty() {
            page.extend(["<p>", spacing.before(&prose.description), &self.description]);
        }
        for (at, (modifier, passage)) in prose.modifiers.iter().zip(&self.wording.passages).enumerate() {
            let piece = &modifier.description;
            if piece.fixed().is_some_and(str::is_empty)
                || piece.entry().is_some()
                || !self.scene.play.applies(ModifierId(at), state.1)
            {
                continue;
            }
            page.extend([if page.len() == start { "<p>" } else { "" }, spacing.before(piece)]);
            match piece.content {
                Content::Html(_) => page.push_str(&passage.description),
                Content::Link => {
                    self.open_link(ModifierId(at), state, page);
                    page.extend([&passage.label, "</a>"]);
                    links += 1;
                }
                _ => piece.tell(&self.scene.play.read(state.1), &mut |fragment| match fragment {
                    Fragment::Html(html) => page.push_str(&self.frame.rebase(html)),
                    Fragment::LinkStart(link) => {
                        self.open_link(ModifierId(at).generated_link(link), state, page);
                        links += 1;
                    }
                    Fragment::LinkEnd => page.push_str("</a>"),
                }),
            }
        }
        if page.len() > start {
            page.push('\n');
        }
        links
    }

    /// For a link in running text that the state shows.
    fn open_link(&self, modifier: ModifierId, state: State<'_>, page: &mut String) {
        let links = self.scene.play.links();
        self.push_href(&links[links.partition_point(|link| link.modifier < modifier)], state, page);
        page.push('>');
    }

    fn push_href(&self, link: &Link, (index, row): State<'_>, page: &mut String) {
        let next = self.scene.follow(link, row);
        // Most links only walk from room to room, and looking a name up is cheaper than hashing.
        let state = match self.twins[link.target.0] {
            Some(twin) if next.iter().eq(row) => twin.ids(self.naming)[index],
            _ => self.scene.arrival(self.naming, link, &next),
        };
        let varying =
            || Some(blake3::hash(self.scene.message(link)?.text(&self.scene.play.read(&next)).as_bytes()));
        let message = self.passage(link).message.or_else(varying);
        let target = message.map_or(state, |text| self.naming.message(&text, state));
        self.frame.push_href(self.naming.name(target), page);
    }

    fn push_state(&self, row: &[u64], page: &mut String) {
        let markup = self.frame.look.markup;
        if !(markup.has_state_comment || markup.has_state_line) {
            return;
        }
        // With `>` escaped, no name can end the comment.
        let state = self.scene.play.read(row).spell(&self.scene.logic.name);
        let state = encode_text(&state);
        if markup.has_state_comment {
            page.extend(["<!-- state: ", &state, " -->\n"]);
        }
        if markup.has_state_line {
            page.extend(["<p class=\"state\">State: ", &state, "</p>\n"]);
        }
    }
}
