//! Converts between advgen's places and those of the protocol.

use std::path::{Path, PathBuf};

use lsp_types::{Position, Range, TextEdit, Uri};
use url::Url;

use crate::support::diagnostic::{Caret, Replacement, SavedText, Span};

/// Gives `None` unless the address is that of a file on this computer.
pub(super) fn path_of(uri: &Uri) -> Option<PathBuf> {
    let url = Url::parse(uri.as_str()).ok()?;
    url.to_file_path().ok().filter(|_| url.scheme() == "file")
}

pub(super) fn uri_of(path: &Path) -> Option<Uri> {
    // Browsers let these stand in a path, but the standard for addresses does not.
    let address = Url::from_file_path(path).ok()?.to_string();
    let escapes = [('[', "%5B"), (']', "%5D"), ('|', "%7C"), ('^', "%5E")];
    let escape = |address: String, (mark, code)| address.replace(mark, code);
    escapes.into_iter().fold(address, escape).parse().ok()
}

pub(super) fn caret_of(position: Position) -> Caret {
    Caret {
        line: position.line as usize,
        column: position.character as usize,
    }
}

fn position_at(text: &SavedText, offset: usize) -> Position {
    let Caret { line, column } = text.caret_at(offset);
    Position::new(line as u32, column as u32)
}

pub(super) fn range_of(text: &SavedText, span: Span) -> Range {
    Range::new(
        position_at(text, span.start()),
        position_at(text, span.end()),
    )
}

pub(super) fn edit_of(text: &SavedText, replacement: &Replacement) -> TextEdit {
    let new_text = text.with_own_endings(&replacement.text);
    TextEdit::new(range_of(text, replacement.span), new_text)
}
