//! `advgen stats` and `advgen map`.

mod map_in_browser;
mod map_words;

use std::collections::BTreeMap;
use std::process::Command;

use fastrand::Rng;
use serde_json::json;

use crate::support::browser::Browser;
use crate::support::model::Model;
use crate::support::{Game, TWO_ROOMS, assert_mentions, counts, crawl, text};
use crate::workloads::{campaign, shuttle};

#[test]
fn stats_count_each_level_its_words_and_its_properties() {
    let game = Game::new(
        r#"(shed ("One <b>two</b>three<p>four — <style>p { no: words }</style>")
             (((not lamp)) ("Dark.") "Light it" (add lamp "It flares."))
             ((lamp) () "Snuff it" (rem lamp))
             (() () "N" (go yard)))"#,
    );
    game.write(
        "levels/yard.adv",
        r#"(yard (copy-from shed)
             ((lamp) () ("Go " "home" " now") (go/sel home "Home at last.")))
           (home ("End."))"#,
    );
    game.write("advgen.toml", "endings.win = ['home']");
    let stats = game.json(&["stats"]);
    const KEYS: [&str; 5] = ["vertexes", "states", "entry_sets", "pages", "words"];
    assert_eq!(counts(&stats["levels"][0], KEYS), [1, 2, 1, 3, 10]);
    assert_eq!(counts(&stats["levels"][1], KEYS), [2, 3, 2, 4, 7]);
    assert_eq!(
        stats["shortest_win"],
        json!({ "vertex": "home", "steps": 3, "words": 8 + 5 + 9 + 1, "shortest": true })
    );
    assert_eq!(
        stats["properties"],
        json!([{ "name": "lamp", "pages": 2, "factor": 1.4, "factor_where_held": 5.0 / 3.0 }])
    );
    assert_mentions(
        text(&game.run(&["stats"]).stdout),
        "lamp                   2   ×1.40",
    );
    assert!(!game.path("site").exists());
}

#[test]
fn a_message_that_two_vertexes_share_counts_for_the_same_one_in_any_order() {
    let zoo = r#"(zoo () ("On" (go barn)) ("Out" (go end) (say "Bye.")))"#;
    let barn = r#"(barn () ("Out" (go end) (say "Bye.")))"#;
    for level in [
        format!("{zoo} {barn} (end ())"),
        format!("{barn} {zoo} (end ())"),
    ] {
        let game = Game::new(level);
        game.write("advgen.toml", "game.start = 'zoo'");
        let dot = text(&game.run(&["map", "-", "--format", "dot"]).stdout);
        assert_mentions(
            dot.lines().find(|line| line.contains("2 pages")).unwrap(),
            "barn",
        );
    }
}

#[test]
fn stats_agree_with_the_site() {
    let game = Game::sample();
    let stats = game.json(&["stats"]);
    let built = game.build();
    let bytes = crawl(&game.path("site"))
        .iter()
        .map(|page| page.metadata().unwrap().len())
        .sum::<u64>();
    let keys = ["states", "pages"];
    assert_eq!(counts(&stats, keys), counts(&built, keys));
    assert_eq!(stats["bytes"], bytes);
}

#[test]
fn a_switch_doubles_the_pages_of_messages_too() {
    let game = Game::new(
        r#"(hall ()
             (((not fan)) () "On" (add fan))
             ((fan) () "Off" (rem fan))
             (() () "Hum" (nop "La.")))"#,
    );
    assert_eq!(
        game.json(&["stats"])["properties"],
        json!([{ "name": "fan", "pages": 2, "factor": 2.0, "factor_where_held": 2.0 }])
    );
}

/// The HTML of a game's map.
fn map_page(game: &Game) -> String {
    game.json(&["map", "-"])["map"].as_str().unwrap().to_owned()
}

/// The centre of each box on one chart of a map, by the box's name.
type Chart = BTreeMap<String, [i64; 2]>;

fn charts(game: &Game) -> Vec<Chart> {
    let page = map_page(game);
    let charts = page.split("class=\"chart\"").skip(1);
    charts.map(read_chart).collect()
}

/// Reads the boxes of a chart, and checks that all are on the chart and that no two overlap.
fn read_chart(html: &str) -> Chart {
    let mut chart = Chart::new();
    for element in html.split("class=\"spot").skip(1) {
        let (_, rest) = element.split_once("translate(").unwrap();
        let (centre, title) = rest.split_once(")\"><title>").unwrap();
        let (x, y) = centre.split_once(' ').unwrap();
        let name = title.lines().next().unwrap();
        chart.insert(name.to_owned(), [x.parse().unwrap(), y.parse().unwrap()]);
    }

    let width: i64 = match html.split_once("width=\"") {
        Some((_, rest)) => rest.split('"').next().unwrap().parse().unwrap(),
        None => 0,
    };
    for (index, &[x, y]) in chart.values().enumerate() {
        assert!(x > 0 && y > 0, "{chart:?}");
        for &[other_x, other_y] in chart.values().skip(index + 1) {
            let is_clear = (x - other_x).abs() > width || (y - other_y).abs() > 38;
            assert!(is_clear, "{chart:?}");
        }
    }
    chart
}

