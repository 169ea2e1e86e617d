//! Work follows the edit. Each build here is a new process, so only the cache can spare it work.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use advgen::{BuildOptions, Progress, Project, Stage};

use crate::support::{Game, age, assert_mentions, assert_same, counts, crawl, touched, tree};
use crate::workloads::{hub, shuttle, souvenirs, tally};

const WORK: [&str; 4] = ["levels_explored", "rendered", "written", "removed"];

fn built(levels: crate::workloads::Levels) -> Game {
    let game = Game::with_levels(levels);
    game.build();
    game
}

fn add_link(game: &Game, file: &str, vertex: &str, link: &str) {
    let text = game.read(file);
    let (before, after) = text.split_once(&format!("This is {vertex}.")).unwrap();
    game.write(
        file,
        format!(
            "{before}This is {vertex}.{}",
            after.replacen("\")", &format!("\") {link}"), 1)
        ),
    );
}

#[test]
fn a_comment_or_no_edit_at_all_costs_nothing() {
    let game = built(hub(3));
    age(&game.path("site"));
    assert_eq!(counts(&game.build(), WORK), [0; 4]);
    game.replace("levels/wing-2.adv", "(wing-2:0", "; a note\n(wing-2:0");
    let report = game.build();
    assert_eq!(
        (
            counts(&report, WORK),
            counts(&report, ["states", "pages", "levels"])
        ),
        ([0; 4], [224, 224, 4])
    );
    assert_eq!(touched(&game.path("site")), [""; 0]);
}

#[test]
fn a_reworded_sentence_explores_nothing_and_renders_its_vertex_alone() {
    let game = built(hub(3));
    game.replace(
        "levels/wing-2.adv",
        "This is wing-2:4.",
        "Here is wing-2:4.",
    );
    assert_eq!(counts(&game.build(), WORK), [0, 8, 8, 0]);
    game.replace("levels/wing-2.adv", "switch is on", "switch glows");
    assert_eq!(counts(&game.build(), WORK), [0, 8, 4, 0]);
    game.assert_equals_clean_build("after rewording");
}

