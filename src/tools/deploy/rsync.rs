//! Runs rsync. Every flag here is one that rsync 2.6.9, which macOS long shipped, has too.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::failure::{Failure, describe};
use super::filter::Filter;
use super::marks::scratch_folder;
use crate::build::project::{Address, Target};
use crate::support::diagnostic::{Diagnostic, Result};

/// These flags give files the modes that a web server needs, and leave the folders on the way as they are, even links.
const UPLOAD: [&str; 4] = [
    "--perms",
    "--chmod=Fu=rw,Fgo=r",
    "--no-implied-dirs",
    KEEP_LINKS,
];
/// This lets rsync into a linked folder. rrsync forbids it, and from then on it is left out.
const KEEP_LINKS: &str = "--keep-dirlinks";
/// Apple's rsync applies `--chmod` to files only, so a new folder also has its mode before it is sent.
const FOLDERS: [&str; 2] = ["--perms", "--chmod=Du+rwx,Dgo+rx"];
const READABLE: u32 = 0o755;
/// rsync's exit status when a file was removed while it ran, as another deploy's lock may be.
const VANISHED: i32 = 24;
const PAUSE_WHILE_BUSY: Duration = Duration::from_millis(100);
const LIST_ON_INPUT: [&str; 2] = ["--from0", "--files-from=-"];
const FILTER_ON_INPUT: [&str; 3] = ["--recursive", "--from0", "--exclude-from=-"];

/// How a file on the target compares with ours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mismatch {
    Missing,
    Different,
}

pub(super) struct Rsync<'a> {
    target: &'a Target,
    destination: OsString,
    is_restricted: AtomicBool,
}

impl<'a> Rsync<'a> {
    pub(super) fn new(target: &'a Target) -> Self {
        let destination = match &target.address {
            Address::Local(folder) => contents_of(folder),
            Address::Remote { login, folder } => {
                format!("{login}:{}/", for_remote_shell(folder)).into()
            }
        };
        Self {
            target,
            destination,
            is_restricted: AtomicBool::new(false),
        }
    }

    pub(super) fn timeout(&self) -> Duration {
        self.target.timeout
    }

    /// The target's folder, if it exists on this computer.
    pub(super) fn local_folder(&self) -> Option<&Path> {
        match &self.target.address {
            Address::Local(folder) if folder.is_dir() => Some(folder),
            _ => None,
        }
    }

    /// Copies the files that `filter` lets through. Gives `false` if the target's folder is not there.
    pub(super) fn fetch(&self, filter: &Filter, into: &Path) -> Result<bool> {
        let places = [self.destination.clone(), contents_of(into)];
        match self.run(&FILTER_ON_INPUT, &places, filter.rules(), |_| {}) {
            Err(failure) if failure.is_missing_folder() => Ok(false),
            Err(Failure::Vanished(_)) => Ok(true),
            outcome => self.explain(outcome).map(|()| true),
        }
    }

