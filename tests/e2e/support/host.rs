//! A folder to deploy to, and ways to deploy.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use serde_json::Value;

use super::{Game, Tree, assert_same, tree};

pub(crate) const SENT: [&str; 2] = ["uploaded", "removed"];

pub(crate) struct Host {
    machine: Game,
    folder: &'static str,
    pub(crate) foreign: Tree,
}

impl Host {
    pub(crate) fn new(folder: &'static str, foreign: &[&str]) -> Self {
        let machine = Game::blank();
        foreign
            .iter()
            .for_each(|file| machine.write(&format!("{folder}/{file}"), "Theirs."));
        Self {
            foreign: tree(&machine.path(folder)),
            machine,
            folder,
        }
    }

    pub(crate) fn root(&self) -> PathBuf {
        self.machine.path(self.folder)
    }

    pub(crate) fn settings(&self, name: &str, ssh: Option<&str>) -> String {
        let host = if ssh.is_some() { "127.0.0.1:" } else { "" };
        let ssh = ssh
            .map(|ssh| format!("ssh = {ssh:?}\n"))
            .unwrap_or_default();
        format!(
            "\n[deploy.{name}]\nto = {:?}\n{ssh}",
            format!("{host}{}", self.root().display())
        )
    }

    #[track_caller]
    pub(crate) fn assert_holds(&self, game: &Game, context: &str) {
        let (mut found, mut wanted) = (tree(&self.root()), game.site());
        wanted.extend(self.foreign.clone());
        assert!(
            found.remove(".advgen-deploy").is_some(),
            "{context}: no stamp"
        );
        assert_same(&found, &wanted, context);
    }
}

#[track_caller]
pub(crate) fn deploy(game: &Game, flags: &[&str]) -> Value {
    let report = game.json(&[&["deploy"], flags].concat());
    assert_eq!(report["ok"], true, "{report}");
    report
}

pub(crate) fn script(folder: &Game, name: &str, body: &str) -> String {
    folder.write(name, format!("#!/usr/bin/env bash\n{body}\n"));
    fs::set_permissions(folder.path(name), Permissions::from_mode(0o755)).unwrap();
    folder.path(name).display().to_string()
}
