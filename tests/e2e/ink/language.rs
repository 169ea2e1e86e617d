//! What each part of Ink means. Every expected value here is also that of inkjs.

use super::{findings, opening, story, turns};
use crate::support::assert_mentions;

/// Each story, with all that it tells before its first choice.
pub(super) const OPENINGS: [(&str, &str); 42] = [
    // Lists
    (
        "LIST a = (x), y, (z)\n{a} {LIST_COUNT(a)} {LIST_MIN(a)} {LIST_MAX(a)} {LIST_INVERT(a)}",
        "x, z 2 x z y",
    ),
    (
        "LIST a = x, y, z\nVAR v = x\n~ v++\n{v} {v > x} {v >= z} {a(3)} {LIST_VALUE(v)} {v + 5}.",
        "y true false z 2 .",
    ),
    (
        "LIST a = x, y\nVAR v = (x)\n~ v = ()\n{LIST_ALL(v)}/{v ? x}/{v !? x}/{v ? ()}",
        "x, y/false/true/false",
    ),
    (
        "LIST a = p = 5, q, r = 9\n{LIST_RANGE(LIST_ALL(a), 6, 9)}/{(p, q) ^ (q, r)}",
        "q, r/q",
    ),
    (
        "LIST a = x\nLIST b = y\nVAR v = ()\n~ v += y\n~ v += x\n{v}/{LIST_MIN(v)}",
        "x, y/y",
    ),
    // Diverts as values
    (
        "VAR next = -> b\n-> a(next)\n== a(-> then)\n{then == -> b} -> then\n== b\nB -> END",
        "true B",
    ),
    (
        "VAR next = 0\n~ next = -> b\n-> next ->\nback\n== b\nB ->->",
        "B back",
    ),
    // Threads, and the count of choices
    (
        "<- ask(1)\n<- ask(2)\n{CHOICE_COUNT()}\n* Own\n-> END\n== ask(n)\n* [Ask {n}] -> END",
        "2|*Ask 1|*Ask 2|*Own",
    ),
    (
        "~ temp n = 0\n- (more)\n~ n++\n<- offer(n)\n{n < 3: -> more}\n-> DONE\n== offer(k)\n+ [{k}] -> END",
        "*1|*2|*3",
    ),
    // Chance, at its first outcome
    (
        "LIST a = x, y\n{RANDOM(3, 8)} {LIST_RANDOM(LIST_ALL(a))} {~one|two}",
        "3 x one",
    ),
    ("{shuffle:\n- -> a\n- -> END\n}\n== a\nA -> END", "A"),
    // Strings and floats
    (
        "VAR s = \"ab\"\n~ s = s + \"c\" + 1\n{s} {s ? \"bc\"} {s == \"abc1\"} {\"2\" == 2}",
        "abc1 true true true",
    ),
    (
        "VAR f = 1.5\n~ f = f * 3\n{f} {FLOOR(f)} {INT(-f)} {7 / 2.0} {POW(2, 5)}",
        "4.5 4 -5 3.5 32",
    ),
    (
        "{name()} boat\n== function name\n~ return \"{~{~red|blue} |old }\"",
        "red boat",
    ),
    // Recursion
    (
        "{fact(5)}\n== function fact(n)\n{n < 2:\n~ return 1\n}\n~ return n * fact(n - 1)",
        "120",
    ),
    (
        "VAR n = 1\n~ n += 2\n{down(n)}\n== function down(k)\n{k > 0: {k} {down(k - 1)}{k}}",
        "3 2 1 123",
    ),
    (
        "-> dig(2) ->\nup\n== dig(n)\n{n > 0: -> dig(n - 1) ->}\n{n}\n->->",
        "0|1|2|up",
    ),
    // Mixed kinds, and `ref` for a knot
    (
        "VAR v = 1\n{v}\n~ v = \"a\"\n{v}\n~ v = true\n{v}",
        "1|a|true",
    ),
    (
        "VAR v = 1\n-> add(v) ->\n{v}\n== add(ref n)\n~ n += 2\n->->",
        "3",
    ),
    (
        "-> a\n== a\n~ temp t = 1\n-> add(t) ->\n{t} -> END\n== add(ref n)\n~ n += 2\n->->",
        "3",
    ),
    ("VAR v = not not false\nVAR w = !(0)\n{v} {w}", "false true"),
    // Tags
    (
        "# a: {f()}\nText # b\n== function f\n~ return 2",
        "Text|#a: 2|#b",
    ),
    (
        "VAR tune = \"jig\"\n{# play: {tune}|# stop}\nDrums.",
        "Drums.|#play: jig",
    ),
    // Spellings that look like something else
    ("VAR once = 2\nLap {once}.", "Lap 2."),
    ("- (shuffle) Dawn.", "Dawn."),
    ("He knocked {once|twice}.", "He knocked once."),
    ("{The note says:|It still says:}", "The note says:"),
    ("VAR n = 1\n{n =< 3: Low.|High.}", "n =< 3: Low."),
    ("Bye.\n-> END.", "Bye."),
    ("- TODO write this\nFog.", "Fog."),
    (
        "{f(1)}\n== function f(n)\n{\n- n > 1: many\n// a \"note\"\n- else: one\n}",
        "one",
    ),
    (
        "* Go -> END\n+ *Cough* and stay -> END\n* +2 luck -> END",
        "*Go|**Cough* and stay|*+2 luck",
    ),
    (
        "VAR who = \"Ada\"\n* (hail)\n  {who}, hi!\n  She waves.\n* Go\n- -> END",
        "*Ada, hi!|*Go",
    ),
    ("* Ask -> END\n*\n  Silence. -> END", "*Ask"),
    ("Dark.\n}\nLight.", "Dark."),
    (
        "-> a\n= a\nA stitch with no knot. -> END",
        "A stitch with no knot.",
    ),
    // Counts and scopes
    ("-> t ->\n== t\n->-> k.s\n== k\n= s\n{k} -> END", "0"),
    (
        "-> k\n== k\n= a\n{seen: yes|no} -> b\n= b\n- (seen) -> END",
        "no",
    ),
    (
        "{TURNS()} {TURNS_SINCE(-> k)} {READ_COUNT(-> k)} -> k\n== k\n{TURNS_SINCE(-> k)} -> END",
        "0 -1 0 0",
    ),
    (
        "VAR n = 0\n- (again)\n~ n++\n{n < 1500: -> again}\n{n}",
        "1500",
    ),
    ("EXTERNAL ring()\n~ ring()\nRung.", "Rung."),
    ("{-7 / 2} {-7 % 2} {7 % -2} {1 + 2 * 3}", "-4 -1 1 7"),
];

