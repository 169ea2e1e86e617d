//! Random games in both languages are played, saved, edited at random and restored.
//!
//! What the same choices give is found by making them afresh in the edited game.

use fastrand::Rng;

use super::in_player::{build, play};
use super::{HAS_CHANGED, game_of, write_source};
use crate::support::browser::Browser;
use crate::support::player::{BEGIN, RESUME};
use crate::support::{Game, on_one_line};

const PLACES: usize = 3;
const FLAGS: usize = 3;

#[derive(Clone)]
struct Choice {
    /// No two choices have the same number, which their words show.
    number: u32,
    is_once: bool,
    needs: Option<usize>,
    sets: Option<usize>,
    scores: bool,
    target: usize,
    /// In Ink, the choice may have a label, and may lead to a choice of its own first.
    has_label: bool,
    is_nested: bool,
}

#[derive(Clone)]
struct Sketch {
    places: Vec<Vec<Choice>>,
    /// The flags that each place tells of.
    shown: Vec<Vec<usize>>,
    /// Each place tells of the visits to it up to this many.
    counted: Vec<usize>,
    start: u8,
    last_number: u32,
}

impl Sketch {
    fn random(rng: &mut Rng) -> Self {
        let mut sketch = Self {
            places: vec![Vec::new(); PLACES],
            shown: Vec::from_iter((0..PLACES).map(|_| vec![rng.usize(..FLAGS)])),
            counted: vec![0; PLACES],
            start: 0,
            last_number: 0,
        };
        for place in [0, 0, 1, 1, 2, 2] {
            let choice = sketch.new_choice(rng);
            sketch.places[place].push(choice);
        }
        sketch
    }

    fn new_choice(&mut self, rng: &mut Rng) -> Choice {
        self.last_number += 1;
        Choice {
            number: self.last_number,
            is_once: rng.u8(..3) == 0,
            needs: (rng.u8(..5) == 0).then(|| rng.usize(..FLAGS)),
            sets: rng.bool().then(|| rng.usize(..FLAGS)),
            scores: rng.u8(..4) == 0,
            target: rng.usize(..PLACES),
            has_label: rng.u8(..4) == 0,
            is_nested: rng.u8(..3) == 0,
        }
    }

    fn edit(&mut self, rng: &mut Rng) {
        let place = rng.usize(..PLACES);
        let fresh = self.new_choice(rng);
        let choices = &mut self.places[place];
        let index = rng.usize(..choices.len());
        match rng.u8(..12) {
            0 | 1 => choices.insert(index, fresh),
            2 if choices.len() > 1 => drop(choices.remove(index)),
            3 => choices.rotate_left(1),
            4 => choices[index].sets = fresh.sets,
            5 => choices[index].scores ^= true,
            6 => choices[index].is_once ^= true,
            7 => choices[index].has_label ^= true,
            8 => choices[index].is_nested ^= true,
            9 => self.shown[place].push(rng.usize(..FLAGS)),
            10 => self.start = (self.start + 1) % 2,
            _ => self.counted[place] += 2,
        }
    }

    fn source(&self, is_ink: bool) -> String {
        if is_ink { self.story() } else { self.level() }
    }

    fn level(&self) -> String {
        let mut text = format!("(number score 0 2 (start {}) (clamp))\n", self.start);
        for (place, choices) in self.places.iter().enumerate() {
            text += &format!("(p{place} () \"At {place}\" (show score)");
            for flag in &self.shown[place] {
                text += &format!(" (when f{flag} \"flag {flag}\")");
            }
            if self.counted[place] > 0 {
                text += &format!(" (show (min {} (visits p{place})))", self.counted[place]);
            }
            for choice in choices {
                let once = if choice.is_once { "once " } else { "" };
                let sets = choice
                    .sets
                    .map_or(String::new(), |flag| format!("(add f{flag})"));
                let scores = if choice.scores { "(inc score)" } else { "" };
                let link = format!(
                    "({once}\"C{}\" {sets} {scores} (go p{}))",
                    choice.number, choice.target
                );
                text += &choice
                    .needs
                    .map_or(link.clone(), |flag| format!("(when f{flag} {link})"));
            }
            text += &format!("(\"On\" (go p{})))\n", (place + 1) % PLACES);
        }
        text
    }