#[test]
fn compass_links_place_their_vertexes() {
    let village = &charts(&Game::sample())[2];
    let from = |start: &str, end: &str| {
        [0, 1].map(|axis| (village[end][axis] - village[start][axis]).signum())
    };
    assert_eq!(
        [
            "churchyard",
            "library-steps",
            "the-well",
            "schoolroom",
            "high-street"
        ]
        .map(|end| from("the-green", end)),
        [[0, -1], [1, -1], [1, 0], [-1, 0], [0, 1]]
    );
    assert_eq!(from("well-cottage", "box-room"), [0, -1]);

    let charts = charts(&Game::with_levels(campaign(2)));
    let centre_of = |room: i64| charts[2][&format!("deck-2:{room}")];
    let first = centre_of(0);
    let east = centre_of(1);
    let south = centre_of(10);
    for room in 0..100 {
        let wanted = [
            first[0] + room % 10 * (east[0] - first[0]),
            first[1] + room / 10 * (south[1] - first[1]),
        ];
        assert_eq!(centre_of(room), wanted);
    }
}

#[test]
fn every_vertex_has_a_box_of_its_own_in_the_same_place_each_time() {
    for seed in 0..25 {
        let mut rng = Rng::with_seed(seed);
        let mut model = Model::random(&mut rng);
        if seed % 2 == 0 {
            for room in &mut model.rooms {
                room.file = "all.adv".to_owned();
            }
        }
        let game = model.project();
        let files: Vec<_> = model.files().into_keys().collect();
        let drawn = charts(&game);
        let level_charts = &drawn[drawn.len() - files.len()..];
        for (index, room) in model.rooms.iter().enumerate() {
            let chart = &level_charts[files.binary_search(&room.file).unwrap()];
            assert!(chart.contains_key(&format!("room-{index}")));
        }
        assert_eq!(drawn, charts(&game), "seed {seed}");
    }
    let (_, east) = shuttle(300).remove(0);
    let (_, west) = shuttle(300).remove(1);
    let corridor = &charts(&Game::new(east + &west))[0];
    assert!(
        corridor.len() == 601 && corridor.values().all(|[x, y]| *x < 1700 && *y < 6000),
        "{corridor:?}"
    );
}

fn odd_game() -> Game {
    let game = Game::new(
        r#"(<b>hall\ () (() () "Say \"<i>a</i> &lt; b\" \\" (go yard))
             (() () "Jump" (go pit&amp)))
           (yard ()) (pit&amp ()) (moon ())"#,
    );
    game.write("levels/<i>.adv", "; nothing yet");
    game.write(
        "advgen.toml",
        "game.title = '</title> \"q\"'\nendings.win = ['yard']",
    );
    game
}

#[test]
#[cfg(unix)]
fn a_map_marks_endings_and_findings_and_keeps_names_as_text() {
    let game = odd_game();
    assert!(
        game.command(&["map"])
            .current_dir(game.path("levels"))
            .output()
            .unwrap()
            .status
            .success()
    );
    let page = game.read("map.html");
    for part in [
        "1 page · win",
        "spot unreached flawed",
        "<code>dead-end</code>",
        "&lt;b&gt;hall",
        "pit&amp;amp",
        "\"a &lt; b\"",
    ] {
        assert_mentions(&page, part);
    }
    assert!(
        ["<b>", "<i>", "</title> ", "src=", "http"]
            .iter()
            .all(|part| !page.contains(part))
    );
    assert_eq!(page.matches("<script").count(), 1);
}

#[test]
fn a_card_keeps_the_meaning_of_an_operator_with_one_operand() {
    let cases = [
        ("(< (- n) 0)", "−n &lt; 0"),
        ("(< (- (+ n 1)) 0)", "−(n + 1) &lt; 0"),
        ("(> (- (- n)) 0)", "−(−n) &gt; 0"),
        ("(> (abs (- n)) 0)", "abs(−n) &gt; 0"),
        ("(< (- n 3) 0)", "(n − 3) &lt; 0"),
        ("(not (= n 2))", "n ≠ 2"),
        ("(not (= n 1 2))", "not n = 1 = 2"),
    ];
    for (condition, words) in cases {
        let game = Game::new(format!(
            r#"(number n 0 3)
               (hall ()
                 ("Count" (set n 1))
                 (({condition}) () "Out" (go yard)))
               (yard ())"#
        ));
        assert_mentions(map_page(&game), &format!("if {words}<"));
    }
}

#[test]
fn a_map_replaces_only_a_map() {
    let game = Game::new(TWO_ROOMS);
    for file in ["map.html", "map.html", "art/map.DOT", "art/map.DOT"] {
        assert_eq!(game.json(&["map", file])["ok"], true);
    }
    assert_eq!(
        game.read("art/map.DOT"),
        text(&game.run(&["map", "--format", "dot"]).stdout)
    );
    assert_mentions(
        game.read("art/map.DOT"),
        r#""hall" -> "yard" [label="Out"]"#,
    );
    game.write("map.html", "My own map.");
    assert_mentions(game.json(&["map"]), "would be lost");
    assert_eq!(game.read("map.html"), "My own map.");
    assert_eq!(game.run(&["map", "map.png"]).status.code(), Some(2));
}

