//! What a deploy sends, in what order, and how it words a failure. None of this needs rsync.

use std::collections::BTreeSet;
use std::time::Duration;

use super::changes::Changes;
use super::failure::Failure;
use super::record::Files;
use crate::build::project::{Address, Target};
use crate::output::site::{Checksum, Manifest};

/// Each word is a path, with the file's content after any `=`.
fn files(words: &str) -> Files {
    let mut files = Files::new();
    for word in words.split_whitespace() {
        let (path, content) = word.split_once('=').unwrap_or((word, ""));
        files.insert(path.to_owned(), Checksum::of(content.as_bytes()));
    }
    files
}

/// The changes for a target that keeps no retired files.
fn changes_between(held: &Files, wanted: &Files) -> Changes {
    Changes::between(held, &BTreeSet::new(), wanted, |_| false)
}

/// Spells changes as `NEW|CHANGED|INDEX|REMOVED`.
fn phases(changes: &Changes) -> String {
    let mut phases = changes.uploads.to_vec();
    phases.push(changes.removals.iter().cloned().collect());
    let spelt: Vec<String> = phases.iter().map(|files| files.join(" ")).collect();
    spelt.join("|")
}

#[test]
fn new_files_go_first_then_changed_ones_then_the_index_and_removals_last() {
    let held = files("index.html same old a=1 z=1");
    let wanted = files("index.html=2 same new a=2 z=2");
    let mut changes = changes_between(&held, &wanted);
    assert_eq!(phases(&changes), "new|a z|index.html|old");
    changes.count_as_new(|file| file == "z");
    assert_eq!(phases(&changes), "new z|a|index.html|old");
    assert_eq!(phases(&changes_between(&wanted, &wanted)), "|||");
}

#[test]
fn a_kept_file_is_retired_once_and_is_not_new_when_it_returns() {
    let kept = BTreeSet::from(["earlier".to_owned(), "back".to_owned()]);
    let keeping = Changes::between(&files("now"), &kept, &files("back"), |_| true);
    assert_eq!(phases(&keeping), "|back||");
    assert_eq!(keeping.retired, BTreeSet::from(["now".to_owned()]));
    assert_eq!(keeping.kept.len(), 2);

    let removing = Changes::between(&files(""), &kept, &files(""), |_| false);
    assert_eq!(phases(&removing), "|||back earlier");
}

#[test]
fn a_file_renamed_by_letter_case_is_removed_first_and_then_sent() {
    // A target that ignores case reports both names as present.
    let held = files("Art/Fox.png art/fox.png");
    let wanted = files("art/fox.png");
    let changes = changes_between(&held, &wanted);
    assert_eq!(phases(&changes), "art/fox.png|||Art/Fox.png");

    let manifest = Manifest {
        files: wanted.into_keys().collect(),
        ..Manifest::default()
    };
    let is_obstacle = manifest.obstacles();
    for old_file in ["Art/Fox.png", "ART", "art/fox.png/inner"] {
        assert!(is_obstacle(old_file), "{old_file}");
    }
    for old_file in ["art/fox.svg", "ar"] {
        assert!(!is_obstacle(old_file), "{old_file}");
    }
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
    let cases = [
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
    ];
    for (said, cause) in cases {
        let failure = Failure::Exited(format!("{BANNER}{said}\n{CLOSED}\n"));
        let error = failure.describe(&target);
        assert!(error.message.contains(cause), "{error:?}");
        assert_eq!(error.hints[1], format!("rsync said: {said}"));
    }
}
