//! The manual's examples work.

use std::path::Path;

use crate::support::{Game, text, tree};

fn pages() -> Vec<(String, String)> {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut pages = tree(&package.join("docs"));
    pages.insert("README.md".to_owned(), std::fs::read(package.join("README.md")).unwrap());
    pages
        .into_iter()
        .filter(|(name, _)| name.ends_with(".md"))
        .map(|(name, bytes)| (name, text(&bytes)))
        .collect()
}

/// The language and the text of each fenced block.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}

/// A block that starts with a comment naming a file is that file, in one project for its whole
/// page. Any other block is a game of its own.
#[test]
fn every_game_in_the_manual_builds_without_a_warning() {
    let mut built = 0;
    for (name, page) in pages() {
        let project = Game::with_levels(Vec::new());
        for (_, block) in blocks(&page).filter(|(language, _)| ["lisp", "toml", "html"].contains(language)) {
            let first_line = block.lines().next().unwrap().trim_matches([';', '#', '<', '!', '-', '>', ' ']);
            let is_file = [".adv", ".toml", ".html"].iter().any(|ending| first_line.ends_with(ending));
            let report = match is_file {
                true => {
                    project.write(first_line, block);
                    if !project.path("levels").exists() {
                        continue;
                    }
                    project.build()
                }
                false => Game::new(block).build(),
            };
            assert_eq!(report["diagnostics"], serde_json::json!([]), "{name}: {block}");
            built += 1;
        }
    }
    assert!(built >= 10, "only {built} examples were found");
}

#[test]
fn the_manual_names_every_command_and_flag() {
    let manual: String = pages().into_iter().map(|(_, page)| page).collect();
    let help = |args: &[&str]| text(&Game::blank().run(&[args, &["--help"]].concat()).stdout);
    let top = help(&[]);
    let listed =
        top.split_once("Commands:\n").unwrap().1.lines().map_while(|line| line.split_whitespace().next());
    let commands: Vec<&str> = listed.filter(|command| *command != "help").collect();
    let all_help: String = commands.iter().map(|command| help(&[command])).chain([top.clone()]).collect();
    let flags = all_help
        .lines()
        .filter_map(|line| line.split_whitespace().next())
        .filter(|word| word.starts_with('-') && !word.ends_with(','));
    for word in commands.iter().copied().chain(flags) {
        assert!(manual.contains(&format!("`{}", word.trim_end_matches('.'))), "the manual lacks {word}");
    }
}
