//! What a state shows, before it has the form of a web page or of lines in a terminal.

use std::borrow::Cow;
use std::ops::Range;

use super::text::{assemble, separator};
use super::{CompiledVertex, Inline, Link, label_text, plain_run};
use crate::model::program::{
    Content, Figure, LinkText, ListItem, ModifierId, Piece, Placement, Region, VertexProse,
};

pub(crate) struct Page<'a> {
    /// The heading and the classes are plain text. All other words are HTML.
    pub(crate) heading: Cow<'a, str>,
    /// These have spaces between them.
    pub(crate) classes: String,
    pub(crate) status: Option<String>,
    pub(crate) figure: Option<&'a Figure>,
    /// The lines of all its lists, in the order of the lists.
    pub(crate) items: Vec<(ModifierId, &'a ListItem)>,
    /// All of its links in the order written, wherever they stand.
    pub(crate) links: Vec<PageLink<'a>>,
    runs: Vec<Run<'a>>,
    inlines: Vec<Inline<'a>>,
}

pub(crate) struct PageLink<'a> {
    pub(crate) link: Link<'a>,
    pub(crate) text: &'a LinkText,
    /// Its words in this state. A link in generated text has them from [`Page::label`].
    pub(crate) label: Cow<'a, str>,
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
        let state = self.layout().read(row);
        let with_text = |&link: &Link<'a>| {
            let text = prose.link(link.modifier);
            let computed = text
                .computed_label
                .as_ref()
                .map(|label| label_text(label, &state));
            PageLink {
                link,
                text,
                label: computed.unwrap_or(Cow::from(&text.label)),
                beside: None,
            }
        };
        let is_shown = |figure: &&Figure| {
            figure
                .shown_with
                .is_none_or(|modifier| self.applies(modifier, row))
        };
        let mut page = Page {
            heading: prose.heading.as_str().into(),
            classes: String::new(),
            status: None,
            figure: prose.figure.as_deref().filter(is_shown),
            items: Vec::new(),
            links: self.links(row).iter().map(with_text).collect(),
            runs: Vec::with_capacity(4),
            inlines: Vec::with_capacity(8),
        };
        let mut outside_body = Vec::new();
        if !prose.description.is_blank() {
            page.add_run(None, &prose.description, |text| {
                assemble(&prose.description, &state, text)
            });
        }
        for (group, modifiers) in prose.groups.iter().enumerate() {
            for (index, modifier) in modifiers.iter().enumerate() {
                let (id, piece) = (ModifierId { group, index }, &modifier.text);
                match &piece.content {
                    _ if piece.is_blank() || !self.applies(id, row) => {}
                    _ if modifier.region != Region::Body => outside_body.push(modifier),
                    Content::Item(item) => page.items.push((id, item)),
                    Content::Link => {
                        let label = Inline::Html(page.links[page.position_of(id)].label.clone());
                        page.add_run(Some(id), piece, |text| {
                            text.extend([Inline::LinkStart(0), label, Inline::LinkEnd])
                        })
                    }
                    _ => page.add_run(Some(id), piece, |text| assemble(piece, &state, text)),
                }
            }
        }
        for shown in page
            .links
            .iter_mut()
            .filter(|shown| matches!(shown.text.placement, Placement::Beside(_)))
        {
            shown.beside = page
                .items
                .iter()
                .map(|&(item, _)| item)
                .rfind(|&item| item < shown.link.modifier);
        }
        page.items.sort_by_key(|(_, item)| item.list);
        let words = |region: Region| {
            plain_run(
                outside_body
                    .iter()
                    .filter(|it| it.region == region)
                    .map(|it| &it.text),
                &state,
            )
        };
        let on_one_line = |region: Region| words(region).map(|words| words.replace('\n', " "));
        page.heading = on_one_line(Region::Heading).map_or(page.heading, Cow::Owned);
        (page.classes, page.status) = (
            on_one_line(Region::Class).unwrap_or_default(),
            words(Region::Status),
        );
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
        for at in start..self.inlines.len() {
            if let (&Inline::LinkStart(position), Some(modifier)) = (&self.inlines[at], modifier) {
                // The modifiers of a grammar's links follow that of its text.
                let offset = if matches!(piece.content, Content::Link) {
                    0
                } else {
                    1 + position
                };
                self.inlines[at] =
                    Inline::LinkStart(self.position_of(modifier.sibling(modifier.index + offset)));
            }
        }
        self.runs.push(Run {
            modifier,
            piece,
            inlines: start..self.inlines.len(),
        });
    }

    fn position_of(&self, link: ModifierId) -> usize {
        self.links
            .partition_point(|shown| shown.link.modifier < link)
    }

    /// The running text. A link in it leaves only its words.
    pub(crate) fn text(&self) -> String {
        let mut text = String::new();
        self.visit_text(|_| true, |inline| text.extend(inline.html()));
        text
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
            visit(&Inline::Html(
                separator(previous.replace(run.piece), run.piece).into(),
            ));
            self.inlines[run.inlines.clone()]
                .iter()
                .for_each(&mut visit);
        }
    }

    /// The words of the link at a position, as the player reads them in this state.
    pub(crate) fn label(&self, position: usize) -> Cow<'a, str> {
        let is_start =
            |inline: &Inline<'_>| matches!(*inline, Inline::LinkStart(at) if at == position);
        match self.inlines.iter().position(is_start) {
            Some(start) => self.inlines[start + 1..]
                .iter()
                .map_while(Inline::html)
                .collect(),
            None => self.links[position].label.clone(),
        }
    }
}
