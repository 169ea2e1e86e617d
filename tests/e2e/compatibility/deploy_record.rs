//! A deploy trusts the record and the stamp of a release, and sends only what differs. Release
//! 0.1.0 wrote version 1 of the record, and the release from commit 5e28e1e wrote version 2.
//!
//! A dry run for a folder on this computer starts no rsync, so most of these tests need none.

use std::collections::BTreeSet;

use insta::assert_snapshot;
use serde_json::{Value, json};

use super::fixtures::{RELEASE_0_1_0, RELEASE_5E28E1E, TARGET, is_folder};
use crate::support::{Game, age, assert_mentions, text, touched, tree};

/// The site's files that the target lacks or holds with other bytes. The tests expect these, and
/// not a fixed list, so that a fixture stays useful when a later release changes the markup.
fn outdated_files(game: &Game) -> BTreeSet<String> {
    game.build();
    let target = tree(&game.path(TARGET));
    game.site()
        .into_iter()
        .filter(|(path, _)| !is_folder(path) && path != ".advgen-site")
        .filter(|(path, bytes)| target.get(path) != Some(bytes))
        .map(|(path, _)| path)
        .collect()
}

fn target_files_saying(game: &Game, words: &str) -> BTreeSet<String> {
    tree(&game.path(TARGET))
        .into_iter()
        .filter(|(_, bytes)| text(bytes).contains(words))
        .map(|(path, _)| path)
        .collect()
}

/// Runs a deploy that must succeed, and must believe the record in place of comparing every file.
#[track_caller]
fn deploy_by_record(game: &Game, flags: &[&str]) -> Value {
    let report = game.json(&[&["deploy"], flags].concat());
    assert_eq!(report["ok"], true, "{report}");
    assert_eq!(report["full"], false, "{report}");
    report
}

fn file_set(list: &Value) -> BTreeSet<String> {
    serde_json::from_value(list.clone()).unwrap()
}

/// Rewords the hut in the game of release 0.1.0, and returns the files that a deploy must send.
fn reword_hut(game: &Game) -> BTreeSet<String> {
    let mut to_send = outdated_files(game);
    game.replace("levels/2-bank.adv", "Nets hang", "Oars hang");
    let hut_pages = target_files_saying(game, "Nets hang");
    assert!(hut_pages.len() > 1, "{hut_pages:?}");
    to_send.extend(hut_pages);
    to_send
}

#[test]
fn the_unchanged_game_has_nothing_to_send() {
    let game = RELEASE_0_1_0.deployed_game();
    let report = deploy_by_record(&game, &["--dry-run"]);
    assert_eq!(file_set(&report["uploads"]), outdated_files(&game));
    assert_eq!(report["removals"], json!([]));
    // Only a deliberate change of the markup or of the world's sentences may raise this count.
    assert_snapshot!(report["uploaded"], @"21");
}

#[test]
fn one_edit_has_only_its_pages_to_send() {
    let game = RELEASE_0_1_0.deployed_game();
    let to_send = reword_hut(&game);
    let report = deploy_by_record(&game, &["--dry-run"]);
    assert_eq!(file_set(&report["uploads"]), to_send);
    assert_eq!(report["removals"], json!([]));
}

#[test]
fn the_record_tells_which_files_were_kept_and_which_are_retired() {
    let game = RELEASE_0_1_0.deployed_game();
    game.replace("advgen.toml", "keep-retired = true", "");
    game.replace("levels/1-gate.adv", "(add decoy)", "");
    let report = deploy_by_record(&game, &["--dry-run"]);

    let site = game.site();
    let mut retired_pages = target_files_saying(&game, "The Ferry");
    retired_pages.retain(|path| !site.contains_key(path));
    assert!(!retired_pages.is_empty());
    assert_eq!(report["retired"], retired_pages.len());

    let mut removals = retired_pages;
    removals.insert("retired.txt".to_owned());
    assert_eq!(file_set(&report["removals"]), removals);
}

