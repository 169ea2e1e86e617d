//! Stories that are wrong, odd or far too large.

use super::language::OPENINGS;
use super::writer::{Palette, Writer};
use super::{findings, story};
use crate::support::{Game, assert_mentions, codes};

#[test]
fn bad_stories_get_errors_and_no_panic() {
    let calls: String = (0..40)
        .map(|n| format!("== function f{n}\n{{f{0}()}}{{f{0}()}}\n", n + 1))
        .collect();
    let deep_weave: String = (1..200)
        .map(|depth| format!("{}a\n", "* ".repeat(depth)))
        .collect();
    for (text, code) in [
        ("-> nowhere".to_owned(), "missing-vertex"),
        ("{gold}".to_owned(), "unknown-name"),
        ("{true: a".to_owned(), "syntax"),
        ("INCLUDE lost.ink".to_owned(), "io"),
        ("INCLUDE story.ink".to_owned(), "duplicate-name"),
        ("-> a\n== a\n-> a".to_owned(), "recursion"),
        ("-> a(1)\n== a\n-> END".to_owned(), "bad-form"),
        ("CONST a = a\n{a}".to_owned(), "limit"),
        (format!("{{1{}}}", "+1".repeat(20_000)), "limit"),
        (format!("{{{}true}}", "not ".repeat(20_000)), "limit"),
        (
            format!("{{{}1{}}}", "(".repeat(20_000), ")".repeat(20_000)),
            "limit",
        ),
        ("{a|".repeat(20_000), "limit"),
        (deep_weave, "limit"),
        (format!("{{f0()}}\n{calls}== function f40\nx"), "limit"),
    ] {
        let check = story(&text).json(&["check"]);
        assert_eq!(check["diagnostics"][0]["code"], code, "{check}");
    }
}

#[test]
fn every_syntax_error_is_reported_in_one_run() {
    let check = story("VAR n = 0\n~ n = n 1\nFine.\n~ n =\n== \nMore.").json(&["check"]);
    let lines: Vec<String> = findings(&check)
        .iter()
        .map(|it| it[..8].to_owned())
        .collect();
    assert_eq!(lines, ["syntax 2", "syntax 4", "syntax 5"]);
}

#[test]
fn a_build_warns_where_ink_does_or_would_lose_text() {
    for (ink, line, words) in [
        ("* [] -> END\n* Go -> END", 1, "this choice is blank"),
        (
            "* Go -> END\n*\n  Fall. -> END",
            2,
            "takes it for a fallback",
        ),
        (
            "{true:\nDry.\nelse:\nWet.\n}",
            3,
            "`else:` is shown as text",
        ),
        ("Dark.\n}\nLight.", 2, "Ink ignores all that follows it"),
        ("VAR n = 1\n{n =< 3: Low.|High.}", 2, "this is no condition"),
        ("-> END\n== attic\nDust.", 3, "loose end"),
        ("EXTERNAL luck()\n{luck()}", 2, "always gives 0"),
    ] {
        let warnings = findings(&story(ink).build());
        assert_eq!(warnings.len(), 1, "{warnings:?}");
        assert_mentions(&warnings[0], &format!(" {line} "));
        assert_mentions(&warnings[0], words);
    }
    let allowed = story("-> END\n== attic\nDust.").with_setting("allow.dead-end = ['attic']");
    assert_eq!(codes(&allowed.build()), [""; 0]);
}

/// Breaks a story in a few places, with the marks that mean most to the parser.
fn mangled(ink: &str, random: &mut fastrand::Rng) -> String {
    const MARKS: [&str; 32] = [
        "{",
        "}",
        "|",
        ":",
        "\"",
        "(",
        ")",
        "[",
        "]",
        "->",
        "->->",
        "<-",
        "<>",
        "\n",
        "\n- ",
        "\n* ",
        "\n~ ",
        "\n== ",
        "\n= ",
        "#",
        "\\",
        "//",
        "/*",
        ",",
        ".",
        "é",
        " not ",
        "-",
        "ref ",
        "\nLIST ",
        "\nVAR ",
        "99999999999999999999",
    ];
    let mut characters: Vec<String> = ink.chars().map(String::from).collect();
    for _ in 0..random.u8(1..4) {
        let start = random.usize(..=characters.len());
        let end = characters.len().min(start + random.usize(..4));
        let mark = MARKS[random.usize(..MARKS.len())];
        characters.splice(start..end, random.bool().then(|| mark.to_owned()));
    }
    characters.concat()
}

#[test]
fn mangled_stories_never_cause_a_panic() {
    let mut random = fastrand::Rng::with_seed(26);
    let game = Game::in_ink("").with_setting("build.format = 'player'");
    let small = OPENINGS
        .iter()
        .cycle()
        .take(250)
        .map(|(ink, _)| (*ink).to_owned());
    for ink in small.chain((0..15).map(|seed| Writer::story(seed, Palette::Whole))) {
        let ink = mangled(&ink, &mut random);
        game.write("story.ink", &ink);
        let output = game.run(&["build", "--dry-run"]);
        assert!(
            matches!(output.status.code(), Some(0 | 1)),
            "{ink}\n{output:?}"
        );
    }
}
