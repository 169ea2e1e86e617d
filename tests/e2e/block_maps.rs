//! Levels drawn as blocks: the place, the picture and the binary file.

use std::collections::BTreeSet;

use insta::assert_snapshot;
use serde_json::json;

use crate::support::{
    Diagnostics, Game, age, assert_mentions, assert_same, counts, crawl, touched,
};

/// A cliff of two blocks in the north-east, and water in the south.
const COVE: &str = r#"(define-map (name "Smugglers' Cove") (dimensions 3 2) (background "sky.png")
    (light-color 255 255 255) (light-direction 0 -1 0.5)
    (layer 2 2 2 2 6 2) (layer 0 3 2 0 0 0) (layer 0 0 5 0 0 0))"#;

fn cove(more: &str) -> String {
    format!("{}\n{more})", COVE.strip_suffix(')').unwrap())
}

#[test]
fn a_step_climbs_one_block_at_most() {
    let game = Game::new(COVE);
    let start = game.play();
    assert_eq!(
        (start.heading(), start.prose(), start.labels()),
        ("Smugglers' Cove", "Bare earth.".to_owned(), vec!["E", "S"])
    );
    let top = start.after(&["E", "E"]);
    assert_eq!(top.labels(), ["W"]);
    assert!(top.says("Column 3, row 1: stone. North: nothing. East: nothing. South: dirt, far below. West: grass, a step down."));
    assert_eq!(
        (
            counts(&game.build(), ["states"]),
            crawl(&game.path("site")).len()
        ),
        ([4], 4)
    );
    assert_eq!(
        game.json(&["path", "smugglers-cove:3,1"])["steps"],
        json!(["E", "E"])
    );
    let findings = game.json(&["check"])["diagnostics"].clone();
    assert_eq!(
        (
            findings.as_array().unwrap().len(),
            &findings[0]["line"],
            &findings[0]["column"]
        ),
        (1, &json!(3), &json!(22))
    );
    assert_mentions(
        &findings[0]["message"],
        "no play reaches `smugglers-cove:3,2`",
    );
    game.assert_transcript(
        "e | ~East: stone, a step up. South: water, a step down.\ns | [No link leads that way.]",
    );
    assert_snapshot!(Diagnostics::of(&game, &["check"]));
}

#[test]
fn squares_take_descriptions_links_passages_items_and_doors() {
    let game = Game::new(cove(
        r##"(id cove) (start 2 1) (block 6 (stand yes) (description "{actor} {wade}."))
            (square 1 1 ledge ("A ledge.") (when (not (carried oar)) (blocked S "Too steep.")))
            (square 2 2 ("Dive" (go wreck))) (square 3 1 top (title "The top") (exits (S wreck)))"##,
    ));
    game.write(
        "levels/more.adv",
        r#"(wreck () ("Surface" (go cove))) (passage ledge N hut) (room hut ())
           (item oar (in hut) (rests cove:2,2)) (door gate (between cove E top))"#,
    );
    game.assert_transcript(
        "e | You find the gate closed.
         w | ~A ledge.
         s | Too steep.
         n, take oar, s, s, e | ~You wade.
         drop oar | You drop the oar.
         world tree | hut cove:2,2 oar [in] player [in] gate [between cove and top, closed]
         dive, surface, open gate, e | ~# The top
         s | ~# Wreck",
    );
    assert_eq!(
        game.play()
            .after(&["W", "N", "Take the oar", "S", "S", "E", "Drop the oar"])
            .items(),
        ["an oar"]
    );
    assert_eq!(game.json(&["check"])["diagnostics"], json!([]));
}

#[test]
fn light_colour_and_background_rewrite_only_the_picture() {
    let game = Game::new(cove("(block 5 (color 1 2 3))"));
    game.build();
    let edits: [&dyn Fn(); 7] = [
        &|| game.replace("levels/game.adv", "255 255 255", "\"#D1ae4d\""),
        &|| game.replace("levels/game.adv", "0 -1 0.5", "-1 -1 0"),
        &|| game.replace("levels/game.adv", "1 2 3", "200 2 3"),
        &|| game.write("assets/sky.png", "one"),
        &|| game.write("assets/sky.png", "two"),
        &|| std::fs::remove_file(game.path("assets/sky.png")).unwrap(),
        &|| game.write("site/map-smugglers-cove.svg", "scribbled"),
    ];
    for (at, edit) in edits.iter().enumerate() {
        age(&game.path("site"));
        edit();
        assert_eq!(
            counts(&game.build(), ["levels_explored", "rendered"]),
            [0, 0],
            "edit {at}"
        );
        let mut files = touched(&game.path("site"));
        files.retain(|file| file != "sky.png" && file != ".advgen-site");
        assert_eq!(files, ["map-smugglers-cove.svg"], "edit {at}");
        assert_eq!(
            game.read("site/map-smugglers-cove.svg")
                .contains("data:image/png;base64,"),
            [3, 4].contains(&at)
        );
        game.assert_equals_clean_build(&format!("edit {at}"));
    }
    assert_eq!(
        counts(&game.build(), ["files_written", "files_removed"]),
        [0, 0]
    );
    game.replace("levels/game.adv", "Smugglers' Cove", "Bay");
    game.build();
    game.assert_equals_clean_build("renamed");
}

