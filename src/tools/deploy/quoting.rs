//! Spells paths as rsync and a server's shell need them, and reads the names that rsync prints.

use std::ffi::OsString;
use std::fmt::Display;
use std::path::Path;

/// The argument for the contents of a local folder. To rsync, a final slash means the contents and
/// not the folder itself.
pub(super) fn contents_of(folder: &Path) -> OsString {
    // rsync would take a drive letter for a host. Its builds for Windows, from Cygwin and from
    // MSYS2, both know drives as folders of `/proc/cygdrive`.
    if cfg!(windows)
        && let Some(path) = folder.to_str()
        && let Some((drive, rest)) = path.split_once(":\\")
    {
        let drive = drive.to_lowercase();
        let rest = rest.replace('\\', "/");
        return format!("/proc/cygdrive/{drive}/{rest}/").into();
    }
    let mut path = folder.as_os_str().to_owned();
    path.push("/");
    path
}

/// The argument for the contents of a folder on a server. The folder is spelt so that it is one
/// word to the server's shell, and cannot be taken for an option. rsync's own quoting differs from
/// version to version, so `runner.rs` turns it off.
pub(super) fn remote_contents_of(login: &str, folder: &str) -> OsString {
    // A login starts in the home folder, so a path from there needs no `~`.
    let folder = match folder {
        "~" => "",
        _ => folder.strip_prefix("~/").unwrap_or(folder),
    };
    let start = if folder.starts_with('/') { "" } else { "./" };
    let quoted = quote_for_shell(folder.trim_end_matches('/'));
    format!("{login}:{start}{quoted}/").into()
}

/// A server may run `rrsync`, the restricted rsync, in place of a shell, and that knows backslashes
/// but no quotes. So quotes are used only for a new line, which a backslash cannot escape.
fn quote_for_shell(path: &str) -> String {
    let mut quoted = String::new();
    for character in path.chars() {
        let is_plain = character.is_ascii_alphanumeric()
            || !character.is_ascii()
            || matches!(character, '/' | '.' | '_' | '-');
        if is_plain {
            quoted.push(character);
        } else if character == '\n' {
            quoted.push_str("'\n'");
        } else {
            quoted.push('\\');
            quoted.push(character);
        }
    }
    quoted
}

/// The entries of a list for `--files-from`. Each starts with `./`, without which a name that
/// starts with `#` or `;` would be a comment.
pub(super) fn file_list(files: impl IntoIterator<Item: Display>) -> impl Iterator<Item = String> {
    files.into_iter().map(|file| format!("./{file}"))
}

/// Reads a name from rsync's output, where a control character is `\#` and three octal digits.
/// With `--8-bit-output`, which every listing has, rsync escapes no other character.
pub(super) fn unescape_name(printed: &str) -> String {
    const ESCAPE: &str = "\\#";
    let mut parts = printed.split(ESCAPE);
    let mut name = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        if let Some((digits, rest)) = part.split_at_checked(3)
            && let Ok(byte) = u8::from_str_radix(digits, 8)
        {
            name.push(char::from(byte));
            name.push_str(rest);
        } else {
            name.push_str(ESCAPE);
            name.push_str(part);
        }
    }
    name
}
