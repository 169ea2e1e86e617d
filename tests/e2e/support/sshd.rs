//! A real sshd on 127.0.0.1, with throw-away keys.

use std::net::{TcpListener, TcpStream};
use std::process::Command;

use super::{Game, Running, eventually};

pub(crate) struct Sshd {
    _server: Running,
    keys: Game,
    port: u16,
}

impl Sshd {
    pub(crate) fn start() -> Self {
        Self::forcing("none")
    }

    /// Runs `command` at each login, whatever was asked for.
    pub(crate) fn forcing(command: &str) -> Self {
        let keys = Game::blank();
        for key in ["host", "author", "stranger"] {
            assert!(
                Command::new("ssh-keygen")
                    .args(["-q", "-t", "ed25519", "-N", "", "-f"])
                    .arg(keys.path(key))
                    .status()
                    .unwrap()
                    .success()
            );
        }
        let port = TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap()
            .port();
        let home = keys.root().display();
        let settings = format!(
            "ListenAddress 127.0.0.1:{port}\nHostKey {home}/host\nAuthorizedKeysFile {home}/author.pub\n\
             PidFile none\nStrictModes no\nPasswordAuthentication no\nKbdInteractiveAuthentication no\n\
             Banner {home}/banner\nForceCommand {command}\n"
        );
        keys.write(
            "banner",
            "****\nStaff only.\nIdle sessions are timed out.\n****\n",
        );
        keys.write("sshd_config", settings);
        keys.write(
            "known_hosts",
            format!("[127.0.0.1]:{port} {}", keys.read("host.pub")),
        );
        let server = Running::start(
            Command::new("/usr/sbin/sshd")
                .args(["-D", "-e", "-f"])
                .arg(keys.path("sshd_config")),
        );
        eventually("sshd listens", || {
            TcpStream::connect(("127.0.0.1", port)).is_ok()
        });
        Self {
            _server: server,
            keys,
            port,
        }
    }

    /// The command that logs in with one of the keys. Only the author's is let in.
    pub(crate) fn login(&self, key: &str) -> String {
        let (home, port) = (self.keys.root().display(), self.port);
        format!(
            "ssh -F none -p {port} -i {home}/{key} -oIdentitiesOnly=yes -oBatchMode=yes -oKexAlgorithms=curve25519-sha256 -oUserKnownHostsFile={home}/known_hosts"
        )
    }
}
