//! The manual's examples work.

use std::path::Path;

use crate::support::{Game, text, tree};

fn pages() -> Vec<(String, String)> {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut pages = tree(&package.join("docs"));
    pages.insert(
        "README.md".to_owned(),
        std::fs::read(package.join("README.md")).unwrap(),
    );
    pages
        .into_iter()
        .filter(|(name, _)| name.ends_with(".md"))
        .map(|(name, bytes)| (name, text(&bytes)))
        .collect()
}

/// The language and the text of each fenced block.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.split_once('\n'))
}

/// A block that starts with a comment naming a file is that file, in one project for its whole
/// page. Any other block is a game of its own.
#[test]
fn every_game_in_the_manual_builds_without_a_warning() {
    let mut built = 0;
    for (name, page) in pages() {
        // That page's examples have mistakes on purpose, and a test of their own.
        if name == "checking.md" {
            continue;
        }
        let project = Game::with_levels(Vec::new());
        for (_, block) in
            blocks(&page).filter(|(language, _)| ["lisp", "toml", "html"].contains(language))
        {
            let first_line = block
                .lines()
                .next()
                .unwrap()
                .trim_matches([';', '#', '<', '!', '-', '>', ' ']);
            let is_file = [".adv", ".toml", ".html"]
                .iter()
                .any(|ending| first_line.ends_with(ending));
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
            assert_eq!(
                report["diagnostics"],
                serde_json::json!([]),
                "{name}: {block}"
            );
            built += 1;
        }
    }
    assert!(built >= 10, "only {built} examples were found");
}

/// The whole words of the inline code in some Markdown.
fn code_words(markdown: &str) -> Vec<&str> {
    let spans = markdown
        .split("```")
        .step_by(2)
        .flat_map(|prose| prose.split('`').skip(1).step_by(2));
    spans
        .flat_map(|span| span.split([' ', '\n', '[', ']']))
        .filter(|word| !word.is_empty())
        .collect()
}

/// Both spellings of each flag in a help text, but for those that every program has.
fn flags(help: &str) -> Vec<&str> {
    let leading = help.lines().flat_map(|line| {
        line.split_whitespace()
            .take_while(|word| word.starts_with('-'))
    });
    let flags = leading.map(|word| word.trim_end_matches([',', '.']));
    flags
        .filter(|flag| !["-", "-h", "--help", "-V", "--version"].contains(flag))
        .collect()
}

/// A command needs a heading of its own, and its flags must be named under that heading.
#[test]
fn the_manual_names_every_command_and_flag() {
    let (_, page) = pages()
        .into_iter()
        .find(|(name, _)| name == "commands.md")
        .unwrap();
    let help = |args: &[&str]| text(&Game::blank().run(&[args, &["--help"]].concat()).stdout);
    let top = help(&[]);
    let top_flags = flags(&top);
    for flag in &top_flags {
        assert!(code_words(&page).contains(flag), "the manual lacks {flag}");
    }
    let listed = top
        .split_once("Commands:\n")
        .unwrap()
        .1
        .lines()
        .map_while(|line| line.split_whitespace().next());
    let mut command_flags = 0;
    for command in listed.filter(|command| *command != "help") {
        let is_own =
            |section: &&str| code_words(section.lines().next().unwrap()).first() == Some(&command);
        let words: Vec<&str> = page
            .split("\n## ")
            .filter(is_own)
            .flat_map(code_words)
            .collect();
        assert!(!words.is_empty(), "the manual has no heading for {command}");
        for flag in flags(&help(&[command]))
            .into_iter()
            .filter(|flag| !top_flags.contains(flag))
        {
            assert!(
                words.contains(&flag),
                "the manual lacks {flag} under {command}"
            );
            command_flags += 1;
        }
    }
    assert!(
        top_flags.len() >= 17 && command_flags >= 17,
        "{top_flags:?} and {command_flags} more were found"
    );
}

/// In `checking.md`, a level is followed by some of the lines that `check` prints for it.
#[test]
fn the_story_in_the_readme_gets_the_finding_that_is_shown() {
    let readme = include_str!("../../README.md");
    let blocks: Vec<_> = blocks(readme).collect();
    let [("ink", story), ("text", wanted), ..] = blocks[..] else {
        panic!("the README starts with a story and its finding");
    };
    let folder = Game::blank();
    folder.write("ferry.ink", story);
    let printed = text(&folder.run(&["check", "ferry.ink"]).stderr);
    for line in wanted.lines() {
        assert!(printed.contains(line), "{line} is not in:\n{printed}");
    }
}

#[test]
fn each_finding_in_the_manual_is_what_its_example_gets() {
    let (_, page) = pages()
        .into_iter()
        .find(|(name, _)| name == "checking.md")
        .unwrap();
    let blocks: Vec<_> = blocks(&page).collect();
    let mut examples = 0;
    for pair in blocks.windows(2) {
        let [("lisp", level), ("text", wanted)] = pair else {
            continue;
        };
        let game = Game::new(*level).with_setting("endings.win = ['home']");
        let printed = text(&game.run(&["check"]).stderr);
        for line in wanted.lines() {
            assert!(printed.contains(line), "{line} is not in:\n{printed}");
        }
        examples += 1;
    }
    assert_eq!(examples, 9);
}
