//! Stories in Ink.

mod against_inkjs;
mod errors;
mod host;
mod incremental;
mod language;
mod open_values;
mod tags;
mod writer;

use serde_json::{Value, json};

use crate::support::{Game, assert_mentions, counts, on_one_line, text};

fn story(text: &str) -> Game {
    Game::in_ink(text)
}

fn ferry() -> Game {
    let game = story(include_str!("ferry.ink"));
    game.write("quay.ink", include_str!("quay.ink"));
    game
}

/// A reply as its paragraphs, its tags and its choices, with `|` between them.
fn turn_of(reply: &Value) -> String {
    let words = |key: &str, mark: &str| -> Vec<String> {
        let all = reply[key].as_array().unwrap().iter();
        all.map(|it| format!("{mark}{}", on_one_line(it.as_str().unwrap())))
            .collect()
    };
    let choices = words("links", "*");
    let paragraphs = reply["text"].as_str().unwrap().split("\n\n");
    let mut parts: Vec<String> = paragraphs.map(on_one_line).collect();
    parts.pop_if(|last| !choices.is_empty() && last.starts_with("1. "));
    parts.retain(|part| !part.is_empty());
    [parts, words("tags", "#"), choices].concat().join("|")
}

/// Plays with every chance at its first outcome.
fn turns(game: &Game, choices: &[impl AsRef<str>]) -> Vec<String> {
    let lines: Vec<&str> = choices.iter().map(AsRef::as_ref).collect();
    let output = game.run_with_input(&["play", "--json", "--chance", "first"], lines.join("\n"));
    let printed = text(&output.stdout);
    assert!(
        output.status.success(),
        "{printed}\n{}",
        game.read("story.ink")
    );
    printed
        .lines()
        .map(|line| turn_of(&serde_json::from_str(line).unwrap()))
        .collect()
}

/// All that a story tells before its first choice.
fn opening(ink: &str) -> String {
    turns(&story(ink), &[""; 0]).remove(0)
}

