//! Writes the parts that all pages of a site share: their start, their end and their links.

use html_escape::encode_text;

use super::frame::{Frame, class_attribute};
use super::packed_styles::WRAPPER_ATTRIBUTE;
use super::settings::CompassWords;
use super::{Packing, PageName, PageSettings, Shape, title_page};
use crate::model::program::Direction;

#[derive(Clone)]
pub(super) struct Template<'a> {
    pub(super) settings: &'a PageSettings,
    shape: Shape,
    /// The path from a page to the site's root.
    pub(super) to_root: &'static str,
    pub(super) compass: [CompassWords; Direction::COUNT],
    frame: Frame,
    /// Set when pages are sections of a few files, and so have no head or end of their own.
    pub(super) packing: Option<Packing>,
}

impl<'a> Template<'a> {
    pub(super) fn new(settings: &'a PageSettings, shape: Shape) -> Self {
        let to_root = shape.path_to_root();
        Self {
            settings,
            shape,
            to_root,
            compass: Direction::ALL.map(|(direction, ..)| settings.compass_words(direction)),
            frame: Frame::new(settings, to_root, "", &settings.banner(to_root)),
            packing: None,
        }
    }

    /// What comes before the sections of a packed file. `style` goes into its head.
    pub(super) fn before_sections(&self, style: &str) -> String {
        let head_end = format!("<style>{style}</style>\n</head>");
        let mut html = self.frame.before_title.clone();
        self.push_title("", &mut html);
        html.push_str(&self.frame.after_title.replacen("</head>", &head_end, 1));
        html + &class_attribute(&self.frame.classes) + &self.frame.before_content
    }

    /// What comes after the sections of a packed file, for an address that names none of them.
    pub(super) fn after_sections(&self) -> String {
        let mut html = self.settings.notice("outdated");
        self.push_restart(&mut html);
        html + &self.frame.after_content
    }

    /// The whole of `index.html`, with a link to the page `start`.
    pub(super) fn index_page(&self, start: PageName) -> String {
        let at_root = Self {
            to_root: "",
            ..self.clone()
        };
        let mut begin_link = String::new();
        at_root.push_onward(start, &self.settings.begin_text, &mut begin_link);
        title_page(self.settings, "", &begin_link)
    }

    /// Appends the text of a page's `<title>`.
    fn push_title(&self, heading: &str, page: &mut String) {
        let game = self.settings.title.as_deref().unwrap_or_default();
        match (non_blank(heading), non_blank(game)) {
            (Some(heading), Some(game)) => {
                page.extend([&encode_text(heading), " · ", &encode_text(game)]);
            }
            (Some(title), None) | (None, Some(title)) => page.push_str(&encode_text(title)),
            (None, None) => page.push('…'),
        }
    }

    /// Replaces the contents of `page` with all that comes before a page's own markup.
    pub(super) fn begin(&self, heading: &str, classes: &str, page: &mut String) {
        page.clear();
        let classes = classes.trim();
        if self.packing.is_some() {
            if !classes.is_empty() {
                page.extend(["<div ", WRAPPER_ATTRIBUTE, &class_attribute(classes), ">\n"]);
            }
            return;
        }
        if !self.settings.markup.is_bare {
            page.push_str(&self.frame.before_title);
            self.push_title(heading, page);
            page.push_str(&self.frame.after_title);
            if !classes.is_empty() || !self.frame.classes.is_empty() {
                page.push_str(&class_attribute(&format!(
                    "{} {classes}",
                    self.frame.classes
                )));
            }
        }
        page.push_str(&self.frame.before_content);
    }

    /// Appends a link's start tag as far as its address, and leaves the tag open.
    pub(super) fn push_href(&self, target: PageName, page: &mut String) {
        page.extend(["<a href=\"", self.to_root]);
        match self.packing {
            Some(packing) => packing.push_address(target, page),
            None => self.shape.push_path(target, page),
        }
        page.push('"');
    }

    /// Appends the only link of a message's page or of the title page.
    pub(super) fn push_onward(&self, target: PageName, text: &str, page: &mut String) {
        page.push_str("<nav class=\"onward\">");
        self.push_href(target, page);
        page.extend([">", &encode_text(text), "</a></nav>\n"]);
    }

    pub(super) fn push_restart(&self, page: &mut String) {
        page.push_str(&self.settings.restart_link(self.to_root));
    }

    /// Finishes a page. `classes` are those that it was begun with.
    pub(super) fn end(&self, classes: &str, page: &mut String) {
        if self.packing.is_none() {
            page.push_str(&self.frame.after_content);
        } else if !classes.trim().is_empty() {
            page.push_str("</div>\n");
        }
        if self.settings.markup.is_squeezed {
            *page = page.replace('\n', " ");
        }
    }
}

fn non_blank(text: &str) -> Option<&str> {
    (!text.trim().is_empty()).then_some(text)
}
