//! Has all runs of rsync in one deploy share one ssh connection. A server may allow only a few in
//! a minute, and each costs a login.

use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// The connection ends by itself after this many idle seconds, in case advgen is killed.
const IDLE_SECONDS: u32 = 60;
/// A socket's path has room for about 104 bytes, and ssh adds 17 to it for a moment.
const MAX_SOCKET_PATH: usize = 85;

pub(super) struct SharedConnection {
    /// The author's command, with the options that make it share.
    pub(super) command: String,
    program: String,
    socket: String,
    /// Only this user can reach a socket in here.
    _folder: TempDir,
}

impl SharedConnection {
    /// Gives `None` unless the command is OpenSSH's, and leaves the sharing to us. OpenSSH for
    /// Windows cannot share a connection.
    pub(super) fn of(ssh: &str) -> Option<Self> {
        let program = ssh.split_whitespace().next()?;
        let is_openssh = cfg!(unix) && Path::new(program).file_name()? == "ssh";
        let is_sharing_option =
            |word: &str| word.starts_with("-S") || word.to_lowercase().contains("control");
        if !is_openssh || ssh.split_whitespace().any(is_sharing_option) {
            return None;
        }
        let folder = TempDir::new().ok()?;
        let socket = folder
            .path()
            .join("s")
            .into_os_string()
            .into_string()
            .ok()?;
        let is_plain = |it: char| it.is_ascii_alphanumeric() || "/._-+".contains(it);
        if socket.len() > MAX_SOCKET_PATH || !socket.chars().all(is_plain) {
            return None;
        }
        Some(Self {
            command: format!(
                "{ssh} -oControlMaster=auto -oControlPath={socket} -oControlPersist={IDLE_SECONDS}"
            ),
            program: program.to_owned(),
            socket,
            _folder: folder,
        })
    }
}

impl Drop for SharedConnection {
    fn drop(&mut self) {
        if !Path::new(&self.socket).exists() {
            return;
        }
        // This talks only to the socket, so the name of the host is never looked at.
        Command::new(&self.program)
            .args(["-F", "none", "-S", &self.socket, "-O", "exit", "host"])
            .stdin(Stdio::null())
            .output()
            .ok();
    }
}
