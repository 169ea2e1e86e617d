//! What a deploy sends, in what order, and how it words a failure. None of this needs rsync.

use std::collections::BTreeSet;
use std::time::Duration;

use super::failure::{Failure, describe};
use super::{Changes, Files};
use crate::build::project::{Address, Target};
use crate::output::site::{Checksum, Manifest};

/// Each word is a path, with its content after any `=`.
fn files(words: &str) -> Files {
    let file = |word: &str| {
        let (path, content) = word.split_once('=').unwrap_or((word, ""));
        (path.to_owned(), Checksum::of(content.as_bytes()))
    };
    words.split_whitespace().map(file).collect()
}

fn plan(changes: &Changes) -> String {
    let removals = Vec::from_iter(changes.removals.iter().cloned());
    Vec::from_iter(
        changes
            .uploads
            .iter()
            .chain([&removals])
            .map(|phase| phase.join(" ")),
    )
    .join("|")
}

#[test]
fn new_files_go_first_then_changed_ones_then_the_index_and_removals_last() {
    let (held, wanted) = (
        files("index.html same old a=1 z=1"),
        files("index.html=2 same new a=2 z=2"),
    );
    let mut changes = Changes::between(&held, &BTreeSet::new(), &wanted, |_| false);
    assert_eq!(plan(&changes), "new|a z|index.html|old");
    changes.count_as_new(|file| file == "z");
    assert_eq!(plan(&changes), "new z|a|index.html|old");
    assert_eq!(
        plan(&Changes::between(
            &wanted,
            &BTreeSet::new(),
            &wanted,
            |_| false
        )),
        "|||"
    );
}

#[test]
fn a_kept_file_is_retired_once_and_is_not_new_when_it_returns() {
    let kept = BTreeSet::from(["earlier".to_owned(), "back".to_owned()]);
    let changes = Changes::between(&files("now"), &kept, &files("back"), |_| true);
    assert_eq!(plan(&changes), "|back||");
    assert_eq!(
        (Vec::from_iter(changes.retired), changes.kept.len()),
        (vec!["now".to_owned()], 2)
    );
    assert_eq!(
        plan(&Changes::between(&files(""), &kept, &files(""), |_| false)),
        "|||back earlier"
    );
}

#[test]
fn a_file_renamed_by_letter_case_is_removed_first_and_then_sent() {
    // A target that ignores case reports both names as present.
    let (held, wanted) = (files("Art/Fox.png art/fox.png"), files("art/fox.png"));
    assert_eq!(
        plan(&Changes::between(&held, &BTreeSet::new(), &wanted, |_| {
            false
        })),
        "art/fox.png|||Art/Fox.png"
    );
    let is_obstacle = Manifest {
        files: wanted.into_keys().collect(),
        ..Manifest::default()
    }
    .obstacles();
    let old = [
        "Art/Fox.png",
        "ART",
        "art/fox.png/inner",
        "art/fox.svg",
        "ar",
    ];
    assert_eq!(old.map(is_obstacle), [true, true, true, false, false]);
}

#[test]
fn a_failure_is_named_whatever_a_banner_says_before_it() {
    const BANNER: &str =
        "****\nIdle sessions are timed out.\nPermission denied to all but staff.\n****\n";
    const CLOSED: &str = "rsync: connection unexpectedly closed (0 bytes received so far) [sender]";
    let target = Target {
        name: "web".to_owned(),
        address: Address::Local("www".into()),
        ssh: None,
        keeps_retired: false,
        timeout: Duration::ZERO,
        project: ".".into(),
    };
    for (said, cause) in [
        (
            "me@host: Permission denied (publickey).",
            "refused the login",
        ),
        ("Host key verification failed.", "key is unknown"),
        (
            "ssh: connect to host host port 22: Connection refused",
            "cannot be reached",
        ),
        ("zsh:1: command not found: rsync", "has no rsync"),
        ("bash: line 1: rsync: command not found", "has no rsync"),
        ("sh: 1: rsync: not found", "has no rsync"),
        ("fish: Unknown command: rsync", "has no rsync"),
        (
            "/usr/bin/rrsync error: sending to read-only server is not allowed",
            "restricts this key",
        ),
        (
            "[sender] io timeout after 60 seconds -- exiting",
            "did not answer",
        ),
        (
            "protocol version mismatch -- is your shell clean?",
            "prints something",
        ),
        (
            "rsync: [receiver] write failed on \"a\": No space left on device (28)",
            "disk is full",
        ),
        (
            "rsync: [receiver] mkstemp \".a.x\" failed: Permission denied (13)",
            "permission denied",
        ),
        (CLOSED, "connection broke"),
    ] {
        let error = describe(
            &target,
            &Failure::Exited(format!("{BANNER}{said}\n{CLOSED}\n")),
        );
        assert!(
            error.message.contains(cause) && error.hints[1] == format!("rsync said: {said}"),
            "{error:?}"
        );
    }
}
