//! Errors and warnings, worded for writers.

mod invisible;
mod plain;
mod snippet;
mod source;
mod wording;

use std::fmt;
use std::io;
use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Serialize};

pub(crate) use plain::plain_text;
pub(crate) use snippet::render;
pub(crate) use source::{Source, SourceSpan, Span};
pub(crate) use wording::{capitalised, counted, listed, nearest, roughly, with_commas};

pub(crate) type Result<T> = std::result::Result<T, Diagnostic>;

/// Whether a diagnostic stops the build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Severity {
    /// The work cannot be done.
    Error,
    /// The work is done, but the author should look.
    Warning,
}

/// The kind of a diagnostic. Scripts read these, so a spelling never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Code {
    Encoding,
    Syntax,
    Limit,
    BadForm,
    UnknownAction,
    UnknownForm,
    UnknownName,
    DuplicateName,
    Recursion,
    OutOfRange,
    DivisionByZero,
    DuplicateVertex,
    MissingVertex,
    CopyCycle,
    NoVertex,
    SkippedFile,
    TooManyPages,
    TooFewNames,
    Config,
    NoProject,
    UnsafeOutput,
    Io,
    Cancelled,
    Deploy,
    TooManyFiles,
    SavedGame,
    Unwinnable,
    DeadEnd,
    NeverTrue,
    UnreachableVertex,
    NeverAdded,
    NeverTested,
    DuplicateDirection,
    Disagreement,
    BadArgument,
    NotProved,
    SharedOnce,
    MissingAsset,
    UnbalancedHtml,
    ChangedBookmarks,
    Unsupported,
}

impl Code {
    /// The warnings that an author can allow, with their spellings.
    pub(crate) const FINDINGS: [(Self, &str); 10] = [
        (Self::Unwinnable, "unwinnable"),
        (Self::DeadEnd, "dead-end"),
        (Self::NeverTrue, "never-true"),
        (Self::UnreachableVertex, "unreachable-vertex"),
        (Self::MissingVertex, "missing-vertex"),
        (Self::NeverAdded, "never-added"),
        (Self::NeverTested, "never-tested"),
        (Self::DuplicateDirection, "duplicate-direction"),
        (Self::MissingAsset, "missing-asset"),
        (Self::UnbalancedHtml, "unbalanced-html"),
    ];
}

/// The file that a diagnostic is about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Location {
    pub(crate) file: String,
    pub(crate) excerpt: Option<Excerpt>,
}

/// The line that a diagnostic points at. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Excerpt {
    pub(crate) line: usize,
    pub(crate) column: usize,
    /// In bytes, from the start of the file's text.
    pub(crate) offset: usize,
    /// The line, or the part of a very long line that surrounds the mark.
    pub(crate) text: String,
    pub(crate) marked: Range<usize>,
}

/// An error or a warning.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub(crate) code: Code,
    pub(crate) severity: Severity,
    pub(crate) message: String,
    pub(crate) place: Option<Box<Location>>,
    pub(crate) hints: Vec<String>,
    pub(crate) route: Option<Box<Route>>,
}

/// A play that shows a problem, without the clicks that dismiss messages.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Route {
    /// The words of each link, as HTML.
    pub(crate) labels: Vec<String>,
    /// The same as plain text, with a number on any that its page has twice.
    pub(crate) names: Vec<String>,
    /// If this is false, a shorter play may exist.
    pub(crate) is_shortest: bool,
}

impl Route {
    /// The lines that make `play` follow this route.
    pub(crate) fn commands(&self) -> Vec<String> {
        (1..)
            .zip(&self.names)
            .map(|(step, name)| format!("{step}. {name}"))
            .collect()
    }
}

impl Diagnostic {
    /// Whether this stops the build.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// The kind of problem, spelt as in the JSON, such as `missing-vertex`. A spelling never changes.
    pub fn code(&self) -> String {
        serde_json::json!(self.code)
            .as_str()
            .expect("a code is written as a string")
            .to_owned()
    }

    /// What is wrong, without the place. The wording may change between releases.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The name of the file that this is about, if it is about one.
    pub fn file(&self) -> Option<&str> {
        Some(&self.place.as_ref()?.file)
    }

    /// The line that this points at, counted from 1.
    pub fn line(&self) -> Option<usize> {
        Some(self.excerpt()?.line)
    }

    /// The column that this points at, counted in characters from 1.
    pub fn column(&self) -> Option<usize> {
        Some(self.excerpt()?.column)
    }

    /// Advice on the cause and the cure.
    pub fn hint_texts(&self) -> &[String] {
        &self.hints
    }

    /// The link texts, as HTML, of a play that shows the problem.
    pub fn route(&self) -> Option<&[String]> {
        Some(&self.route.as_ref()?.labels)
    }

    pub(crate) fn error(code: Code, message: impl Into<String>) -> Self {
        let mut message = message.into();
        let hidden = invisible::reveal(&mut message);
        Self {
            code,
            severity: Severity::Error,
            message,
            place: None,
            hints: Vec::new(),
            route: None,
        }
        .explaining(hidden)
    }

