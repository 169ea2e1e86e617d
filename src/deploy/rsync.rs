//! Runs rsync. Every flag here is one that rsync 2.6.9, which macOS long shipped, has too.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use super::failure::{Failure, describe};
use super::filter::Filter;
use crate::diagnostic::{Diagnostic, Result};
use crate::project::{Address, Target};

/// These flags set the modes that a web server needs, and leave a linked folder on the target a link.
const UPLOAD: [&str; 3] = ["--perms", "--chmod=Du=rwx,Dgo=rx,Fu=rw,Fgo=r", "--keep-dirlinks"];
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
}

impl<'a> Rsync<'a> {
    pub(super) fn new(target: &'a Target) -> Self {
        let destination = match &target.address {
            Address::Local(folder) => contents_of(folder),
            Address::Remote { login, folder } => format!("{login}:{}/", for_remote_shell(folder)).into(),
        };
        Self { target, destination }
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
            outcome => self.explain(outcome).map(|()| true),
        }
    }

    /// Lists the plain files that `filter` lets through, if their names have no spaces.
    pub(super) fn list(&self, filter: &Filter, mut found: impl FnMut(&str)) -> Result<()> {
        let flags = [&FILTER_ON_INPUT[..], &["--list-only"]].concat();
        self.explain(self.run(&flags, std::slice::from_ref(&self.destination), filter.rules(), |line| {
            if let [mode, _size, _date, _time, name] = line.split_whitespace().collect::<Vec<_>>()[..]
                && mode.starts_with('-')
            {
                found(name);
            }
        }))
    }

    /// Finds those of `files` whose bytes or modes are not right on the target.
    pub(super) fn compare<'f>(
        &self,
        from: &Path,
        files: impl Iterator<Item = &'f String>,
    ) -> Result<BTreeMap<String, Mismatch>> {
        let checksums = ["--dry-run", "--checksum", "--8-bit-output", "--out-format=%i %n"];
        let flags = [&UPLOAD[..], &LIST_ON_INPUT, &checksums].concat();
        let mut mismatches = BTreeMap::new();
        self.explain(self.run(&flags, &self.route(from), entries(files), |line| {
            if let Some((changes, name)) = line.split_once(' ')
                && changes.get(1..2) == Some("f")
            {
                let mismatch = if changes.contains('+') { Mismatch::Missing } else { Mismatch::Different };
                mismatches.insert(unescape(name), mismatch);
            }
        }))?;
        Ok(mismatches)
    }

    /// Makes the target's folder, with the contents of `from`.
    pub(super) fn create(&self, from: &Path) -> Result<()> {
        if let Address::Local(folder) = &self.target.address {
            let made = folder.parent().map_or(Ok(()), std::fs::create_dir_all);
            made.map_err(|error| Diagnostic::io("make", folder, &error))?;
        }
        let flags = [&UPLOAD[..], &["--recursive"]].concat();
        self.explain(self.run(&flags, &self.route(from), std::iter::empty(), |_| {}))
    }

    /// Sends `files` whatever their size and time: rsync's quick check would skip some edits.
    pub(super) fn upload(&self, from: &Path, files: &[String], mut sent: impl FnMut()) -> Result<()> {
        if files.is_empty() {
            return Ok(());
        }
        let flags =
            [&UPLOAD[..], &LIST_ON_INPUT, &["--ignore-times", "--whole-file", "--out-format=%n"]].concat();
        self.explain(self.run(&flags, &self.route(from), entries(files.iter()), |line| {
            if !line.ends_with('/') {
                sent();
            }
        }))
    }

    /// Removes what `filter` lets through and `from` lacks. Sends nothing.
    pub(super) fn remove(&self, from: &Path, filter: &Filter) -> Result<()> {
        if filter.is_empty() {
            return Ok(());
        }
        let delete_only = ["--delete", "--existing", "--ignore-existing", "--keep-dirlinks"];
        let flags = [&FILTER_ON_INPUT[..], &delete_only].concat();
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
        let (mut list, mut errors) = (io::BufWriter::new(tempfile::tempfile()?), tempfile::tempfile()?);
        input.try_for_each(|entry| write!(list, "{entry}\0"))?;
        let mut list = list.into_inner().map_err(io::IntoInnerError::into_error)?;
        list.rewind()?;

        let mut command = Command::new("rsync");
        let shell = self.target.ssh.iter().map(|ssh| format!("--rsh={ssh}"));
        command.current_dir(&self.target.project).args(flags).args(shell).arg("--").args(places);
        // Old rsyncs pass a remote path to the shell as it is. This asks new ones to do the same.
        command.env("RSYNC_OLD_ARGS", "1").env_remove("RSYNC_PROTECT_ARGS").env("LC_ALL", "C");
        command.stdin(list).stdout(Stdio::piped()).stderr(errors.try_clone()?);
        let mut child = command.spawn().map_err(Failure::NotStarted)?;
        let lines = child.stdout.take().into_iter().flat_map(|output| BufReader::new(output).split(b'\n'));
        lines.map_while(io::Result::ok).for_each(|line| on_line(&String::from_utf8_lossy(&line)));
        if child.wait()?.success() {
            return Ok(());
        }
        let mut said = Vec::new();
        errors.rewind().and_then(|()| errors.take(1 << 20).read_to_end(&mut said))?;
        Err(Failure::Exited(String::from_utf8_lossy(&said).into_owned()))
    }
}

/// To rsync, a final slash means a folder's contents and not the folder.
fn contents_of(folder: &Path) -> OsString {
    let mut path = folder.as_os_str().to_owned();
    path.push("/");
    path
}

/// Without the `./`, a name that starts with `#` or `;` would be a comment.
fn entries<'f>(files: impl Iterator<Item = &'f String>) -> impl Iterator<Item = String> {
    files.map(|file| format!("./{file}"))
}

/// Makes a folder one word to the server's shell, and no option to its rsync. A login starts in the home folder.
fn for_remote_shell(folder: &str) -> String {
    let folder = if folder == "~" { "" } else { folder.strip_prefix("~/").unwrap_or(folder) };
    let path = format!("{}{}", if folder.starts_with('/') { "" } else { "./" }, folder.trim_end_matches('/'));
    match path.chars().all(|c| c.is_ascii_alphanumeric() || "/._-".contains(c)) {
        true => path,
        false => format!("'{}'", path.replace('\'', r"'\''")),
    }
}

/// rsync prints a control character in a name as `\#` and three octal digits.
fn unescape(name: &str) -> String {
    let mut parts = name.split("\\#");
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.get(..3).and_then(|digits| u8::from_str_radix(digits, 8).ok()) {
            Some(byte) => plain.extend(std::iter::once(char::from(byte)).chain(part[3..].chars())),
            None => plain.extend(["\\#", part]),
        }
    }
    plain
}
