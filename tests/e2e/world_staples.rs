//! What players of parser games expect of a world.

use serde_json::json;

use crate::support::{Diagnostics, Game, assert_mentions};

pub(crate) const CAVE: &str = r#"(passage yard in hut) (passage yard N bank)
    (room yard () ("Out" (go bank)))
    (room hut () (aside "Shout" "Echo.") (once "Read the wall" (add told)))
    (room bank () (when (lies-in gem bank) ("Retire" (go rich))) (when (in gem bank) "It is near."))
    (rich ("Rich."))
    (item river (part-of yard bank) (description "Brown."))
    (item gem (in hut) (rests bank))
    (item rod (in hut) (rests anywhere) (instead use "It slips." (move rod here)))
    (item pan (in hut))
    (actor player (when (>= (count-carried) 2) (prevent take "Your hands are full.")))
    (verb plugh (alone) (known told) (instead plugh "Pop." (go bank)))
    (topic flood (name "the flood" "water") (known told))
    (actor miner (in yard) (instead (ask miner flood) "It took the mill.") (instead (ask miner gem) "Mine, once."))"#;

#[test]
fn a_cave_has_its_staples_by_typing() {
    Game::new(CAVE).assert_transcript(
        "x river | Brown.
         ask miner about gem | Mine, once.
         ask miner about water | The miner has nothing to say about that.
         ask miner about unicorns | The miner has nothing to say about that.
         plugh | [I do not know the word “plugh” here.]
         plug | !plugh
         help | !plugh
         enter | ~Exits: out.
         read the wall
         take all | You take the gem. You take the rod. Your hands are full.
         take pan | Your hands are full.
         go out | ~# Yard
         use rod | It slips.
         look | ~a rod
         ask the miner about the flood | It took the mill.
         plugh | ~It is near.
         x river | Brown.
         links | !Retire
         drop gem | ~Retire",
    );
}

#[test]
fn a_cave_has_its_staples_by_link_and_is_proved() {
    let game = Game::new(CAVE);
    game.write("advgen.toml", "[endings]\nwin = [\"rich\"]\n");
    let yard = game.play();
    assert_eq!(
        yard.labels(),
        [
            "Examine the river",
            "Ask the miner about the gem",
            "Out",
            "N",
            "In"
        ]
    );
    let later = yard.after(&["In", "Read the wall", "Take the rod", "Out"]);
    assert!(
        later.labels().contains(&"Plugh")
            && later.labels().contains(&"Ask the miner about the flood")
    );
    assert!(
        later
            .after(&["N", "Use the rod"])
            .labels()
            .contains(&"Take the rod")
    );
    for engine in ["explicit", "symbolic"] {
        assert_eq!(
            game.json(&["check", "--engine", engine])["diagnostics"],
            json!([]),
            "{engine}"
        );
    }
}

#[test]
fn a_games_own_ask_and_here_keep_their_meaning() {
    let level = r#"(passage here N there) (room here ()) (room there ()) (item cat (in there) (rests here))
        (verb ask (instead (ask cat) "Miaow." (move cat here))) (verb out (alone) (instead out "No."))"#;
    Game::new(level).assert_transcript("n\nask cat | Miaow.\nout | No.\ns | ~a cat");
}

#[test]
fn several_items_are_named_at_once() {
    let level = r#"(room den ()) (room vault ()) (item cap (in den) (rests den (in bag))) (item torch (in den) (rests (in bag)))
        (item red (name "red berry") (in den)) (item blue (name "blue berry") (in den))
        (item bag (part-of den) (holds in)) (item crown (in vault))"#;
    Game::new(level).assert_transcript(
        "take all except the cap | You take the torch. You take the red berry. You take the blue berry.
         drop berries | You drop the red berry. You drop the blue berry.
         take all but berries and torch | You take the cap.
         put all but the torch in the bag | You put the cap in the bag.
         take cap and all | You take the cap. You take the red berry. You take the blue berry.
         drop all the berries and the cap | You drop the red berry. You drop the blue berry. You drop the cap.
         take all but cap and red | You take the blue berry.
         take all except cpa | [I do not know the word “cpa” here. Did you mean “cap”?]
         take all but red, cpa | ~I do not know the word “cpa”
         tkae cap | [I do not know the word “tkae” here. Did you mean “take”?]
         take crwon | [I do not know the word “crwon” here.]",
    );
}

#[test]
fn pouring_stands_on_the_line_of_its_own_vessel() {
    let level = r#"(room shed ()) (substance oil) (item lamp (part-of shed) (full-of oil)) (item can (of player) (full-of oil))
        (item stove (part-of shed) (full-of oil))"#;
    let html = Game::new(level).play().html;
    let line = html.lines().find(|line| line.contains("pour out")).unwrap();
    assert_mentions(line, "(in the can)");
}

#[test]
fn a_locked_door_says_so() {
    let level = "(room a ()) (room b ()) (door gate (between a N b) (locked-by key)) (item key (of player))";
    let page = Game::new(level).play();
    assert_mentions(&page.html, "a gate <i>(locked)</i>");
    Game::new(level).assert_transcript(
        "n | You find the gate locked.\nunlock gate\nn | You find the gate closed.",
    );
}