#[test]
#[cfg(unix)]
#[ignore = "needs graphviz"]
fn graphviz_reads_every_name_as_it_is() {
    let game = odd_game();
    game.json(&["map", "map.dot"]);
    let output = Command::new("dot")
        .args(["-Tsvg", "map.dot"])
        .current_dir(game.root())
        .output()
        .unwrap();
    assert_eq!(text(&output.stderr), "");
    for part in [
        r">&lt;b&gt;hall\<",
        ">pit&amp;amp<",
        r">Say &quot;a &lt; b&quot; \<",
    ] {
        assert_mentions(text(&output.stdout), part);
    }
    assert_eq!(text(&output.stdout).matches("class=\"node\"").count(), 4);
}

#[test]
#[ignore = "needs a browser"]
fn in_a_browser_every_name_fits_its_box_and_every_link_has_a_target() {
    let game = Game::sample();
    let browser = Browser::start();
    game.write(
        "levels/6-more.adv",
        "(a-name-that-goes-on-for-much-longer-than-any-box:2 ())",
    );
    game.json(&["map"]);
    browser.open(&format!("file://{}", game.path("map.html").display()));
    let spills = "[...document.querySelectorAll('.spot > text')]
        .map(text => text.getBBox().width
            > text.parentNode.querySelector('rect').getBBox().width)";
    let dangles = "[...document.querySelectorAll('a')]
        .map(link => !document.querySelector(link.getAttribute('href')))";
    for faults in [spills, dangles].map(|expression| browser.eval(expression)) {
        let faults = faults.as_array().unwrap();
        assert!(
            faults.len() > 10 && !faults.contains(&json!(true)),
            "{faults:?}"
        );
    }
}

#[test]
fn long_names_are_wrapped_and_stairs_say_which_way_is_up() {
    let first = "the-long-gallery-north-of-the-great-hall";
    let second = "the-long-gallery-south-of-the-great-hall";
    let game = Game::new(format!(
        "(passage {first} D {second}) ({first} (\"\") (title \"Gallery\")) ({second} ())"
    ));
    let page = map_page(&game);
    for part in [
        ">the-long-gallery-</text>",
        ">north-of-the-great-</text>",
        ">south-of-the-great-</text>",
        "rotate(270)\"/><text x=\"20\" y=\"3\">up<",
    ] {
        assert_mentions(&page, part);
    }
    assert_mentions(
        &page,
        &format!("<li><a href=\"#vertex-1\">{first}</a> <small>Gallery</small>"),
    );
    assert_mentions(map_page(&Game::example("blocky-river")), ">2,2</text>");
}

#[test]
#[ignore = "needs a browser"]
fn in_a_browser_a_map_fits_no_line_runs_under_a_box_and_a_key_opens_a_card() {
    let browser = Browser::start();
    let hidden_lines = "[...document.querySelectorAll('.sheet svg')].flatMap(chart => {
        const boxes = [...chart.querySelectorAll('.spot')].map(spot =>
            [spot.transform.baseVal[0].matrix, spot.querySelector('rect').getBBox()]);
        const isInside = ({ x, y }) => boxes.some(([at, box]) =>
            Math.abs(x - at.e) < box.width / 2 - 2 && Math.abs(y - at.f) < box.height / 2 - 2);
        const points = line => Array.from({ length: 60 }, (_, at) =>
            line.getPointAtLength(line.getTotalLength() * at / 59));
        return [...chart.querySelectorAll('.way')]
            .filter(line => points(line).some(isInside))
            .map(line => line.textContent);
    })";
    let random = (0..6).map(|seed| Model::random(&mut Rng::with_seed(seed)).project());
    for game in random.chain(["blocky-river", "lost-property", ".."].map(Game::example)) {
        game.json(&["map"]);
        browser.open(&format!("file://{}", game.path("map.html").display()));
        assert_eq!(browser.eval(hidden_lines), json!([]));
        let overflows = "[...document.querySelectorAll('.chart')]
            .some(chart => chart.scrollWidth > chart.clientWidth + 2)";
        assert_eq!(browser.eval(overflows), false);
    }
    browser.eval(
        "[...document.querySelectorAll('.spot')]
            .find(spot => spot.textContent.startsWith('slipway')).focus()",
    );
    let enter = [
        json!({ "type": "keyDown", "value": "\u{e007}" }),
        json!({ "type": "keyUp", "value": "\u{e007}" }),
    ];
    browser.send(
        "actions",
        json!({ "actions": [{ "type": "key", "id": "keys", "actions": enter }] }),
    );
    for words in ["Slipway", "levels/1-shore.adv:", "N → lake-bed if walkway"] {
        browser.wait_for("document.querySelector(':target aside').innerText", words);
    }
}
