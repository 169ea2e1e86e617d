//! Splits HTML into its tags, each with its place.

use std::ops::Range;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Error, Span, Tokenizer};

use super::{Address, in_attribute, in_css};

pub(crate) struct StartTag {
    pub(crate) name: String,
    pub(crate) place: Range<usize>,
    pub(crate) is_self_closing: bool,
    /// Each has its name, its value with references resolved, and the offset of that value.
    attributes: Vec<(String, String, usize)>,
}

pub(crate) enum Token {
    Start(StartTag),
    End {
        name: String,
        place: Range<usize>,
    },
    /// The text of a `<style>` element.
    Css(Range<usize>),
    /// A tag or a comment starts at this offset and never ends.
    Unfinished(usize),
}

impl StartTag {
    pub(crate) fn has(&self, attribute: &str) -> bool {
        self.attributes.iter().any(|(name, ..)| name == attribute)
    }
}

impl Token {
    /// An offset may fall short where an attribute has character references.
    pub(crate) fn addresses(&self, html: &str) -> Vec<Address> {
        let from = |start: usize, found: Vec<Address>| {
            found.into_iter().map(move |address| Address {
                at: start + address.at,
                ..address
            })
        };
        match self {
            Self::Start(tag) => tag
                .attributes
                .iter()
                .flat_map(|(name, value, at)| from(*at, in_attribute(name, value)))
                .collect(),
            Self::Css(place) => from(place.start, in_css(&html[place.clone()])).collect(),
            Self::End { .. } | Self::Unfinished(_) => Vec::new(),
        }
    }
}

pub(crate) fn tokens(html: &str) -> Vec<Token> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let (mut tag, mut done, mut is_in_style) = (None::<StartTag>, 0, false);
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, span: Span<usize>| {
        match event {
            CallbackEvent::OpenStartTag { name } => {
                let place = span.start..span.end;
                tag = Some(StartTag {
                    name: text(name),
                    place,
                    is_self_closing: false,
                    attributes: Vec::new(),
                });
            }
            CallbackEvent::AttributeName { name } => {
                tag.as_mut()?
                    .attributes
                    .push((text(name), String::new(), span.end))
            }
            CallbackEvent::AttributeValue { value } => {
                let (_, written, at) = tag.as_mut()?.attributes.last_mut()?;
                (*written, *at) = (text(value), span.start);
            }
            CallbackEvent::CloseStartTag { self_closing } => {
                let tag = tag.take()?;
                (done, is_in_style) = (span.end, tag.name == "style");
                return Some(Token::Start(StartTag {
                    place: tag.place.start..done,
                    is_self_closing: self_closing,
                    ..tag
                }));
            }
            CallbackEvent::EndTag { name } => {
                let end = Token::End {
                    name: text(name),
                    place: span.start..span.end,
                };
                (done, is_in_style) = (span.end, false);
                return Some(end);
            }
            CallbackEvent::String { .. } if is_in_style => {
                return html
                    .get(span.start..span.end)
                    .map(|_| Token::Css(span.start..span.end));
            }
            CallbackEvent::Comment { .. } if html.get(..span.end)?.ends_with("-->") => {
                done = span.end
            }
            CallbackEvent::Error(error @ (Error::EofInComment | Error::EofInTag)) => {
                let rest = html.get(done..)?;
                let starts_one = |(at, _): &(usize, &str)| match error {
                    Error::EofInComment => rest[*at..].starts_with("<!--"),
                    _ => rest[at + 1..].starts_with(|c: char| c.is_ascii_alphabetic() || c == '/'),
                };
                return Some(Token::Unfinished(
                    done + rest.match_indices('<').find(starts_one)?.0,
                ));
            }
            _ => {}
        }
        None
    });
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter)
        .flatten()
        .collect()
}
