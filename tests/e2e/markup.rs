//! The addresses and the tags in an author's HTML.

use serde_json::Value;

use crate::support::{Game, assert_mentions};

/// Each warning as its code, its place and its message.
fn warnings(report: &Value) -> Vec<String> {
    let diagnostics = report["diagnostics"].as_array().unwrap();
    diagnostics.iter().map(warning_line).collect()
}

fn warning_line(warning: &Value) -> String {
    let code = warning["code"].as_str().unwrap();
    let file = warning["file"].as_str().unwrap();
    let message = warning["message"].as_str().unwrap();
    let line = &warning["line"];
    let column = &warning["column"];
    format!("{code} {file}:{line}:{column} {message}")
}

/// Builds a page whose whole text is `written`, and checks that it holds `wanted`.
fn assert_rebased(written: &str, wanted: &str) {
    let game = Game::new(format!("(hall ({written:?}))"));
    assert_mentions(game.play().html, wanted);
}

#[test]
fn only_relative_addresses_gain_the_way_up() {
    let cases = [
        r#"<img srcset="https://a.example/w_3,h_2/f.png 1x, ^fox,big.png 2x">"#,
        r#"<img srcset="data:image/gif;base64,AAAA 1x,^a.png, ^b.png (x,y) 2x">"#,
        r#"<link imagesrcset="^d.png 1x">"#,
        r#"<b style="background:image-set('^b.png' 1x type('image/png'), url( ^c.png ) 2x)"></b>"#,
        r#"<b style="background:url(&quot;^c.png?a&amp;b&quot;);content:'url(no)'"></b>"#,
        "<style>@import '^a.css'; /* url(no) */ \
         b { mask: URL('^é (1).png'), url(#id), url(/root) }</style>",
    ];
    let game = Game::new(format!("(hall ({:?}))", cases.concat().replace('^', "")));
    let page = game.play().html;
    for case in cases {
        assert_mentions(&page, &case.replace('^', "../"));
    }
}

#[test]
fn a_tag_is_respelt_only_if_one_of_its_addresses_changes() {
    assert_rebased(
        "<IMG  Alt = 'a&amp;b'\nSRC=a.png hidden/><A  HREF='/b' >",
        "<IMG Alt = 'a&amp;b' SRC=\"../a.png\" hidden /><A  HREF='/b' >",
    );
    assert_rebased(
        r#"<a href='a"b?c&amp;d&e'>"#,
        r#"<a href="../a&quot;b?c&amp;d&e">"#,
    );
}

#[test]
fn comments_and_raw_text_hold_no_addresses() {
    let inert = "<!-- <a href=a> --><script>'<a href=a>'</script><textarea><a href=a></textarea>";
    assert_rebased(
        &format!("{inert}<a href=a>"),
        &format!("{inert}<a href=\"../a\">"),
    );
}

#[test]
fn svg_has_its_own_rules_for_raw_text() {
    assert_rebased(
        "<svg><title/><image href='a'/><style><![CDATA[@import 'b';]]></style></svg>",
        "<svg><title/><image href=\"../a\" /><style><![CDATA[@import '../b';]]></style></svg>",
    );
}

#[test]
fn an_unfinished_tag_is_rebased_only_in_the_address_that_it_ends_in() {
    assert_rebased("<a cite='a' href='b", "<a cite='a' href='../b");
    assert_rebased("<a href='a' title='b", "<a href='a' title='b");
}

#[test]
fn a_style_in_a_select_does_not_stop_the_rebasing() {
    assert_rebased(
        "<img src=a><select><style></style></select>",
        "<img src=\"../a\"><select><style></style></select>",
    );
}

#[test]
fn the_first_of_two_equal_attributes_keeps_its_own_address() {
    assert_rebased("<a href=a href=b>", "<a href=\"../a\" href=\"../b\">");
}

#[test]
fn an_svg_that_closes_itself_leaves_the_rules_of_html_in_force() {
    let inert = "<svg/><textarea><a href=a></textarea>";
    assert_rebased(inert, inert);
}

#[test]
fn a_route_names_a_link_by_the_words_that_a_player_reads() {
    let label = "W<B>al</B>k<!-- x --><br>on<style>b{}</style><p>&amp;</p>on";
    let game = Game::new(format!(
        "(hall () ({label:?} (go pit)) (\"Win\" (go end))) (pit (\"Dark.\")) (end (\"Won.\"))"
    ));
    game.write("advgen.toml", "endings.win = ['end']");
    let report = game.json(&["check"]);
    assert_eq!(report["diagnostics"][0]["commands"][0], "1. Walk on & on");
}

#[test]
fn an_address_that_names_no_asset_is_warned_of_at_its_line() {
    let game = Game::new(
        r##"(number n 0 1) (wood ("<img src='fox.svg'>
<audio src='assets/Fox.svg'></audio> <a href='credits/'>A</a>
  <a href='./caf%C3%A9.txt?x#y'>B</a>"
  "<a href='https://a.example/x'>C</a> <a href='../other/'>D</a>
  <a href='#top'>E</a> <a href='index.html'>F</a>")
  "<img src='n" (show n) ".png'>" ("Count" (set n 1)))"##,
    );
    for file in ["Fox.svg", "credits/index.html", "café.txt"] {
        game.write(&format!("assets/{file}"), "");
    }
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
        "missing-asset levels/game.adv:1:34 there is no asset named `fox.svg`: `Fox.svg` \
         differs in letter case",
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
    let fine = concat!(
        r#"(hall ("One.<p>Two.<br><ul><li>A</ul> 1 < 2 <svg><path/></svg> <b>") "#,
        r#"(cond (a "<i class=a>") (else "<i>")) "x</i>""#,
        "\n",
        r#"(title "<u>") "</b></span>" ("On" (add a) (go yard "<em>Gone.</em>")))"#,
    );
    let game = Game::new(format!(
        "{fine}\n(yard (\"<i>a</i> <I>cold\") (\"On\" (go lane \"Out.</em>\")))\n\
         (lane (\"Sun. <!-- todo\"))"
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
            "unbalanced-html levels/game.adv:4:14 this tag or comment never ends, so it \
             hides the rest of the page",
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
        assert_eq!(game.json(&[command])["ok"], true);
        assert_eq!(game.read("site/404.html"), edited);
    }
}
