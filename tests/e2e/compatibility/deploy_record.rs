//! A deploy trusts the record and the stamp of the release, and sends only what differs.
//!
//! A dry run for a folder on this computer starts no rsync, so most of this needs none.

use std::collections::BTreeSet;

use insta::assert_snapshot;
use serde_json::{Value, json};

use super::{TARGET, released_game};
use crate::support::{Game, age, text, touched, tree};

/// The site's files that the target lacks or holds with other bytes. Expecting these, and not a fixed
/// list, keeps the fixture useful when a release changes the markup.
fn outdated(game: &Game) -> BTreeSet<String> {
    game.build();
    let target = tree(&game.path(TARGET));
    let files = game
        .site()
        .into_iter()
        .filter(|(path, _)| !path.ends_with('/') && path != ".advgen-site");
    files
        .filter(|(path, bytes)| target.get(path) != Some(bytes))
        .map(|(path, _)| path)
        .collect()
}

#[track_caller]
fn deploy(game: &Game, flags: &[&str]) -> Value {
    let report = game.json(&[&["deploy"], flags].concat());
    assert_eq!(
        json!([report["ok"], report["full"]]),
        json!([true, false]),
        "{report}"
    );
    report
}

fn files(list: &Value) -> BTreeSet<String> {
    serde_json::from_value(list.clone()).unwrap()
}

/// Rewords the hut, and gives the pages that show it.
fn reword(game: &Game) -> BTreeSet<String> {
    game.replace("levels/2-bank.adv", "Nets hang", "Oars hang");
    let target = tree(&game.path(TARGET)).into_iter();
    let pages = BTreeSet::from_iter(
        target
            .filter(|file| text(&file.1).contains("Nets hang"))
            .map(|file| file.0),
    );
    assert!(pages.len() > 1, "{pages:?}");
    pages
}

#[test]
fn the_unchanged_game_has_nothing_to_send() {
    let game = released_game();
    let report = deploy(&game, &["--dry-run"]);
    assert_eq!(
        (files(&report["uploads"]), &report["removals"]),
        (outdated(&game), &json!([]))
    );
    // Only a deliberate change of the markup or of the world's sentences may raise this count.
    assert_snapshot!(report["uploaded"], @"21");
}

#[test]
fn one_edit_has_only_its_pages_to_send() {
    let game = released_game();
    let wanted = &outdated(&game) | &reword(&game);
    let report = deploy(&game, &["--dry-run"]);
    assert_eq!(
        (files(&report["uploads"]), &report["removals"]),
        (wanted, &json!([]))
    );
}

#[test]
fn the_record_tells_which_files_were_kept_and_which_are_retired() {
    let game = released_game();
    game.replace("advgen.toml", "keep-retired = true", "");
    game.replace("levels/1-gate.adv", "(add decoy)", "");
    let report = deploy(&game, &["--dry-run"]);
    let (site, mut gone) = (game.site(), BTreeSet::from(["retired.txt".to_owned()]));
    let ours = tree(&game.path(TARGET))
        .into_iter()
        .filter(|file| text(&file.1).contains("The Ferry"));
    gone.extend(
        ours.map(|file| file.0)
            .filter(|path| !site.contains_key(path)),
    );
    assert!(gone.len() > 1, "{gone:?}");
    assert_eq!(
        (files(&report["removals"]), &report["retired"]),
        (gone.clone(), &json!(gone.len() - 1))
    );
}

#[test]
#[ignore = "needs rsync"]
fn a_real_deploy_writes_only_the_edited_pages() {
    let game = released_game();
    let wanted = &outdated(&game) | &reword(&game);
    age(&game.path(TARGET));
    assert_eq!(deploy(&game, &[])["uploaded"], wanted.len());
    let written = touched(&game.path(TARGET))
        .into_iter()
        .filter(|file| !file.starts_with(".advgen"));
    assert_eq!(
        (written.collect(), outdated(&game)),
        (wanted, BTreeSet::new())
    );
    assert_eq!(deploy(&game, &[])["uploaded"], 0);
}