#[test]
#[ignore = "needs rsync"]
fn a_real_deploy_writes_only_the_edited_pages() {
    let game = RELEASE_0_1_0.deployed_game();
    let to_send = reword_hut(&game);
    age(&game.path(TARGET));
    assert_eq!(deploy_by_record(&game, &[])["uploaded"], to_send.len());
    assert_eq!(files_written(&game), to_send);
    assert_eq!(outdated_files(&game), BTreeSet::new());
    assert_eq!(deploy_by_record(&game, &[])["uploaded"], 0);
}

/// The files of the target that were written since it was aged, other than advgen's hidden files.
fn files_written(game: &Game) -> BTreeSet<String> {
    touched(&game.path(TARGET))
        .into_iter()
        .filter(|file| !file.starts_with(".advgen"))
        .collect()
}

#[test]
fn over_a_version_2_record_the_unchanged_game_has_no_page_to_send_and_no_warning() {
    let game = RELEASE_5E28E1E.deployed_game();
    let report = deploy_by_record(&game, &["--dry-run"]);
    assert_eq!(file_set(&report["uploads"]), outdated_files(&game));
    assert_eq!(report["removals"], json!([]));
    assert_eq!(report["diagnostics"], json!([]));
    // Only a deliberate change of the markup or of the world's sentences may add a page to these.
    assert_eq!(report["uploads"], json!(["advgen.css"]));
}

#[test]
#[ignore = "needs rsync"]
fn over_a_version_2_record_a_real_deploy_rewrites_no_file_that_is_right() {
    let game = RELEASE_5E28E1E.deployed_game();
    let to_send = outdated_files(&game);
    age(&game.path(TARGET));
    assert_eq!(deploy_by_record(&game, &[])["uploaded"], to_send.len());
    assert_eq!(files_written(&game), to_send);
}

/// Adds a form to the game's last vertex, where the release had forgotten every variable, and
/// returns the diagnostics of a deploy over the release's record.
fn diagnostics_after_adding(form: &str) -> Vec<Value> {
    const ROAD: &str = r#"("The road home.")"#;
    let game = RELEASE_5E28E1E.deployed_game();
    game.replace("levels/2-loft.adv", ROAD, &format!("{ROAD} {form}"));
    let report = deploy_by_record(&game, &["--dry-run", "--break-bookmarks"]);
    report["diagnostics"].as_array().unwrap().clone()
}

#[track_caller]
fn assert_bookmarks_change(form: &str, words: &str) {
    let diagnostics = diagnostics_after_adding(form);
    assert_eq!(diagnostics.len(), 1, "{diagnostics:?}");
    assert_eq!(diagnostics[0]["code"], "changed-bookmarks");
    assert_mentions(&diagnostics[0]["message"], words);
}

#[test]
fn a_version_2_record_tells_that_bookmarks_lack_an_enum() {
    assert_bookmarks_change(
        r#"(when (= sails turning) "The sails creak.")"#,
        "at `road` do not record `sails`",
    );
}

#[test]
fn a_version_2_record_tells_that_bookmarks_lack_a_count_of_visits() {
    assert_bookmarks_change(
        r#"(when (> (visits pond) 0) "Your boots are wet.")"#,
        "at `loft`, `window` and `road` do not record the visits to `pond`",
    );
}

#[test]
fn a_version_2_record_tells_that_bookmarks_lack_the_place_of_an_item() {
    assert_bookmarks_change(
        r#"(when (carried sack) "The sack is heavy.")"#,
        "at `loft`, `window` and `road` do not record `sack`",
    );
}

#[test]
fn a_version_2_record_gives_no_warning_for_an_edit_that_keeps_what_bookmarks_mean() {
    let diagnostics = diagnostics_after_adding(r#"("Rest" (say "You sit on a stile."))"#);
    assert_eq!(diagnostics, Vec::<Value>::new());
}