#[test]
fn a_shortcut_explores_its_own_level_alone() {
    for (levels, file, vertex, pages) in [
        (souvenirs(4), "isle-2", "isle-2:1", 16),
        (hub(3), "wing-2", "wing-2:1", 8),
    ] {
        let game = built(levels);
        add_link(
            &game,
            &format!("levels/{file}.adv"),
            vertex,
            &format!(r#"(() () "Jump" (go {file}:8))"#),
        );
        assert_eq!(counts(&game.build(), WORK), [1, pages, pages, 0], "{file}");
        game.assert_equals_clean_build(file);
    }
}

#[test]
fn a_new_property_that_stays_in_its_level_disturbs_no_other() {
    let game = built(hub(3));
    add_link(
        &game,
        "levels/wing-2.adv",
        "wing-2:4",
        r#"(() () "Dive" (add/go a-breath pool))"#,
    );
    let pool = r#"(pool () ((a-breath) () "Surface" (go wing-2:4)))"#;
    game.write("levels/wing-2.adv", game.read("levels/wing-2.adv") + pool);
    assert_eq!(counts(&game.build(), WORK), [1, 16, 16, 0]);
    game.assert_equals_clean_build("after the new property");
}

#[test]
fn renaming_a_file_costs_nothing() {
    let game = built(hub(3));
    fs::rename(
        game.path("levels/wing-1.adv"),
        game.path("levels/wing-9.adv"),
    )
    .unwrap();
    assert_eq!(counts(&game.build(), WORK), [0; 4]);
}

#[test]
fn states_that_only_support_each_other_vanish_with_their_cause() {
    let game = Game::new(r#"(east () (() () "Take" (add coin)) (() () "Cross" (go west)))"#);
    game.write(
        "levels/west.adv",
        r#"(west () ((coin) ("Rich.") "" (nop)) (() () "Cross" (go east)))"#,
    );
    assert_eq!(game.build()["states"], 4);
    game.replace("levels/game.adv", "(add coin)", "(nop)");
    assert_eq!(counts(&game.build(), ["states", "removed"]), [2, 2]);
}

#[test]
fn a_route_may_cross_between_levels_a_thousand_times() {
    let game = Game::with_levels(shuttle(500));
    assert_eq!(
        counts(&game.build(), ["states", "levels_explored"]),
        [1001, 2]
    );
    add_link(
        &game,
        "levels/west.adv",
        "west:250",
        r#"(() () "Rest" (nop))"#,
    );
    assert_eq!(counts(&game.build(), WORK), [1, 1, 1, 0]);
}

#[test]
fn a_new_intro_rewrites_the_index_alone() {
    let game = built(hub(2));
    age(&game.path("site"));
    game.write("intro.html", "<p>Welcome.</p>");
    game.write("advgen.toml", "[game]\nintro = \"intro.html\"");
    assert_eq!(counts(&game.build(), WORK), [0; 4]);
    assert_eq!(touched(&game.path("site")), ["index.html"]);
}

#[test]
fn a_dry_run_gives_the_counts_of_the_real_one_and_writes_nothing() {
    let game = Game::with_levels(hub(3));
    for edit in ["(add seal-1)", "(add seal-2)"] {
        game.replace(&format!("levels/wing-{}.adv", &edit[10..11]), edit, "(nop)");
        let before = tree(game.root());
        let dry = game.build_with(&["--dry-run"]);
        assert_same(&tree(game.root()), &before, "after the dry run");
        assert_eq!(counts(&dry, WORK), counts(&game.build(), WORK));
        assert_ne!(dry["written"], 0);
    }
}

#[test]
fn explain_gives_each_level_its_reason() {
    let game = built(souvenirs(4));
    let explain = || -> Vec<String> {
        serde_json::from_value(game.build_with(&["--explain"])["explanation"].clone()).unwrap()
    };
    game.replace("levels/isle-1.adv", "This is isle-1:3.", "A beach.");
    add_link(
        &game,
        "levels/isle-2.adv",
        "isle-2:1",
        r#"(() () "Stow away" (go isle-3:4))"#,
    );
    game.write("levels/notes.adv", "(unused ())");
    let lines = explain();
    assert_eq!(
        lines[0],
        "levels/isle-1.adv: 16 pages rendered, because the wording of `isle-1:3` changed"
    );
    assert_mentions(
        &lines[1],
        "explored, because its links or their conditions changed; 16 pages rendered",
    );
    assert_eq!(
        lines[2],
        "levels/isle-3.adv: explored, because players now enter it in different states"
    );
    assert_eq!(
        lines[3..],
        [
            "levels/isle-4.adv: up to date",
            "levels/notes.adv: no play enters it"
        ]
    );
    game.write("advgen.toml", "[game]\ntitle = \"Isles\"");
    assert_mentions(&explain()[3], "because the settings");
}

#[test]
fn pages_that_are_missing_here_and_there_in_a_long_sheet_are_put_back() {
    let game = built(tally(300));
    let mut page = game.play();
    for count in 1..300 {
        let next = page.click("Count");
        if count % 7 == 0 {
            std::fs::remove_file(&page.path).unwrap();
        }
        page = next;
    }
    assert_eq!(
        counts(&game.build(), ["pages", "rendered", "written"]),
        [300, 42, 42]
    );
    game.assert_equals_clean_build("put back");
}

#[test]
fn a_link_that_can_never_show_causes_no_work_wherever_it_leads() {
    let game = Game::new(
        r#"(hall () (when never ("Secret" (go attic))) (once "Take" (add lamp)) ("On" (go yard)))"#,
    );
    game.write(
        "levels/other.adv",
        r#"(yard () (when lamp "Lit.")) (attic ("Dust.")) (loft ("Straw."))"#,
    );
    game.build();
    game.replace(
        "levels/other.adv",
        r#"("Dust.")"#,
        r#"("Dust.") (when lamp "Cobwebs.")"#,
    );
    let report = game.build_with(&["--explain"]);
    assert_eq!(
        (&report["explanation"][0], counts(&report, ["rendered"])),
        (&"levels/game.adv: up to date".into(), [0])
    );
    for (old, new) in [("go attic", "go loft"), ("go loft", "go yard")] {
        game.replace("levels/game.adv", old, new);
        assert_eq!(
            counts(&game.build(), ["levels_explored", "rendered"]),
            [0, 0],
            "{new}"
        );
    }
    game.assert_equals_clean_build("retargeted");
}

#[test]
fn vertexes_that_differ_only_in_their_targets_each_follow_an_edit_of_those() {
    let game =
        Game::new(r#"(a ("A.") ("On" (go b))) (b ("B.") ("On" (go c))) (c ("C.") ("On" (go a)))"#);
    assert_eq!(game.play().after(&["On", "On", "On"]).prose(), "A.");
    game.replace("levels/game.adv", "(go a)", "(go b)");
    assert_eq!(
        counts(&game.build(), ["levels_explored", "rendered"]),
        [1, 1]
    );
    assert_eq!(game.play().after(&["On", "On", "On"]).prose(), "B.");
}

/// Plays the whole site each time that the build reports progress.
struct Player {
    site: PathBuf,
    plays: AtomicUsize,
}

impl Progress for Player {
    fn begin(&self, _: Stage, _: Option<u64>) {
        crawl(&self.site);
    }

    fn advance(&self, amount: u64) {
        if amount > 0 {
            crawl(&self.site);
            self.plays.fetch_add(1, Ordering::Relaxed);
        }
    }
}

#[test]
fn the_site_plays_at_every_moment_of_an_update() {
    let game = built(hub(4));
    game.write(
        "levels/wing-2.adv",
        game.read("levels/wing-2.adv").replace("seal-2", "stamp"),
    );
    let player = Arc::new(Player {
        site: game.path("site"),
        plays: AtomicUsize::new(0),
    });
    let report = Project::find(game.root())
        .unwrap()
        .build(&BuildOptions::default(), player.clone());
    assert_eq!((report.written, report.removed), (304, 296));
    assert!(player.plays.load(Ordering::Relaxed) >= 5);
}
