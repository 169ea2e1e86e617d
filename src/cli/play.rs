//! `advgen play`: reads lines from a terminal or a pipe, and prints the replies as wrapped text.

use std::collections::{BTreeSet, VecDeque};
use std::io::{BufRead, ErrorKind, IsTerminal, StdinLock};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::{Decoder, UTF_8};
use html_escape::encode_text;
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;
use serde_json::json;

use super::printer::{Printer, diagnostics_json};
use super::{Outcome, args, current_project, exit_status};
use crate::build::pipeline::{BuildOptions, Inputs, read};
use crate::build::project::{inputs_of_story, real_path};
use crate::build::queries::Compiler;
use crate::front::Game;
use crate::model::program::VertexId;
use crate::support::diagnostic::{Diagnostic, plain_text};
use crate::tools::play::{Fortune, Reply, Session};

const PROMPT: &str = "> ";

/// Text wraps at this many columns, or sooner in a narrow terminal. A transcript always has this
/// width, so that it is the same everywhere.
const MAX_WIDTH: usize = 78;
const MIN_WIDTH: usize = 20;

/// While the end of a piped line has not come, only this many of its bytes are kept.
const MAX_LINE_BYTES: usize = 1 << 16;

/// Plays an Ink story, or else the current project.
pub(super) fn play(args: &args::Play, printer: &Printer) -> Outcome {
    let loaded = load(args.story.as_deref())?;
    printer.diagnostics(&loaded.warnings);
    let machine = loaded.game.interpreter();
    let fortune = Fortune {
        chance: args.chance,
        seed: args.seed,
    };
    let settings = &loaded.inputs.page_settings;
    let (session, mut opening) = Session::begin(
        &loaded.game,
        &machine,
        &settings.renames,
        &loaded.folder,
        fortune,
    )?;

    let is_implied = settings
        .story
        .as_ref()
        .is_some_and(|story| story.is_title_implied);
    let title = settings.title.as_deref().filter(|_| !is_implied);
    let title = encode_text(title.unwrap_or_default());
    opening.html = format!("<p>{title}<div>{}</div>{}", settings.intro, opening.html);
    let endings = loaded.inputs.criteria.proper_ends_in(&loaded.game);
    converse(session, opening, &endings, printer)
}

struct LoadedGame {
    game: Arc<Game>,
    inputs: Arc<Inputs>,
    warnings: Vec<Diagnostic>,
    /// The folder of the project or of the story, below which saved games go.
    folder: PathBuf,
}

fn load(story: Option<&Path>) -> Result<LoadedGame, Vec<Diagnostic>> {
    let (reading, inputs, folder) = match story {
        Some(story) => {
            let inputs = Arc::new(inputs_of_story(story)?);
            let reading = read(&mut Compiler::default(), &inputs).unless_broken()?;
            (reading, inputs, real_path(&story.with_file_name(".")))
        }
        None => {
            let mut project = current_project()?;
            let folder = project.root().to_owned();
            let mut loaded = project.load(&BuildOptions::default())?;
            (loaded.read()?, loaded.inputs, folder)
        }
    };
    Ok(LoadedGame {
        game: reading.game,
        inputs,
        warnings: reading.diagnostics,
        folder,
    })
}

/// Shows a reply and reads a command in turn, until the player quits or the input ends.
fn converse(
    mut session: Session<'_>,
    opening: Reply,
    endings: &BTreeSet<VertexId>,
    printer: &Printer,
) -> Outcome {
    let mut input = Input::open(printer);
    let is_piped = matches!(input, Input::Piped(_));
    let mut reply = opening;
    let mut last_line = None;
    let mut is_ok = true;
    loop {
        let has_no_links = session.labels().next().is_none();
        if has_no_links && !reply.is_rejected && !reply.wants_to_quit {
            if !endings.contains(&session.vertex_id()) {
                reply.html += &session.dead_end_html();
            } else if !is_piped {
                reply.html += &session.game_over_html();
            }
        }
        print_reply(
            printer,
            &session,
            last_line.as_deref(),
            &reply,
            input.width(),
        );
        // A script must learn of an error from the exit status. A person has seen the error.
        if is_piped && reply.error.is_some() {
            is_ok = false;
        }
        if reply.wants_to_quit {
            return exit_status(is_ok);
        }
        match input.read_command() {
            LineRead::End => return exit_status(is_ok),
            LineRead::NotUtf8 => reply = session.reject_unreadable_line(),
            LineRead::Line(line) => {
                let line = line.trim().replace(char::is_control, " ");
                // Nothing echoes piped input, so the transcript repeats it.
                if is_piped && !printer.is_json {
                    printer.line(&format!("{PROMPT}{line}"));
                }
                reply = session.enter(&line);
                last_line = Some(line);
            }
        }
    }
}

