//! Plays stories in advgen and in inkjs, and compares their text and their choices.

use std::process::Command;

use fastrand::Rng;
use serde_json::json;

use super::{ferry, story, turns};
use crate::support::browser::Browser;
use crate::support::{Game, Page, on_one_line, text};

/// Random plays by inkjs, each as its choices and its turns.
fn plays(game: &Game, count: usize) -> Vec<(Vec<usize>, Vec<String>)> {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/ink/inkjs.mjs");
    let output = Command::new("node")
        .args([script, &count.to_string()])
        .current_dir(game.root())
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}\n{}",
        text(&output.stderr),
        game.read("story.ink")
    );
    serde_json::from_slice(&output.stdout).unwrap()
}

/// A page in the form of [`turns`].
fn turn_on(html: &str) -> String {
    let main = html
        .split("<main>")
        .nth(1)
        .unwrap_or(html)
        .split("<nav class=\"onward\"")
        .next()
        .unwrap();
    let marked = main.replace("<p", "\n<p").replace("<li>", "\n*");
    let plain = |line: &str| {
        on_one_line(&String::from_iter(
            line.split('<')
                .map(|part| part.split_once('>').map_or(part, |(_, rest)| rest)),
        ))
    };
    Vec::from_iter(marked.lines().map(plain).filter(|line| !line.is_empty())).join("|")
}

fn assert_agrees(game: &Game, count: usize) {
    let start = game.play();
    for (choices, wanted) in plays(game, count) {
        let numbers = Vec::from_iter(choices.iter().map(|choice| (choice + 1).to_string()));
        let context = format!("after {numbers:?} in\n{}", game.read("story.ink"));
        assert_eq!(
            turns(game, &Vec::from_iter(numbers.iter().map(String::as_str))),
            wanted,
            "play, {context}"
        );
        let mut page = Page::open(&start.path);
        for (at, wanted) in wanted.iter().enumerate() {
            assert_eq!(&turn_on(&page.html), wanted, "pages, {context}");
            if let Some(&choice) = choices.get(at) {
                page = Page::open(&page.links()[choice].1);
            }
        }
    }
}

/// Writes stories at random. Each knot leads only to later ones, or back under a limit.
struct Writer {
    rng: Rng,
    words: usize,
    /// The knots and the labels whose read counts may be tested.
    counted: Vec<String>,
}

impl Writer {
    fn pick(&mut self, options: &[&str]) -> String {
        options[self.rng.usize(..options.len())].to_owned()
    }

    fn test(&mut self) -> String {
        let (place, number) = (
            self.counted[self.rng.usize(..self.counted.len())].clone(),
            self.rng.u8(..3),
        );
        match self.rng.u8(..6) {
            0 => place,
            1 => format!("not {place}"),
            2 => format!("{place} > {number} or flag"),
            3 => format!("n * 3 / 2 == {number}"),
            4 => "toggle(flag)".to_owned(),
            _ => "hue != \"red\" and n < 1".to_owned(),
        }
    }

    fn text(&mut self, depth: u8) -> String {
        let part = |writer: &mut Self| match writer.rng.u8(..if depth < 2 { 12 } else { 7 }) {
            0 => writer.pick(&["{n}", "{flag}", "{hue}", "{say(n)}", "{(n - 2) % 2}"]),
            1 => ",<>".to_owned(),
            2 => writer.pick(&["{n} ", ",<> "]),
            7 | 8 => format!(
                "{{{}:{}|{}}}",
                writer.test(),
                writer.text(depth + 1),
                writer.text(depth + 1)
            ),
            9 => format!(
                "{{{}x{}|{}|}}",
                writer.pick(&["", "&", "!"]),
                writer.text(depth + 1),
                writer.text(depth + 1)
            ),
            _ => {
                writer.words += 1;
                format!(
                    "{}w{}{}",
                    writer.pick(&["", "", "\""]),
                    { writer.words },
                    writer.pick(&["", " ", ". "])
                )
            }
        };
        (0..self.rng.u8(1..4)).map(|_| part(self)).collect()
    }