#[test]
fn each_part_of_the_language_tells_what_ink_does() {
    for (ink, wanted) in OPENINGS {
        assert_eq!(opening(ink), wanted, "{ink}");
    }
}

#[test]
fn turns_are_counted_and_a_waiting_choice_keeps_its_temporaries() {
    let clock =
        story("- (top) {TURNS()}/{TURNS_SINCE(-> bell)}\n+ (bell) [Ring] -> top\n+ [Wait] -> top");
    let shown = turns(&clock, &["2", "1", "2"]);
    let counts: Vec<&str> = shown
        .iter()
        .map(|turn| turn.split('|').next().unwrap())
        .collect();
    assert_eq!(counts, ["0/-1", "1/-1", "2/0", "3/1"]);

    let shelf = story(
        "<- take(\"cup\")\n<- take(\"key\")\n-> DONE\n== take(it)\n* [Take {it}] You have the {it}. -> END",
    );
    assert_eq!(turns(&shelf, &["1"])[1], "You have the cup.");
}

#[test]
fn play_lists_the_choices_again_after_a_turn_that_comes_back_to_them() {
    let game = story("- (porch)\n+ [Knock] No answer. -> porch\n+ [Go] -> END");
    assert_eq!(
        game.replies(&["1"])[1]["text"],
        "No answer.\n\n1. Knock\n2. Go"
    );
}

