//! Generated text, and the Endless Cave.

use std::collections::{BTreeMap, BTreeSet};

use insta::assert_snapshot;
use serde_json::json;

use crate::support::{Diagnostics, Game, Page, assert_mentions, counts};
use crate::workloads::endless_cave;

/// A corridor with `forms` on a page for each value of `n`.
fn corridor(rules: &str, forms: &str, length: usize) -> Game {
    let last = length - 1;
    Game::new(format!(
        r#"(number n 0 {last}) {rules} (hall () {forms} (when (< n {last}) ("Next" (inc n))))"#
    ))
}

fn walk(game: &Game) -> Vec<Page> {
    let next = |page: &Page| page.labels().contains(&"Next").then(|| page.click("Next"));
    std::iter::successors(Some(game.play()), next).collect()
}

fn tally(parts: &str) -> BTreeMap<String, usize> {
    let mut tally = BTreeMap::new();
    for page in walk(&corridor("", &format!("(phrase {parts} (seed n))"), 1000)) {
        *tally.entry(page.prose()).or_default() += 1;
    }
    tally
}

#[test]
fn finishing_gives_articles_capitals_and_punctuation() {
    for (forms, wanted) in [
        (
            r#"(generate a "owl" comma an "bat" semicolon a "hour" stop a "unicorn")"#,
            "An owl, a bat; an hour. A unicorn.",
        ),
        (
            r#"(phrase a "8" a "X" a "one-way" a "<em>ember</em>" a "“Ode”" a "uninvited" a "été")"#,
            "an 8 an X a one-way an <em>ember</em> an “Ode” an uninvited an été",
        ),
        (
            r#"(generate comma "so" comma "" stop comma "<b class='x'>été</b>" comma)"#,
            "So. <b class='x'>Été</b>.",
        ),
        (
            r#"(generate "one" paragraph "“two!”" stop "&quot;three" "?")"#,
            "One. <p>“Two!” &quot;Three?",
        ),
        (
            r#"(generate "see" (join "" "un" (seq "told" "way") "s" "") "here")"#,
            "See untold ways here.",
        ),
        (
            r#"(generate a (aside "echo" "Oh.") comma (link (seq a "exit") (nop)) stop (link "" (nop)))"#,
            "An [echo], [an exit]. […]",
        ),
        (
            r#""It is" (phrase " red ") ", and" (generate "")"#,
            "It is red, and",
        ),
    ] {
        assert_eq!(
            Game::new(format!("(hall () {forms})")).play().prose(),
            wanted
        );
    }
}