#[test]
fn changing_one_block_renders_only_the_pages_beside_it() {
    let game = Game::with_levels(crate::workloads::hills(20, 3));
    assert_eq!(counts(&game.build(), ["pages"]), [400]);
    let level = game.read("levels/hills.adv");
    let last = level.rfind("5 5 5").unwrap();
    game.write(
        "levels/hills.adv",
        format!("{}3{}", &level[..last], &level[last + 1..]),
    );
    let [explored, rendered] = counts(&game.build(), ["levels_explored", "rendered"]);
    assert!(
        explored == 0 && (3..=5).contains(&rendered),
        "{explored} {rendered}"
    );
    game.assert_equals_clean_build("one block");
}

/// Plain squares share their links, while each that has a `square` form is lowered by itself.
#[test]
fn a_square_form_with_nothing_in_it_changes_no_page_and_no_finding() {
    for seed in 0..12 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let ground: Vec<u8> = (0..49)
            .map(|at| if at > 0 && rng.u8(..6) == 0 { 6 } else { 2 })
            .collect();
        let heights: Vec<u8> = ground
            .iter()
            .map(|&block| if block == 6 { 0 } else { rng.u8(..5) / 2 })
            .collect();
        let layer = |level| {
            let blocks = ground
                .iter()
                .zip(&heights)
                .map(|(block, &top)| if top >= level { *block } else { 0 });
            format!(
                "(layer {})",
                blocks
                    .map(|block| block.to_string())
                    .collect::<Vec<_>>()
                    .join(" ")
            )
        };
        let dry: Vec<_> = (1..49)
            .filter(|&at| ground[at] == 2)
            .map(|at| (at % 7 + 1, at / 7 + 1))
            .collect();
        let (column, row) = dry[rng.usize(..dry.len())];
        let results = [&[][..], &dry].map(|listed| {
            let squares: String =
                listed.iter().map(|(column, row)| format!("(square {column} {row})")).collect();
            let game = Game::new(format!(
                r#"(hut () (() () "Take" (add lamp)) ((lamp) ("Lit.") "" (nop)) (() () "Out" (go moor)))
                (passage moor:{column},{row} D hut)
                (define-map (name "Moor") (dimensions 7 7) {}{}{} {squares})"#,
                layer(0),
                layer(1),
                layer(2)
            ));
            game.build();
            let report = game.json(&["check"]);
            let findings = report["diagnostics"].as_array().unwrap().iter();
            (game.site(), findings.map(|finding| finding["message"].to_string()).collect::<BTreeSet<_>>())
        });
        assert_same(&results[0].0, &results[1].0, &format!("seed {seed}"));
        assert_eq!(results[0].1, results[1].1, "seed {seed}");
    }
}

/// Each path's colour, and the number of faces in it.
fn faces(level: &str) -> Vec<(String, usize)> {
    let game = Game::new(format!("(define-map (name \"M\") {level})"));
    game.build();
    let picture = game.read("site/map-m.svg");
    picture
        .split("<path fill=\"")
        .skip(1)
        .map(|path| {
            (
                path[..7].to_owned(),
                path.split_once("/>").unwrap().0.matches('z').count(),
            )
        })
        .collect()
}

