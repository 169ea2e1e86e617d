//! Parses HTML into [`Event`]s that point into its source.
//!
//! html5gum's own emitters resolve character references and normalize line ends, which a rewriter
//! must not do. So this emitter notes only positions, and takes all text from the source.

use std::convert::Infallible;

use html5gum::{Emitter, Error, State, Tokenizer};
use rustc_hash::FxHashMap;

use super::context::Namespaces;
use super::event::{Attribute, Element, Event};

const CDATA_END: &str = "]]>";

/// Gives the elements and the text of `html`. Comments and an unfinished tag at the end give no
/// event.
pub(crate) fn events(html: &str) -> Vec<Event<'_>> {
    let mut parser = Parser {
        html,
        ..Parser::default()
    };
    let Ok(()) = Tokenizer::new_with_emitter(html, &mut parser).finish();
    parser.events
}

#[derive(Default)]
struct Parser<'a> {
    html: &'a str,
    events: Vec<Event<'a>>,
    namespaces: Namespaces,
    open_elements: OpenElements,
    /// The offset of the next byte that the tokenizer reads.
    position: usize,
    /// The offset at which the text after the last markup starts.
    text_start: usize,
    /// The name of the element whose raw text is being read, if there is one.
    raw_text_element: Option<String>,
    /// The offset of the last `<` that may start a tag or a comment.
    markup_start: usize,
    /// Whether all that follows `markup_start` is known to be markup that has not yet ended.
    is_in_markup: bool,
    tag: PendingTag<'a>,
}

/// The tag that is being read.
#[derive(Default)]
struct PendingTag<'a> {
    is_end_tag: bool,
    /// The name in lower case.
    name: Vec<u8>,
    name_end: usize,
    attributes: Vec<Attribute<'a>>,
    /// The offset of the last attribute's name.
    attribute_start: usize,
    is_self_closing: bool,
}

#[derive(Default)]
struct OpenElements {
    /// Their names, with the innermost last.
    stack: Vec<String>,
    /// How often each name is on the stack, so that a stray end tag costs no search.
    counts: FxHashMap<String, usize>,
}

impl OpenElements {
    fn push(&mut self, name: &str) {
        self.stack.push(name.to_owned());
        *self.counts.entry(name.to_owned()).or_default() += 1;
    }

    /// Closes the innermost element of this name, if there is one, and all elements inside it.
    fn close(&mut self, name: &str, events: &mut Vec<Event<'_>>) {
        if self.counts.get(name).is_none_or(|&count| count == 0) {
            return;
        }
        while let Some(closed) = self.stack.pop() {
            if let Some(count) = self.counts.get_mut(&closed) {
                *count -= 1;
            }
            let is_last = closed == name;
            events.push(Event::Close(closed));
            if is_last {
                break;
            }
        }
    }
}

impl Parser<'_> {
    fn push_text_up_to(&mut self, end: usize) {
        if self.text_start < end {
            self.events.push(Event::Text {
                range: self.text_start..end,
                is_raw: self.raw_text_element.is_some(),
            });
        }
    }

    /// Passes over the markup that ends here, after giving the text that came before it.
    fn end_markup(&mut self) {
        self.push_text_up_to(self.markup_start);
        self.text_start = self.position;
        self.is_in_markup = false;
    }

    /// Gives the state in which the element's content is read, if that is raw text.
    fn start_tag(&mut self) -> Option<State> {
        let element = Element {
            name: String::from_utf8_lossy(&self.tag.name).into_owned(),
            written_name: &self.html[self.markup_start + 1..self.tag.name_end],
            range: self.markup_start..self.position,
            attributes: std::mem::take(&mut self.tag.attributes),
            is_self_closing: self.tag.is_self_closing,
        };
        let state = self.namespaces.start_tag(&element);
        if state.is_some() {
            self.raw_text_element = Some(element.name.clone());
        }
        if self.namespaces.can_have_content(&element) {
            self.open_elements.push(&element.name);
            self.events.push(Event::Open(element));
        } else {
            let close = Event::Close(element.name.clone());
            self.events.extend([Event::Open(element), close]);
        }
        state
    }

    fn end_tag(&mut self) {
        let name = String::from_utf8_lossy(&self.tag.name);
        self.namespaces.end_tag(&name);
        self.open_elements.close(&name, &mut self.events);
    }

    /// Takes the value that starts here from the source, for the attribute that was named last.
    fn read_attribute_value(&mut self) {
        let rest = &self.html[self.position..];
        let quote = match self.html.as_bytes()[self.position - 1] {
            quote @ (b'"' | b'\'') => Some(char::from(quote)),
            _ => None,
        };
        let length = match quote {
            Some(quote) => rest.find(quote),
            None => rest.find(|c: char| c.is_ascii_whitespace() || c == '>'),
        };
        // A value without an end is in an unfinished tag, which gives no event.
        if let Some(length) = length
            && let Some(attribute) = self.tag.attributes.last_mut()
        {
            let end = self.position + length + usize::from(quote.is_some());
            attribute.value = &rest[..length];
            attribute.source = &self.html[self.tag.attribute_start..end];
        }
    }

    /// Takes the content of the CDATA section that starts here from the source.
    fn read_cdata(&mut self) {
        self.end_markup();
        let end = match self.html[self.position..].find(CDATA_END) {
            Some(length) => self.position + length,
            None => self.html.len(),
        };
        self.events.push(Event::Text {
            range: self.position..end,
            is_raw: true,
        });
        self.text_start = end + CDATA_END.len();
    }
}

