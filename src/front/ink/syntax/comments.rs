//! Takes the comments out of a file. Ink does that before it reads anything else, so a comment can
//! start even inside a string or an address.

use std::ops::Range;

use super::directives::{self, Directive};
use crate::front::AssertionMode;
use crate::support::diagnostic::{Diagnostic, Source, Span};

/// A file's text without its comments.
#[derive(Default)]
pub(super) struct Stripped {
    pub(super) text: String,
    /// Each run of the text that was copied from the file starts at one of these.
    runs: Vec<Run>,
    pub(super) has_assertions: bool,
    pub(super) errors: Vec<Diagnostic>,
}

struct Run {
    in_text: usize,
    in_file: usize,
}

impl Stripped {
    /// If assertions are kept, each becomes its kind's mark followed by its condition.
    pub(super) fn new(source: &Source, mode: AssertionMode) -> Self {
        let file = source.text();
        let mut stripped = Self::default();
        let mut position = 0;
        while let Some(start) = next_comment(file, position) {
            stripped.copy(file, position..start);
            if file[start..].starts_with("/*") {
                position = stripped.skip_block_comment(file, start);
            } else {
                position = stripped.skip_line_comment(source, start, mode);
            }
        }
        stripped.copy(file, position..file.len());
        stripped
    }

    fn copy(&mut self, file: &str, range: Range<usize>) {
        self.start_run(range.start);
        self.text.push_str(&file[range]);
    }

    fn start_run(&mut self, in_file: usize) {
        let in_text = self.text.len();
        self.runs.push(Run { in_text, in_file });
    }

    /// Keeps only the comment's line breaks, and gives the offset after it.
    fn skip_block_comment(&mut self, file: &str, start: usize) -> usize {
        let length = file[start + 2..].find("*/");
        let end = length.map_or(file.len(), |length| start + length + 4);
        for (offset, _) in file[start..end].match_indices('\n') {
            self.copy(file, start + offset..start + offset + 1);
        }
        end
    }

    /// Gives the offset from which the file is to be read on.
    fn skip_line_comment(&mut self, source: &Source, start: usize, mode: AssertionMode) -> usize {
        let file = source.text();
        let end = file[start..].find('\n').map_or(file.len(), |at| start + at);
        match directives::read(source, start..end) {
            Ok(Some(Directive { mark, head_end })) => {
                self.has_assertions = true;
                if mode == AssertionMode::Keep {
                    self.text
                        .truncate(self.text.trim_end_matches(directives::is_space).len());
                    while self
                        .runs
                        .pop_if(|run| run.in_text > self.text.len())
                        .is_some()
                    {}
                    self.start_run(start);
                    self.text.push(mark);
                    return head_end;
                }
            }
            Ok(None) => {}
            Err(error) => self.errors.push(error),
        }
        end
    }

    /// Where a part of the text is in the file, without the white space round it and without any
    /// further lines.
    pub(super) fn span_in_file(&self, range: Range<usize>) -> Span {
        let part = &self.text[range.clone()];
        let rest = part.trim_start();
        let line = rest.lines().next().unwrap_or_default().trim_end();
        if line.is_empty() {
            let start = self.offset_in_file(range.start);
            return (start..start).into();
        }
        let start = range.end - rest.len();
        let last_byte = start + line.len() - 1;
        (self.offset_in_file(start)..self.offset_in_file(last_byte) + 1).into()
    }

    fn offset_in_file(&self, offset: usize) -> usize {
        let run = &self.runs[self.runs.partition_point(|run| run.in_text <= offset) - 1];
        run.in_file + offset - run.in_text
    }
}

fn next_comment(file: &str, from: usize) -> Option<usize> {
    let mut slashes = file[from..].match_indices('/').map(|(at, _)| from + at);
    slashes.find(|&at| file[at + 1..].starts_with(['/', '*']))
}
