//! The original compiler's command line.

use std::fs::File;

use crate::support::{Game, Page, assert_mentions, text, tree};

const GAME: &str = r#"(gate ("One" "two") (() () "Long way" (go lane)) (() () "Short way" (add/go mud--> farm)))
                      (lane () (() () "On" (go ford))) (ford () (() () "On" (go farm))) (farm ()) (moon ())"#;

fn folder() -> Game {
    let folder = Game::blank();
    folder.write("game.adv", GAME);
    folder
}

#[track_caller]
fn compile(folder: &Game, flags: &[&str]) -> String {
    let output = folder.run(&[flags, &["game.adv"]].concat());
    assert!(output.status.success(), "{output:?}");
    text(&output.stdout)
}

fn first_page(folder: &Game) -> Page {
    Page::open(&folder.path("advdump/index.html")).onward()
}

#[test]
fn standard_input_becomes_a_flat_advdump_with_eight_digit_names() {
    let folder = folder();
    let output = folder
        .command(&[])
        .stdin(File::open(folder.path("game.adv")).unwrap())
        .output()
        .unwrap();
    assert!(output.status.success() && !folder.path(".advgen").exists());
    let names = tree(&folder.path("advdump"))
        .into_keys()
        .filter(|name| name.len() == "12345678.html".len());
    assert_eq!(names.count(), 5);
}

#[test]
fn n_writes_nothing_while_v_and_p_report() {
    let folder = folder();
    let said = compile(&folder, &["-nvv", "-P", "FARM"]);
    for line in [
        "state: (farm mud-->)\n",
        "5 vertexes read, 5 states generated.\n",
        "shortest path to \"FARM\": 1 nodes\n",
    ] {
        assert_mentions(&said, line);
    }
    assert_mentions(
        compile(&folder, &["-n", "-P", "moon"]),
        "there is no path to a vertex named \"moon\"",
    );
    assert_eq!(tree(folder.root()).len(), 1);
}

#[test]
fn flags_shape_the_pages() {
    let folder = folder();
    ["intro", "top", "foot"]
        .iter()
        .for_each(|name| folder.write(name, format!("[{name}]")));
    compile(
        &folder,
        &[
            "-cd", "-t", "A & B", "-i", "intro", "-p", "top", "-e", "foot", "-y", "own.css", "-H",
            "5",
        ],
    );
    let farm = first_page(&folder).click("Short way");
    for part in [
        "A &amp; B",
        "[top]",
        "[foot]",
        "own.css",
        "<!-- state: (farm mud--&gt;) -->",
        "State: (farm mud--&gt;)",
    ] {
        assert_mentions(&farm.html, part);
    }
    assert_eq!(farm.path.file_name().unwrap().len(), "12345.html".len());
    assert_mentions(folder.read("advdump/index.html"), "[intro]");
    compile(&folder, &["-bs"]);
    let page = first_page(&folder);
    assert!(
        page.says("One two") && !page.says("\n") && !page.says("<body") && !page.says("<head"),
        "{}",
        page.html
    );
}

#[test]
fn r_removes_left_over_pages_only_and_only_after_a_good_build() {
    let folder = folder();
    folder.write("out/notes.html", "Mine.");
    let files = |flags: &[&str]| {
        folder.run(&[flags, &["-o", "out", "game.adv"]].concat());
        tree(&folder.path("out")).len()
    };
    assert_eq!(files(&[]), 9);
    folder.write("game.adv", "(cell ())");
    assert_eq!(files(&[]), 10);
    folder.write("game.adv", "(cell (");
    assert_eq!(files(&["-r"]), 10);
    folder.write("game.adv", "(cell ())");
    assert_eq!(
        (files(&["-r"]), folder.read("out/notes.html").as_str()),
        (5, "Mine.")
    );
}
