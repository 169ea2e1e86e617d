//! Writes the text of one turn of a story, dressed by its tags as Inky's web export would dress it.
//! `script/story.js` does the same in the player.

use html_escape::{encode_double_quoted_attribute, encode_text};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use crate::model::machine::{Narration, Tag};
use crate::support::tags::{media_address, split_tag};

/// These characters would end an attribute, or an address in CSS.
pub(crate) const UNSAFE_IN_URL: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'\'')
    .add(b'<')
    .add(b'>')
    .add(b'(')
    .add(b')')
    .add(b'\\')
    .add(b'&');

/// The attributes that tags give a paragraph or a choice.
pub(super) fn attributes_of<'t>(tags: impl Iterator<Item = &'t str> + Clone) -> String {
    let mut classes = Vec::new();
    let mut data = Vec::<(String, &str)>::new();
    for (key, value) in tags.clone().map(split_tag) {
        let name = key.replace(' ', "-");
        let is_name = name
            .chars()
            .all(|it| it.is_alphanumeric() || it == '-' || it == '_');
        if name == "class" {
            classes.push(value);
        } else if is_name
            && !name.is_empty()
            && name != "tags"
            && data.iter().all(|(known, _)| *known != name)
        {
            data.push((name, value));
        }
    }
    let all: Vec<&str> = tags.collect();
    let attribute =
        |name: &str, value: &str| format!(" {name}=\"{}\"", encode_double_quoted_attribute(value));
    let mut html = String::new();
    if !classes.is_empty() {
        html += &attribute("class", &classes.join(" "));
    }
    for (name, value) in data {
        html += &attribute(&format!("data-{name}"), value);
    }
    if !all.is_empty() {
        html += &attribute("data-tags", &all.join(" # "));
    }
    html
}

/// The element that a tag stands for, if it stands for one. `hidden` is the attribute, or nothing.
fn element_of(tag: &str, hidden: &str, autoplay: &str) -> Option<String> {
    let (key, value) = split_tag(tag);
    if value.is_empty() {
        return None;
    }
    let address = media_address(value);
    let source = encode_double_quoted_attribute(&address);
    let link = |more: &str| {
        format!(
            "<p class=\"link\"{hidden}><a href=\"{source}\"{more}>{}</a></p>\n",
            encode_text(value)
        )
    };
    Some(match key.as_str() {
        "image" => format!("<img src=\"{source}\" alt=\"\"{hidden}>\n"),
        "audio" => format!("<audio src=\"{source}\" controls{autoplay}></audio>\n"),
        "audioloop" => format!("<audio src=\"{source}\" controls{autoplay} loop></audio>\n"),
        "background" => {
            let url = utf8_percent_encode(&address, UNSAFE_IN_URL);
            format!("<div class=\"backdrop\" style=\"background-image:url({url})\"></div>\n")
        }
        "link" => link(""),
        "linkopen" => link(" target=\"_blank\" rel=\"noopener\""),
        _ => return None,
    })
}

/// The controls for the sounds of a level, whose only tags those are.
pub(super) fn sounds(tags: &[Tag], has_own_file: bool) -> String {
    let autoplay = if has_own_file { " autoplay" } else { "" };
    let elements = tags.iter().map(|tag| element_of(&tag.text, "", autoplay));
    elements.flatten().collect()
}

pub(super) fn has_restart(tags: &[Tag]) -> bool {
    tags.iter().any(|tag| split_tag(&tag.text).0 == "restart")
}

/// Where many pages share one file, no sound may start by itself.
pub(super) fn story_text(html: &str, tags: &[Tag], has_own_file: bool) -> String {
    let clears = |tag: &&Tag| matches!(split_tag(&tag.text).0.as_str(), "clear" | "restart");
    let first_shown = tags.iter().rfind(clears).map_or(0, |tag| tag.paragraph);
    let autoplay = if has_own_file { " autoplay" } else { "" };
    let mut paragraphs: Vec<&str> = html
        .split(Narration::PARAGRAPH_BREAK)
        .filter(|_| !html.is_empty())
        .collect();
    if tags
        .last()
        .is_some_and(|tag| tag.paragraph >= paragraphs.len())
    {
        paragraphs.push("");
    }
    let mut text = String::from("<div class=\"text\">\n");
    for (index, words) in paragraphs.into_iter().enumerate() {
        let own = tags
            .iter()
            .filter(|tag| tag.paragraph == index)
            .map(|tag| tag.text.as_str());
        let hidden = if index < first_shown { " hidden" } else { "" };
        text.extend(
            own.clone()
                .filter_map(|tag| element_of(tag, hidden, autoplay)),
        );
        let hidden = if words.is_empty() { " hidden" } else { hidden };
        // The paragraph gets no end tag, so that the author's own tags can span several.
        text.extend(["<p", &attributes_of(own), hidden, ">", words, "\n"]);
    }
    text + "</div>\n"
}