#[test]
fn an_include_may_have_a_comment_and_may_come_twice() {
    let game = story("VAR n = 0\nINCLUDE add.ink // once\nINCLUDE add.ink\n{n}");
    game.write("add.ink", "~ n += 2\n");
    assert_eq!(turns(&game, &[""; 0]), ["4"]);
}

#[test]
fn the_places_where_ink_runs_aground_are_dead_ends() {
    for (ink, line) in [
        // A tag keeps a knot from going on to its first stitch.
        (
            "* [In] -> inn\n* [Out] -> END\n== inn\n# warm\n= bar\nAle. -> END",
            4,
        ),
        // A temporary ends with its tunnel.
        (
            "* [In] -> gate(true) -> gate(false) -> END\n* [Out] -> END\n== gate(first)\n{first:\n~ temp pass = true\n}\n{pass: ->->}\nShut.",
            8,
        ),
    ] {
        let check = story(ink).json(&["check"]);
        let wanted = format!("dead-end {line} the story runs out of content after this line");
        assert!(findings(&check).contains(&wanted), "{check}");
    }
}

#[test]
fn an_error_that_stops_ink_comes_with_its_route() {
    for (lines, message) in [
        (
            "~ n = n + price(2)\n== function price(k)\n{k == 1:\n~ return 5\n}",
            "`price` has returned nothing",
        ),
        (
            "~ n = \"a\"\n{n * 2}",
            "`*` cannot be used on a string and a number",
        ),
        ("-> n", "`n` holds no place"),
        ("{RANDOM(1, n)}", "below its lowest"),
    ] {
        let check =
            story(&format!("VAR n = 0\n* [Leave] -> END\n* [Buy]\n{lines}")).json(&["check"]);
        let error = &check["diagnostics"][0];
        assert_eq!(error["code"], "bad-value", "{check}");
        assert_mentions(&error["message"], message);
        assert_eq!(error["route"], serde_json::json!(["Buy"]));
    }
}

#[test]
fn many_choices_under_conditions_give_few_states() {
    let variables: String = (0..20).map(|n| format!("VAR v{n} = true\n")).collect();
    let choices: String = (0..20)
        .map(|n| format!("{{v{n}:\n* [Door {n}] -> END\n}}\n"))
        .collect();
    let check = story(&format!("{variables}{choices}")).json(&["check"]);
    assert!(check["proved"] == true && check["states"] == 2, "{check}");
}

#[test]
fn a_counter_that_stops_by_itself_is_proved_on_pages() {
    let game = story(
        "VAR n = 0\nVAR over = 0\n- (top)\n~ over = n - 3\n{over > 0: {over} over.}\n\
         + {n < 5} [Add]\n~ n++\n-> top\n+ [Stop] -> END",
    );
    let check = game.json(&["check"]);
    assert!(
        check["proved"] == true && findings(&check).is_empty(),
        "{check}"
    );
    game.build();
}

#[test]
fn a_tunnel_that_returns_to_another_place_is_no_dead_end() {
    let ink = "VAR hp = 1\n-> hurt ->\nYou go on. -> END\n== hurt\n~ hp--\n{hp <= 0: ->-> dead}\n->->\n== dead\nDead. -> END";
    let check = story(ink).json(&["check"]);
    assert_eq!(findings(&check), ["never-true 3 this text is never shown"]);
}

#[test]
fn a_temporary_does_not_reach_into_a_stitch() {
    let check = story("-> k\n== k\n~ temp n = 3\n-> s\n= s\n{n} -> END").json(&["check"]);
    assert_mentions(
        &check["diagnostics"][0]["hints"],
        "only in its own knot or stitch",
    );
}
