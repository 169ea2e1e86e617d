//! The HTML that stands around a page's own markup, and the two pages that show no state:
//! `index.html` and `404.html`.

use html_escape::{encode_double_quoted_attribute, encode_text};

use super::rebase::{rebase_html, rebase_url};
use super::{PageSettings, Stylesheet, THEME_FILE};

/// Marks an `index.html` as advgen's own, even in a copy of a site that lost its hidden files.
pub(crate) const GENERATOR_TAG: &str = r#"<meta name="generator" content="advgen">"#;

/// The parts of a page around its title and its own markup, in the order in which they are written.
#[derive(Clone)]
pub(super) struct Frame {
    pub(super) before_title: String,
    /// This part ends inside the start tag of the body, where the body's classes go.
    pub(super) after_title: String,
    /// The classes that the body of every page has.
    pub(super) classes: String,
    pub(super) before_content: String,
    pub(super) after_content: String,
}

impl Frame {
    /// `to_root` leads to the site's root, and `in_head` is written before the title.
    pub(super) fn new(settings: &PageSettings, to_root: &str, in_head: &str, banner: &str) -> Self {
        let prologue = rebase_html(&settings.prologue, to_root);
        let epilogue = rebase_html(&settings.epilogue, to_root);
        let before_content = format!("{prologue}{banner}<main>\n");
        let after_content = format!("</main>\n{epilogue}");
        if settings.markup.is_bare {
            return Self {
                before_title: String::new(),
                after_title: String::new(),
                classes: String::new(),
                before_content,
                after_content,
            };
        }
        Self {
            before_title: before_title(settings, in_head),
            after_title: after_title(settings, to_root),
            classes: settings.site_classes(),
            before_content: format!(">\n{before_content}"),
            after_content: after_content + "</body>\n</html>\n",
        }
    }

    fn whole_page(&self, title: &str, content: &str) -> String {
        [
            &self.before_title,
            title,
            &self.after_title,
            &class_attribute(&self.classes),
            &self.before_content,
            content,
            &self.after_content,
        ]
        .concat()
    }
}

/// Gives nothing for no classes.
pub(super) fn class_attribute(classes: &str) -> String {
    match classes.trim() {
        "" => String::new(),
        classes => format!(" class=\"{}\"", encode_double_quoted_attribute(classes)),
    }
}

fn before_title(settings: &PageSettings, in_head: &str) -> String {
    let tag = settings.language.standard_tag();
    let language = encode_double_quoted_attribute(&tag);
    let direction = if settings.language.typography().is_right_to_left {
        " dir=\"rtl\""
    } else {
        ""
    };
    format!(
        "<!DOCTYPE html>\n\
         <html lang=\"{language}\"{direction}>\n\
         <head>\n\
         <meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n\
         {in_head}<title>"
    )
}

fn after_title(settings: &PageSettings, to_root: &str) -> String {
    let stylesheet = match &settings.stylesheet {
        Stylesheet::Theme => THEME_FILE,
        Stylesheet::Url(url) => url,
    };
    let stylesheet = rebase_url(stylesheet, to_root);
    let stylesheet = encode_double_quoted_attribute(&stylesheet);
    let head = rebase_html(&settings.head, to_root);
    format!("</title>\n<link rel=\"stylesheet\" href=\"{stylesheet}\">\n{head}</head>\n<body")
}

/// The whole of `index.html`. `in_head` goes into its head, and `after_intro` follows the intro.
pub(crate) fn title_page(settings: &PageSettings, in_head: &str, after_intro: &str) -> String {
    let frame = Frame::new(settings, "", &format!("{GENERATOR_TAG}\n{in_head}"), "");
    let title = settings.title_html();
    let title_in_head = if settings.markup.is_bare { "" } else { &title };
    let author = settings
        .story
        .as_ref()
        .and_then(|story| story.author.as_deref());
    let byline = author.map(|name| format!("<p class=\"byline\">{}</p>\n", encode_text(name)));
    let content = format!(
        "<h1>{title}</h1>\n{}{}{after_intro}",
        byline.unwrap_or_default(),
        settings.intro
    );
    let page = frame.whole_page(title_in_head, &content);
    if settings.markup.is_squeezed {
        return page.replace('\n', " ");
    }
    page
}

impl PageSettings {
    /// The whole of `404.html`, if the site's address is known. A host shows this page at an
    /// address of any depth, so no relative link could lead back from it.
    pub(crate) fn not_found_page(&self) -> Option<String> {
        let url = self.url.as_deref()?;
        let frame = Frame::new(self, url, "", &self.banner(url));
        let content = format!("{}\n{}", self.notice("outdated"), self.restart_link(url));
        Some(frame.whole_page(&self.title_html(), &content))
    }
}
