//! Reads built pages as a player would.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub(crate) struct Page {
    pub(crate) path: PathBuf,
    pub(crate) html: String,
}

impl Page {
    #[track_caller]
    pub(crate) fn open(path: &Path) -> Self {
        let path = path
            .canonicalize()
            .unwrap_or_else(|_| panic!("broken link to {}", path.display()));
        Self {
            html: std::fs::read_to_string(&path).unwrap(),
            path,
        }
    }

    pub(crate) fn heading(&self) -> &str {
        self.html
            .split_once("<h1>")
            .and_then(|(_, rest)| rest.split_once("</h1>"))
            .map_or("", |(heading, _)| heading)
    }

    /// The label and the path of each link to another page of the game.
    pub(crate) fn links(&self) -> Vec<(&str, PathBuf)> {
        let link = |anchor| {
            let (href, rest) = str::split_once(anchor, '"')?;
            let (attributes, label) = rest.split_once("</a>")?.0.split_once('>')?;
            // Beside an item a link is short, and its full words are for screen readers.
            let full = attributes
                .split('"')
                .nth(1)
                .filter(|_| label.starts_with(char::is_lowercase));
            let label = full.unwrap_or(label);
            let name = href.strip_suffix(".html")?.rsplit('/').next()?;
            name.chars()
                .all(|c| c.is_ascii_hexdigit())
                .then(|| (label, self.path.parent().unwrap().join(href)))
        };
        self.html
            .split("<a href=\"")
            .skip(1)
            .filter_map(link)
            .collect()
    }

    pub(crate) fn labels(&self) -> Vec<&str> {
        self.links().into_iter().map(|(label, _)| label).collect()
    }

    #[track_caller]
    pub(crate) fn click(&self, label: &str) -> Self {
        let link = self.links().into_iter().find(|(found, _)| *found == label);
        Self::open(
            &link
                .unwrap_or_else(|| panic!("no link {label:?} in {}", self.html))
                .1,
        )
    }

    /// Follows the only link.
    #[track_caller]
    pub(crate) fn onward(&self) -> Self {
        let links = self.links();
        assert_eq!(links.len(), 1, "{}", self.html);
        Self::open(&links[0].1)
    }

    /// The running text, with each link's words in square brackets and white space as one space.
    pub(crate) fn prose(&self) -> String {
        let main = self.html.split_once("<main>").unwrap().1;
        let text = main.split_once("</h1>").map_or(main, |(_, rest)| rest);
        let end = [
            "<p class=\"the-end",
            "<figure",
            "<h2 class",
            "<ul class",
            "<nav",
            "</main>",
        ]
        .iter()
        .filter_map(|tag| text.find(tag))
        .min()
        .unwrap();
        let mut parts = text[..end]
            .split_once('>')
            .map_or("", |(_, rest)| rest)
            .split("<a href=\"");
        let start = parts.next().unwrap().to_owned();
        let text = parts.fold(start, |all, part| {
            format!("{all}[{}", part.split_once('>').unwrap().1)
        });
        text.replace("</a>", "]")
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// The lines of a room's lists, without their links.
    pub(crate) fn items(&self) -> Vec<String> {
        item_lines(&self.html)
    }

    /// The heading and the lines of each of a room's lists.
    pub(crate) fn item_lists(&self) -> Vec<(&str, Vec<String>)> {
        let lists = self
            .html
            .split("<h2 class=\"shelf\">")
            .skip(1)
            .map(|list| list.split_once("</h2>").unwrap());
        lists
            .map(|(heading, rest)| (heading, item_lines(rest)))
            .collect()
    }

    pub(crate) fn is_message(&self) -> bool {
        self.message().is_some() && !self.says("<h1>")
    }

    /// The message, whether it has a page of its own or stands at the top of another.
    pub(crate) fn message(&self) -> Option<&str> {
        let rest = self.html.split_once(" class=\"message\">")?.1;
        let end = ["</div>", "<h1>", "<nav"]
            .iter()
            .filter_map(|tag| rest.find(tag))
            .min()?;
        Some(rest[..end].trim_start_matches("<p>").trim_end())
    }

    pub(crate) fn status(&self) -> Option<&str> {
        Some(
            self.html
                .split_once("<div class=\"status\">")?
                .1
                .split_once("</div>")?
                .0,
        )
    }

    pub(crate) fn classes(&self) -> &str {
        self.html
            .split_once("<body class=\"")
            .map_or("", |(_, rest)| rest.split_once('"').unwrap().0)
    }

    /// Follows links, and dismisses their messages.
    #[track_caller]
    pub(crate) fn after(self, labels: &[&str]) -> Self {
        labels.iter().fold(self, |page, label| {
            let next = page.click(label);
            if next.is_message() {
                next.onward()
            } else {
                next
            }
        })
    }

    pub(crate) fn says(&self, words: &str) -> bool {
        self.html.contains(words)
    }
}

fn item_lines(html: &str) -> Vec<String> {
    let line = |rest: &str| {
        rest.split_once("</span>")
            .unwrap()
            .0
            .replace("<i>", "")
            .replace("</i>", "")
    };
    html.split("<li><span>").skip(1).map(line).collect()
}

/// The pages that `index.html` leads to. Fails on a broken link or a page cut short.
pub(crate) fn crawl(site: &Path) -> BTreeSet<PathBuf> {
    let (mut seen, mut waiting) = (BTreeSet::new(), vec![Page::open(&site.join("index.html"))]);
    while let Some(page) = waiting.pop() {
        assert!(
            page.html.trim_end().ends_with("</html>"),
            "{} is not whole",
            page.path.display()
        );
        let onward = page.links().into_iter().map(|(_, path)| Page::open(&path));
        waiting.extend(onward.filter(|next| seen.insert(next.path.clone())));
    }
    seen
}