    fn lines(&mut self, in_tunnel: bool) -> String {
        let line = |writer: &mut Self| match writer.rng.u8(..9) {
            0 => writer.pick(&[
                "~ n = MIN(n + 1, 2)",
                "~ n = MAX(n - 1, -1)",
                "~ toggle(flag)",
                "~ hue = \"blue\"",
                "~ say(n)",
            ]),
            1 => format!(
                "{{{}:\nt{}\n- else:\n{}e\n}}",
                writer.test(),
                writer.text(1),
                writer.pick(&["", "<>", "~ flag = true\n"])
            ),
            2 if !in_tunnel => {
                format!("{}-> aside(n) ->", writer.pick(&["", "so ", "{n} ", "<> "]))
            }
            _ => format!("{}{}", writer.pick(&["a", "a", "<> "]), writer.text(0)),
        };
        (0..self.rng.u8(..3)).map(|_| line(self) + "\n").collect()
    }

    fn weave(&mut self, flow: &str, depth: usize) -> String {
        let (mut ink, in_tunnel) = (self.lines(flow == "aside"), flow == "aside");
        self.words += 1;
        let label = format!("g{}", self.words);
        let dashes = "- ".repeat(depth);
        ink += &format!("{dashes}({label})\n{}", self.lines(in_tunnel));
        self.counted.push(format!("{flow}.{label}"));
        for _ in 0..self.rng.u8(1..4) {
            let is_sticky = self.rng.u8(..4) == 0;
            let condition = if self.rng.bool() {
                format!("{{{}}} ", self.test())
            } else {
                String::new()
            };
            let words = format!("c{}", self.text(1).replace("<>", "g"));
            let rest = self.pick(&["", "[.] on", "[]<>", "[!]"]);
            ink += &format!(
                "{}{condition}{words}{rest}\n",
                if is_sticky { "+ " } else { "* " }.repeat(depth)
            );
            ink += &if depth < 2 && self.rng.u8(..5) == 0 {
                self.weave(flow, depth + 1)
            } else {
                self.lines(in_tunnel)
            };
            ink.extend((!is_sticky && self.rng.u8(..3) == 0).then(|| format!("-> {label}\n")));
        }
        ink + &format!("{}->\n{dashes}\n", "+ ".repeat(depth))
    }

    fn story(seed: u64) -> String {
        let counted = ["one", "two", "two.more", "aside"]
            .map(str::to_owned)
            .into();
        let mut writer = Self {
            rng: Rng::with_seed(seed),
            words: 0,
            counted,
        };
        let [one, more, aside] = ["one", "two.more", "aside"].map(|flow| writer.weave(flow, 1));
        format!(
            "VAR n = 0\nVAR flag = false\nVAR hue = \"red\"\n-> one\n== one\n{one}-> two\n== two\n= more\n{more}{{one < 2: -> one}}\n-> END\n\
             == aside(k)\n{{k}}\n{aside}->->\n== function toggle(ref it)\n~ it = not it\n~ return it\n\
             == function say(k)\n{{k > 0:\nbig\n}}\n{{k < 2: small}}\n"
        )
    }
}

#[test]
#[ignore = "needs node, and inkjs from `npm ci --prefix .ci`"]
fn stories_give_the_text_and_the_choices_of_inkjs_in_play_and_on_pages() {
    assert_agrees(&ferry(), 30);
    (0..12).for_each(|seed| assert_agrees(&story(&Writer::story(seed)), 5));
}

#[test]
#[ignore = "needs chromium, chromedriver, node, and inkjs from `npm ci --prefix .ci`"]
fn the_player_gives_the_text_and_the_choices_of_inkjs() {
    let browser = Browser::start(&[], json!({}));
    for game in [ferry(), story(&Writer::story(1))] {
        game.build_with(&["--format", "player"]);
        for (choices, wanted) in plays(&game, 3) {
            browser.open(&format!(
                "file://{}",
                game.path("site/index.html").display()
            ));
            for (choice, wanted) in [0].into_iter().chain(choices).zip(wanted) {
                browser.eval(&format!("(document.querySelector('#advgen-begin a') ?? document.querySelectorAll('main a')[{choice}]).click()"));
                let shown = || {
                    turn_on(
                        browser
                            .eval("document.querySelector('main').innerHTML")
                            .as_str()
                            .unwrap(),
                    )
                };
                crate::support::eventually(&wanted, || shown() == wanted);
            }
        }
    }
}
