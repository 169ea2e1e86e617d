//! How pieces of text are joined, in each language.

use crate::support::{Diagnostics, Game, assert_mentions};

/// Each language, some forms of a vertex, and their text. A tilde stands for a no-break space.
pub(crate) const JOINS: [(&str, &str, &str); 21] = [
    (
        "en",
        r#""Stay" (link "here" (nop)) "… or go.""#,
        "Stay here… or go.",
    ),
    (
        "en",
        r#""Stay" (link "here" (nop)) "... or go.""#,
        "Stay here... or go.",
    ),
    (
        "en",
        r#""It stops." "… and starts.""#,
        "It stops. … and starts.",
    ),
    (
        "en",
        r#""He says “" (link "no" (nop)) "”, the cats’" (link "way" (nop)) ".""#,
        "He says “no”, the cats’ way.",
    ),
    (
        "en",
        r#""It reads" "出口" "in red.""#,
        "It reads 出口 in red.",
    ),
    (
        "de",
        r#""Er sagt „" (link "Nein" (nop)) "“ und lacht.""#,
        "Er sagt „Nein“ und lacht.",
    ),
    (
        "de",
        r#""Er sagt" "»" (link "Nein" (nop)) "«" "dazu.""#,
        "Er sagt »Nein« dazu.",
    ),
    (
        "de-CH",
        r#""Er sagt «" (link "Nein" (nop)) "» dazu.""#,
        "Er sagt «Nein» dazu.",
    ),
    (
        "pl",
        r#""Mówi „" (link "nie" (nop)) "” cicho.""#,
        "Mówi „nie” cicho.",
    ),
    (
        "es",
        r#""¿" (link "Vienes" (nop)) "? ¡" (link "Ya" (nop)) "!""#,
        "¿Vienes? ¡Ya!",
    ),
    (
        "fr",
        r#""«" "Tu pars," (link "Léa" (nop)) "? »""#,
        "«~Tu pars, Léa~?~»",
    ),
    (
        "fr",
        r#""Voici l’" (link "île" (nop)) ": elle est <b>vide</b> !""#,
        "Voici l’île~: elle est vide~!",
    ),
    (
        "fr",
        r#""Il est" (join (show 9) ":" (show 30)) ".""#,
        "Il est 9:30.",
    ),
    (
        "fr",
        r#"(generate "il pleut" semicolon "il vente")"#,
        "Il pleut~; il vente.",
    ),
    ("fr-CA", r#"(link "Toi" (nop)) "?""#, "Toi?"),
    (
        "ja",
        r#""箱の中に" (link "鍵" (nop)) (link "三本" (nop)) "がある。" "「" "開けて" "」""#,
        "箱の中に鍵三本がある。「開けて」",
    ),
    (
        "ja",
        "\"雨が\n   降る。\" (show 3) \"日目。\" (generate \"風\" comma \"雪\")",
        "雨が降る。3日目。風、雪。",
    ),
    (
        "zh-Hant",
        r#""門上寫著" "NO" "ENTRY" "。""#,
        "門上寫著NO ENTRY。",
    ),
    ("th", r#""มี" (link "กุญแจ" (nop)) "อยู่""#, "มีกุญแจอยู่"),
    (
        "ar",
        r#""أين" (link "الباب" (nop)) "؟" (generate "هنا" comma "هناك")"#,
        "أين الباب؟ هنا، هناك.",
    ),
    ("hi", r#""यह" (link "घर" (nop)) "।""#, "यह घर।"),
];

#[test]
fn pages_and_the_terminal_join_text_as_its_language_does() {
    for (tag, forms, wanted) in JOINS {
        let game = Game::in_language(tag, &format!("(here () {forms})"));
        let page = game.play();
        let paragraph = page
            .html
            .split_once("</h1>\n<p>")
            .unwrap()
            .1
            .split("\n<")
            .find(|it| !it.is_empty())
            .unwrap();
        let whole =
            &page.html[page.html.find(paragraph).unwrap()..page.html.find("\n</main>").unwrap()];
        let text: String = whole
            .split("\n<nav")
            .next()
            .unwrap()
            .split('<')
            .enumerate()
            .map(|(at, part)| {
                if at == 0 {
                    part
                } else {
                    part.split_once('>').unwrap().1
                }
            })
            .collect();
        assert_eq!(
            text.replace('\n', " ").replace('\u{a0}', "~"),
            wanted,
            "{tag}"
        );
        let typed = game.replies(&[])[0]["text"].as_str().unwrap().to_owned();
        let gap = if ["ja", "th"].contains(&tag) { "" } else { " " };
        let typed = (1..3).fold(typed, |text, number| {
            text.replace(&format!("{gap}[{number}]"), "")
        });
        assert_mentions(typed, &wanted.replace('~', " "));
    }
}

#[test]
fn french_spacing_leaves_markup_and_code_alone() {
    let html = r#"<i style='color : red'>Quoi</i><script>a ? b : c</script><pre>x ; y</pre>"#;
    assert_mentions(
        Game::in_language("fr", &format!("(here (\"{html}\"))"))
            .play()
            .html,
        html,
    );
}

#[test]
fn a_page_runs_from_right_to_left_but_its_compass_does_not() {
    let level = r#"(quay () (exits (W boat))) (boat ("."))"#;
    for (tag, is_turned) in [
        ("ar", true),
        ("he-IL", true),
        ("fa", true),
        ("az-Arab", true),
        ("az", false),
    ] {
        let html = Game::in_language(tag, level).play().html;
        assert_eq!(
            html.contains(&format!(r#"<html lang="{tag}" dir="rtl">"#)),
            is_turned,
            "{tag}"
        );
        assert_eq!(
            html.contains(r#"<nav class="compass" dir="ltr">"#),
            is_turned,
            "{tag}"
        );
    }
}

#[test]
fn a_change_of_language_explores_nothing_and_keeps_the_address_of_each_state() {
    let game = Game::example("cloak-of-darkness");
    let level = game.read("levels/opera.adv")
        + r#"(text sky (one-of "grey" (link "blue" (go foyer)))) (roof () (generate sky))"#;
    game.write("levels/opera.adv", level);
    let walk = || game.play().after(&["S"]).path;
    let english = walk();
    game.replace("advgen.toml", "[page]", "[page]\nlanguage = \"fr\"");
    assert_eq!(game.build()["levels_explored"], 0);
    assert_eq!(walk(), english);
    game.assert_equals_clean_build("after a change of language");
}

#[test]
fn an_invisible_character_in_a_name_is_named() {
    let mut all = Diagnostics::of(
        &Game::new("(a () (\"On\" (go b\u{200b})))\n(b ())"),
        &["build"],
    );
    all.record(
        &Game::new("(a () (\"On\" (go b)))\n(b\u{ad} ())"),
        &["build"],
    );
    all.record(
        &Game::new("(room a ()) (item lamp (in a\u{200e}))"),
        &["build"],
    );
    all.record(&Game::new("(a () \u{2060} (\"On\" (go a)))"), &["build"]);
    all.record(
        &Game::new("(a () (once \"Take\" (add key)) (when key\u{200d} \"Yours.\"))"),
        &["check"],
    );
    insta::assert_snapshot!("invisible", all);
}
