//! Runs the rsync program, and runs it again where a restricted server calls for that.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::connection::SharedConnection;
use super::failure::Failure;
use crate::build::project::{Address, Target};

/// This flag lets rsync into a linked folder. rrsync forbids it, and once that has happened the
/// runner leaves it out.
pub(super) const KEEP_LINKS: &str = "--keep-dirlinks";
/// rrsync names `KEEP_LINKS` by this short form when it refuses it.
const KEEP_LINKS_SHORT: &str = "-K";

/// rsync's exit status when a file was removed while it ran, as another deploy's lock may be.
const VANISHED_STATUS: i32 = 24;
const MEAN_PAUSE_WHILE_BUSY: Duration = Duration::from_millis(100);
const MAX_STDERR_BYTES: u64 = 1 << 20;

pub(super) struct Runner<'a> {
    target: &'a Target,
    /// Whether the server has refused `KEEP_LINKS`.
    is_restricted: AtomicBool,
    connection: Option<SharedConnection>,
}

impl<'a> Runner<'a> {
    pub(super) fn new(target: &'a Target) -> Self {
        let usual_ssh = std::env::var("RSYNC_RSH").unwrap_or_else(|_| "ssh".to_owned());
        let connection = match target.address {
            Address::Remote { .. } => {
                SharedConnection::of(target.ssh.as_ref().unwrap_or(&usual_ssh))
            }
            Address::Local(_) => None,
        };
        Self {
            target,
            connection,
            is_restricted: AtomicBool::new(false),
        }
    }

    /// Runs rsync on `paths`, which are a source and perhaps a destination. It reads the entries
    /// of `input` on its standard input, and `on_line` is shown each line that it prints.
    ///
    /// The input and the errors go through files, so that no pipe can fill while we read another.
    pub(super) fn run(
        &self,
        flags: &[&str],
        paths: &[OsString],
        input: impl Iterator<Item = String>,
        mut on_line: impl FnMut(&str),
    ) -> Result<(), Failure> {
        let input = write_input(input)?;
        let began = Instant::now();
        loop {
            let mut flags = flags.to_vec();
            if self.is_restricted.load(Ordering::Relaxed) {
                flags.retain(|&flag| flag != KEEP_LINKS);
            }
            let command = self.command(&flags, paths);
            let Err(failure) = run_once(command, input.try_clone()?, &mut on_line) else {
                return Ok(());
            };
            if flags.contains(&KEEP_LINKS) && failure.forbids(KEEP_LINKS_SHORT) {
                self.is_restricted.store(true, Ordering::Relaxed);
            } else if failure.is_busy() && began.elapsed() < self.target.timeout {
                // The pause is random, so that two deploys do not keep meeting.
                std::thread::sleep(MEAN_PAUSE_WHILE_BUSY.mul_f64(2.0 * fastrand::f64()));
            } else {
                return Err(failure);
            }
        }
    }

    fn command(&self, flags: &[&str], paths: &[OsString]) -> Command {
        let mut command = Command::new("rsync");
        command.current_dir(&self.target.project).args(flags);
        if let Address::Remote { .. } = self.target.address {
            command.arg(format!("--timeout={}", self.target.timeout.as_secs()));
        }
        let shared = self.connection.as_ref().map(|it| &it.command);
        if let Some(ssh) = shared.or(self.target.ssh.as_ref()) {
            command.arg(format!("--rsh={ssh}"));
        }
        command.arg("--").args(paths);
        // Old rsyncs pass a remote path to the shell as it is. This asks new ones to do the same.
        command.env("RSYNC_OLD_ARGS", "1");
        command.env_remove("RSYNC_PROTECT_ARGS");
        // A failure is recognised by its English words.
        command.env("LC_ALL", "C");
        command
    }
}

pub(super) fn is_installed() -> bool {
    let outcome = Command::new("rsync").arg("--version").output();
    !outcome.is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
}

/// Writes entries to a temporary file, each with a zero byte after it, as `--from0` expects.
fn write_input(entries: impl Iterator<Item = String>) -> io::Result<File> {
    let mut writer = BufWriter::new(tempfile::tempfile()?);
    for entry in entries {
        write!(writer, "{entry}\0")?;
    }
    writer.into_inner().map_err(io::IntoInnerError::into_error)
}

fn run_once(
    mut command: Command,
    mut input: File,
    on_line: &mut impl FnMut(&str),
) -> Result<(), Failure> {
    input.rewind()?;
    let stderr_file = tempfile::tempfile()?;
    command
        .stdin(input)
        .stdout(Stdio::piped())
        .stderr(stderr_file.try_clone()?);
    let mut child = command.spawn().map_err(Failure::NotStarted)?;
    if let Some(stdout) = child.stdout.take() {
        for line in BufReader::new(stdout).split(b'\n').map_while(Result::ok) {
            on_line(&String::from_utf8_lossy(&line));
        }
    }

    let status = child.wait()?;
    if status.success() {
        return Ok(());
    }
    let stderr = read_stderr(stderr_file)?;
    if status.code() == Some(VANISHED_STATUS) {
        return Err(Failure::Vanished(stderr));
    }
    Err(Failure::Exited(stderr))
}

fn read_stderr(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MAX_STDERR_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
