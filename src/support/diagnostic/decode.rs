//! Turns the bytes of an author's file into a [`Source`].

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::{Code, Diagnostic, Result, Source};

impl Source {
    /// Reads UTF-8, or UTF-16 after a byte order mark.
    pub(crate) fn decode(name: &str, bytes: &[u8]) -> Result<Self> {
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        let source = Self::new(name, normalize(&text));
        // UTF-16 without its mark is well-formed UTF-8, but full of zeros.
        let bad_character = if is_malformed {
            char::REPLACEMENT_CHARACTER
        } else {
            '\0'
        };
        let Some(offset) = source.text().find(bad_character) else {
            return Ok(source);
        };
        let span = offset..offset + bad_character.len_utf8();
        let error = Diagnostic::error(Code::Encoding, "this file is not saved as UTF-8")
            .at(&source, span.into())
            .hint("in your editor, choose Save As and pick the encoding UTF-8");
        Err(error)
    }
}

/// Ends every line in `\n`, and composes accents.
pub(super) fn normalize(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if text.is_ascii() || is_nfc(&text) {
        return text;
    }
    text.nfc().collect()
}
