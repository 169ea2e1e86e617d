//! What a state shows, before it has the form of a web page or of lines in a terminal.

use std::borrow::Cow;
use std::ops::Range;

use super::text::{assemble, separator};
use super::{CompiledVertex, Inline, Link};
use crate::program::{Content, Figure, LinkText, ListItem, ModifierId, Piece, Placement, VertexProse};

pub(crate) struct Page<'a> {
    /// The heading is plain text. All other words are HTML.
    pub(crate) heading: &'a str,
    pub(crate) figure: Option<&'a Figure>,
    /// The lines of all its lists, in the order of the lists.
    pub(crate) items: Vec<(ModifierId, &'a ListItem)>,
    /// All of its links in the order written, wherever they stand.
    pub(crate) links: Vec<PageLink<'a>>,
    runs: Vec<Run<'a>>,
    inlines: Vec<Inline<'a>>,
}

#[derive(Clone, Copy)]
pub(crate) struct PageLink<'a> {
    pub(crate) link: Link<'a>,
    pub(crate) text: &'a LinkText,
    /// The list item that the link stands beside.
    pub(crate) beside: Option<ModifierId>,
}

/// The part of the running text that one piece gives.
struct Run<'a> {
    /// The vertex's description belongs to no modifier.
    modifier: Option<ModifierId>,
    piece: &'a Piece,
    inlines: Range<usize>,
}

impl CompiledVertex {
    /// The page of a state in which [no fault](Self::fault_on_page) happens.
    pub(crate) fn view<'a>(&'a self, prose: &'a VertexProse, row: &[u64]) -> Page<'a> {
        let with_text =
            |link: &Link<'a>| PageLink { link: *link, text: prose.link(link.modifier), beside: None };
        let is_shown =
            |figure: &&Figure| figure.shown_with.is_none_or(|modifier| self.applies(modifier, row));
        let mut page = Page {
            heading: &prose.heading,
            figure: prose.figure.as_deref().filter(is_shown),
            items: Vec::new(),
            links: self.links(row).iter().map(with_text).collect(),
            runs: Vec::with_capacity(4),
            inlines: Vec::with_capacity(8),
        };
        let (state, has_words) = (self.layout().read(row), |piece: &Piece| piece.fixed() != Some(""));
        if has_words(&prose.description) {
            page.add_run(None, &prose.description, |text| assemble(&prose.description, &state, text));
        }
        for (group, modifiers) in prose.groups.iter().enumerate() {
            for (index, modifier) in modifiers.iter().enumerate() {
                let (id, piece) = (ModifierId { group, index }, &modifier.text);
                match &piece.content {
                    _ if !has_words(piece) || !self.applies(id, row) => {}
                    Content::Item(item) => page.items.push((id, item)),
                    Content::Link => page.add_run(Some(id), piece, |text| {
                        let label = Inline::Html(Cow::from(&prose.link(id).label));
                        text.extend([Inline::LinkStart(0), label, Inline::LinkEnd]);
                    }),
                    _ => page.add_run(Some(id), piece, |text| assemble(piece, &state, text)),
                }
            }
        }
        for shown in
            page.links.iter_mut().filter(|shown| matches!(shown.text.placement, Placement::Beside(_)))
        {
            shown.beside = page.items.iter().map(|&(item, _)| item).rfind(|&item| item < shown.link.modifier);
        }
        page.items.sort_by_key(|(_, item)| item.list);
        page
    }
}

impl<'a> Page<'a> {
    fn add_run(
        &mut self,
        modifier: Option<ModifierId>,
        piece: &'a Piece,
        write: impl FnOnce(&mut Vec<Inline<'a>>),
    ) {
        let start = self.inlines.len();
        write(&mut self.inlines);
        for inline in &mut self.inlines[start..] {
            if let (Inline::LinkStart(position), Some(modifier)) = (inline, modifier) {
                // The modifiers of a grammar's links follow that of its text.
                let offset = if matches!(piece.content, Content::Link) { 0 } else { 1 + *position };
                let link = modifier.sibling(modifier.index + offset);
                *position = self.links.partition_point(|shown| shown.link.modifier < link);
            }
        }
        self.runs.push(Run { modifier, piece, inlines: start..self.inlines.len() });
    }

    /// The sources of the running text, in order. `None` stands for the vertex's description.
    pub(crate) fn text_sources(&self) -> impl Iterator<Item = Option<ModifierId>> {
        self.runs.iter().map(|run| run.modifier)
    }

    /// Visits the running text that comes from the wanted sources, with the spaces between its pieces.
    pub(crate) fn visit_text(
        &self,
        is_wanted: impl Fn(Option<ModifierId>) -> bool,
        mut visit: impl FnMut(&Inline<'a>),
    ) {
        let mut previous = None;
        for run in self.runs.iter().filter(|run| is_wanted(run.modifier)) {
            visit(&Inline::Html(separator(previous.replace(run.piece), run.piece).into()));
            self.inlines[run.inlines.clone()].iter().for_each(&mut visit);
        }
    }

    /// The words of the link at a position, as the player reads them in this state.
    pub(crate) fn label(&self, position: usize) -> Cow<'a, str> {
        let is_start = |inline: &Inline<'_>| matches!(*inline, Inline::LinkStart(at) if at == position);
        match self.inlines.iter().position(is_start) {
            Some(start) => self.inlines[start + 1..].iter().map_while(Inline::html).collect(),
            None => Cow::Borrowed(&self.links[position].text.label),
        }
    }
}
