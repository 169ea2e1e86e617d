//! The files that are open in the editor.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use lsp_types::{TextDocumentContentChangeEvent, TextDocumentItem, Uri};

use super::positions::{caret_of, path_of, uri_of};
use crate::build::project::{Home, Unsaved, real_path};
use crate::support::diagnostic::Lines;

pub(super) struct Document {
    /// The editor's own spelling of the address, which may lead through links.
    uri: Uri,
    version: i32,
    text: String,
    pub(super) home: Option<Home>,
}

#[derive(Default)]
pub(super) struct Documents {
    /// The keys are real paths.
    open: BTreeMap<PathBuf, Document>,
    pub(super) unsaved: Unsaved,
}

pub(super) fn real_path_of(uri: &Uri) -> Option<PathBuf> {
    Some(real_path(&path_of(uri)?))
}

impl Documents {
    pub(super) fn open(&mut self, path: PathBuf, item: TextDocumentItem) {
        self.unsaved.insert(&path, item.text.as_bytes().into());
        let document = Document {
            uri: item.uri,
            version: item.version,
            text: item.text,
            home: None,
        };
        self.open.insert(path, document);
    }

    pub(super) fn change(
        &mut self,
        path: &Path,
        version: i32,
        changes: &[TextDocumentContentChangeEvent],
    ) {
        let Some(Document {
            text,
            version: own_version,
            ..
        }) = self.open.get_mut(path)
        else {
            return;
        };
        for change in changes {
            let mut bytes = 0..text.len();
            if let Some(range) = change.range {
                let lines = Lines::of(text);
                let [start, end] =
                    [range.start, range.end].map(|it| lines.offset_of(text, caret_of(it)));
                bytes = start..end.max(start);
            }
            text.replace_range(bytes, &change.text);
        }
        *own_version = version;
        self.unsaved.insert(path, text.as_bytes().into());
    }

    pub(super) fn close(&mut self, path: &Path) {
        self.open.remove(path);
        self.unsaved.remove(path);
    }

    /// Works out again which game each file belongs to.
    pub(super) fn find_homes(&mut self) {
        for (path, document) in &mut self.open {
            document.home = Home::of_file(path, &self.unsaved);
        }
    }

    pub(super) fn home_of(&self, path: &Path) -> Option<&Home> {
        self.open.get(path)?.home.as_ref()
    }

    pub(super) fn homes(&self) -> impl Iterator<Item = &Home> {
        self.open.values().filter_map(|it| it.home.as_ref())
    }

    pub(super) fn paths_in(&self, home: &Home) -> impl Iterator<Item = &Path> {
        let paths = self.open.keys().map(PathBuf::as_path);
        paths.filter(move |path| self.home_of(path) == Some(home))
    }

    pub(super) fn uri_of(&self, path: &Path) -> Option<Uri> {
        match self.open.get(path) {
            Some(document) => Some(document.uri.clone()),
            None => uri_of(path),
        }
    }

    pub(super) fn version_of(&self, path: &Path) -> Option<i32> {
        Some(self.open.get(path)?.version)
    }
}