/// `line` is what the reply answers. The game's opening answers no line.
fn print_reply(
    printer: &Printer,
    session: &Session<'_>,
    line: Option<&str>,
    reply: &Reply,
    width: usize,
) {
    let errors: &[Diagnostic] = reply.error.as_slice();
    let text = wrapped_text(&reply.html, width);
    let links: Vec<&str> = session.labels().collect();
    let json = json!({
        "ok": errors.is_empty(),
        "input": line,
        "understood": !reply.is_rejected,
        "text": text,
        "vertex": session.vertex(),
        "links": links,
        "tags": reply.tags,
        "link_tags": Vec::from_iter(session.link_tags()),
        "diagnostics": diagnostics_json(errors),
    });
    if printer.is_json || !text.is_empty() {
        printer.result(&format!("{text}\n"), &json);
    }
    printer.diagnostics(errors);
}

/// Turns HTML into wrapped text. Control characters are dropped, since they could steer a terminal.
fn wrapped_text(html: &str, width: usize) -> String {
    let config = html2text::config::plain_no_decorate()
        .allow_width_overflow()
        .link_footnotes(false);
    let text = config
        .string_from_read(html.as_bytes(), width)
        .unwrap_or_else(|_| plain_text(html));
    let mut lines = Vec::new();
    for line in text.lines() {
        let line = line.trim_end().replace('\u{a0}', " ");
        lines.push(line.replace(char::is_control, ""));
    }
    lines.dedup_by(|a, b| a.is_empty() && b.is_empty());
    lines.join("\n").trim_matches('\n').to_owned()
}

/// Where the player's lines come from.
enum Input {
    Terminal(Box<TerminalInput>),
    Piped(PipedInput),
}

/// The result of reading one line.
enum LineRead {
    Line(String),
    /// A terminal has sent bytes that are not UTF-8.
    NotUtf8,
    End,
}

impl Input {
    /// Opens a line editor for a person at a terminal, and plain stdin for anything else.
    fn open(printer: &Printer) -> Self {
        let is_person =
            std::io::stdin().is_terminal() && std::io::stdout().is_terminal() && !printer.is_json;
        if is_person && let Ok(editor) = DefaultEditor::new() {
            return Self::Terminal(Box::new(TerminalInput {
                editor,
                pending_lines: VecDeque::new(),
            }));
        }
        Self::Piped(PipedInput {
            stdin: std::io::stdin().lock(),
            decoder: UTF_8.new_decoder(),
            buffer: String::new(),
            has_ended: false,
        })
    }

    /// The number of columns at which replies wrap.
    fn width(&mut self) -> usize {
        if let Self::Terminal(terminal) = self
            && let Some((columns, _)) = terminal.editor.dimensions()
        {
            return usize::from(columns).clamp(MIN_WIDTH, MAX_WIDTH);
        }
        MAX_WIDTH
    }

    /// Reads the next line that is neither blank nor a comment.
    fn read_command(&mut self) -> LineRead {
        loop {
            let read = match self {
                Self::Terminal(terminal) => terminal.read_line(),
                Self::Piped(pipe) => pipe.read_line(),
            };
            match read {
                LineRead::Line(ref line) if is_blank_or_comment(line) => {}
                _ => return read,
            }
        }
    }
}

fn is_blank_or_comment(line: &str) -> bool {
    let line = line.trim_start();
    line.is_empty() || line.starts_with([';', '#'])
}

struct TerminalInput {
    editor: DefaultEditor,
    /// Pasted text comes all at once, so its further lines wait here.
    pending_lines: VecDeque<String>,
}

impl TerminalInput {
    fn read_line(&mut self) -> LineRead {
        loop {
            if let Some(line) = self.pending_lines.pop_front() {
                self.editor.add_history_entry(&line).ok();
                return LineRead::Line(line);
            }
            match self.editor.readline(PROMPT) {
                Ok(text) => self
                    .pending_lines
                    .extend(text.split(['\n', '\r']).map(str::to_owned)),
                Err(ReadlineError::Io(error)) if error.kind() == ErrorKind::InvalidData => {
                    return LineRead::NotUtf8;
                }
                Err(_) => return LineRead::End,
            }
        }
    }
}

struct PipedInput {
    stdin: StdinLock<'static>,
    /// The decoder heeds a byte order mark, and replaces the bytes that it cannot decode.
    decoder: Decoder,
    /// The text that has been decoded but not yet returned as a line.
    buffer: String,
    has_ended: bool,
}

impl PipedInput {
    fn read_line(&mut self) -> LineRead {
        loop {
            if let Some(end) = self.buffer.find(['\n', '\r']) {
                return LineRead::Line(self.buffer.drain(..=end).collect());
            }
            if self.has_ended && self.buffer.is_empty() {
                return LineRead::End;
            }
            if self.has_ended {
                return LineRead::Line(std::mem::take(&mut self.buffer));
            }
            self.buffer
                .truncate(self.buffer.floor_char_boundary(MAX_LINE_BYTES));
            let bytes = self.stdin.fill_buf().unwrap_or_default();
            self.has_ended = bytes.is_empty();
            let Some(max_length) = self.decoder.max_utf8_buffer_length(bytes.len()) else {
                return LineRead::End;
            };
            self.buffer.reserve(max_length);
            let (_, bytes_read, _) =
                self.decoder
                    .decode_to_string(bytes, &mut self.buffer, self.has_ended);
            self.stdin.consume(bytes_read);
        }
    }
}