#[test]
fn hidden_faces_are_left_out_and_the_rest_are_shaded_by_the_light() {
    let count = |level: &str| faces(level).iter().map(|face| face.1).sum::<usize>();
    let solid = format!("(layer {})", "5 ".repeat(9));
    assert_eq!(count(&format!("(dimensions 3 3) {}", solid.repeat(3))), 27);
    // The higher block stands exactly in front of the lower, though they do not touch.
    assert_eq!(count("(dimensions 2 2) (layer 3 0 0 0) (layer 0 0 0 5)"), 3);

    let lit = |light: &str| {
        faces(&format!(
            "(dimensions 1 1) (block 5 (color 100 100 100)) (layer 5) {light}"
        ))
    };
    let [dark, above, east, red] = [
        "(light-direction 0 0 0)",
        "(light-direction 0 -9 0)",
        "(light-direction -1 0 0)",
        "(light-direction 0 -1 0) (light-colour 255 0 0)",
    ]
    .map(lit);
    let brighter =
        |faces: &[(String, usize)]| Vec::from_iter((0..3).filter(|&at| faces[at] > dark[at]));
    assert_eq!([brighter(&above), brighter(&east)], [[0], [2]]);
    assert_eq!(red[0].0, format!("{}{}", &above[0].0[..3], &dark[0].0[3..]));
}

#[test]
fn the_blocky_river_must_be_walked_round_and_its_file_reads_back() {
    let game = Game::example("blocky-river");
    let check = game.json(&["check"]);
    assert_eq!(
        (&check["diagnostics"], &check["winnable"]),
        (&json!([]), &json!(true))
    );
    let steps = game.json(&["path", "mill"])["steps"].clone();
    assert!(
        steps
            .as_array()
            .unwrap()
            .iter()
            .filter(|step| *step == "N")
            .count()
            >= 6,
        "{steps}"
    );

    assert_eq!(
        game.json(&["export", "river.map", "--block-map", "the blocky RIVER"])["bytes"],
        733
    );
    let file = std::fs::read(game.path("river.map")).unwrap();
    let padded = |text: &str| [text.as_bytes(), &vec![0; 256 - text.len()]].concat();
    let word = |at: usize| <[u8; 4]>::try_from(&file[at..at + 4]).unwrap();
    assert_eq!((file.len(), file[0], file[1]), (733, 123, 1));
    assert_eq!(
        (&file[2..258], &file[258..514]),
        (&padded("The Blocky River")[..], &padded("evening.svg")[..])
    );
    assert_eq!(u32::from_le_bytes(word(514)), 0xFFFF_E2B0);
    assert_eq!(
        [518, 522, 526].map(|at| f32::from_le_bytes(word(at))),
        [-0.2, -0.6, 0.45]
    );
    assert_eq!(file[530..533], [2, 10, 10]);
    let level = game.read("levels/2-river.adv");
    let numbers = level
        .split("(layer")
        .skip(1)
        .flat_map(|layer| layer.split_once(')').unwrap().0.split_whitespace());
    assert_eq!(
        file[533..],
        numbers
            .map(|number| number.parse::<u8>().unwrap())
            .collect::<Vec<_>>()
    );
    assert!(!game.path("site").exists());
}

#[test]
fn export_keeps_width_and_height_apart_and_writes_over_nothing_else() {
    let mut printed = Diagnostics::default();
    let game = Game::new(COVE);
    for _ in 0..2 {
        assert_eq!(
            game.json(&["export", "out.bin", "--block-map", "smugglers-cove"])["ok"],
            true
        );
    }
    assert_eq!(
        std::fs::read(game.path("out.bin")).unwrap()[530..539],
        [3, 3, 2, 2, 2, 2, 2, 6, 2]
    );
    assert_mentions(
        game.json(&["export", "levels/game.adv", "--block-map", "smugglers-cove"]),
        "would be lost",
    );
    assert_eq!(game.read("levels/game.adv"), COVE);
    assert_mentions(
        game.json(&["export", "x", "--block-map", "bay"]),
        "it has `Smugglers' Cove`",
    );
    printed.record(
        &game,
        &["export", "levels/game.adv", "--block-map", "smugglers-cove"],
    );
    printed.record(&game, &["export", "x", "--block-map", "bay"]);
    game.json(&["export", "game.zip", "--max-files", "5"]);
    let mut zip =
        zip::ZipArchive::new(std::fs::File::open(game.path("game.zip")).unwrap()).unwrap();
    assert!(zip.len() <= 5 && zip.by_name("map-smugglers-cove.svg").is_ok());
    assert_snapshot!(printed);
}