    pub(super) fn download<'f>(
        &self,
        files: impl Iterator<Item = &'f String>,
        into: &Path,
    ) -> Result<()> {
        self.explain(self.run(
            &LIST_ON_INPUT,
            &[self.destination.clone(), contents_of(into)],
            entries(files),
            |_| {},
        ))
    }

    /// Gives the mode, as `ls` writes it, and the path of all that `filter` lets through.
    pub(super) fn list(&self, filter: &Filter, mut found: impl FnMut(&str, &str)) -> Result<()> {
        let flags = [&FILTER_ON_INPUT[..], &["--list-only", "--8-bit-output"]].concat();
        self.explain(self.run(
            &flags,
            std::slice::from_ref(&self.destination),
            filter.rules(),
            |line| {
                // The name follows the time, which has the first colon.
                if let (Some((mode, _)), Some((_, name))) = (
                    line.split_once(' '),
                    line.split_once(':')
                        .and_then(|(_, rest)| rest.split_once(' ')),
                ) {
                    found(mode, &unescape(name));
                }
            },
        ))
    }

    /// Finds those of `files` whose bytes or modes are not right on the target.
    pub(super) fn compare<'f>(
        &self,
        from: &Path,
        files: impl Iterator<Item = &'f String>,
    ) -> Result<BTreeMap<String, Mismatch>> {
        let checksums = [
            "--dry-run",
            "--checksum",
            "--8-bit-output",
            "--out-format=%i %n",
        ];
        let flags = [&UPLOAD[..], &LIST_ON_INPUT, &checksums].concat();
        let mut mismatches = BTreeMap::new();
        self.explain(self.run(&flags, &self.route(from), entries(files), |line| {
            if let Some((changes, name)) = line.split_once(' ')
                && changes.get(1..2) == Some("f")
            {
                let mismatch = if changes.contains('+') {
                    Mismatch::Missing
                } else {
                    Mismatch::Different
                };
                mismatches.insert(unescape(name), mismatch);
            }
        }))?;
        Ok(mismatches)
    }

    /// Makes the target's folder.
    pub(super) fn create(&self) -> Result<()> {
        if let Address::Local(folder) = &self.target.address {
            let made = folder.parent().map_or(Ok(()), std::fs::create_dir_all);
            made.map_err(|error| Diagnostic::io("make", folder, &error))?;
        }
        let (empty, flags) = (scratch_folder()?, [&FOLDERS[..], &["--recursive"]].concat());
        make_folder(empty.path(), READABLE)?;
        self.explain(self.run(
            &flags,
            &self.route(empty.path()),
            std::iter::empty(),
            |_| {},
        ))
    }

    /// Makes the missing folders of `files`, readable by all, and as open to the group as the target's own folder is.
    pub(super) fn make_folders_of(&self, files: &[String]) -> Result<()> {
        let mut missing = BTreeSet::from_iter(
            files
                .iter()
                .flat_map(|file| file.match_indices('/').map(|(at, _)| &file[..at])),
        );
        missing.retain(|folder| {
            !self
                .local_folder()
                .is_some_and(|root| root.join(folder).is_dir())
        });
        let (mut filter, mut mode) = (Filter::default(), READABLE);
        missing.iter().for_each(|folder| filter.add_file(folder));
        if missing.is_empty() {
            return Ok(());
        }
        self.list(&filter, |found, name| match (name, found.as_bytes()) {
            (".", [_, _, _, _, _, write, enter, ..]) => {
                mode |=
                    if *write == b'w' { 0o020 } else { 0 } | if *enter == b's' { 0o2000 } else { 0 }
            }
            // A listing does not look behind a link, so all that is below one is left to exist or not.
            (_, [b'l', ..]) => missing.retain(|folder| {
                !Path::new(folder).starts_with(name.split(" -> ").next().unwrap_or(name))
            }),
            _ => _ = missing.remove(name),
        })?;
        if missing.is_empty() {
            return Ok(());
        }
        let staging = scratch_folder()?;
        missing
            .iter()
            .try_for_each(|folder| make_folder(&staging.path().join(folder), mode))?;
        let flags = [
            &FOLDERS[..],
            &LIST_ON_INPUT,
            &["--dirs", "--no-implied-dirs"],
        ]
        .concat();
        self.explain(self.run(
            &flags,
            &self.route(staging.path()),
            entries(missing.iter()),
            |_| {},
        ))
    }

    /// Sends `files` whatever their size and time: rsync's quick check would skip some edits.
    pub(super) fn upload(
        &self,
        from: &Path,
        files: &[impl Display],
        mut sent: impl FnMut(),
    ) -> Result<()> {
        if files.is_empty() {
            return Ok(());
        }
        let flags = [
            &UPLOAD[..],
            &LIST_ON_INPUT,
            &["--ignore-times", "--whole-file", "--out-format=%n"],
        ]
        .concat();
        self.explain(
            self.run(&flags, &self.route(from), entries(files.iter()), |line| {
                if !line.ends_with('/') {
                    sent();
                }
            }),
        )
    }

    /// Removes what `filter` lets through and `from` lacks. Sends nothing.
    pub(super) fn remove(&self, from: &Path, filter: &Filter) -> Result<()> {
        if filter.is_empty() {
            return Ok(());
        }
        let flags = [
            &FILTER_ON_INPUT[..],
            &["--delete", "--existing", "--ignore-existing", KEEP_LINKS],
        ]
        .concat();
        self.explain(self.run(&flags, &self.route(from), filter.rules(), |_| {}))
    }

    fn route(&self, from: &Path) -> [OsString; 2] {
        [contents_of(from), self.destination.clone()]
    }

    fn explain(&self, outcome: std::result::Result<(), Failure>) -> Result<()> {
        outcome.map_err(|failure| describe(self.target, &failure))
    }

    /// Input and errors go through files, so that no pipe can fill while we read another.
    fn run(
        &self,
        flags: &[&str],
        places: &[OsString],
        mut input: impl Iterator<Item = String>,
        mut on_line: impl FnMut(&str),
    ) -> std::result::Result<(), Failure> {
        let mut list = io::BufWriter::new(tempfile::tempfile()?);
        input.try_for_each(|entry| write!(list, "{entry}\0"))?;
        let (list, began) = (
            list.into_inner().map_err(io::IntoInnerError::into_error)?,
            Instant::now(),
        );
        loop {
            let flags = Vec::from_iter(
                flags
                    .iter()
                    .copied()
                    .filter(|&flag| flag != KEEP_LINKS || !self.is_restricted.load(Relaxed)),
            );
            match self.run_once(&flags, places, list.try_clone()?, &mut on_line) {
                Err(failure) if flags.contains(&KEEP_LINKS) && failure.forbids("-K") => {
                    self.is_restricted.store(true, Relaxed)
                }
                Err(failure) if failure.is_busy() && began.elapsed() < self.timeout() => {
                    std::thread::sleep(PAUSE_WHILE_BUSY.mul_f64(2.0 * fastrand::f64()))
                }
                outcome => return outcome,
            }
        }
    }

    fn run_once(
        &self,
        flags: &[&str],
        places: &[OsString],
        mut list: File,
        on_line: &mut impl FnMut(&str),
    ) -> std::result::Result<(), Failure> {
        let mut errors = list.rewind().and_then(|()| tempfile::tempfile())?;
        let mut command = Command::new("rsync");
        command.current_dir(&self.target.project).args(flags);
        if let Address::Remote { .. } = self.target.address {
            command.arg(format!("--timeout={}", self.timeout().as_secs()));
        }
        command
            .args(self.target.ssh.iter().map(|ssh| format!("--rsh={ssh}")))
            .arg("--")
            .args(places);
        // Old rsyncs pass a remote path to the shell as it is. This asks new ones to do the same.
        command
            .env("RSYNC_OLD_ARGS", "1")
            .env_remove("RSYNC_PROTECT_ARGS")
            .env("LC_ALL", "C");
        command
            .stdin(list)
            .stdout(Stdio::piped())
            .stderr(errors.try_clone()?);
        let mut child = command.spawn().map_err(Failure::NotStarted)?;
        let lines = child
            .stdout
            .take()
            .into_iter()
            .flat_map(|output| BufReader::new(output).split(b'\n'));
        lines
            .map_while(io::Result::ok)
            .for_each(|line| on_line(&String::from_utf8_lossy(&line)));
        let status = child.wait()?;
        if status.success() {
            return Ok(());
        }
        let mut said = Vec::new();
        errors
            .rewind()
            .and_then(|()| errors.take(1 << 20).read_to_end(&mut said))?;
        let said = String::from_utf8_lossy(&said).into_owned();
        Err(if status.code() == Some(VANISHED) {
            Failure::Vanished(said)
        } else {
            Failure::Exited(said)
        })
    }
}

