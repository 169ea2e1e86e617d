//! After any edits, the site equals a clean build, and only files that changed were touched.

use std::collections::BTreeMap;
use std::fs;
use std::sync::Arc;

use advgen::{BuildOptions, Project};
use fastrand::Rng;

use crate::support::expression::{NUMBERS, Number};
use crate::support::model::Model;
use crate::support::modifier::Modifier;
use crate::support::story::Story;
use crate::support::{Game, Tree, age, assert_same, touched};

pub(crate) struct Author {
    rng: Rng,
    pub(crate) game: Game,
    model: Model,
    /// If there is one, the game starts in it and the model is out of reach.
    story: Option<Story>,
    settings: BTreeMap<&'static str, &'static str>,
    assets: BTreeMap<&'static str, u8>,
    prologue: u8,
    saved: BTreeMap<String, String>,
}

impl Author {
    pub(crate) fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let (game, model) = (Game::blank(), Model::random(&mut rng));
        let mut author = Self {
            rng,
            game,
            model,
            story: None,
            settings: BTreeMap::new(),
            assets: BTreeMap::new(),
            prologue: 0,
            saved: BTreeMap::new(),
        };
        author.save();
        author
    }

    /// Makes an edit after which the game still builds.
    pub(crate) fn edit(&mut self) -> &'static str {
        let kind = self.edit_with_any_faults();
        self.model.remove_faults(&mut self.rng);
        kind
    }

    fn edit_with_any_faults(&mut self) -> &'static str {
        let Self {
            rng,
            model: Model { rooms, numbers },
            story,
            ..
        } = self;
        if let Some(story) = story.as_mut().filter(|_| rng.u8(..4) > 0) {
            return story.edit(rng);
        }
        let (at, count) = (rng.usize(..rooms.len()), rooms.len());
        let (file, modifier) = (
            format!("part-{}.adv", rng.u8(..6)),
            rng.usize(..rooms[at].modifiers.len()),
        );
        let kinds = [
            "reword",
            "reword a modifier",
            "relink",
            "relink",
            "add a link",
            "redeclare a number",
            "move a vertex",
            "rename a file",
            "set",
            "prologue",
            "asset",
        ];
        let kind = rng.choice(kinds).unwrap();
        match kind {
            "reword" => {
                rooms[at].description = format!("Room {at}, take {:04}.", rng.u16(..10_000))
            }
            "reword a modifier" => rooms[at].modifiers[modifier].description += " More.",
            "relink" => rooms[at].modifiers[modifier] = Modifier::random(rng, count, numbers),
            "add a link" => rooms[at]
                .modifiers
                .insert(modifier, Modifier::random(rng, count, numbers)),
            "redeclare a number" => match rng.choice(numbers.iter_mut()) {
                Some(number) => *number = Number::random(rng, number.name),
                None => numbers.push(Number::random(rng, NUMBERS[0])),
            },
            // This adds a file when the name is new, and deletes one when it leaves it empty.
            "move a vertex" => rooms[at].file = file,
            "rename a file" => {
                let old = rooms[at].file.clone();
                rooms
                    .iter_mut()
                    .filter(|room| room.file == old)
                    .for_each(|room| room.file = file.clone());
            }
            "set" => {
                let choices = [
                    ("game.title", ["'One'", "'Two'"]),
                    ("build.layout", ["'flat'", "'sharded'"]),
                    ("build.name-length", ["3", "16"]),
                    ("build.salt", ["''", "'pepper'"]),
                    ("build.prune", ["true", "false"]),
                    ("page.stylesheet", ["''", "'../own.css'"]),
                ];
                let (key, values) = rng.choice(choices).unwrap();
                self.settings.insert(key, rng.choice(values).unwrap());
            }
            "prologue" => self.prologue = rng.u8(..10),
            _ => {
                let name = rng.choice(["map.txt", "art", "art/deep/one.txt"]).unwrap();
                self.assets.retain(|other, _| other[..3] != name[..3]);
                self.assets.extend(rng.bool().then(|| (name, rng.u8(..10))));
            }
        }
        kind
    }

    /// Every file keeps one old date, and many edits keep its size too.
    pub(crate) fn save(&mut self) {
        let levels = self
            .model
            .files()
            .into_iter()
            .chain(self.story.iter().flat_map(Story::files));
        let start = if self.story.is_some() {
            "place-0"
        } else {
            "room-0"
        };
        let mut files: BTreeMap<String, String> = levels
            .map(|(name, text)| (format!("levels/{name}"), text))
            .collect();
        let settings: String = self
            .settings
            .iter()
            .map(|(key, value)| format!("{key} = {value}\n"))
            .collect();
        files.insert(
            "advgen.toml".into(),
            format!("game.start = '{start}'\npage.prologue = 'top.html'\n{settings}"),
        );
        files.insert(
            "top.html".into(),
            format!("<img src=\"../banner-{}.png\" alt=\"\">", self.prologue),
        );
        files.extend(
            self.assets
                .iter()
                .map(|(name, version)| (format!("assets/{name}"), version.to_string())),
        );
        fs::remove_dir_all(self.game.path("assets")).ok();
        for gone in self
            .saved
            .keys()
            .filter(|name| name.starts_with("levels/") && !files.contains_key(*name))
        {
            fs::remove_file(self.game.path(gone)).unwrap();
        }
        for (name, text) in &files {
            self.game.write(name, text);
            let file = fs::File::options()
                .write(true)
                .open(self.game.path(name))
                .unwrap();
            file.set_modified(std::time::UNIX_EPOCH).unwrap();
        }
        self.saved = files;
    }
}

