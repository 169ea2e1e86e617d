//! The addresses and the tags in an author's HTML.

use serde_json::Value;

use crate::support::{Game, assert_mentions};

/// Each warning as its code, its place and its message.
fn warnings(report: &Value) -> Vec<String> {
    let line = |it: &Value| {
        let [code, file, message] =
            ["code", "file", "message"].map(|key| it[key].as_str().unwrap());
        format!("{code} {file}:{}:{} {message}", it["line"], it["column"])
    };
    report["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect()
}

#[test]
fn only_relative_addresses_gain_the_way_up() {
    let cases = [
        r#"<img srcset="https://a.example/w_3,h_2/f.png 1x, ^fox,big.png 2x">"#,
        r#"<img srcset="data:image/gif;base64,AAAA 1x,^a.png, ^b.png (x,y) 2x">"#,
        r#"<link imagesrcset="^d.png 1x">"#,
        r#"<b style="background:image-set('^b.png' 1x type('image/png'), url( ^c.png ) 2x)"></b>"#,
        r#"<b style="background:url(&quot;^c.png?a&amp;b&quot;);content:'url(no)'"></b>"#,
        r#"<style>@import '^a.css'; /* url(no) */ b { mask: URL('^é (1).png'), url(#id), url(/root) }</style>"#,
    ];
    let game = Game::new(format!("(hall ({:?}))", cases.concat().replace('^', "")));
    let page = game.play().html;
    cases
        .iter()
        .for_each(|case| assert_mentions(&page, &case.replace('^', "../")));
}

#[test]
fn an_address_that_names_no_asset_is_warned_of_at_its_line() {
    let game = Game::new(
        r##"(number n 0 1) (wood ("<img src='fox.svg'>
<audio src='assets/Fox.svg'></audio> <a href='credits/'>A</a> <a href='./caf%C3%A9.txt?x#y'>B</a>"
  "<a href='https://a.example/x'>C</a> <a href='../other/'>D</a> <a href='#top'>E</a> <a href='index.html'>F</a>")
  "<img src='n" (show n) ".png'>" ("Count" (set n 1)))"##,
    );
    ["Fox.svg", "credits/index.html", "café.txt"]
        .iter()
        .for_each(|file| game.write(&format!("assets/{file}"), ""));
    game.write(
        "head.html",
        "\n<style>b { background: url(paper.png) }</style>",
    );
    game.write(
        "advgen.toml",
        "page.head = 'head.html'\npage.stylesheet = 'look.css'",
    );
    let wanted = [
        "missing-asset advgen.toml:2:19 there is no asset named `look.css`",
        "missing-asset head.html:2:28 there is no asset named `paper.png`",
        "missing-asset levels/game.adv:1:34 there is no asset named `fox.svg`: `Fox.svg` differs in letter case",
        "missing-asset levels/game.adv:2:13 there is no asset named `assets/Fox.svg`",
    ];
    for report in [
        game.build(),
        game.build(),
        game.json(&["check"]),
        game.build_with(&["--format", "player"]),
    ] {
        let mut found = warnings(&report);
        found.sort();
        assert_eq!(found, wanted);
    }
    game.build();
    game.write("assets/paper.png", "");
    assert_eq!(warnings(&game.build()).len(), 3);
    game.write("advgen.toml", "allow.missing-asset = ['wood']");
    assert_eq!(warnings(&game.build()), [""; 0]);
}

#[test]
fn a_tag_without_a_partner_is_warned_of_unless_another_piece_has_it() {
    let fine = r#"(hall ("One.<p>Two.<br><ul><li>A</ul> 1 < 2 <svg><path/></svg> <b>") (cond (a "<i class=a>") (else "<i>")) "x</i>"
      (title "<u>") "</b></span>" ("On" (add a) (go yard "<em>Gone.</em>")))"#;
    let game = Game::new(format!(
        "{fine}\n(yard (\"<i>a</i> <I>cold\") (\"On\" (go lane \"Out.</em>\")))\n(lane (\"Sun. <!-- todo\"))"
    ));
    game.write("top.html", "<div><span>");
    game.write("end.html", "</div>");
    game.write(
        "advgen.toml",
        "page.prologue = 'top.html'\npage.epilogue = 'end.html'",
    );
    assert_eq!(
        warnings(&game.build()),
        [
            "unbalanced-html levels/game.adv:3:18 this `<i>` is never closed",
            "unbalanced-html levels/game.adv:3:48 this `</em>` closes nothing",
            "unbalanced-html levels/game.adv:4:14 this tag or comment never ends, so it hides the rest of the page",
        ]
    );
}

#[test]
fn the_sites_address_turns_on_a_404_page_that_never_replaces_the_authors() {
    let game = Game::new(crate::support::TWO_ROOMS);
    game.write("advgen.toml", "build.url = 'example.org'");
    assert_mentions(game.error(), "is the address of the site's folder");
    game.write(
        "advgen.toml",
        "build.url = 'https://example.org/my \"game\"/index.html'",
    );
    game.build();
    for part in [
        "has changed",
        "href=\"https://example.org/my%20%22game%22/index.html\"",
        "%22/advgen.css",
    ] {
        assert_mentions(game.read("site/404.html"), part);
    }
    game.write("assets/404.html", "An asset.");
    game.build();
    assert_eq!(game.read("site/404.html"), "An asset.");
    std::fs::remove_file(game.path("assets/404.html")).unwrap();
    game.build();
    game.assert_equals_clean_build("without the asset");
    let edited = game
        .read("site/404.html")
        .replace("has changed", "is different");
    game.write("site/404.html", &edited);
    for command in ["build", "clean", "build"] {
        assert_eq!(
            (&game.json(&[command])["ok"], &game.read("site/404.html")),
            (&Value::Bool(true), &edited)
        );
    }
}
