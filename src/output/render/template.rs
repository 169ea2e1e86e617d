//! The parts that all pages share: the head, the title, the prologue and the epilogue.

use cssparser::{ToCss, Token};
use html_escape::{encode_double_quoted_attribute, encode_text};

use super::rebase::{rebase_html, rebase_url};
use super::{Packing, PageName, Shape};
use crate::front::language::Language;
use crate::model::program::{Direction, VertexName};
use crate::support::diagnostic::capitalised;
use crate::support::fingerprint::fingerprint;

pub(crate) const INDEX_FILE: &str = "index.html";
pub(crate) const NOT_FOUND_FILE: &str = "404.html";
pub(crate) const THEME_FILE: &str = "advgen.css";
const THEME: &str = include_str!("theme.css");
/// Marks an `index.html` as ours, even in a copy of a site that lost its hidden files.
pub(crate) const GENERATOR_TAG: &str = r#"<meta name="generator" content="advgen">"#;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Stylesheet {
    Theme,
    Url(String),
}

/// Where a message is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Messages {
    #[default]
    OwnPage,
    /// At the top of the page that it leads to.
    Inline,
}

/// The original compiler's options for the shape of the HTML.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Markup {
    /// Whether pages hold only what goes inside the body.
    pub(crate) is_bare: bool,
    pub(crate) is_squeezed: bool,
    pub(crate) has_state_comment: bool,
    pub(crate) has_state_line: bool,
}

/// All that pages depend on besides the game and their names.
#[derive(Clone, Debug)]
pub(crate) struct PageSettings {
    pub(crate) title: Option<String>,
    pub(crate) language: Language,
    pub(crate) stylesheet: Stylesheet,
    pub(crate) messages: Messages,
    pub(crate) wins: Vec<VertexName>,
    pub(crate) losses: Vec<VertexName>,
    pub(crate) head: String,
    pub(crate) prologue: String,
    pub(crate) epilogue: String,
    pub(crate) continue_text: String,
    pub(crate) restart_text: String,
    pub(crate) markup: Markup,
    /// The rest is on `index.html` or `404.html` alone, and so is left out of the other pages' fingerprints.
    pub(crate) intro: String,
    pub(crate) begin_text: String,
    /// The site's address. It ends in a slash, and is fit to stand in an attribute.
    pub(crate) url: Option<String>,
}

fingerprint!(Stylesheet: Theme | Url(url));
fingerprint!(Messages: OwnPage | Inline);
fingerprint!(Markup {
    is_bare,
    is_squeezed,
    has_state_comment,
    has_state_line
});
fingerprint!(PageSettings { title, language, stylesheet, messages, wins, losses, head, prologue, epilogue, continue_text, restart_text, markup }
    ignoring intro, begin_text, url);

impl Default for PageSettings {
    fn default() -> Self {
        Self::new(Language::default())
    }
}

/// The words of a link in the compass, as HTML that may stand in an attribute.
#[derive(Clone)]
pub(crate) struct CompassWords {
    pub(crate) label: String,
    /// What a screen reader says.
    pub(crate) spoken: String,
}

impl PageSettings {
    pub(crate) fn new(language: Language) -> Self {
        Self {
            title: None,
            stylesheet: Stylesheet::Theme,
            messages: Messages::default(),
            wins: Vec::new(),
            losses: Vec::new(),
            head: String::new(),
            prologue: String::new(),
            epilogue: String::new(),
            continue_text: language.text("continue"),
            restart_text: language.text("restart"),
            markup: Markup::default(),
            intro: String::new(),
            begin_text: language.text("begin"),
            url: None,
            language,
        }
    }

    pub(crate) fn uses_theme(&self) -> bool {
        self.stylesheet == Stylesheet::Theme && !self.markup.is_bare
    }

    /// The theme's stylesheet, which has the words that mark an ending.
    pub(crate) fn theme(&self) -> String {
        let [won, lost] = ["won", "lost"]
            .map(|key| Token::QuotedString(self.language.text(key).into()).to_css_string());
        format!(":root {{ --won: {won}; --lost: {lost}; }}\n\n{THEME}")
    }

