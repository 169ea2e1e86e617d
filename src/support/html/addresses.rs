//! Finds the addresses in attributes and in CSS.

use cssparser::{ParseError, Parser, ParserInput, Token};

/// The whole value of each of these is one address.
pub(crate) const URL_ATTRIBUTES: [&str; 9] = [
    "href",
    "src",
    "poster",
    "data",
    "action",
    "formaction",
    "background",
    "cite",
    "xlink:href",
];
/// A string directly inside one of these functions is an address.
const URL_FUNCTIONS: [&str; 4] = ["url", "src", "image-set", "-webkit-image-set"];
/// Blocks of CSS are searched to this depth.
const DEEPEST: usize = 32;

pub(crate) struct Address {
    /// The offset at which it starts.
    pub(crate) at: usize,
    pub(crate) url: String,
}

impl Address {
    /// `url` is written at `at` in `text`, perhaps with white space before it.
    fn new(text: &str, at: usize, url: &str) -> Self {
        Self {
            at: text.len() - text[at..].trim_ascii_start().len(),
            url: url.trim_ascii().to_owned(),
        }
    }
}

/// Whether an address names a file from the folder of its page.
pub(crate) fn is_relative(url: &str) -> bool {
    let has_scheme = url
        .split_once(':')
        .is_some_and(|(scheme, _)| !scheme.contains(['/', '?', '#']));
    !(has_scheme || url.is_empty() || url.starts_with(['/', '#', '?']))
}

pub(crate) fn in_attribute(name: &str, value: &str) -> Vec<Address> {
    match name {
        "style" => in_css(value),
        "srcset" | "imagesrcset" => in_srcset(value),
        _ if URL_ATTRIBUTES.contains(&name) => vec![Address::new(value, 0, value)],
        _ => Vec::new(),
    }
}

/// By HTML's rule an address runs to the next space, so only a comma at its end parts it from the next.
fn in_srcset(value: &str) -> Vec<Address> {
    let (mut found, mut rest) = (Vec::new(), value);
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_ascii_whitespace() || c == ',');
        let Some(word) = rest.split_ascii_whitespace().next() else {
            return found;
        };
        found.push(Address::new(
            value,
            value.len() - rest.len(),
            word.trim_end_matches(','),
        ));
        rest = &rest[word.len()..];
        let mut is_in_parentheses = false;
        let ends_descriptors = |c: char| {
            is_in_parentheses = c == '(' || (is_in_parentheses && c != ')');
            c == ',' && !is_in_parentheses
        };
        if !word.ends_with(',') {
            rest = rest.find(ends_descriptors).map_or("", |at| &rest[at..]);
        }
    }
}

pub(crate) fn in_css(css: &str) -> Vec<Address> {
    let mut found = Vec::new();
    search(
        css,
        &mut Parser::new(&mut ParserInput::new(css)),
        (0, false),
        &mut found,
    );
    found
}

fn search(
    css: &str,
    parser: &mut Parser<'_, '_>,
    (depth, takes_urls): (usize, bool),
    found: &mut Vec<Address>,
) {
    let mut follows_import = false;
    loop {
        parser.skip_whitespace();
        let at = parser.position().byte_index();
        let Ok(token) = parser.next().cloned() else {
            return;
        };
        let is_block = matches!(
            token,
            Token::Function(_)
                | Token::ParenthesisBlock
                | Token::CurlyBracketBlock
                | Token::SquareBracketBlock
        );
        match &token {
            Token::UnquotedUrl(url) => found.extend(
                css[at..]
                    .find('(')
                    .map(|open| Address::new(css, at + open + 1, url)),
            ),
            Token::QuotedString(url) if takes_urls || follows_import => {
                found.push(Address::new(css, at + 1, url))
            }
            _ if is_block && depth < DEEPEST => {
                let takes_urls = matches!(&token, Token::Function(name) if URL_FUNCTIONS.contains(&&*name.to_ascii_lowercase()));
                let searched = parser.parse_nested_block(|inner| {
                    search(css, inner, (depth + 1, takes_urls), found);
                    Ok::<(), ParseError<'_, ()>>(())
                });
                searched.ok();
            }
            _ => {}
        }
        follows_import =
            matches!(&token, Token::AtKeyword(word) if word.eq_ignore_ascii_case("import"));
    }
}
