//! Dice with no seed: in `play`, in a check, in the player and in the preview.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::support::browser::Browser;
use crate::support::{Diagnostics, Game, assert_mentions, codes, eventually, text};

const TABLE: &str = r#"(number face 0 6)
(table ("A table.")
  ("Throw" (set face (roll 6)) (say "Face" (show face)))
  ("Forget" (go/sel table))
  (when (= face 6) ("Leave" (go street))))
(street ())"#;

/// The faces that some throws give in `play`.
fn throws(game: &Game, flags: &[&str], lines: &str) -> Vec<u32> {
    let output = game.run_with_input(&[&["play"], flags].concat(), lines);
    assert!(output.status.success(), "{output:?}");
    let transcript = text(&output.stdout);
    let faces = transcript
        .lines()
        .filter_map(|line| line.strip_prefix("Face "));
    faces.map(|face| face.parse().unwrap()).collect()
}

#[test]
fn a_seed_gives_the_same_luck_each_time_and_every_face_its_share() {
    let game = Game::new(TABLE);
    let lines = "throw\nforget\n".repeat(600);
    let faces = throws(&game, &["--seed", "7"], &lines);
    assert_eq!(throws(&game, &["--seed", "7"], &lines), faces);
    assert_ne!(throws(&game, &["--seed", "8"], &lines), faces);
    assert_ne!(throws(&game, &[], &lines), throws(&game, &[], &lines));

    let mut counts = BTreeMap::<u32, usize>::new();
    for face in faces {
        *counts.entry(face).or_default() += 1;
    }
    assert_eq!(Vec::from_iter(counts.keys().copied()), [1, 2, 3, 4, 5, 6]);
    assert!(
        counts.values().all(|count| (70..130).contains(count)),
        "{counts:?}"
    );
    assert_eq!(
        throws(&game, &["--chance", "first"], "throw\nthrow"),
        [1, 1]
    );
}

#[test]
fn neither_undo_nor_a_saved_game_throws_a_die_again() {
    let game = Game::new(TABLE);
    let five = "throw\n".repeat(5);
    let first = throws(
        &game,
        &[],
        &format!("save\n{five}{}{five}", "undo\n".repeat(5)),
    );
    assert_eq!(first[..5], first[5..]);
    assert_eq!(throws(&game, &[], &format!("restore\n{five}")), first[..5]);
}

#[test]
fn a_route_records_its_luck() {
    let game = Game::new(
        r#"(gate () (when (< (roll 4) 4) (go ditch))
             ("Gamble" (when (= (+ (roll 6) (roll 6)) 12) (go palace))))
           (ditch ()) (palace ())"#,
    );
    for engine in ["explicit", "symbolic", "backward"] {
        let route = game.json(&["path", "palace", "--engine", engine]);
        assert_eq!(
            route["commands"],
            json!(["0. [rolls 4]", "1. Gamble [rolls 6, 6]"])
        );
        assert_eq!(game.follow(&route)[2]["vertex"], "palace");
    }
}

/// The text of the last page after some lines, with every die on its first face.
fn last_text(level: &str, lines: &str) -> String {
    let output = Game::new(level).run_with_input(&["play", "--json", "--chance", "first"], lines);
    let last = text(&output.stdout).lines().last().unwrap().to_owned();
    let reply: Value = serde_json::from_str(&last).unwrap();
    assert_eq!(reply["ok"], true, "{reply}");
    format!("{} {} {}", reply["vertex"], reply["links"], reply["text"])
}