fn make_folder(path: &Path, #[cfg_attr(not(unix), expect(unused))] mode: u32) -> Result<()> {
    let made = std::fs::create_dir_all(path);
    #[cfg(unix)]
    let made = made.and_then(|()| {
        std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))
    });
    made.map_err(|error| Diagnostic::io("make", path, &error))
}

/// To rsync, a final slash means a folder's contents and not the folder.
fn contents_of(folder: &Path) -> OsString {
    // It would take a drive for a host. Its builds for Windows, from Cygwin and MSYS2, both know this spelling.
    if let Some((drive, rest)) = folder
        .to_str()
        .and_then(|path| path.split_once(":\\"))
        .filter(|_| cfg!(windows))
    {
        return format!(
            "/proc/cygdrive/{}/{}/",
            drive.to_lowercase(),
            rest.replace('\\', "/")
        )
        .into();
    }
    let mut path = folder.as_os_str().to_owned();
    path.push("/");
    path
}

/// Without the `./`, a name that starts with `#` or `;` would be a comment.
fn entries(files: impl Iterator<Item = impl Display>) -> impl Iterator<Item = String> {
    files.map(|file| format!("./{file}"))
}

/// Makes a folder one word to the server's shell, and no option to its rsync. A login starts in the home folder.
fn for_remote_shell(folder: &str) -> String {
    let folder = if folder == "~" {
        ""
    } else {
        folder.strip_prefix("~/").unwrap_or(folder)
    };
    let path = format!(
        "{}{}",
        if folder.starts_with('/') { "" } else { "./" },
        folder.trim_end_matches('/')
    );
    // rrsync, which stands in for the shell, knows backslashes but no quotes. Only a new line needs those.
    let quote = |c: char| match c {
        '\n' => "'\n'".to_owned(),
        _ if c.is_ascii_alphanumeric() || !c.is_ascii() || "/._-".contains(c) => c.to_string(),
        _ => format!("\\{c}"),
    };
    path.chars().map(quote).collect()
}

/// rsync prints a control character in a name as `\#` and three octal digits.
fn unescape(name: &str) -> String {
    let mut parts = name.split("\\#");
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part
            .get(..3)
            .and_then(|digits| u8::from_str_radix(digits, 8).ok())
        {
            Some(byte) => plain.extend(std::iter::once(char::from(byte)).chain(part[3..].chars())),
            None => plain.extend(["\\#", part]),
        }
    }
    plain
}