    fn explaining(mut self, invisible: Option<char>) -> Self {
        let hint = invisible
            .map(invisible::explain)
            .filter(|hint| !self.hints.contains(hint));
        self.hints.extend(hint);
        self
    }

    /// `doing` completes "cannot …", as in "read" or "write".
    pub(crate) fn io(doing: &str, path: &Path, error: &io::Error) -> Self {
        let (cause, hint) = match error.kind() {
            io::ErrorKind::NotFound if doing == "write" => {
                ("its folder does not exist".to_owned(), None)
            }
            io::ErrorKind::NotFound => ("it does not exist".to_owned(), None),
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => (
                "the disk is full".to_owned(),
                Some("make room and try again; advgen carries on where it stopped"),
            ),
            io::ErrorKind::ReadOnlyFilesystem => ("the disk is read-only".to_owned(), None),
            io::ErrorKind::PermissionDenied => (
                "permission denied".to_owned(),
                Some("check who owns it and its folder, and whether they are read-only"),
            ),
            io::ErrorKind::IsADirectory => ("it is a folder".to_owned(), None),
            io::ErrorKind::NotADirectory | io::ErrorKind::AlreadyExists => {
                ("a file stands where a folder should be".to_owned(), None)
            }
            _ => (error.to_string(), None),
        };
        Self::error(
            Code::Io,
            format!("cannot {doing} {}: {cause}", path.display()),
        )
        .hints(hint)
    }

    pub(crate) fn into_warning(mut self) -> Self {
        self.severity = Severity::Warning;
        self
    }

    pub(crate) fn into_error(self) -> Self {
        Self {
            severity: Severity::Error,
            ..self
        }
    }

    pub(crate) fn at(mut self, source: &Source, span: Span) -> Self {
        self.place = Some(Box::new(source.place(span)));
        self.explaining(source.text().get(span.range()).and_then(invisible::in_word))
    }

    pub(crate) fn on(self, place: SourceSpan<'_>) -> Self {
        self.at(place.source, place.span)
    }

    pub(crate) fn in_file(mut self, file: &str) -> Self {
        self.place = Some(Box::new(Location {
            file: file.to_owned(),
            excerpt: None,
        }));
        self
    }

    pub(crate) fn with_route(self, route: Option<Route>) -> Self {
        Self {
            route: route.map(Box::new),
            ..self
        }
    }

    pub(crate) fn hint(self, hint: impl Into<String>) -> Self {
        self.hints(Some(hint))
    }

    pub(crate) fn hints(mut self, hints: impl IntoIterator<Item = impl Into<String>>) -> Self {
        for hint in hints {
            let mut hint = hint.into();
            let hidden = invisible::reveal(&mut hint);
            self.hints.push(hint);
            self = self.explaining(hidden);
        }
        self
    }

    /// Hints at the nearest of `known`, if one is near enough to be what was meant.
    pub(crate) fn suggest<'a>(
        self,
        written: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        self.hints(nearest(written, known).map(|name| format!("did you mean `{name}`?")))
    }

    pub(crate) fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The code to show with a warning of a check. It is the word by which the settings can allow a finding.
    pub(crate) fn shown_code(&self) -> Option<&'static str> {
        match self.code {
            Code::NotProved => Some("not-proved"),
            Code::Unsupported => Some("unsupported"),
            Code::ChangedBookmarks => Some("changed-bookmarks"),
            _ => self.allowable_as(),
        }
    }

    /// The word by which the settings can allow this, if they can.
    pub(crate) fn allowable_as(&self) -> Option<&'static str> {
        let found = Code::FINDINGS
            .into_iter()
            .find(|(code, _)| *code == self.code && !self.is_error());
        found.map(|(_, spelling)| spelling)
    }

    pub(crate) fn excerpt(&self) -> Option<&Excerpt> {
        self.place.as_ref()?.excerpt.as_ref()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.file(), self.excerpt()) {
            (Some(file), Some(at)) => write!(f, "{file}:{}:{}: ", at.line, at.column)?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, _) => {}
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Diagnostic {}

impl AsMut<Self> for Diagnostic {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}

/// Gathers diagnostics, and stops wording them once there are more than anyone reads.
#[derive(Debug)]
pub(crate) struct Diagnostics<T = Diagnostic> {
    kept: Vec<T>,
    left_out: usize,
}

impl<T> Default for Diagnostics<T> {
    fn default() -> Self {
        Self {
            kept: Vec::new(),
            left_out: 0,
        }
    }
}

impl Diagnostics {
    pub(crate) const MOST: usize = 100;
}

impl<T: AsMut<Diagnostic>> Diagnostics<T> {
    /// `word` runs only for a diagnostic that is kept, which bounds the cost of a hopeless file.
    pub(crate) fn add(&mut self, word: impl FnOnce() -> T) {
        if self.kept.len() < Diagnostics::MOST {
            self.kept.push(word());
        } else {
            self.left_out += 1;
        }
    }

    pub(crate) fn finish(mut self) -> Vec<T> {
        if let (Some(last), 1..) = (self.kept.last_mut(), self.left_out) {
            last.as_mut().hints.push(format!(
                "not shown: {}",
                counted(self.left_out as u64, "more problem")
            ));
        }
        self.kept
    }
}
