//! Finds what a project must know of a story before it is compiled: the files that it includes, and
//! the tags that name its title and its media. This is much quicker than parsing.

use super::comments::Stripped;
use super::parser::is_name_character;
use crate::front::AssertionMode;
use crate::support::diagnostic::Source;
use crate::support::tags::{MEDIA_KEYS, split_tag};

/// What one file asks of its surroundings.
#[derive(Default)]
pub(crate) struct Needs {
    /// The names of the files that it includes.
    pub(crate) includes: Vec<String>,
    /// The values of its tags for pictures and sounds. These may have braces in them.
    pub(crate) media: Vec<String>,
    /// The tags above its first text, each as its key in lower case and its value.
    pub(crate) leading_tags: Vec<(String, String)>,
}

/// `main` is the name of the story's main file. A file that cannot be decoded needs nothing.
pub(crate) fn needs_of(main: &str, bytes: &[u8]) -> Needs {
    let mut needs = Needs::default();
    let source = Source::decode(main, bytes).unwrap_or_default();
    if !source.text().contains('#') && !source.text().contains("INCLUDE") {
        return needs;
    }
    let mut has_text_begun = false;
    for line in Stripped::new(&source, AssertionMode::Omit).text.lines() {
        let line = line.trim_start_matches([' ', '\t', '-']);
        if let Some(path) = line.strip_prefix("INCLUDE")
            && !path.starts_with(is_name_character)
        {
            needs.includes.push(included_name(main, path));
            continue;
        }
        let is_declaration = ["VAR ", "CONST ", "LIST ", "EXTERNAL "]
            .iter()
            .any(|keyword| line.starts_with(keyword));
        has_text_begun |= !line.is_empty() && !line.starts_with('#') && !is_declaration;
        for tag in line.split('#').skip(1) {
            let (key, value) = split_tag(tag_text(tag));
            let value = value.replace('\\', "");
            if MEDIA_KEYS.contains(&key.as_str()) {
                needs.media.push(value);
            } else if !has_text_begun {
                needs.leading_tags.push((key, value));
            }
        }
    }
    needs
}

/// Cuts off the end of a line what is no longer part of its tag.
fn tag_text(rest: &str) -> &str {
    let mut depth = 0;
    for (offset, character) in rest.char_indices() {
        let is_mark = ["->", "<-", "<>"]
            .iter()
            .any(|it| rest[offset..].starts_with(it));
        match character {
            '{' => depth += 1,
            '}' if depth > 0 => depth -= 1,
            '}' | '|' | '[' | ']' if depth == 0 => return &rest[..offset],
            _ if is_mark => return &rest[..offset],
            _ => {}
        }
    }
    rest
}

/// Every `INCLUDE` starts from the folder of the main file.
pub(crate) fn included_name(main: &str, path: &str) -> String {
    let path = path.trim().replace('\\', "/");
    let folder = match main.rfind('/') {
        Some(slash) if !path.starts_with('/') => &main[..=slash],
        _ => "",
    };
    format!("{folder}{}", path.trim_start_matches("./"))
}