    /// The classes of a vertex's pages, if it is an ending.
    pub(crate) fn ending_classes(&self, vertex: &VertexName) -> Option<&'static str> {
        let is_among = |names: &[VertexName]| {
            names
                .iter()
                .any(|name| name.as_str() == vertex.as_written())
        };
        is_among(&self.wins)
            .then_some("ending win")
            .or_else(|| is_among(&self.losses).then_some("ending lose"))
    }

    pub(crate) fn compass_words(&self, direction: Direction) -> CompassWords {
        let [label, name] = ["compass", "name"].map(|key| {
            self.language
                .of_direction(key, direction)
                .replace('"', "&quot;")
        });
        CompassWords {
            label,
            spoken: capitalised(&name),
        }
    }

    /// The start of the compass, which keeps the west on the left however the text runs.
    pub(crate) fn compass_start(&self) -> &'static str {
        match self.language.typography().is_right_to_left {
            true => "<nav class=\"compass\" dir=\"ltr\"><table role=\"presentation\">\n",
            false => "<nav class=\"compass\"><table role=\"presentation\">\n",
        }
    }

    /// One of the catalogue's notices, which tell a player why there is no page to show.
    pub(crate) fn notice(&self, kind: &str) -> String {
        let language = if self.language.has_catalogue() {
            ""
        } else {
            " lang=\"en\" dir=\"ltr\""
        };
        format!(
            "<p class=\"message\" role=\"alert\"{language}>{}</p>",
            self.language.html(&format!("notice-{kind}"))
        )
    }

    /// A host shows this at an address of any depth, so it takes the site's own address to lead back.
    pub(crate) fn not_found_page(&self) -> Option<String> {
        let url = self.url.as_deref()?;
        let Frame {
            before_title,
            after_title,
            start,
            end,
        } = Frame::new(self, url, "", &self.banner(url));
        let title = self
            .title
            .as_deref()
            .map_or_else(|| self.language.html("untitled").into(), encode_text);
        Some(format!(
            "{before_title}{title}{after_title}{start}{}\n{}{end}",
            self.notice("outdated"),
            self.restart_link(url)
        ))
    }

    /// The link to the title page at the top of each page. `way_up` leads to the site's root.
    pub(crate) fn banner(&self, way_up: &str) -> String {
        let link =
            |title| format!("<header><a href=\"{way_up}{INDEX_FILE}\">{title}</a></header>\n");
        self.title
            .as_deref()
            .map(encode_text)
            .map(link)
            .unwrap_or_default()
    }

    /// The link on a page that has no other.
    pub(crate) fn restart_link(&self, way_up: &str) -> String {
        let text = encode_text(&self.restart_text);
        format!("<nav class=\"onward\"><a href=\"{way_up}{INDEX_FILE}\">{text}</a></nav>\n")
    }
}

/// The whole of `index.html`. `in_head` goes into its head, and `way_in` follows the intro.
pub(crate) fn title_page(settings: &PageSettings, in_head: &str, way_in: &str) -> String {
    let frame = Frame::new(settings, "", &format!("{GENERATOR_TAG}\n{in_head}"), "");
    let title = settings
        .title
        .as_deref()
        .map_or_else(|| settings.language.html("untitled").into(), encode_text);
    let in_title = if settings.markup.is_bare { "" } else { &title };
    let Frame {
        before_title,
        after_title,
        start,
        end,
    } = frame;
    let page = format!(
        "{before_title}{in_title}{after_title}{start}<h1>{title}</h1>\n{}{way_in}{end}",
        settings.intro
    );
    if settings.markup.is_squeezed {
        page.replace('\n', " ")
    } else {
        page
    }
}

/// What stands round a page's title and its own markup.
#[derive(Clone)]
struct Frame {
    before_title: String,
    /// This ends inside the start tag of the body, where its classes go.
    after_title: String,
    start: String,
    end: String,
}

impl Frame {
    fn new(settings: &PageSettings, way_up: &str, in_head: &str, banner: &str) -> Self {
        let start = format!(
            "{}{banner}<main>\n",
            rebase_html(&settings.prologue, way_up)
        );
        let end = format!("</main>\n{}", rebase_html(&settings.epilogue, way_up));
        if settings.markup.is_bare {
            return Self {
                before_title: String::new(),
                after_title: String::new(),
                start,
                end,
            };
        }
        let stylesheet = match &settings.stylesheet {
            Stylesheet::Theme => THEME_FILE,
            Stylesheet::Url(url) => url,
        };
        Self {
            before_title: format!(
                "<!DOCTYPE html>\n<html lang=\"{}\"{}>\n<head>\n<meta charset=\"utf-8\">\n\
                 <meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n{in_head}<title>",
                encode_double_quoted_attribute(settings.language.tag()),
                if settings.language.typography().is_right_to_left {
                    " dir=\"rtl\""
                } else {
                    ""
                }
            ),
            after_title: format!(
                "</title>\n<link rel=\"stylesheet\" href=\"{}\">\n{}</head>\n<body",
                encode_double_quoted_attribute(&rebase_url(stylesheet, way_up)),
                rebase_html(&settings.head, way_up)
            ),
            start: format!(">\n{start}"),
            end: end + "</body>\n</html>\n",
        }
    }
}

