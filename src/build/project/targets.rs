//! Chooses one of the targets that a project deploys to, and reads its address.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::config::{CONFIG_FILE, Config, ConfigPath, TargetSettings};
use super::guard::safe_output;
use super::settings::Setting;
use crate::support::diagnostic::{Code, Diagnostic, Result, listed};

#[derive(Debug)]
pub(crate) enum Address {
    /// A folder on this computer.
    Local(PathBuf),
    /// A folder that is reached through ssh. `login` is `host` or `user@host`.
    Remote { login: String, folder: String },
}

#[derive(Debug)]
pub(crate) struct Target {
    pub(crate) name: String,
    pub(crate) address: Address,
    /// The command to use in place of plain `ssh`.
    pub(crate) ssh: Option<String>,
    /// Whether pages that the game no longer has stay on the target.
    pub(crate) keeps_retired: bool,
    /// How long a server, or another deploy, may give no sign of life.
    pub(crate) timeout: Duration,
    /// The project's folder, from which relative paths in `ssh` start.
    pub(crate) project: PathBuf,
}

/// Gives the target with this name or, without a name, the only target.
pub(super) fn choose(root: &Path, config: &Config, name: Option<&str>) -> Result<Target> {
    let settings = find_settings(&config.targets, name)?;
    let Some(to) = settings
        .to
        .as_ref()
        .filter(|to| !to.value.trim().is_empty())
    else {
        let error = Diagnostic::error(Code::Config, "this target does not say where it is")
            .at(&config.source, settings.name.span)
            .hint(r#"add to = "me@example.org:/srv/www/game", or a folder on this computer"#);
        return Err(error);
    };
    let address =
        read_address(root, config, to).map_err(|error| error.at(&config.source, to.span))?;
    Ok(Target {
        name: settings.name.value.clone(),
        address,
        ssh: settings.ssh.clone(),
        keeps_retired: settings.keeps_retired,
        timeout: settings.timeout,
        project: root.to_owned(),
    })
}

fn find_settings<'a>(
    targets: &'a [TargetSettings],
    name: Option<&str>,
) -> Result<&'a TargetSettings> {
    if targets.is_empty() {
        return Err(config_error("there is nowhere to deploy to").hint(
            r#"add a heading like [deploy.web], and under it to = "me@example.org:/srv/www/game""#,
        ));
    }
    let names = targets.iter().map(|target| target.name.value.as_str());
    let Some(name) = name else {
        if let [only] = targets {
            return Ok(only);
        }
        return Err(config_error("there are several targets, so name one")
            .hint(format!("they are {}", listed(names))));
    };
    for target in targets {
        if target.name.value.eq_ignore_ascii_case(name) {
            return Ok(target);
        }
    }
    Err(config_error(&format!("there is no target named `{name}`")).suggest(name, names))
}

/// An error about the settings as a whole.
fn config_error(message: &str) -> Diagnostic {
    Diagnostic::error(Code::Config, message).in_file(CONFIG_FILE)
}

fn read_address(root: &Path, config: &Config, to: &Setting<String>) -> Result<Address> {
    let text = &to.value;
    let colon = find_colon_after_host(text);
    refuse_other_home(&text[colon.map_or(0, |colon| colon + 1)..])?;
    match colon {
        Some(colon) => remote_address(&text[..colon], &text[colon + 1..]),
        None => local_address(root, config, to),
    }
}

/// Only a shell knows `~user`, and a server may have none, or no such user. It would then take the
/// word for the name of a new folder.
fn refuse_other_home(folder: &str) -> Result<()> {
    let first = folder.split(['/', '\\']).next().unwrap_or_default();
    if first == "~" || !first.starts_with('~') {
        return Ok(());
    }
    let message = format!("advgen cannot tell which folder `{first}` is");
    Err(Diagnostic::error(Code::Config, message)
        .hint("write the folder's whole path; for the home folder of the login itself, write ~/")
        .hint(format!(
            "for a folder that really has that name, write ./{first}"
        )))
}

/// Finds the colon that ends a host's name. As for rsync, it must come before the first slash.
fn find_colon_after_host(address: &str) -> Option<usize> {
    let before_slash = address.split('/').next().unwrap_or_default();
    // An IPv6 address has colons of its own, and is written in brackets.
    if let Some(bracket) = before_slash.find("]:") {
        return Some(bracket + 1);
    }
    // On Windows, an absolute path has a colon after the letter of its drive.
    if Path::new(address).is_absolute() {
        return None;
    }
    before_slash.find(':')
}

fn local_address(root: &Path, config: &Config, to: &Setting<String>) -> Result<Address> {
    let path = root.join(ConfigPath::from(to.clone()).path);
    let folder = safe_output(root, config, Some(&path))?;
    let site = safe_output(root, config, None)?;
    if folder.starts_with(&site) || site.starts_with(&folder) {
        let message = "this target overlaps the site's own folder";
        let hint = "choose a folder apart from it";
        return Err(Diagnostic::error(Code::UnsafeOutput, message).hint(hint));
    }
    Ok(Address::Local(folder))
}

fn remote_address(login: &str, folder: &str) -> Result<Address> {
    if is_windows_path(login, folder) {
        let message = "this is a Windows path, and this computer has no such drive";
        let folder_hint = "name the folder as this computer does, or from the project's folder, \
                           as in ../site-copy";
        let server_hint = format!("for a server named {login}, write user@{login}:folder");
        return Err(Diagnostic::error(Code::Config, message)
            .hint(folder_hint)
            .hint(server_hint));
    }
    // `host::module` and `scheme://host` name servers that are not reached through ssh.
    let is_other_protocol = folder.starts_with(':') || folder.starts_with("//");
    if is_other_protocol || !login.split('@').all(is_plain_name) {
        let message = "this is not an address that advgen can deploy to";
        let hint =
            "write user@host:folder for a server with ssh; start a folder on this computer with ./";
        return Err(Diagnostic::error(Code::Config, message).hint(hint));
    }
    Ok(Address::Remote {
        login: login.to_owned(),
        folder: folder.to_owned(),
    })
}

/// Whether the text before and after a colon is a path like `c:\site` or `C:/site`. With a small
/// letter and a slash, as in `c:/site`, the letter is taken for the name of a server.
fn is_windows_path(before_colon: &str, after_colon: &str) -> bool {
    let [letter] = before_colon.as_bytes() else {
        return false;
    };
    if after_colon.starts_with('\\') {
        letter.is_ascii_alphabetic()
    } else {
        after_colon.starts_with('/') && letter.is_ascii_uppercase()
    }
}

/// Whether the name of a user or a host is safe to give to ssh. A name that starts with a dash
/// would be taken for an option.
fn is_plain_name(name: &str) -> bool {
    let is_allowed = |c: char| c.is_alphanumeric() || "._-+[]:%".contains(c);
    !name.is_empty() && !name.starts_with('-') && name.chars().all(is_allowed)
}