    /// All that a page tells stands in the words of a choice, since `play` repeats no text.
    fn story(&self) -> String {
        let mut text = format!("VAR score = {}\n", self.start);
        text.extend((0..FLAGS).map(|flag| format!("VAR f{flag} = false\n")));
        text += "-> p0\n";
        for (place, choices) in self.places.iter().enumerate() {
            text += &format!("=== p{place}\n");
            for choice in choices {
                let number = choice.number;
                text += if choice.is_once { "* " } else { "+ " };
                text.extend(choice.has_label.then(|| format!("(c{number}) ")));
                text.extend(choice.needs.map(|flag| format!("{{f{flag}}} ")));
                text += &format!("[C{number}]\n");
                text.extend(choice.sets.map(|flag| format!("~ f{flag} = true\n")));
                text.extend(choice.scores.then_some("{score < 2:\n~ score++\n}\n"));
                text.extend(choice.is_nested.then(|| format!("+ + [N{number}]\n")));
                text += &format!("-> p{}\n", choice.target);
            }
            text += &format!(
                "+ [On] -> p{}\n+ [At {place} {{score}}",
                (place + 1) % PLACES
            );
            text.extend(
                self.shown[place]
                    .iter()
                    .map(|flag| format!("{{f{flag}: flag {flag}}}")),
            );
            if self.counted[place] > 0 {
                text += &format!("{{p{place} > {}: often}}", self.counted[place]);
            }
            text += &format!("] -> p{place}\n");
        }
        text
    }
}

/// A game, a play of it, and the game's source after some edits.
struct Trial {
    seed: u64,
    game: Game,
    clicks: Vec<String>,
    edited: String,
}

impl Trial {
    fn new(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let is_ink = seed % 2 == 1;
        let mut sketch = Sketch::random(rng);
        let game = game_of(&sketch.source(is_ink)).with_setting(&format!("game.id = '{seed}'"));
        // A line that names no link of its page changes nothing, and is left out.
        let word = |rng: &mut Rng| match rng.u8(..7) {
            0 => "On".to_owned(),
            kind => format!("{}{}", if kind < 4 { 'C' } else { 'N' }, rng.u32(1..=6)),
        };
        let tried = Vec::from_iter((0..40).map(|_| word(rng)));
        let replies = game.replies(&Vec::from_iter(tried.iter().map(String::as_str)));
        let understood = tried
            .into_iter()
            .zip(&replies[1..])
            .filter(|(_, it)| it["understood"] == true);
        let clicks = understood.map(|(words, _)| words).take(6).collect();
        for _ in 0..rng.u8(1..=2) {
            sketch.edit(rng);
        }
        Self {
            edited: sketch.source(is_ink),
            seed,
            game,
            clicks,
        }
    }

    fn clicks(&self) -> Vec<&str> {
        self.clicks.iter().map(String::as_str).collect()
    }

    fn edit(&self) {
        write_source(&self.game, &self.edited);
    }
}

fn trials(usual_count: u64) -> impl Iterator<Item = Trial> {
    let count = std::env::var("ADVGEN_RANDOM_GAMES").map_or(usual_count, |it| it.parse().unwrap());
    (0..count).map(Trial::new)
}

/// Neither always giving the notice, nor never meeting an edit that needs it, may pass.
#[track_caller]
fn assert_both_outcomes(outcomes: &[bool]) {
    let held = outcomes.iter().filter(|&&held| held).count();
    assert!(
        held * 3 > outcomes.len() && held < outcomes.len(),
        "{outcomes:?}"
    );
}

/// The vertex and the values in the save that `lines` end with.
fn state_after(game: &Game, lines: &[&str]) -> (String, Vec<serde_json::Value>) {
    let replies = game.replies(&[lines, &["save probe"]].concat());
    let save: serde_json::Value = serde_json::from_str(&game.read("saves/probe.json")).unwrap();
    let state = format!(
        "{} {} {}",
        save["vertex"], save["properties"], save["numbers"]
    );
    (state, replies)
}

