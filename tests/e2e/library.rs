//! A game in memory, through the library's public surface alone.

use advgen::{Diagnostic, Game, Severity, State};
use serde_json::{Value, json};

use crate::support;

const HOUSE: [(&str, &str); 2] = [
    (
        "levels/1-hall.adv",
        r#"(number knocks 0 2)
(room hall ("A <b>bare</b> hall.") "A" (link "bell" (add rung)) "hangs here."
  (when (< knocks 2) ("Knock" (inc knocks) (say "That makes" (show knocks) ".")))
  (when (carried lamp) ("Leave" (go garden))) ("Jump" (go pit)))
(item lamp (name "brass lamp") (in hall))"#,
    ),
    (
        "levels/2-outside.adv",
        "(garden (\"Sun.\"))\n(pit (\"Mud.\"))\n(attic (\"Dust.\"))",
    ),
];

fn one_level(text: &str) -> Game {
    Game::compile([("game.adv", text)]).unwrap()
}

#[track_caller]
fn follow(game: &Game, state: &State, label: &str) -> (State, Option<String>) {
    let links = game.view(state).unwrap().links;
    let link = links
        .iter()
        .position(|link| link == label)
        .unwrap_or_else(|| panic!("{links:?}"));
    game.step(state, link).unwrap()
}

fn as_json(diagnostics: &[Diagnostic]) -> Value {
    let one = |it: &Diagnostic| {
        json!({
            "code": it.code(), "severity": it.severity(), "message": it.message(), "file": it.file(),
            "line": it.line(), "column": it.column(), "hints": it.hint_texts(), "route": it.route(),
        })
    };
    diagnostics.iter().map(one).collect()
}

/// The diagnostics of `advgen check` on the same levels. The library has no settings file to point into,
/// and gives a route by its words alone.
fn checked_on_disk(levels: &[(&str, &str)], wins: &[&str]) -> Value {
    let project = support::Game::blank();
    project.write("advgen.toml", format!("[endings]\nwin = {wins:?}"));
    levels
        .iter()
        .for_each(|(name, text)| project.write(name, text));
    let mut diagnostics = project.json(&["check"])["diagnostics"].take();
    for it in diagnostics
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .filter(|it| it["file"] == "advgen.toml")
    {
        (it["file"], it["line"], it["column"]) = Default::default();
    }
    for it in diagnostics.as_array_mut().unwrap() {
        it.as_object_mut()
            .unwrap()
            .retain(|key, _| key != "commands" && key != "shortest");
    }
    diagnostics
}

#[test]
fn a_game_is_played_by_its_links() {
    let game = Game::compile(HOUSE).unwrap();
    let (start, page) = (game.start(), game.view(&game.start()).unwrap());
    assert_eq!([page.vertex, page.heading], ["hall", "Hall"]);
    assert_eq!(
        support::on_one_line(&page.text),
        "A <b>bare</b> hall. A bell hangs here."
    );
    assert_eq!(page.items, ["a brass lamp"]);
    assert_eq!(page.links, ["bell", "Knock", "Jump", "Take the brass lamp"]);

    let (knocked, message) = follow(&game, &start, "Knock");
    assert_eq!(support::on_one_line(&message.unwrap()), "That makes 1.");
    assert_ne!(knocked, start);
    assert_eq!(follow(&game, &start, "Knock").0, knocked);
    let (outside, message) = follow(
        &game,
        &follow(&game, &knocked, "Take the brass lamp").0,
        "Leave",
    );
    let page = game.view(&outside).unwrap();
    assert_eq!(
        (page.vertex.as_str(), page.links.len(), message),
        ("garden", 0, None)
    );
}

#[test]
fn threads_can_share_a_game() {
    let game = Game::compile(HOUSE).unwrap();
    let page = std::thread::scope(|scope| scope.spawn(|| game.view(&game.start())).join().unwrap());
    assert_eq!(page, game.view(&game.start()));
}

#[test]
fn a_bad_index_and_a_state_of_another_game_are_errors() {
    let (game, other) = (Game::compile(HOUSE).unwrap(), one_level("(cell ())"));
    let error = game.step(&game.start(), 4).unwrap_err();
    assert_eq!(
        error.to_string(),
        "there is no link 4: the page has 4 links"
    );
    let (foreign, _) = follow(&game, &game.start(), "Jump");
    for error in [
        error,
        other.view(&foreign).unwrap_err(),
        other.step(&foreign, 0).unwrap_err(),
    ] {
        assert_eq!(
            (error.code().as_str(), error.file()),
            ("bad-argument", None)
        );
    }
}

#[test]
fn a_game_that_does_not_compile_gives_the_errors_of_the_command_line() {
    let levels = [
        ("levels/a.adv", "(hall ()\n  (\"Out\" (goo yard)))"),
        ("levels/b.adv", "(yard (\"Mud.\")"),
    ];
    let errors = Game::compile(levels).unwrap_err();
    assert_eq!(as_json(&errors), checked_on_disk(&levels, &[]));
    let first = &errors[0];
    assert_eq!(
        (first.code().as_str(), first.severity()),
        ("unknown-action", Severity::Error)
    );
    assert_eq!(
        (first.file(), first.line(), errors.len()),
        (Some("levels/a.adv"), Some(2), 2)
    );
    assert_eq!(
        Game::compile([("", ""); 0]).unwrap_err()[0].code(),
        "no-vertex"
    );
}

#[test]
fn errors_that_only_play_reveals_come_from_stepping_viewing_and_checking() {
    let game = one_level(
        r#"(number n 0 1) (hall () ("Out" (go yart)) ("Up" (set n (+ n 2))) ("In" (go well)))
           (well () (show (div 1 n))) (yard ())"#,
    );
    let start = game.start();
    assert_eq!(
        [0, 1].map(|link| game.step(&start, link).unwrap_err().code()),
        ["missing-vertex", "out-of-range"]
    );
    assert_eq!(
        game.view(&follow(&game, &start, "In").0)
            .unwrap_err()
            .code(),
        "division-by-zero"
    );
    let codes = Vec::from_iter(game.check(&[]).iter().map(Diagnostic::code));
    assert_eq!(
        codes,
        ["missing-vertex", "out-of-range", "division-by-zero"]
    );
}

#[test]
fn a_check_gives_what_the_command_line_gives() {
    let game = Game::compile(HOUSE).unwrap();
    for (wins, code) in [
        (&[][..], "never-tested"),
        (&["Garden"], "dead-end"),
        (&["attic"], "unwinnable"),
        (&["garden", "gardn"], "missing-vertex"),
        (&[""], "missing-vertex"),
    ] {
        let found = game.check(wins);
        assert!(
            found.iter().any(|it| it.code() == code),
            "{wins:?}: {found:#?}"
        );
        if wins != [""] {
            assert_eq!(as_json(&found), checked_on_disk(&HOUSE, wins), "{wins:?}");
        }
    }
    assert_eq!(
        game.check(&["gardn"])[0].hint_texts(),
        ["did you mean `garden`?"]
    );
    let dead_end = game
        .check(&["garden"])
        .into_iter()
        .find(|it| it.code() == "dead-end")
        .unwrap();
    assert_eq!(dead_end.route().unwrap(), ["Jump"]);
}
