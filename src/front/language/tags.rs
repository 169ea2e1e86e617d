//! Looks past the tags in a fragment of HTML, to find its text. A fragment need not be well
//! formed, so these functions only scan for angle brackets.

/// The text of these elements is kept exactly as written.
const VERBATIM_ELEMENTS: [&str; 5] = ["script", "style", "pre", "code", "textarea"];

/// The length of the tag that `html` starts with, or 0 if it starts with no opening tag. For a
/// verbatim element, the length reaches as far as the closing tag.
pub(super) fn markup_length(html: &str) -> usize {
    let Some(tag) = html.strip_prefix('<') else {
        return 0;
    };
    let name_length = tag.bytes().take_while(u8::is_ascii_alphabetic).count();
    let name = &tag[..name_length];
    if name.is_empty() {
        return 0;
    }
    let is_verbatim = VERBATIM_ELEMENTS
        .iter()
        .any(|element| name.eq_ignore_ascii_case(element));
    let end = if is_verbatim {
        find_closing_tag(html, name)
    } else {
        html.find('>').map(|offset| offset + 1)
    };
    end.unwrap_or(html.len())
}

fn find_closing_tag(html: &str, name: &str) -> Option<usize> {
    for (offset, opener) in html.match_indices("</") {
        let candidate = html[offset + opener.len()..].get(..name.len());
        if candidate.is_some_and(|candidate| candidate.eq_ignore_ascii_case(name)) {
            return Some(offset);
        }
    }
    None
}

pub(super) fn without_leading_tags(html: &str) -> &str {
    skip_tags_that_start_with(html, "<")
}

pub(super) fn without_leading_closing_tags(html: &str) -> &str {
    skip_tags_that_start_with(html, "</")
}

fn skip_tags_that_start_with<'h>(mut html: &'h str, opener: &str) -> &'h str {
    while let Some(tag) = html.strip_prefix(opener)
        && let Some((_, rest)) = tag.split_once('>')
    {
        html = rest;
    }
    html
}

pub(super) fn without_trailing_tags(mut html: &str) -> &str {
    while let Some(rest) = html.strip_suffix('>')
        && let Some((before, _)) = rest.rsplit_once('<')
    {
        html = before;
    }
    html
}

/// The first letter or digit outside tags and character references, with its offset.
pub(crate) fn first_letter(html: &str) -> Option<(usize, char)> {
    // This is the character that will end the present tag or reference.
    let mut terminator = None;
    for (offset, c) in html.char_indices() {
        if let Some(expected) = terminator {
            if c == expected {
                terminator = None;
            }
        } else if c == '<' {
            terminator = Some('>');
        } else if c == '&' && continues_reference(&html[offset + 1..]) {
            terminator = Some(';');
        } else if c.is_alphanumeric() {
            return Some((offset, c));
        }
    }
    None
}

/// Whether the text after an ampersand makes it a character reference, such as `&amp;`.
fn continues_reference(after_ampersand: &str) -> bool {
    after_ampersand
        .trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '#')
        .starts_with(';')
}
