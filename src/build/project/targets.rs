//! The places that a project deploys to.

use std::path::{Path, PathBuf};

use super::config::{CONFIG_FILE, Config, ConfigPath, TargetSettings};
use super::guard::safe_output;
use super::settings::Setting;
use crate::support::diagnostic::{Code, Diagnostic, Result, listed};

#[derive(Debug)]
pub(crate) enum Address {
    Local(PathBuf),
    /// A remote target is reached through ssh. `login` is `host` or `user@host`.
    Remote {
        login: String,
        folder: String,
    },
}

#[derive(Debug)]
pub(crate) struct Target {
    pub(crate) name: String,
    pub(crate) address: Address,
    pub(crate) ssh: Option<String>,
    pub(crate) keeps_retired: bool,
    /// How long a server, or another deploy, may give no sign of life.
    pub(crate) timeout: std::time::Duration,
    /// Relative paths in `ssh` start from this folder.
    pub(crate) project: PathBuf,
}

pub(super) fn choose(root: &Path, config: &Config, name: Option<&str>) -> Result<Target> {
    let names = || {
        config
            .targets
            .iter()
            .map(|target| target.name.value.as_str())
    };
    let error = |message: String| Diagnostic::error(Code::Config, message).in_file(CONFIG_FILE);
    let TargetSettings {
        name,
        to,
        ssh,
        keeps_retired,
        timeout,
    } = match (name, config.targets.as_slice()) {
        (_, []) => {
            let hint = r#"add a heading like [deploy.web], and under it to = "me@example.org:/srv/www/game""#;
            return Err(error("there is nowhere to deploy to".to_owned()).hint(hint));
        }
        (None, [only]) => only,
        (None, _) => {
            return Err(error("there are several targets, so name one".to_owned())
                .hint(format!("they are {}", listed(names()))));
        }
        (Some(name), all) => (all
            .iter()
            .find(|target| target.name.value.eq_ignore_ascii_case(name)))
        .ok_or_else(|| {
            error(format!("there is no target named `{name}`")).suggest(name, names())
        })?,
    };
    let Some(to) = to.as_ref().filter(|to| !to.value.trim().is_empty()) else {
        let error = Diagnostic::error(Code::Config, "this target does not say where it is")
            .at(&config.source, name.span);
        return Err(
            error.hint(r#"add to = "me@example.org:/srv/www/game", or a folder on this computer"#)
        );
    };
    let address = address(root, config, to).map_err(|error| error.at(&config.source, to.span))?;
    let (name, ssh) = (name.value.clone(), ssh.clone());
    Ok(Target {
        name,
        address,
        ssh,
        keeps_retired: *keeps_retired,
        timeout: *timeout,
        project: root.to_owned(),
    })
}

/// As for rsync, a colon before the first slash ends a host's name.
fn address(root: &Path, config: &Config, to: &Setting<String>) -> Result<Address> {
    let text = &to.value;
    let after_brackets = text
        .find("]:")
        .filter(|&at| !text[..at].contains('/'))
        .map(|at| at + 1);
    let colon = after_brackets.or_else(|| {
        text.find(':')
            .filter(|&at| !text[..at].contains('/') && !Path::new(text).is_absolute())
    });
    let Some((login, folder)) = colon.map(|at| (&text[..at], &text[at + 1..])) else {
        let folder = safe_output(
            root,
            config,
            Some(&root.join(ConfigPath::from(to.clone()).path)),
        )?;
        let site = safe_output(root, config, None)?;
        if folder.starts_with(&site) || site.starts_with(&folder) {
            return Err(Diagnostic::error(
                Code::UnsafeOutput,
                "this target overlaps the site's own folder",
            )
            .hint("choose a folder apart from it"));
        }
        return Ok(Address::Local(folder));
    };
    let is_drive = matches!(login.as_bytes(), [letter] if letter.is_ascii_alphabetic() && (folder.starts_with('\\') || (letter.is_ascii_uppercase() && folder.starts_with('/'))));
    if is_drive {
        return Err(Diagnostic::error(
            Code::Config,
            "this is a Windows path, and this computer has no such drive",
        )
        .hint("name the folder as this computer does, or from the project's folder, as in ../site-copy")
        .hint(format!("for a server named {login}, write user@{login}:folder")));
    }
    let is_allowed = |c: char| c.is_alphanumeric() || "._-+[]:%".contains(c);
    let is_plain =
        |part: &str| !part.is_empty() && !part.starts_with('-') && part.chars().all(is_allowed);
    if !login.split('@').all(is_plain) || folder.starts_with(':') || folder.starts_with("//") {
        return Err(Diagnostic::error(
            Code::Config,
            "this is not an address that advgen can deploy to",
        )
        .hint(
            "write user@host:folder for a server with ssh; start a folder on this computer with ./",
        ));
    }
    Ok(Address::Remote {
        login: login.to_owned(),
        folder: folder.to_owned(),
    })
}
