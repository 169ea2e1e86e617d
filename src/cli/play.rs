//! `advgen play`: lines from a terminal or a pipe, and replies as wrapped text.

use std::collections::VecDeque;
use std::io::{BufRead, ErrorKind, IsTerminal, StdinLock};
use std::path::Path;

use encoding_rs::{Decoder, UTF_8};
use html_escape::encode_text;
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;
use serde_json::json;

use super::printer::{Printer, diagnostics_json};
use super::{Outcome, current_project, exit_status};
use crate::build::pipeline::read_sound;
use crate::build::project::{inputs_of_story, real_path};
use crate::build::queries::Compiler;
use crate::support::diagnostic::{Diagnostic, plain_text};
use crate::tools::play::{Reply, Session};

const PROMPT: &str = "> ";
/// Text wraps at this many columns. A transcript always has this width, so that it is the same everywhere.
const WIDEST: usize = 78;
/// No more bytes of one line than this are kept.
const LONGEST_LINE: usize = 1 << 16;

enum Input {
    /// A paste comes all at once, so its further lines wait here.
    Terminal {
        editor: Box<DefaultEditor>,
        pasted: VecDeque<String>,
    },
    Piped {
        stdin: StdinLock<'static>,
        decoder: Decoder,
        text: String,
        has_ended: bool,
    },
}

/// A terminal has sent bytes that are not UTF-8.
struct Unreadable;

impl Input {
    fn open(printer: &Printer) -> Self {
        let is_person =
            std::io::stdin().is_terminal() && std::io::stdout().is_terminal() && !printer.is_json;
        if let Some(Ok(editor)) = is_person.then(DefaultEditor::new) {
            return Self::Terminal {
                editor: Box::new(editor),
                pasted: VecDeque::new(),
            };
        }
        let (stdin, decoder) = (std::io::stdin().lock(), UTF_8.new_decoder());
        Self::Piped {
            stdin,
            decoder,
            text: String::new(),
            has_ended: false,
        }
    }

    fn width(&mut self) -> usize {
        let Self::Terminal { editor, .. } = self else {
            return WIDEST;
        };
        editor.dimensions().map_or(WIDEST, |(columns, _)| {
            usize::from(columns).clamp(20, WIDEST)
        })
    }

    /// Reads the next line, or gives `None` when the input has ended.
    fn line(&mut self) -> Option<Result<String, Unreadable>> {
        match self {
            Self::Terminal { editor, pasted } => {
                if pasted.is_empty() {
                    match editor.readline(PROMPT) {
                        Ok(lines) => pasted.extend(lines.split(['\n', '\r']).map(str::to_owned)),
                        Err(ReadlineError::Io(error)) if error.kind() == ErrorKind::InvalidData => {
                            return Some(Err(Unreadable));
                        }
                        Err(_) => return None,
                    }
                }
                pasted
                    .pop_front()
                    .inspect(|line| _ = editor.add_history_entry(line))
                    .map(Ok)
            }
            Self::Piped {
                stdin,
                decoder,
                text,
                has_ended,
            } => loop {
                if let Some(end) = text.find(['\n', '\r']) {
                    return Some(Ok(text.drain(..=end).collect()));
                } else if *has_ended {
                    return Some(std::mem::take(text))
                        .filter(|last| !last.is_empty())
                        .map(Ok);
                }
                text.truncate(text.floor_char_boundary(LONGEST_LINE));
                let bytes = stdin.fill_buf().unwrap_or_default();
                *has_ended = bytes.is_empty();
                text.reserve(decoder.max_utf8_buffer_length(bytes.len())?);
                let (_, read, _) = decoder.decode_to_string(bytes, text, *has_ended);
                stdin.consume(read);
            },
        }
    }
}

pub(super) fn play(story: Option<&Path>, printer: &Printer) -> Outcome {
    let ((game, inputs, warnings), home) = match story {
        Some(story) => (
            read_sound(&mut Compiler::default(), inputs_of_story(story)?)?,
            real_path(&story.with_file_name(".")),
        ),
        None => {
            let mut project = current_project()?;
            (project.read()?, project.root().to_owned())
        }
    };
    printer.diagnostics(&warnings);
    let machine = game.interpreter();
    let (mut session, mut reply) = Session::begin(&game, &machine, &home)?;
    let title = encode_text(inputs.page_settings.title.as_deref().unwrap_or_default());
    reply.html = format!(
        "<p>{title}<div>{}</div>{}",
        inputs.page_settings.intro, reply.html
    );
    let (mut input, mut line, mut is_ok) = (Input::open(printer), None, true);
    let is_piped = matches!(input, Input::Piped { .. });
    loop {
        if !is_piped
            && session.labels().next().is_none()
            && !reply.is_rejected
            && !reply.wants_to_quit
        {
            reply.html += &session.game_over();
        }
        show(printer, &session, line.as_deref(), &reply, input.width());
        is_ok &= !(is_piped && reply.error.is_some());
        let is_command =
            |line: &String| !line.trim().is_empty() && !line.trim_start().starts_with([';', '#']);
        let mut lines = std::iter::from_fn(|| {
            if reply.wants_to_quit {
                None
            } else {
                input.line()
            }
        });
        let Some(typed) = lines.find(|line| line.as_ref().map_or(true, is_command)) else {
            return exit_status(is_ok);
        };
        let Ok(typed) = typed else {
            reply = session.unreadable();
            continue;
        };
        let typed = typed.trim().replace(char::is_control, " ");
        if is_piped && !printer.is_json {
            printer.line(&format!("{PROMPT}{typed}"));
        }
        (reply, line) = (session.enter(&typed), Some(typed));
    }
}

fn show(printer: &Printer, session: &Session<'_>, line: Option<&str>, reply: &Reply, width: usize) {
    let errors: &[Diagnostic] = reply.error.as_slice();
    let text = wrapped(&reply.html, width);
    let json = json!({
        "ok": errors.is_empty(),
        "input": line,
        "understood": !reply.is_rejected,
        "text": text,
        "vertex": session.vertex(),
        "links": Vec::from_iter(session.labels()),
        "diagnostics": diagnostics_json(errors),
    });
    if printer.is_json || !text.is_empty() {
        printer.result(&format!("{text}\n"), &json);
    }
    printer.diagnostics(errors);
}

/// Wraps HTML as text, and drops control characters, which could steer a terminal.
fn wrapped(html: &str, width: usize) -> String {
    let config = html2text::config::plain_no_decorate()
        .allow_width_overflow()
        .link_footnotes(false);
    let text = config
        .string_from_read(html.as_bytes(), width)
        .unwrap_or_else(|_| plain_text(html));
    let lines = text.lines().map(|line| {
        line.trim_end()
            .replace('\u{a0}', " ")
            .replace(char::is_control, "")
    });
    let mut lines: Vec<String> = lines.collect();
    lines.dedup_by(|a, b| a.is_empty() && b.is_empty());
    lines.join("\n").trim_matches('\n').to_owned()
}
