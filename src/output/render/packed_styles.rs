//! Rewrites an author's styles for a packed file, so that each page looks as it does by itself.
//!
//! A page's classes belong on the body, but a packed file has one body for many pages. There they
//! stand on a wrapper within the page's section, and the selectors are made to follow.

use std::collections::BTreeSet;

use cssparser::{ParseError, Parser, ParserInput, Token};

use crate::support::html::{Event, events};

/// Marks the element that has a packed page's classes.
pub(super) const WRAPPER_ATTRIBUTE: &str = "data-page";
/// Keeps `:has` from finding an element of a page that is not on show.
const IS_ON_SHOW: &str = ":where(:not(main>section:not(:target) *))";
/// Blocks that lie deeper are left as they are.
const MAX_DEPTH: usize = 32;

pub(crate) struct PackedStyles {
    /// Each class that any page has.
    pub(super) page_classes: BTreeSet<String>,
}

/// A stylesheet that is being copied.
struct Copy<'a> {
    source: &'a str,
    copied_up_to: usize,
    text: String,
}

#[derive(Clone, Copy, Default)]
struct Nesting {
    depth: usize,
    is_in_has: bool,
}

impl PackedStyles {
    pub(crate) fn stylesheet(&self, css: &str) -> String {
        let mut copy = Copy {
            source: css,
            copied_up_to: 0,
            text: String::with_capacity(css.len()),
        };
        let mut input = ParserInput::new(css);
        self.rewrite(&mut Parser::new(&mut input), Nesting::default(), &mut copy);
        copy.text + &css[copy.copied_up_to..]
    }

    /// Rewrites the `style` elements in some HTML.
    pub(crate) fn html(&self, html: &str) -> String {
        let mut rewritten = String::with_capacity(html.len());
        let mut copied_up_to = 0;
        let mut is_in_style = false;
        for event in events(html) {
            match event {
                Event::Open(element) => is_in_style = element.name == "style",
                Event::Close(_) => is_in_style = false,
                Event::Text { range, .. } if is_in_style => {
                    rewritten.push_str(&html[copied_up_to..range.start]);
                    copied_up_to = range.end;
                    rewritten.push_str(&self.stylesheet(&html[range]));
                }
                Event::Text { .. } => {}
            }
        }
        rewritten + &html[copied_up_to..]
    }

    fn rewrite(&self, parser: &mut Parser<'_, '_>, nesting: Nesting, copy: &mut Copy<'_>) {
        let mut dot = None;
        loop {
            let start = parser.position().byte_index();
            let Ok(token) = parser.next_including_whitespace_and_comments().cloned() else {
                return;
            };
            let class_start = std::mem::take(&mut dot);
            match token {
                Token::Delim('.') => dot = Some(start),
                Token::Ident(name) => {
                    if let Some(class_start) = class_start {
                        let end = parser.position().byte_index();
                        copy.text += &copy.source[copy.copied_up_to..class_start];
                        copy.copied_up_to = end;
                        let selector = &copy.source[class_start..end];
                        self.push_class(selector, &name, nesting, &mut copy.text);
                    }
                }
                Token::Function(name) => {
                    let is_in_has = nesting.is_in_has || name.eq_ignore_ascii_case("has");
                    self.rewrite_block(
                        parser,
                        Nesting {
                            is_in_has,
                            ..nesting
                        },
                        copy,
                    );
                }
                Token::CurlyBracketBlock | Token::ParenthesisBlock | Token::SquareBracketBlock => {
                    self.rewrite_block(parser, nesting, copy);
                }
                _ => {}
            }
        }
    }

    fn rewrite_block(&self, parser: &mut Parser<'_, '_>, outer: Nesting, copy: &mut Copy<'_>) {
        let depth = outer.depth + 1;
        let block = parser.parse_nested_block(|inner| {
            if depth <= MAX_DEPTH {
                self.rewrite(inner, Nesting { depth, ..outer }, copy);
            }
            Ok::<(), ParseError<'_, ()>>(())
        });
        // The only error is that a block which lies too deep was not read to its end.
        block.ok();
    }

    /// Appends what stands for the selector of one class, and has its specificity.
    fn push_class(&self, selector: &str, name: &str, nesting: Nesting, css: &mut String) {
        let is_page_class = self.page_classes.contains(name);
        if nesting.is_in_has {
            // One `:has` cannot stand within another, so here the wrapper stands for the body.
            if is_page_class && css.ends_with("body") {
                css.push(' ');
            }
            css.extend([selector, IS_ON_SHOW]);
        } else if is_page_class {
            let body = format!("body:has(section:target>[{WRAPPER_ATTRIBUTE}]{selector})");
            *css += &format!(":is({selector},:where({body}))");
        } else {
            css.push_str(selector);
        }
    }
}