impl Emitter for &mut Parser<'_> {
    type Token = Infallible;

    fn pop_token(&mut self) -> Option<Infallible> {
        None
    }

    fn move_position(&mut self, offset: isize) {
        self.position = self.position.wrapping_add_signed(offset);
    }

    fn start_open_tag(&mut self) {
        self.markup_start = self.position - 1;
    }

    fn init_start_tag(&mut self) {
        self.tag = PendingTag::default();
    }

    fn init_end_tag(&mut self) {
        self.tag = PendingTag {
            is_end_tag: true,
            ..PendingTag::default()
        };
    }

    fn push_tag_name(&mut self, part: &[u8]) {
        self.tag.name.extend_from_slice(part);
        self.tag.name_end = self.position;
    }

    fn init_attribute(&mut self) {
        // The tokenizer has already read the first byte of the name.
        self.tag.attribute_start = self.position - 1;
        self.tag.attributes.push(Attribute::default());
    }

    fn push_attribute_name(&mut self, _: &[u8]) {
        // A part of a name may end within a character, which the next part completes.
        if let Some(name) = self.html.get(self.tag.attribute_start..self.position)
            && let Some(attribute) = self.tag.attributes.last_mut()
        {
            attribute.name = name;
            attribute.source = name;
        }
    }

    fn init_attribute_value(&mut self) {
        self.read_attribute_value();
    }

    fn set_self_closing(&mut self) {
        self.tag.is_self_closing = true;
    }

    fn current_is_appropriate_end_tag_token(&mut self) -> bool {
        self.raw_text_element
            .as_ref()
            .is_some_and(|name| name.as_bytes() == self.tag.name)
    }

    fn emit_current_tag(&mut self) -> Option<State> {
        self.end_markup();
        self.raw_text_element = None;
        if self.tag.is_end_tag {
            self.end_tag();
            return None;
        }
        self.start_tag()
    }

    /// The tokenizer asks this just after `<![CDATA[`, which starts a section only in SVG or
    /// MathML.
    fn adjusted_current_node_present_but_not_in_html_namespace(&mut self) -> bool {
        let is_foreign = self.namespaces.is_foreign();
        if is_foreign {
            self.read_cdata();
        }
        is_foreign
    }

    fn emit_current_comment(&mut self) {
        self.end_markup();
    }

    fn emit_current_doctype(&mut self) {
        self.end_markup();
    }

    fn init_processing_instruction(&mut self) {
        self.is_in_markup = true;
    }

    fn emit_current_processing_instruction(&mut self) {
        self.end_markup();
    }

    fn emit_error(&mut self, error: Error) {
        match error {
            // This is `</>`, which means nothing.
            Error::MissingEndTagName => self.end_markup(),
            Error::EofInTag => self.is_in_markup = true,
            _ => {}
        }
    }

    fn emit_eof(&mut self) {
        if self.is_in_markup {
            self.end_markup();
        } else {
            self.push_text_up_to(self.html.len());
        }
    }

    // The rest hand over content, which is either taken from the source or of no interest.
    fn emit_string(&mut self, _: &[u8]) {}
    fn push_attribute_value(&mut self, _: &[u8]) {}
    fn set_last_start_tag(&mut self, _: Option<&[u8]>) {}
    fn init_comment(&mut self) {}
    fn push_comment(&mut self, _: &[u8]) {}
    fn init_doctype(&mut self) {}
    fn set_force_quirks(&mut self) {}
    fn push_doctype_name(&mut self, _: &[u8]) {}
    fn set_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn set_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn push_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn push_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn push_processing_instruction_target(&mut self, _: &[u8]) {}
    fn push_processing_instruction_data(&mut self, _: &[u8]) {}
}
