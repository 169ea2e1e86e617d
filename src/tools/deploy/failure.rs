//! Turns what rsync and ssh say into a cause.

use std::io;

use crate::build::project::Target;
use crate::support::diagnostic::{Code, Diagnostic};

const LINES_QUOTED: usize = 3;
/// Each row has words of rsync or ssh, what they mean, and what to do. The first that matches counts.
const CAUSES: [(&[&str], &str, &str); 14] = [
    (
        &[BUSY],
        "another transfer is using its folder",
        "deploy again when that has finished",
    ),
    (
        RESTRICTED,
        "the server restricts this key",
        "a deploy must be allowed to read, write and delete: give rrsync no option, and write `to` from rrsync's folder",
    ),
    (
        SILENT,
        "the server did not answer in time",
        "deploy again, or raise `timeout` for this target",
    ),
    (
        &["protocol version mismatch"],
        "the server's shell prints something at login",
        "make its start-up files quiet when there is no terminal",
    ),
    (
        &["No space left", "quota exceeded"],
        "its disk is full",
        "make room there and deploy again",
    ),
    (
        &["Host key verification failed"],
        "the server's key is unknown or has changed",
        "log in once with ssh, and check the key",
    ),
    (
        REFUSED,
        "the server refused the login",
        "check the user name in `to`, and that plain ssh lets you in",
    ),
    (
        UNREACHABLE,
        "the server cannot be reached",
        "check the host in `to`, and any port in `ssh`",
    ),
    (
        &["Failed to exec"],
        "ssh cannot be started",
        "install it, or check the `ssh` setting",
    ),
    (
        NO_RSYNC,
        "the server has no rsync",
        "it must be installed there too",
    ),
    (
        READ_ONLY,
        "permission denied",
        "you must be allowed to write in the target's folder",
    ),
    (
        &["levels of symbolic links"],
        "a folder there is a link that leads out of it, which rsync will not follow",
        "make it a real folder",
    ),
    (
        &["mkdir"],
        "its folder cannot be made",
        "make the folders above it first",
    ),
    (
        DISCONNECTED,
        "the connection broke",
        "deploy again to finish the job",
    ),
];
/// rrsync lets one transfer at a time into its folder.
const BUSY: &str = "Another instance of rrsync";
const RESTRICTED: &[&str] = &["rrsync error"];
const SILENT: &[&str] = &["io timeout", "timeout in data send", "poll: timeout"];
/// ssh and rsync start their own lines so. Any other line may be part of a login banner.
const SPEAKERS: [&str; 9] = [
    "ssh: ",
    "Host key verification",
    "Received disconnect",
    "Connection ",
    "kex_exchange",
    "client_loop",
    "io timeout",
    "protocol version",
    "Timeout, server",
];
const REFUSED: &[&str] = &[
    "Permission denied (public",
    "Permission denied (password",
    "Permission denied (keyboard",
    "Permission denied (gssapi",
    "authentication failures",
];
const UNREACHABLE: &[&str] = &[
    "Could not resolve",
    "Connection refused",
    "timed out",
    "No route to host",
    "Network is unreachable",
];
const NO_RSYNC: &[&str] = &[
    "rsync: command not found",
    "rsync: not found",
    "command not found: rsync",
    "rsync: Command not found",
    "Unknown command: rsync",
];
const READ_ONLY: &[&str] = &["Permission denied", "Read-only file system"];
const DISCONNECTED: &[&str] = &["connection unexpectedly closed", "Broken pipe"];

pub(super) enum Failure {
    NotStarted(io::Error),
    /// Something went wrong on our side of a running rsync.
    Io(io::Error),
    /// rsync failed, with this on its standard error.
    Exited(String),
    /// As `Exited`, but only because a file was removed while it ran.
    Vanished(String),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

fn is_from_a_program(line: &str) -> bool {
    let is_rsync = line.contains("rsync:")
        || line.contains("rsync error")
        || line.starts_with("rsync")
        || line.ends_with(": rsync");
    is_rsync
        || line.contains("Permission denied (")
        || line.contains("] io timeout")
        || SPEAKERS.iter().any(|start| line.starts_with(start))
}

impl Failure {
    pub(super) fn is_busy(&self) -> bool {
        matches!(self, Self::Exited(text) if text.contains(BUSY))
    }

    /// Whether rrsync has refused this flag.
    pub(super) fn forbids(&self, flag: &str) -> bool {
        matches!(self, Self::Exited(text) if text.contains(&format!("option {flag} has been disabled")))
    }

    pub(super) fn is_missing_folder(&self) -> bool {
        let is_about_a_folder = |line: &str| {
            ["change_dir", "link_stat", "stat"]
                .iter()
                .any(|step| line.contains(step))
        };
        matches!(self, Self::Exited(text) if text.lines().any(|line| line.contains("No such file or directory") && is_about_a_folder(line)))
    }
}

pub(super) fn describe(target: &Target, failure: &Failure) -> Diagnostic {
    let error = |cause: &str| {
        Diagnostic::error(
            Code::Deploy,
            format!("cannot deploy to `{}`: {cause}", target.name),
        )
    };
    match failure {
        Failure::NotStarted(cause) if cause.kind() == io::ErrorKind::NotFound => {
            error("rsync is not installed").hint("install it with your system's package manager")
        }
        Failure::NotStarted(cause) | Failure::Io(cause) => {
            error(&format!("rsync cannot be run: {cause}"))
        }
        Failure::Exited(text) | Failure::Vanished(text) => {
            let all = Vec::from_iter(text.lines().map(str::trim).filter(|line| !line.is_empty()));
            let own = Vec::from_iter(all.iter().copied().filter(|line| is_from_a_program(line)));
            let lines = if own.is_empty() {
                &all[all.len().saturating_sub(LINES_QUOTED)..]
            } else {
                &own
            };
            let cause = CAUSES.iter().find_map(|(signs, cause, hint)| {
                let at = lines
                    .iter()
                    .position(|line| signs.iter().any(|sign| line.contains(sign)))?;
                Some((at, error(cause).hint(*hint)))
            });
            let (first, error) = cause.unwrap_or_else(|| (0, error("rsync failed")));
            error.hints(
                lines[first..]
                    .iter()
                    .take(LINES_QUOTED)
                    .map(|line| format!("rsync said: {line}")),
            )
        }
    }
}
