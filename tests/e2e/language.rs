//! What the forms of the language mean to a player.

use fastrand::Rng;

use crate::support::model::Model;
use crate::support::{Game, assert_same, counts, crawl};

#[test]
fn random_games_play_like_the_model_pruned_or_not() {
    let (mut pruned_away, mut with_numbers) = (0, 0);
    for seed in 0..30 {
        let model = Model::random(&mut Rng::with_seed(seed));
        let game = model.project();
        let [whole] = counts(&game.build_with(&["--no-prune"]), ["states"]);
        assert_eq!(
            model.assert_plays_like(&game.path("site")) as u64,
            whole,
            "seed {seed}"
        );
        let [states, pages] = counts(&game.build(), ["states", "pages"]);
        model.assert_plays_like(&game.path("site"));
        assert_eq!(crawl(&game.path("site")).len() as u64, pages, "seed {seed}");
        pruned_away += whole.saturating_sub(states);
        with_numbers += usize::from(!model.numbers.is_empty() && states > 20);
    }
    assert!(pruned_away > 0, "no game had anything to prune");
    assert!(
        with_numbers >= 5,
        "only {with_numbers} games with numbers got far"
    );
}

#[test]
fn a_state_is_a_set_and_adding_twice_changes_nothing() {
    let game =
        Game::new(r#"(bay () (() () "A" (add a)) (() () "B" (add b)) ((a b) ("Both.") "" (nop)))"#);
    let start = game.play();
    assert_eq!(
        start.click("A").click("B").path,
        start.click("B").click("A").click("A").path
    );
    assert_eq!(game.build()["states"], 4);
}

#[test]
fn only_the_middle_of_three_strings_is_the_link_and_links_keep_their_order() {
    let page = Game::new(
        r#"(tty () (() () ("$ " "N" " [enter]") (nop)) (() () "Bye" (nop)) (() () "Again" (nop)))"#,
    )
    .play();
    assert_eq!(page.labels(), ["N", "Bye", "Again"]);
    assert!(page.says("<li>$ <a ") && page.says("N</a> [enter]</li>") && !page.says("compass"));
}

#[test]
fn all_ten_directions_have_their_place_in_the_compass() {
    let ways = ["NW", "N", "NE", "U", "W", "E", "SW", "S", "SE", "D"];
    let links: String = ways
        .iter()
        .rev()
        .map(|way| format!(r#"(() () "{way}" (nop))"#))
        .collect();
    let page = Game::new(format!("(crossroads () {links})")).play();
    assert_eq!(page.labels(), ways);
    assert!(page.says(r#"aria-label="Southwest">SW<"#) && !page.says("choices"));
}

#[test]
fn copy_from_follows_chains_across_files_and_works_in_modifiers() {
    let game = Game::new(r#"(maze:1 (copy-from maze:2) (() (copy-from sign) "" (nop)))"#);
    game.write(
        "levels/more.adv",
        r#"(maze:2 (copy-from maze:3)) (maze:3 ("All alike.")) (sign ("Keep left."))"#,
    );
    assert!(game.play().says("All alike.\nKeep left."));
    game.replace("levels/more.adv", "All alike", "All different");
    assert!(game.play().says("All different."));
}

#[test]
fn any_word_is_a_name_and_gives_a_heading() {
    let names = [
        ("floor-1:dark", "Floor 1"),
        ("5th-floor", "5th floor"),
        ("1-2", "1 2"),
        ("1e5", "1e5"),
        ("ÉTÉ", "Été"),
        ("sure?", "Sure?"),
        ("o'clock", "O'clock"),
        ("#t", "#t"),
        (".", "."),
        ("<b>&", "&lt;b&gt;&amp;"),
        (":hidden", ""),
        (&"7".repeat(400), &"7".repeat(400)),
    ];
    for (name, heading) in names {
        let game = Game::new(format!(
            r#"(start()(()()"Go"(add/go {name} {name}"On.")))({name}()(({name})("Held.")""(nop)))"#
        ));
        let page = game.play().click("Go").onward();
        assert_eq!((page.heading(), page.says("Held.")), (heading, true));
    }
}

#[test]
fn strings_have_escapes_and_any_length() {
    let long = "word ".repeat(50_000);
    let page = Game::new(format!(r#"(den ("a\"b\\c\nd\te; (f) #| g" "{long}"))"#)).play();
    assert!(page.says("a\"b\\c\nd\te; (f) #| g") && page.says(&long));
}

#[test]
fn the_way_a_file_is_saved_makes_no_difference() {
    let clean = "; a note\n(café (\"Two\nétés.\")\n (((not thé)) () \"Sip\" (add thé))\n ((thé) () \"Go\" (go rue)))\n(rue ())\n";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{clean}")
            .encode_utf16()
            .flat_map(bytes)
            .collect::<Vec<u8>>()
    };
    let variants = [
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        format!("\u{feff}{clean}").into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        clean
            .replace("café", "CAFÉ")
            .replace("not thé", "NOT Thé")
            .replace("(add", "(ADD")
            .into_bytes(),
        clean.replace('é', "e\u{301}").into_bytes(),
        clean.replace('(', "[").replace(')', "]").into_bytes(),
        clean
            .replace("\n (", "\n\n\t\u{a0}(")
            .replace("\n(rue", "\n\u{feff}(rue")
            .into_bytes(),
        format!("#| a \" #| nested |# ( |#{}; no newline", clean.trim_end()).into_bytes(),
    ];
    let wanted = Game::new(clean).clean_site();
    for (at, variant) in variants.iter().enumerate() {
        assert_same(
            &Game::new(variant).clean_site(),
            &wanted,
            &format!("variant {at}"),
        );
    }
}

#[test]
fn a_game_may_have_any_number_of_properties() {
    let step = |n: usize| format!(r#"((p{n} (not p{})) () "Next" (add p{}))"#, n + 1, n + 1);
    let steps: String = (0..200).map(step).collect();
    let game = Game::new(format!(
        r#"(door () (() () "In" (add/go p0 stair))) (stair () {steps} ((p0 p200) () "Out" (go top)))"#
    ));
    game.write(
        "levels/top.adv",
        r#"(top () ((p3 p77 p150) ("All here.") "" (nop)))"#,
    );
    let last = (0..202).fold(game.play(), |page, _| page.onward());
    assert!(last.says("All here."));
}

#[test]
fn the_game_starts_in_the_first_file_in_natural_order() {
    let files = [
        ("level-10.adv", "(ten ())"),
        ("level-9.adv", "(nine ()) (other ())"),
        ("level-011.adv", "(eleven ())"),
        ("level-1.adv", "; empty"),
    ];
    let game = Game::with_levels(
        files
            .map(|(name, text)| (name.to_owned(), text.to_owned()))
            .into(),
    );
    assert_eq!(game.play().heading(), "Nine");
    game.write("advgen.toml", "[game]\nstart = \"TEN\"");
    assert_eq!(game.play().heading(), "Ten");
}