#[derive(Clone)]
pub(super) struct Template<'a> {
    pub(super) settings: &'a PageSettings,
    shape: Shape,
    pub(super) way_up: &'static str,
    pub(super) compass: [CompassWords; Direction::COUNT],
    frame: Frame,
    /// Set when pages are sections of a few files, and so have no head or end of their own.
    packing: Option<Packing>,
}

impl<'a> Template<'a> {
    pub(super) fn for_pages(settings: &'a PageSettings, shape: Shape) -> Self {
        let (way_up, packing) = (shape.way_up(), None);
        Self {
            settings,
            shape,
            way_up,
            compass: Direction::ALL.map(|(direction, ..)| settings.compass_words(direction)),
            frame: Frame::new(settings, way_up, "", &settings.banner(way_up)),
            packing,
        }
    }

    pub(super) fn packed(self, packing: Packing) -> Self {
        Self {
            packing: Some(packing),
            ..self
        }
    }

    /// What comes before and after the sections of a packed file. `style` goes into its head.
    pub(super) fn around_sections(&self, style: &str) -> [String; 2] {
        let head = self.frame.after_title.replacen(
            "</head>",
            &format!("<style>{style}</style>\n</head>"),
            1,
        );
        let (mut start, mut end) = (
            self.frame.before_title.clone(),
            self.settings.notice("outdated"),
        );
        self.push_title("", &mut start);
        self.push_restart(&mut end);
        [start + &head + &self.frame.start, end + &self.frame.end]
    }

    pub(super) fn index(&self, start: PageName) -> String {
        let mut begin = String::new();
        Self {
            way_up: "",
            ..self.clone()
        }
        .push_onward(start, &self.settings.begin_text, &mut begin);
        title_page(self.settings, "", &begin)
    }

    /// Appends the text of a page's `<title>`.
    fn push_title(&self, heading: &str, page: &mut String) {
        let is_given = |part: &&str| !part.trim().is_empty();
        match (
            Some(heading).filter(is_given),
            self.settings.title.as_deref().filter(is_given),
        ) {
            (Some(heading), Some(game)) => {
                page.extend([&encode_text(heading), " · ", &encode_text(game)])
            }
            (heading, game) => page.push_str(&encode_text(heading.or(game).unwrap_or("…"))),
        }
    }

    /// Replaces the contents of `page` with all that comes before a page's own markup.
    pub(super) fn begin(&self, heading: &str, classes: &str, page: &mut String) {
        page.clear();
        let classes = match classes.trim() {
            "" => String::new(),
            classes => format!(" class=\"{}\"", encode_double_quoted_attribute(classes)),
        };
        if self.packing.is_some() {
            return page.extend((!classes.is_empty()).then(|| format!("<div{classes}>\n")));
        }
        if !self.settings.markup.is_bare {
            page.push_str(&self.frame.before_title);
            self.push_title(heading, page);
            page.extend([&self.frame.after_title, &classes].map(String::as_str));
        }
        page.push_str(&self.frame.start);
    }

    /// Appends a link's start tag as far as its address, and leaves the tag open.
    pub(super) fn push_href(&self, target: PageName, page: &mut String) {
        page.extend(["<a href=\"", self.way_up]);
        match self.packing {
            Some(packing) => packing.push_address(target, page),
            None => self.shape.push_path(target, page),
        }
        page.push('"');
    }

    pub(super) fn push_onward(&self, target: PageName, text: &str, page: &mut String) {
        page.push_str("<nav class=\"onward\">");
        self.push_href(target, page);
        page.extend([">", &encode_text(text), "</a></nav>\n"]);
    }

    pub(super) fn push_restart(&self, page: &mut String) {
        page.push_str(&self.settings.restart_link(self.way_up));
    }

    pub(super) fn end(&self, classes: &str, page: &mut String) {
        if self.packing.is_none() {
            page.push_str(&self.frame.end);
        } else if !classes.trim().is_empty() {
            page.push_str("</div>\n");
        }
        if self.settings.markup.is_squeezed {
            *page = page.replace('\n', " ");
        }
    }
}