#[test]
fn choices_keep_to_their_odds() {
    for (parts, odds) in [
        (r#"(one-of "a" "b" "c" "d")"#, vec![250; 4]),
        (
            r#"(weighted (1 "a") (0 "never") (2.5 "b") (1.5 "c"))"#,
            vec![200, 500, 300],
        ),
        (r#"(maybe 0.1 "x")"#, vec![900, 100]),
        (r#"(maybe "x") (maybe "y")"#, vec![250; 4]),
    ] {
        let found = tally(parts);
        assert!(
            found.len() == odds.len()
                && found.values().zip(&odds).all(|(a, b)| a.abs_diff(*b) < 50),
            "{found:?}"
        );
    }
}

#[test]
fn a_shuffle_repeats_nothing_until_it_is_used_up() {
    let game = corridor(
        r#"(text card (shuffle "a" "b" "c"))"#,
        "(phrase card card card card card card (seed n))",
        60,
    );
    let mut orders = BTreeSet::new();
    for page in walk(&game) {
        for hand in page.prose().split(' ').collect::<Vec<_>>().chunks(3) {
            assert_eq!(BTreeSet::from_iter(hand).len(), 3, "{hand:?}");
            orders.insert(hand.concat());
        }
    }
    assert_eq!(orders.len(), 6);
}

#[test]
fn a_key_steers_later_parts() {
    let found = tally(
        r#"(if-key who cat "early") (one-of (seq "cat" (set-key who cat)) (seq "dog" (set-key who dog)) "eel")
           (switch-key who (cat "purrs") (dog "barks" "twice") (else "sulks")) (if-key who dog "out" "in")"#,
    );
    assert_eq!(
        Vec::from_iter(found.keys()),
        ["cat purrs in", "dog barks twice out", "eel sulks in"]
    );
}

#[test]
fn a_seed_gives_the_same_words_for_good() {
    let rules = r#"(text beast (one-of "ant" "bee" "cod" "doe" "elk"))
        (text deed (shuffle "sings" "digs" "waits" (link "flees" (set n 0))))
        (text tale a (maybe 0.4 "old") beast deed (weighted (2 comma "and" deed) (1 stop a beast deed)))"#;
    let pages = walk(&corridor(
        rules,
        r#"(generate tale (seed "dusk" (- n 1))) (phrase (one-of "x" "y" "z") beast)"#,
        4,
    ));
    assert_eq!(
        Vec::from_iter(pages.iter().map(Page::prose)),
        [
            "An ant sings. A cod waits. x ant",
            "A bee sings, and digs. x ant",
            "An old elk [flees]. An ant digs. x ant",
            "An old doe sings, and digs. x ant"
        ]
    );
}

#[test]
fn a_link_exists_only_where_the_seed_gives_it() {
    let rules = r#"(text wall "rock" (maybe 0.2 (link (one-of "crack" "gap") (go vault))))"#;
    let game = corridor(rules, "(generate wall (seed n))", 40);
    game.write("levels/vault.adv", "(vault ())");
    let pages = walk(&game);
    let open: Vec<usize> = (0..40)
        .filter(|&at| pages[at].prose().contains('['))
        .collect();
    assert!((3..15).contains(&open.len()) && open[0] > 0, "{open:?}");
    let label = pages[open[0]].labels()[0];
    assert_eq!(pages[open[0]].click(label).heading(), "Vault");
    assert_eq!(
        game.json(&["path", "vault"])["steps"],
        json!([vec!["Next"; open[0]], vec![label]].concat())
    );

    game.replace("levels/game.adv", "0.2", "0");
    game.write("advgen.toml", "allow.dead-end = true");
    let found = game.json(&["check"])["diagnostics"].clone();
    assert_eq!(
        json!([found[0]["code"], found[1]]),
        json!(["unreachable-vertex", null])
    );
    assert_snapshot!(Diagnostics::of(&game, &["check"]));
}

#[test]
fn rewording_a_rule_explores_nothing_and_writes_only_pages_whose_words_change() {
    let game = corridor("", "(generate scene (seed n))", 200);
    game.write(
        "levels/words.adv",
        r#"(text scene (one-of "rain" "fog" "sun") (maybe (link (seq colour "gate") (set n 0))) (one-of "here" "there"))
           (text colour (one-of "red" "blue"))"#,
    );
    for (old, new) in [
        (r#""fog""#, r#""thick" "fog""#),
        (r#""red""#, r#"(seq (maybe "dark") "red")"#),
        (r#""blue""#, r#""blue" "green""#),
        (r#""there""#, r#""yonder""#),
    ] {
        let before = walk(&game);
        game.replace("levels/words.adv", old, new);
        let [explored, written] = counts(&game.build(), ["levels_explored", "written"]);
        let changed = before
            .iter()
            .zip(walk(&game))
            .filter(|(old, new)| old.prose() != new.prose())
            .count();
        assert_eq!((explored, written), (0, changed as u64), "{new}");
        assert!((10..130).contains(&changed), "{new}: {changed}");
    }
    game.assert_equals_clean_build("after the rewordings");
}

#[test]
fn a_finding_about_a_link_in_a_rule_points_into_the_rules_file() {
    let game = Game::new(r#"(hall () (generate door) ("On" (go yard))) (yard () (generate door))"#);
    game.write(
        "levels/words.adv",
        "\n(text door (link \"a door\" (go yrad)))",
    );
    let error = game.error();
    assert_eq!(
        json!([error["file"], error["line"], error["route"]]),
        json!(["levels/words.adv", 2, ["A door"]])
    );
    assert_snapshot!(Diagnostics::of(&game, &["build"]));
}

#[test]
fn the_endless_cave_is_the_maze_of_its_arithmetic() {
    let game = Game::with_levels(endless_cave());
    assert_eq!(game.build()["states"], 9626);
    assert_eq!(game.json(&["check"])["diagnostics"], json!([]));
    let start = game.play();
    assert_mentions(start.click("brass plaque").html, "chamber 0");

    let onward = |here: i64| {
        [0, 1, 2].map(|way| {
            (here + [-1, -2, -3, 1, 2, 3][(here % (217 + way * 4) % 6) as usize] + way * 3333)
                .rem_euclid(10_000)
        })
    };
    let exits = |page: &Page| {
        Vec::from_iter(
            page.links()
                .into_iter()
                .rev()
                .take(3)
                .map(|(_, path)| Page::open(&path)),
        )
    };
    // Pages give no number away, so the two mazes are compared by how many chambers lie how far in.
    let (mut chambers, mut ring) = (BTreeSet::from([0]), vec![0]);
    let (mut paths, mut pages, mut texts) = (
        BTreeSet::from([start.path.clone()]),
        vec![start],
        BTreeSet::new(),
    );
    while !ring.is_empty() {
        assert_eq!(pages.len(), ring.len());
        texts.extend(pages.iter().map(Page::prose));
        assert!(pages.iter().all(|page| {
            page.prose()
                .rsplit("<p>")
                .next()
                .unwrap()
                .matches('[')
                .count()
                == 3
        }));
        ring = ring
            .into_iter()
            .flat_map(onward)
            .filter(|&next| chambers.insert(next))
            .collect();
        pages = pages
            .iter()
            .flat_map(exits)
            .filter(|next| paths.insert(next.path.clone()))
            .collect();
    }
    assert_eq!((chambers.len(), paths.len()), (9626, 9626));
    assert!(texts.len() * 100 >= 9626 * 99, "{}", texts.len());
    assert_eq!(
        texts.iter().filter(|text| text.contains("plaque")).count(),
        1
    );
}