#[test]
fn a_die_can_stand_in_every_kind_of_link() {
    for (form, lines, wanted) in [
        (r#"(once "Try" (inc n (roll 6)))"#, "try", r#""a" []"#),
        (
            r#"(once "Try" (add tried) (inc n (roll 6)))"#,
            "try",
            r#""a" []"#,
        ),
        (r#"(aside "Try" "Face" (show (roll 6)))"#, "try", "Face 1"),
        (
            r#""A" (link "die" (when (= (roll 2) 1) (go b))) "lies here.""#,
            "die",
            r#""b""#,
        ),
        ("(exits (N b (set n (roll 6))))", "north", "Holds 1"),
        (
            r#"("Try" (set n (roll 6)) (call scene))"#,
            "try\nback",
            r#""a" ["Try"]"#,
        ),
        (
            r#"("Try" (go/sel b) (say "Face" (show (+ 4 (roll 6)))))"#,
            "try",
            "Face 5",
        ),
        (r#"(set n (roll 6)) (go b)"#, "", "Holds 1"),
    ] {
        for keyword in ["", "room"] {
            let level = format!(
                r#"(number n 0 9) ({keyword} a () {form}) ({keyword} b () "Holds" (show n))
                   (scene () ("Back" (return)))"#
            );
            assert_mentions(last_text(&level, lines), wanted);
        }
    }
}

#[test]
fn what_a_writer_is_told() {
    let mut printed = Diagnostics::default();
    printed.record(&Game::new(TABLE), &["build"]);
    let bad_luck = Game::new(
        r#"(ford () ("Wade" (cond ((= (roll 6) 1) (go swamp)) (else (go home)))))
(swamp () ("Flounder" (add muddy)) (when muddy "Mud."))
(home ())"#,
    );
    printed.record(&bad_luck.with_setting("endings.win = ['home']"), &["check"]);
    for level in [
        "(define lucky (> (roll 6) 3)) (a () (when lucky \"Yes.\"))",
        "(a () (show (roll 1001)))",
        "(a () (show (roll)))",
        "(a () (when (> (roll 6) 0) (go a)))",
        "(a () (\"Try\" (when (> (roll 6) 6) (go b)))) (b ())",
    ] {
        printed.record(&Game::new(level), &["check"]);
    }
    insta::assert_snapshot!(printed);
}

#[test]
fn a_loop_that_luck_can_end_is_no_mistake() {
    let game = Game::new(r#"(a () (when (< (roll 6) 6) (go a)) ("Out" (go b))) (b ())"#)
        .with_setting("endings.win = ['b']");
    for engine in ["explicit", "symbolic", "backward"] {
        assert_eq!(
            codes(&game.json(&["check", "--engine", engine])),
            [""; 0],
            "{engine}"
        );
    }
    assert_eq!(game.replies(&["out"])[1]["vertex"], "b");
    game.replace("levels/game.adv", "6) 6)", "6) 7)");
    assert_eq!(
        codes(&game.follow(&json!({ "commands": [] }))[0]).last(),
        Some(&"recursion")
    );
}

const MAIN_TEXT: &str = "document.querySelector('main').innerText";

/// Clicks "Throw", and gives the face that the next page tells.
fn throw_in_browser(browser: &Browser) -> u32 {
    let before = browser.eval("location.hash");
    browser.click("Throw");
    eventually("the die is thrown", || {
        browser.eval("location.hash") != before
    });
    face_on_show(browser)
}

fn face_on_show(browser: &Browser) -> u32 {
    browser.wait_for(MAIN_TEXT, "Face ");
    let page = browser.eval(MAIN_TEXT);
    let (_, rest) = page.as_str().unwrap().split_once("Face ").unwrap();
    rest[..1].parse().unwrap()
}

#[test]
#[ignore = "needs a browser"]
fn the_player_draws_a_seed_and_then_throws_as_play_does() {
    let game = Game::new(TABLE).with_setting("build.format = 'player'\npage.messages = 'inline'");
    game.build();
    let browser = Browser::start();
    let front_page = format!("file://{}", game.path("site/index.html").display());
    let mut seeds = BTreeSet::new();
    for _ in 0..3 {
        browser.open("about:blank");
        browser.open(&format!("{front_page}#1."));
        browser.wait_for(MAIN_TEXT, "A table.");
        let seed = seed_in(browser.eval("location.hash").as_str().unwrap());
        let faces: Vec<u32> = (0..8).map(|_| throw_in_browser(&browser)).collect();
        browser.send("refresh", json!({}));
        assert_eq!(face_on_show(&browser), faces[7]);

        let saved = json!({
            "advgen_save": 1, "vertex": "table", "properties": [], "seen": {},
            "numbers": { "luck(seed)": seed },
        });
        game.write("saves/game.json", saved.to_string());
        assert_eq!(
            throws(&game, &[], &format!("restore\n{}", "throw\n".repeat(8))),
            faces
        );
        seeds.insert(seed);
    }
    assert_eq!(seeds.len(), 3);
}

/// Reads the seed out of one of the player's addresses.
fn seed_in(address: &str) -> String {
    use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
    let bytes = BASE64_URL_SAFE_NO_PAD
        .decode(&address["#1.".len()..])
        .unwrap();
    let (key, scrambled) = bytes.split_first_chunk().unwrap();
    let mut key = u32::from_be_bytes(*key);
    let mut spelling = Vec::new();
    for byte in scrambled {
        key = key.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        spelling.push(byte ^ (key >> 24) as u8);
    }
    let spelling = text(&spelling);
    let (_, rest) = spelling.split_once("luck(seed) ").unwrap();
    rest.chars().take_while(char::is_ascii_digit).collect()
}