#[test]
fn a_map_reads_the_same_however_it_is_saved_and_its_names_stay_text() {
    let level = cove(r#"(block 2 (name "<mud> & \"é\""))"#).replace("Smugglers' Cove", "Île <b>&");
    let game = Game::new(&level);
    let page = game.play();
    assert!(
        page.says("<h1>Île &lt;b&gt;&amp;</h1>")
            && page.says("row 1: &lt;mud&gt; &amp;")
            && page.says("../map-île-b.svg")
    );
    assert_mentions(
        game.read("site/map-île-b.svg"),
        "<title>Île &lt;b&gt;&amp;</title>",
    );
    let shouted = ["define-map", "layer", "light-color", "(name", "block"]
        .iter()
        .fold(level, |text, word| text.replace(word, &word.to_uppercase()));
    let other = Game::new(format!(
        "\u{feff}{}",
        shouted.replace('\n', "\r\n\r\n").replace('Î', "I\u{302}")
    ));
    other.build();
    assert_same(&other.site(), &game.site(), "saved on Windows");
}

#[test]
fn each_slip_in_a_map_gets_one_error_at_its_place() {
    let mut printed = Diagnostics::default();
    let (long, layers) = ("é".repeat(128), "(layer 2 6)".repeat(255));
    let mut codes = BTreeSet::new();
    // The error points at the text after the `|`.
    for (slip, advice) in [
        ("NAME SIZE (|layer 2 2 2)", "has 3 blocks, and needs 2"),
        ("NAME SIZE (layer 2 |4) (layer 4 4)", "no block `4`"),
        ("NAME SIZE (layer |grass 2)", "3 (grass)"),
        (
            "NAME SIZE LAYER (|lihgt-color 1 2 3)",
            "did you mean `light-color`?",
        ),
        ("NAME (dimensions 2 |256) LAYER", "from 1 to 255"),
        ("NAME (dimensions |0 1) LAYER", "from 1 to 255"),
        (&format!("(name |\"{long}\") SIZE LAYER"), "256 bytes"),
        (
            &format!("NAME (background |\"{long}\") SIZE LAYER"),
            "256 bytes",
        ),
        (&format!("NAME SIZE {layers} |(layer 2 2)"), "256 layers"),
        ("NAME SIZE |(name \"N\") LAYER", "given twice"),
        ("NAME SIZE LAYER |(light-color \"gold\")", "#d1ae4d"),
        ("NAME SIZE LAYER (light-color 1 |300 3)", "from 0 to 255"),
        (
            "NAME SIZE LAYER |(light-direction 0.5 1 NaN)",
            "three numbers",
        ),
        ("NAME SIZE LAYER (light-direction 1 |0,5 1)", "no commas"),
        ("NAME SIZE (layer |2, 6)", "no commas"),
        ("NAME SIZE LAYER (start |1,1)", "no commas"),
        ("NAME SIZE LAYER (square 1 1 |old boat)", "one word"),
        (
            "NAME SIZE LAYER (square 1 1 |\"beach\" (\"Sand.\"))",
            "without quotes",
        ),
        ("NAME SIZE LAYER (|item oar (in m))", "outside the map"),
        (
            "NAME SIZE LAYER) (|square 1 1 (\"Sand.\")",
            "inside a `define-map`",
        ),
        ("NAME SIZE LAYER) (|map NAME SIZE LAYER", "`define-map`?"),
        ("NAME SIZE LAYER (block 2 |(name \" \"))", "is empty"),
        (
            "NAME SIZE LAYER) (item oar (in |m:3,1)",
            "2 wide and 1 high",
        ),
        ("NAME SIZE LAYER) (|m ()", "(id another-name)"),
        (
            "NAME SIZE LAYER |(block 9 (name \"tar\"))",
            "a name and a colour",
        ),
        ("NAME SIZE LAYER (block 2 |(stand maybe))", "yes or no"),
        ("NAME SIZE LAYER (square |2 1)", "it is water"),
        ("NAME SIZE LAYER (start |3 1)", "from 1 to 2"),
        (
            "NAME SIZE LAYER (square 1 1 ford) |(start frod)",
            "did you mean `ford`?",
        ),
        ("NAME SIZE LAYER (square 1 1) (square |1 1)", "given twice"),
        ("NAME SIZE LAYER |(id ../x)", "letters, digits and hyphens"),
        ("NAME SIZE LAYER (square 1 1 (|dark))", "(actor player)"),
        (
            "NAME SIZE LAYER) (define-map (name |\"m\") SIZE LAYER",
            "already a map",
        ),
    ] {
        let level = format!("(define-map {slip})")
            .replace("NAME", "(name \"M\")")
            .replace("SIZE", "(dimensions 2 1)")
            .replace("LAYER", "(layer 2 6)");
        let game = Game::new(level.replace('|', ""));
        let error = game.error();
        assert_mentions(format!("{} {}", error["message"], error["hints"]), advice);
        assert_eq!(
            error["column"],
            level.split_once('|').unwrap().0.chars().count() + 1,
            "{error}"
        );
        codes.insert(error["code"].as_str().unwrap().to_owned());
        printed.record(&game, &["build"]);
    }
    assert_eq!(
        Vec::from_iter(codes),
        [
            "bad-form",
            "duplicate-name",
            "duplicate-vertex",
            "limit",
            "unknown-form",
            "unknown-name"
        ]
    );
    let game = Game::new("(define-map (name \"M\") (layer 2))");
    assert_mentions(game.error(), "no `dimensions`");
    printed.record(&game, &["build"]);
    let game = Game::new(COVE);
    game.write("assets/map-smugglers-cove.svg", "mine");
    assert_eq!(game.error()["code"], "unsafe-output");
    printed.record(&game, &["build"]);
    assert_snapshot!(printed);
}

#[test]
fn a_name_that_no_square_has_is_explained_in_the_maps_terms() {
    let mut printed = Diagnostics::default();
    for (name, why) in [
        ("cove", "the start of “Smugglers' Cove” is named `ledge`"),
        ("cove:1,1", "that square is named `ledge`"),
        ("cove:2,2", "it is water"),
        ("cove:0,300", "3 wide and 2 high"),
    ] {
        let game = Game::new(cove(&format!(
            "(id cove) (square 1 1 ledge (exits (N {name})))"
        )));
        assert_mentions(&game.error()["hints"], why);
        printed.record(&game, &["build"]);
    }
    let game = Game::new(r#"(define-map (name "Sea") (dimensions 1 1) (layer 6))"#);
    assert_mentions(game.error(), "nobody can stand");
    printed.record(&game, &["build"]);
    assert_mentions(Game::new(COVE).json(&["check"]), "(stand no)");
    assert_snapshot!(printed);
}

#[test]
fn rows_that_do_not_fit_the_width_are_pointed_out() {
    let mut printed = Diagnostics::default();
    let game_with = |layer: &str| {
        Game::new(format!(
            "(define-map (name \"M\") (dimensions 3 2)\n(layer {layer}))"
        ))
    };
    for (layer, words) in [
        (
            "3 3\n3 3\n3 3",
            "this row has 2 blocks, but the map is 3 wide",
        ),
        ("3 3 3 3\n3 3", "this row has 4 blocks"),
        ("3 3 3\n3 3", "the row on line 3 has 2"),
    ] {
        let game = game_with(layer);
        assert_mentions(game.json(&["build"]), words);
        printed.record(&game, &["build"]);
    }
    for layer in ["3 3 3 3 3 3", "\n3 3 3 ; north\n\n3 3 3\n", "3 3 3 3\n3\n3"] {
        assert_eq!(game_with(layer).json(&["build"])["diagnostics"], json!([]));
    }
    assert_snapshot!(printed);
}

#[test]
fn a_page_tells_only_what_is_so_and_what_can_be_seen() {
    let game = Game::new(cove(
        r#"(id cove) (block 2 (name "snow")) (square 1 1 (exits (N hut))) (square 2 1 (dark))"#,
    ));
    game.write(
        "levels/hut.adv",
        "(hut ()) (item lamp (in cove:1,2) (glows))",
    );
    let start = game.play();
    assert!(
        start.says("row 1: snow. East: grass, a step up.") && !start.says("earth"),
        "{}",
        start.html
    );
    assert!(!start.click("E").says("<figure"));
    assert!(
        start
            .after(&["S", "Take the lamp", "N", "E"])
            .says("<figure")
    );
    game.assert_transcript("e | # Smugglers' Cove It is too dark to see. Exits: east, west.");
}

#[test]
fn a_background_may_be_named_with_its_folder() {
    for name in ["./sky.png", "assets/Sky.png", "/sky.png"] {
        let game = Game::new(COVE.replace("sky.png", name));
        game.write("assets/sky.png", "one");
        game.build();
        assert_mentions(game.read("site/map-smugglers-cove.svg"), "base64,b25l");
    }
}

#[test]
fn a_layer_may_be_parted_by_comments_and_the_word_is_free_outside_a_map() {
    let (plain, parted) = (
        Game::new(COVE),
        Game::new(COVE.replace(
            "(layer 2 2 2 2 6 2)",
            "(LAYER 2 2 ; 9 9\n 2 2 #| 9 9 |# 6\t2 )",
        )),
    );
    plain.build();
    parted.build();
    assert_same(&parted.site(), &plain.site(), "with comments");
    let game = Game::new(
        r#"(define (layer a b c) (+ a b c)) (hall ("Layer") (when (= 6 (layer 1 2 3)) "six."))"#,
    );
    assert_eq!(game.play().prose(), "Layer six.");
}