pub(crate) const BUTLER: &str = r#"(passage hall E pantry) (passage hall S yard)
    (room hall () "A" (link "bell" (add rung)) "hangs here.") (room pantry ()) (room yard ()) (item hat (in hall))
    (actor butler (script hall pantry yard))"#;

#[test]
fn pages_and_typing_both_tell_once_that_an_actor_leaves() {
    let game = Game::new(BUTLER);
    let hall = game.play();
    assert_eq!(hall.click("bell").message(), Some("The butler leaves."));
    assert_mentions(
        hall.click("Take the hat").html,
        "You take the hat.\n<p>The butler leaves.",
    );
    assert_eq!(hall.click("E").message(), None);
    assert_eq!(
        hall.after(&["bell"]).click("Take the hat").message(),
        Some("You take the hat.")
    );
    game.assert_transcript(
        "take hat | You take the hat. The butler leaves.\nundo\nbell | The butler leaves.",
    );
}

#[test]
fn a_save_with_no_history_follows_an_actors_step_or_says_that_it_cannot() {
    let game = Game::new(BUTLER);
    game.assert_transcript("z\nz\nsave");
    let mut older: serde_json::Value = serde_json::from_str(&game.read("saves/game.json")).unwrap();
    older.as_object_mut().unwrap().remove("history").unwrap();
    game.write("saves/game.json", older.to_string());
    let restored = |steps: &str| {
        game.write("levels/game.adv", BUTLER.replace("hall pantry yard", steps));
        game.replies(&["restore", "world tree"])
    };
    assert_mentions(
        restored("hall hall pantry yard")[2]["text"]
            .as_str()
            .unwrap(),
        "yard\n  butler [in, step 4]",
    );
    assert_mentions(
        &restored("yard hall pantry yard")[1]["diagnostics"],
        "the steps of `butler` have changed",
    );
    older.as_object_mut().unwrap().remove("steps").unwrap();
    game.write("saves/game.json", older.to_string());
    assert_mentions(
        restored("hall pantry yard")[2]["text"].as_str().unwrap(),
        "yard\n  butler [in, step 3]",
    );
}

#[test]
fn a_pin_behind_higher_blocks_shows_that_it_is_hidden_and_named_squares_are_marked() {
    let map = |wall: &str| {
        format!(
            r#"(define-map (name "Pit") (dimensions 2 2) (layer 3 3 3 3) (layer 0 {wall}) (square 1 1 nook))"#
        )
    };
    for (wall, is_hidden) in [
        ("5 5 0", true),
        ("0 0 5", true),
        ("5 0 0", false),
        ("0 0 0", false),
    ] {
        let game = Game::new(map(wall));
        let html = game.play().html;
        assert_eq!(
            [
                html.contains("stroke-dasharray"),
                html.contains("Higher blocks hide")
            ],
            [is_hidden; 2],
            "{wall}"
        );
        assert_eq!(game.read("site/map-pit.svg").matches("<ellipse").count(), 1);
    }
}

#[test]
fn mistakes_with_the_staples_are_explained() {
    let level = r#"(room a () ("Call" (move cat here))) (room b ()) (end () ("Call" (move cat here)))
(item cat (in b)) (item sky (part-of a b) (rests a))
(topic rain (description "Wet."))
(verb grab2 (means take) (known x))
(room c () ("Lift" (move sky nowhere)) (when (> (count-carried cat) 1) "Heavy."))"#;
    let mut all = Diagnostics::of(&Game::new(level), &["build"]);
    all.record(
        &Game::new(r#"(a () (once "Take" (add key)) (when (has key) "Yours."))"#),
        &["check"],
    );
    insta::assert_snapshot!("mistakes", all);
}

#[cfg(unix)]
#[test]
#[ignore = "needs script"]
fn a_terminal_survives_a_stray_byte_and_takes_a_paste_line_by_line() {
    use std::io::Write;
    use std::process::{Command, Stdio};

    let game = Game::new("(room den ()) (item cap (in den)) (item torch (in den))");
    let mut script = Command::new("script");
    script
        .args([
            "-qfec",
            &format!("{} play", crate::support::ADVGEN),
            "screen",
        ])
        .current_dir(game.root());
    let mut child = script
        .env("TERM", "xterm")
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let mut keys = child.stdin.take().unwrap();
    let steps: [(&[u8], &str); 4] = [
        (b"", "> "),
        (b"\xff", "was not UTF-8"),
        (
            b"\x1b[200~take cap\rtake torch\x1b[201~\r",
            "You take the torch.",
        ),
        (b"drop cap\rdrop torch\r", "You drop the torch."),
    ];
    for (typed, wanted) in steps {
        keys.write_all(typed).unwrap();
        let screen =
            || crate::support::text(&std::fs::read(game.path("screen")).unwrap_or_default());
        crate::support::eventually(wanted, || {
            screen()
                .rsplit_once(wanted)
                .is_some_and(|(_, rest)| typed.is_empty() || rest.contains("> "))
        });
    }
    keys.write_all(b"quit\r").unwrap();
    assert!(child.wait().unwrap().success());
}