/// Each diagnostic as its code, its line and its message.
fn findings(report: &Value) -> Vec<String> {
    let line = |it: &Value| {
        format!(
            "{} {} {}",
            it["code"].as_str().unwrap(),
            it["line"],
            it["message"].as_str().unwrap()
        )
    };
    report["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect()
}

#[test]
fn a_story_plays_with_its_weave_glue_functions_and_tunnels() {
    assert_eq!(
        turns(&ferry(), &["1", "2", "2", "1", "1", "1", "2"]),
        [
            "The last ferry is late, and a bell rings twice.|#title: The Night Ferry|#weather: fog|*Buy chestnuts|*Join the queue",
            "They burn your fingers.|*Give one to the dog|*Join the queue",
            "\"All aboard, if you can pay.\"|Gulls murmur. You count 2 coins.|*Pay the fare|*Wait a while",
            "Wait. You are calm.|Ropes mutter. You count again.|*Pay the fare|*Wait some more",
            "The mate nods|*\"Thank you.\"|*Say nothing",
            "\"Thank you,\" you say, and he lets you in.|*Drink cup 1|*Go out",
            "*Drink cup 2|*Go out",
            "Waves go on.|You land glad, with no coins. Warm: true. -3 -2 7",
        ]
    );
}

#[test]
fn a_quotation_mark_in_prose_hides_nothing_after_it() {
    let ink = "VAR s = \"x\"\n\"Wait <>\n{\"a|b\"} \"{s == \"x\":yes}\" \"so # tag\n\"Go // note\n\"On -> k(\"v\")\n== k(p)\n{p}\"\n->END//done";
    assert_eq!(opening(ink), "\"Wait \"a \"yes\" \"so|\"Go|\"On v\"|#tag");
}

#[test]
fn lines_mean_what_they_do_to_inks_own_compiler() {
    for (lines, wanted) in [
        ("- VAR x = 1\n--~x++\n- (a) TODO: more\n{x}", "2"),
        (
            "\\* a \\{b\\} \\\\c\nIMPORT duty",
            "* a {b} \\c|IMPORT duty",
        ),
        (
            "a\n<> -> k\n== k\nb{true:{1} |}c{false:d| }e{true:<> }f{ |x}g\n-> END",
            "a b1 c e fg",
        ),
        ("a /* one\ntwo */ b", "a|b"),
        (
            "a\n# tag\n<> b # tag -> k\n== k\nc\n-> END",
            "a|b c|#tag|#tag",
        ),
    ] {
        assert_eq!(opening(lines), wanted);
    }
}

#[test]
fn a_story_is_proved_and_rewording_it_keeps_its_addresses_and_explores_nothing() {
    let game = ferry();
    for engine in ["explicit", "symbolic"] {
        let check = game.json(&["check", "--engine", engine]);
        assert!(
            check["winnable"] == true && check["proved"] == true,
            "{check}"
        );
        assert_eq!(findings(&check), [""; 0]);
    }
    assert_eq!(
        game.json(&["path", "cabin"])["steps"],
        json!(["Join the queue", "Pay the fare", "\"Thank you.\""])
    );
    let stats = text(&game.run(&["stats"]).stdout);
    assert!(
        stats.contains("a choice in quay.stalls") && !stats.contains(['[', ';']),
        "{stats}"
    );
    game.build();
    let bare = Vec::from_iter(
        game.site()
            .into_iter()
            .filter(|(_, page)| !text(page).contains("class=\"text\"")),
    );
    game.replace("quay.ink", "They burn your fingers.", "Hot!\nVery <> hot.");
    game.replace("quay.ink", "Buy chestnuts", "Buy nuts");
    assert_eq!(counts(&game.build(), ["levels_explored"]), [0]);
    assert!(
        bare.len() > 10
            && bare
                .iter()
                .all(|(path, _)| game.path("site").join(path).exists())
    );
    game.assert_equals_clean_build("after rewording");
}

#[test]
fn findings_are_in_inks_terms_at_their_lines() {
    let game = story(
        "VAR key = false\n-> hall\n== hall\n* [Up] -> attic -> hall\n* {key} [Down] -> cellar\n* [Out] {key:Locked.|Open.} -> yard\n\
         * [Back] ->->\n== attic\nDust.\n-> END\n== cellar\n* [Dig] -> END\n== yard\n* [Rest] {~Ah.|Oh.} -> END\n* [Walk] Grass.\n== Shed\n-> attic ->\n",
    );
    let check = game.json(&["check"]);
    assert_eq!(
        findings(&check),
        [
            "dead-end 4 this tunnel never returns",
            "never-true 5 this choice is never offered",
            "never-true 6 this text is never shown",
            "dead-end 7 a player comes to this `->->` from outside any tunnel",
            "dead-end 15 the story runs out of content after this line",
            "unreachable-vertex 16 no play reaches `Shed`",
            "dead-end 17 this tunnel never returns",
        ]
    );
    assert_mentions(
        &check["diagnostics"][1]["hints"],
        "no play reaches `cellar`",
    );
    assert_eq!(check["diagnostics"][4]["route"], json!(["Out", "Walk"]));
    game.write(
        "advgen.toml",
        "game.ink = 'story.ink'\nendings.win = ['cellar']\nallow.never-true = ['hall']",
    );
    let check = game.json(&["check"]);
    assert!(
        check["winnable"] == false && check["allowed"] == 2,
        "{check}"
    );
    let spent =
        story("-> a\n== a\n* [One] -> a\n* [Two] -> b\n== b\n+ [Back] -> a\n+ [Stop] -> END\n")
            .json(&["check"]);
    assert_eq!(
        findings(&spent),
        ["dead-end 3 the story runs out of content when none of these choices is left"]
    );
}

#[test]
fn init_adopts_a_story_however_it_was_saved() {
    let game = Game::blank();
    game.write(
        "My Story.ink",
        "\u{feff}INCLUDE parts\\Café.ink\r\n-> é\r\n",
    );
    game.write("Parts/café.ink", "== é\r\nVoilà.\r\n-> END\r\n");
    assert_eq!(game.json(&["check", "My Story.ink"])["winnable"], true);
    assert!(!game.path(".advgen").exists());
    game.json(&["init"]);
    assert_mentions(
        game.read("advgen.toml"),
        "\ntitle = \"My Story\"\nink = \"My Story.ink\"\n",
    );
    assert_mentions(game.play().html, "Voilà.");
    for command in [
        &["map", "-"][..],
        &["stats"],
        &["export", "game.zip"],
        &["build", "--format", "player"],
    ] {
        assert_eq!(game.json(command)["ok"], true, "{command:?}");
    }
}

#[test]
fn init_picks_the_player_for_a_story_that_needs_it() {
    for (ink, needs_player) in [
        ("{~Rain|Sun}.\n* [Go] -> END", false),
        (
            "LIST bag = cup, key\n~ bag += key\n* {bag ? key} [Go] -> END",
            false,
        ),
        ("You throw {RANDOM(1, 6)}.", true),
        (
            "VAR n = 0\n- (again) {n}\n~ n++\n+ [More] -> again\n+ [Stop] -> END",
            true,
        ),
    ] {
        let game = Game::blank();
        game.write("story.ink", ink);
        game.json(&["init"]);
        assert_eq!(
            game.read("advgen.toml").contains("format = \"player\""),
            needs_player,
            "{ink}"
        );
        game.build();
    }
}

#[test]
fn an_included_file_is_watched() {
    let game = ferry();
    let served = crate::support::Served::start(game, &[]);
    served
        .game
        .replace("quay.ink", "Join the queue", "Stand in line");
    crate::support::eventually("the site has the edit", || {
        served
            .game
            .site()
            .values()
            .any(|page| text(page).contains("Stand in line"))
    });
}
