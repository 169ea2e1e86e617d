//! Stories in Ink.

mod against_inkjs;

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

/// Each turn as its paragraphs and then its choices, with `|` between them.
fn turns(game: &Game, choices: &[&str]) -> Vec<String> {
    let turn = |reply: &Value| {
        let (mut parts, links) = (
            Vec::from_iter(
                reply["text"]
                    .as_str()
                    .unwrap()
                    .split("\n\n")
                    .map(on_one_line),
            ),
            reply["links"].as_array().unwrap(),
        );
        parts.pop_if(|last| !links.is_empty() && last.starts_with("1. "));
        parts.retain(|part| !part.is_empty());
        parts.extend(
            links
                .iter()
                .map(|link| format!("*{}", on_one_line(link.as_str().unwrap()))),
        );
        parts.join("|")
    };
    let output = game.run_with_input(&["play", "--json", "story.ink"], choices.join("\n"));
    let replies = Vec::from_iter(
        text(&output.stdout)
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap()),
    );
    assert!(
        output.status.success(),
        "{replies:?}\n{}",
        game.read("story.ink")
    );
    replies.iter().map(turn).collect()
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
            "The last ferry is late, and a bell rings twice.|*Buy chestnuts|*Join the queue",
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
    let game = story(
        "VAR s = \"x\"\n\"Wait <>\n{\"a|b\"} \"{s == \"x\":yes}\" \"so # tag\n\"Go // note\n\"On -> k(\"v\")\n== k(p)\n{p}\"\n->END//done",
    );
    assert_eq!(turns(&game, &[]), ["\"Wait \"a \"yes\" \"so|\"Go|\"On v\""]);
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
        ("a\n# tag\n<> b # tag -> k\n== k\nc\n-> END", "a|b c"),
    ] {
        assert_eq!(turns(&story(lines), &[]), [wanted]);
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
            .filter(|(_, page)| !text(page).contains("class=\"message\"")),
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
fn what_is_not_supported_is_refused_by_name_at_its_line() {
    for (lines, name) in [
        ("LIST a = b, c", "lists"),
        ("<- a\n== a\n-> END", "threads"),
        ("{1.5}", "floats"),
        ("{RANDOM(1, 6)}", "`RANDOM`"),
        ("{TURNS()}", "turn counts"),
        ("== function f\n{f()}", "recursion"),
        ("{~-> END|b}", "a shuffle that decides the story"),
        ("VAR a = -> b\n== b\n-> END", "a divert as a value"),
        ("{f()}\nEXTERNAL f()", "no fallback"),
        ("{a + a}\nVAR a = \"a\"", "joining strings"),
        ("- (a) {a}\n+ [Again] -> a", "the read count of `a`"),
    ] {
        let before = if name == "recursion" { "{f()}\n" } else { "\n" };
        let check = story(&format!("{before}{lines}")).json(&["check"]);
        let (found, line) = (
            &check["diagnostics"][0],
            if name == "recursion" { 3 } else { 2 },
        );
        assert!(
            found["line"] == line && found["code"] == "unsupported",
            "{check}"
        );
        assert_mentions(&found["message"], name);
    }
    let endless = story("VAR n = 0\n- (again) {n}\n~ n++\n+ [More] -> again\n+ [Stop] -> END")
        .json(&["build"]);
    assert_mentions(
        &findings(&endless)[0],
        "unsupported 3 advgen does not support a counter that grows without end: `n`",
    );
}

#[test]
fn bad_stories_get_errors_and_no_panic() {
    let calls = String::from_iter(
        (0..40).map(|n| format!("== function f{n}\n{{f{0}()}}{{f{0}()}}\n", n + 1)),
    );
    for (text, code) in [
        ("-> nowhere".to_owned(), "missing-vertex"),
        ("{gold}".to_owned(), "unknown-name"),
        ("{true: a".to_owned(), "syntax"),
        ("INCLUDE lost.ink".to_owned(), "io"),
        ("INCLUDE story.ink".to_owned(), "duplicate-name"),
        ("-> a\n== a\n-> a".to_owned(), "recursion"),
        ("-> a(1)\n== a\n-> END".to_owned(), "bad-form"),
        ("CONST a = a\n{a}".to_owned(), "limit"),
        (format!("{{1{}}}", "+1".repeat(300)), "limit"),
        (
            String::from_iter((1..200).map(|depth| format!("{}a\n", "* ".repeat(depth)))),
            "limit",
        ),
        (format!("{{f0()}}\n{calls}== function f40\nx"), "limit"),
    ] {
        let check = story(&text).json(&["check"]);
        assert_eq!(check["diagnostics"][0]["code"], code, "{check}");
    }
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
    assert_eq!(
        game.read("advgen.toml"),
        "[game]\ntitle = \"My Story\"\nink = \"My Story.ink\"\n"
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
