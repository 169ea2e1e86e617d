//! A deploy of pages stops before it gives an old address another meaning.

use super::cases::CASES;
use super::game_of;
use crate::support::host::{Host, deploy};
use crate::support::{Game, assert_mentions, assert_same, tree};

pub(super) fn publish(game: &Game) -> Host {
    let host = Host::new("www", &[]);
    game.write(
        "advgen.toml",
        game.read("advgen.toml") + &host.settings("web", None),
    );
    deploy(game, &[]);
    host
}

#[test]
#[ignore = "needs rsync"]
fn each_edit_of_the_table_keeps_what_addresses_mean_or_stops_the_deploy() {
    let mut wrong = Vec::new();
    for case in CASES {
        let game = case.game();
        let host = publish(&game);
        let before = tree(&host.root());
        case.edit(&game);
        let report = game.json(&["deploy"]);
        let errors = report["diagnostics"].to_string();
        if (report["ok"] == true) != case.stop.is_none()
            || !errors.contains(case.stop.unwrap_or_default())
        {
            wrong.push(format!("{}: {errors}", case.name));
        } else if case.stop.is_some() {
            assert_eq!(report["diagnostics"][0]["code"], "changed-bookmarks");
            assert_mentions(errors, "--break-bookmarks");
            assert_same(&tree(&host.root()), &before, case.name);
            let forced = deploy(&game, &["--break-bookmarks"]);
            assert_eq!(forced["diagnostics"][0]["severity"], "warning");
            host.assert_holds(&game, case.name);
        }
    }
    assert_eq!(wrong.join("\n"), "");
}

#[test]
#[ignore = "needs rsync"]
fn a_short_name_that_passes_to_another_page_stops_the_deploy() {
    let level = r#"(number n 0 150) (a () (show n) (when (< n 150) ("On" (inc n))))"#;
    let game = game_of(level).with_setting("build = { layout = 'flat', name-length = 2 }");
    let _host = publish(&game);
    game.replace("levels/game.adv", "(a ()", "(b ()");
    assert_mentions(game.json(&["deploy"]), "would open unrelated pages");
}

#[test]
#[ignore = "needs rsync"]
fn a_deploy_says_when_it_has_no_record_to_check_bookmarks_against() {
    let game = game_of(r#"(a () ("On" (go a)))"#);
    let _host = publish(&game);
    assert_eq!(deploy(&game, &[])["bookmarks_checked"], true);
    assert!(game.run(&["clean"]).status.success());
    assert_eq!(deploy(&game, &[])["bookmarks_checked"], false);
}
