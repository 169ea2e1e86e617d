//! Splits HTML into its tags, each with its place.

use std::ops::Range;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Error, Span, Tokenizer};

use super::{Address, in_attribute, in_css};

pub(crate) struct StartTag {
    pub(crate) name: String,
    pub(crate) place: Range<usize>,
    pub(crate) is_self_closing: bool,
    attributes: Vec<DecodedAttribute>,
}

/// An attribute with its name in lower case, and the character references in its value resolved.
struct DecodedAttribute {
    name: String,
    value: String,
    value_offset: usize,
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
    pub(crate) fn has(&self, name: &str) -> bool {
        self.attributes
            .iter()
            .any(|attribute| attribute.name == name)
    }
}

impl Token {
    /// The addresses in this token, with their offsets in `html`. An offset may fall short where an
    /// attribute has character references.
    pub(crate) fn addresses(&self, html: &str) -> Vec<Address> {
        match self {
            Self::Start(tag) => tag
                .attributes
                .iter()
                .flat_map(|attribute| {
                    let found = in_attribute(&attribute.name, &attribute.value);
                    shifted(found, attribute.value_offset)
                })
                .collect(),
            Self::Css(place) => shifted(in_css(&html[place.clone()]), place.start),
            Self::End { .. } | Self::Unfinished(_) => Vec::new(),
        }
    }
}

fn shifted(mut addresses: Vec<Address>, offset: usize) -> Vec<Address> {
    for address in &mut addresses {
        address.offset += offset;
    }
    addresses
}

pub(crate) fn tokens(html: &str) -> Vec<Token> {
    let mut builder = TokenBuilder {
        html,
        pending_tag: None,
        markup_end: 0,
        is_in_style: false,
    };
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, span: Span<usize>| {
        builder.handle(event, span.start..span.end)
    });
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter)
        .flatten()
        .collect()
}

/// Puts tokens together from the tokenizer's events.
struct TokenBuilder<'a> {
    html: &'a str,
    /// The start tag whose attributes are being read.
    pending_tag: Option<StartTag>,
    /// The offset just after the last whole tag or comment.
    markup_end: usize,
    is_in_style: bool,
}

impl TokenBuilder<'_> {
    /// Gives the token that an event completes, if it completes one.
    fn handle(&mut self, event: CallbackEvent<'_>, place: Range<usize>) -> Option<Token> {
        match event {
            CallbackEvent::OpenStartTag { name } => {
                self.pending_tag = Some(StartTag {
                    name: decode(name),
                    place,
                    is_self_closing: false,
                    attributes: Vec::new(),
                });
            }
            CallbackEvent::AttributeName { name } => {
                let tag = self.pending_tag.as_mut()?;
                tag.attributes.push(DecodedAttribute {
                    name: decode(name),
                    value: String::new(),
                    value_offset: place.end,
                });
            }
            CallbackEvent::AttributeValue { value } => {
                let attribute = self.pending_tag.as_mut()?.attributes.last_mut()?;
                attribute.value = decode(value);
                attribute.value_offset = place.start;
            }
            CallbackEvent::CloseStartTag { self_closing } => {
                let mut tag = self.pending_tag.take()?;
                tag.place.end = place.end;
                tag.is_self_closing = self_closing;
                self.markup_end = place.end;
                self.is_in_style = tag.name == "style";
                return Some(Token::Start(tag));
            }
            CallbackEvent::EndTag { name } => {
                self.markup_end = place.end;
                self.is_in_style = false;
                let name = decode(name);
                return Some(Token::End { name, place });
            }
            CallbackEvent::String { .. }
                if self.is_in_style && self.html.get(place.clone()).is_some() =>
            {
                return Some(Token::Css(place));
            }
            CallbackEvent::Comment { .. } if self.html.get(..place.end)?.ends_with("-->") => {
                self.markup_end = place.end;
            }
            CallbackEvent::Error(Error::EofInComment) => return self.unfinished(starts_comment),
            CallbackEvent::Error(Error::EofInTag) => return self.unfinished(starts_tag),
            _ => {}
        }
        None
    }

    /// Finds the markup that never ends. `starts_markup` is given the text after each `<`.
    fn unfinished(&self, starts_markup: fn(&str) -> bool) -> Option<Token> {
        let rest = self.html.get(self.markup_end..)?;
        let (offset, _) = rest
            .match_indices('<')
            .find(|&(offset, _)| starts_markup(&rest[offset + 1..]))?;
        Some(Token::Unfinished(self.markup_end + offset))
    }
}

fn starts_comment(text: &str) -> bool {
    text.starts_with("!--")
}

fn starts_tag(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '/')
}

fn decode(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
