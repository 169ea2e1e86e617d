//! Turns what rsync and ssh say into a cause.

use std::io;

use crate::diagnostic::{Code, Diagnostic};
use crate::project::Target;

/// Each row has words of rsync or ssh, what they mean, and what to do. The first that matches counts.
const CAUSES: [(&[&str], &str, &str); 9] = [
    (&["No space left", "quota exceeded"], "its disk is full", "make room there and deploy again"),
    (
        &["Host key verification failed"],
        "the server's key is unknown or has changed",
        "log in once with ssh, and check the key",
    ),
    (REFUSED, "the server refused the login", "check the user name in `to`, and that plain ssh lets you in"),
    (UNREACHABLE, "the server cannot be reached", "check the host in `to`, and any port in `ssh`"),
    (&["Failed to exec"], "ssh cannot be started", "install it, or check the `ssh` setting"),
    (NO_RSYNC, "the server has no rsync", "it must be installed there too"),
    (READ_ONLY, "permission denied", "you must be allowed to write in the target's folder"),
    (&["mkdir"], "its folder cannot be made", "make the folders above it first"),
    (DISCONNECTED, "the connection broke", "deploy again to finish the job"),
];
const REFUSED: &[&str] = &[
    "Permission denied (public",
    "Permission denied (password",
    "Permission denied (keyboard",
    "Permission denied (gssapi",
    "authentication failures",
];
const UNREACHABLE: &[&str] =
    &["Could not resolve", "Connection refused", "timed out", "No route to host", "Network is unreachable"];
const NO_RSYNC: &[&str] = &["rsync: command not found", "rsync: not found"];
const READ_ONLY: &[&str] = &["Permission denied", "Read-only file system"];
const DISCONNECTED: &[&str] = &["connection unexpectedly closed", "Broken pipe"];

pub(super) enum Failure {
    NotStarted(io::Error),
    /// Something went wrong on our side of a running rsync.
    Io(io::Error),
    /// rsync failed, with this on its standard error.
    Exited(String),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl Failure {
    pub(super) fn is_missing_folder(&self) -> bool {
        let is_about_a_folder =
            |line: &str| ["change_dir", "link_stat", "stat"].iter().any(|step| line.contains(step));
        matches!(self, Self::Exited(text) if text.lines().any(|line| line.contains("No such file or directory") && is_about_a_folder(line)))
    }
}

pub(super) fn describe(target: &Target, failure: &Failure) -> Diagnostic {
    let error =
        |cause: &str| Diagnostic::error(Code::Deploy, format!("cannot deploy to `{}`: {cause}", target.name));
    match failure {
        Failure::NotStarted(cause) if cause.kind() == io::ErrorKind::NotFound => {
            error("rsync is not installed").hint("install it with your system's package manager")
        }
        Failure::NotStarted(cause) | Failure::Io(cause) => error(&format!("rsync cannot be run: {cause}")),
        Failure::Exited(text) => {
            let cause = CAUSES.iter().find(|(signs, ..)| signs.iter().any(|sign| text.contains(sign)));
            let error =
                cause.map_or_else(|| error("rsync failed"), |(_, cause, hint)| error(cause).hint(*hint));
            let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
            error.hints(lines.take(3).map(|line| format!("rsync said: {line}")))
        }
    }
}