/// A random story may well earn this warning.
const SHARED_ONCE: &str = "shared-once";

#[test]
fn any_edits_give_the_bytes_of_a_clean_build() {
    let mut refused = 0;
    for seed in 0..10 {
        let mut author = Author::new(seed);
        author.story = (seed >= 6).then(|| Story::random(&mut author.rng));
        let mut live = Project::find(author.game.root()).unwrap();
        // Half of the games keep one database alive, and half start a process for each build.
        let mut build = |game: &Game| match seed % 2 {
            0 => {
                let report = live.build(&BuildOptions::default(), Arc::new(()));
                (
                    report.is_ok(),
                    report
                        .diagnostics
                        .iter()
                        .filter(|it| it.code() != SHARED_ONCE)
                        .count(),
                )
            }
            _ => {
                let report = game.json(&["build"]);
                let diagnostics = report["diagnostics"].as_array().unwrap().iter();
                (
                    report["ok"] == true,
                    diagnostics.filter(|it| it["code"] != SHARED_ONCE).count(),
                )
            }
        };
        let mut before = Tree::new();
        for step in 0..30 {
            let context = format!(
                "seed {seed}, step {step}: {}",
                author.edit_with_any_faults()
            );
            let site = author.game.path("site");
            age(&site);
            let faults = author.model.faults().len();
            if faults > 0 && author.story.is_none() {
                author.save();
                assert_eq!(build(&author.game), (false, faults), "{context}");
                assert_same(&author.game.site(), &before, &context);
                author.model.remove_faults(&mut author.rng);
                refused += 1;
            }
            author.save();
            assert_eq!(
                build(&author.game),
                (true, 0),
                "{context}: {}",
                author.game.json(&["check"])
            );
            author.game.assert_equals_clean_build(&context);
            let after = author.game.site();
            let changed: Vec<&String> = after
                .keys()
                .filter(|path| !path.ends_with('/') && before.get(*path) != after.get(*path))
                .collect();
            assert_eq!(
                touched(&site).iter().collect::<Vec<_>>(),
                changed,
                "{context}"
            );
            before = after;
        }
        match &author.story {
            Some(story) => story.assert_plays_like(&author.game.path("site")),
            None => author.model.assert_plays_like(&author.game.path("site")),
        };
    }
    assert!(refused >= 3, "only {refused} edits led to a number fault");
}
