//! Finds the addresses in attributes and in CSS.

use cssparser::{ParseError, Parser, ParserInput, Token};

/// The attributes whose whole value is one address.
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

/// A string directly inside one of these CSS functions is an address.
const URL_FUNCTIONS: [&str; 4] = ["url", "src", "image-set", "-webkit-image-set"];

/// Nested blocks of CSS are searched to this depth.
const MAX_CSS_DEPTH: usize = 32;

pub(crate) struct Address {
    /// Where the address starts.
    pub(crate) offset: usize,
    pub(crate) url: String,
}

impl Address {
    /// `url` is written at `offset` in `text`, perhaps with white space before it.
    fn new(text: &str, offset: usize, url: &str) -> Self {
        Self {
            offset: text.len() - text[offset..].trim_ascii_start().len(),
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

/// The addresses in an attribute's value. `name` is in lower case.
pub(crate) fn in_attribute(name: &str, value: &str) -> Vec<Address> {
    match name {
        "style" => in_css(value),
        "srcset" | "imagesrcset" => in_srcset(value),
        _ if URL_ATTRIBUTES.contains(&name) => vec![Address::new(value, 0, value)],
        _ => Vec::new(),
    }
}

/// By HTML's rule an address in a `srcset` runs to the next space. So a comma within an address is
/// a part of it, and only a comma at its end separates it from the next.
fn in_srcset(value: &str) -> Vec<Address> {
    let mut found = Vec::new();
    let mut rest = value;
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_ascii_whitespace() || c == ',');
        let Some(word) = rest.split_ascii_whitespace().next() else {
            return found;
        };
        let offset = value.len() - rest.len();
        found.push(Address::new(value, offset, word.trim_end_matches(',')));
        rest = &rest[word.len()..];
        if !word.ends_with(',') {
            rest = skip_descriptors(rest);
        }
    }
}

/// Skips an address's descriptors, such as `2x`, which run to the next comma outside parentheses.
fn skip_descriptors(text: &str) -> &str {
    let mut is_in_parentheses = false;
    for (offset, c) in text.char_indices() {
        match c {
            '(' => is_in_parentheses = true,
            ')' => is_in_parentheses = false,
            ',' if !is_in_parentheses => return &text[offset..],
            _ => {}
        }
    }
    ""
}

pub(crate) fn in_css(css: &str) -> Vec<Address> {
    let mut found = Vec::new();
    let mut input = ParserInput::new(css);
    let top_level = CssBlock {
        depth: 0,
        takes_urls: false,
    };
    search_block(css, &mut Parser::new(&mut input), top_level, &mut found);
    found
}

#[derive(Clone, Copy)]
struct CssBlock {
    depth: usize,
    /// Whether the block holds the arguments of one of the [`URL_FUNCTIONS`].
    takes_urls: bool,
}

fn search_block(css: &str, parser: &mut Parser<'_, '_>, block: CssBlock, found: &mut Vec<Address>) {
    let mut follows_import = false;
    loop {
        parser.skip_whitespace();
        let offset = parser.position().byte_index();
        let Ok(token) = parser.next().cloned() else {
            return;
        };
        match &token {
            Token::UnquotedUrl(url) => {
                if let Some(parenthesis) = css[offset..].find('(') {
                    found.push(Address::new(css, offset + parenthesis + 1, url));
                }
            }
            Token::QuotedString(url) if block.takes_urls || follows_import => {
                found.push(Address::new(css, offset + 1, url));
            }
            _ if opens_block(&token) && block.depth < MAX_CSS_DEPTH => {
                let inner = CssBlock {
                    depth: block.depth + 1,
                    takes_urls: opens_url_function(&token),
                };
                let searched = parser.parse_nested_block(|parser| {
                    search_block(css, parser, inner, found);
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

fn opens_block(token: &Token<'_>) -> bool {
    matches!(
        token,
        Token::Function(_)
            | Token::ParenthesisBlock
            | Token::CurlyBracketBlock
            | Token::SquareBracketBlock
    )
}

fn opens_url_function(token: &Token<'_>) -> bool {
    let Token::Function(name) = token else {
        return false;
    };
    URL_FUNCTIONS
        .iter()
        .any(|function| name.eq_ignore_ascii_case(function))
}