#[test]
fn play_restores_the_state_that_the_same_choices_give_or_says_so() {
    let mut outcomes = Vec::new();
    for trial in trials(60) {
        let game = &trial.game;
        game.replies(&[&trial.clicks()[..], &["save"]].concat());
        trial.edit();
        let (restored, replies) = state_after(game, &["restore"]);
        let is_told = on_one_line(replies[1]["text"].as_str().unwrap()).contains(HAS_CHANGED);
        outcomes.push(!is_told);
        if !is_told {
            let (fresh, _) = state_after(game, &trial.clicks());
            assert_eq!(restored, fresh, "seed {}", trial.seed);
        }
    }
    assert_both_outcomes(&outcomes);
}

#[test]
#[ignore = "needs a browser"]
fn the_player_restores_the_state_that_the_same_choices_give_or_says_so() {
    let browser = Browser::scripted();
    let mut outcomes = Vec::new();
    for trial in trials(24) {
        play(&browser, &trial.game, &trial.clicks());
        trial.edit();
        build(&trial.game);
        browser.visit(&trial.game.front_page());
        browser.choose(&[RESUME]);
        let is_told = browser.text().contains(HAS_CHANGED);
        outcomes.push(!is_told);
        if is_told {
            continue;
        }
        // A link's address spells the whole state after it.
        let links = "[...document.querySelectorAll('main a')].map(link => link.text + link.hash)";
        let restored = browser.eval(links);
        browser.visit(&trial.game.front_page());
        browser.choose(&[BEGIN]);
        for click in trial.clicks() {
            browser.try_choice(click);
        }
        assert_eq!(restored, browser.eval(links), "seed {}", trial.seed);
    }
    assert_both_outcomes(&outcomes);
}

#[cfg(unix)]
mod pages {
    use std::collections::{BTreeSet, VecDeque};
    use std::path::Path;

    use super::{assert_both_outcomes, trials};
    use crate::saves::on_pages::publish;
    use crate::support::Page;

    fn follow(page: &Page, label: &str) -> Option<Page> {
        page.labels().contains(&label).then(|| page.click(label))
    }

    /// Whether a player finds the same words from two pages on, for so many clicks.
    fn are_alike(left: &Page, right: &Page, depth: u8) -> bool {
        let has_same_words = left.prose() == right.prose() && left.labels() == right.labels();
        if left.path == right.path || depth == 0 || !has_same_words {
            return has_same_words;
        }
        let mut labels = left.labels().into_iter();
        labels.all(|label| are_alike(&left.click(label), &right.click(label), depth - 1))
    }

    /// Finds an old address whose new page is not the one that its clicks now lead to.
    fn misleading_address(old_site: &Path, new_site: &Path) -> Option<String> {
        let first = |site: &Path| Page::open(&site.join("index.html")).onward();
        let mut waiting = VecDeque::from([(first(old_site), first(new_site))]);
        let mut seen = BTreeSet::new();
        while let Some((old, new)) = waiting.pop_front() {
            if !seen.insert((old.path.clone(), new.path.clone())) {
                continue;
            }
            let address = old
                .path
                .strip_prefix(old_site.canonicalize().unwrap())
                .unwrap();
            let bookmarked = new_site.join(address);
            // Where a choice has come between, the old clicks lead to no version of the old page.
            let is_same_place = old
                .labels()
                .iter()
                .any(|label| new.labels().contains(label));
            if !is_same_place {
                continue;
            }
            if bookmarked.exists() && !are_alike(&Page::open(&bookmarked), &new, 3) {
                return Some(address.display().to_string());
            }
            for label in old.labels() {
                waiting.extend(follow(&new, label).map(|next| (old.click(label), next)));
            }
        }
        None
    }

    #[test]
    #[ignore = "needs rsync"]
    fn every_old_address_keeps_its_meaning_or_the_deploy_stops() {
        let mut outcomes = Vec::new();
        for trial in trials(30) {
            let host = publish(&trial.game);
            trial.edit();
            let report = trial.game.json(&["deploy", "--dry-run"]);
            outcomes.push(report["ok"] == true);
            if report["ok"] == true {
                let address = misleading_address(&host.root(), &trial.game.path("site"));
                assert_eq!(address, None, "seed {}", trial.seed);
            } else {
                assert_eq!(report["diagnostics"][0]["code"], "changed-bookmarks");
            }
        }
        assert_both_outcomes(&outcomes);
    }
}
