//! Random games, and a plain account of how they play that shares no code with the product.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use fastrand::Rng;

use super::{Game, Page};

pub(crate) const PROPERTIES: [&str; 4] = ["oar", "3rd-map", "salt", "wick"];
const DIRECTIONS: [&str; 3] = ["N", "SW", "U"];

pub(super) type Held = BTreeSet<&'static str>;

#[derive(Clone)]
pub(crate) struct Modifier {
    pub(super) condition: Vec<(&'static str, bool)>,
    pub(crate) description: String,
    pub(crate) label: String,
    verb: &'static str,
    target: usize,
    properties: Vec<&'static str>,
    message: Option<String>,
}

#[derive(Clone)]
pub(crate) struct Room {
    pub(crate) file: String,
    pub(crate) description: String,
    pub(crate) modifiers: Vec<Modifier>,
}

/// Starts in room 0.
pub(crate) struct Model(pub(crate) Vec<Room>);

impl Modifier {
    pub(crate) fn random(rng: &mut Rng, rooms: usize) -> Self {
        let verb = rng
            .choice(["go", "go", "go", "add", "rem", "add/go", "rem/go", "go/cut", "go/sel", "nop"])
            .unwrap();
        let (clauses, many) = (rng.usize(..3), rng.usize(..3));
        Self {
            condition: (0..clauses).map(|_| (rng.choice(PROPERTIES).unwrap(), rng.u8(..3) == 0)).collect(),
            description: format!("Detail {:09}.", rng.u32(..1_000_000_000)),
            label: match rng.u8(..8) {
                0 => String::new(),
                1 | 2 => rng.choice(DIRECTIONS).unwrap().to_owned(),
                _ => format!("Choice {}", rng.u32(..)),
            },
            properties: rng.choose_multiple(PROPERTIES, if verb.starts_with("go/") { many } else { 1 }),
            verb,
            target: rng.usize(..rooms),
            // Few texts, so that links share message pages.
            message: (rng.u8(..4) == 0).then(|| format!("Notice {}.", rng.u8(..2))),
        }
    }

    fn source(&self) -> String {
        let clause =
            |&(name, held): &(&str, bool)| if held { name.to_owned() } else { format!("(not {name})") };
        let condition = self.condition.iter().map(clause).collect::<Vec<_>>().join(" ");
        let (room, properties) = (format!("room-{}", self.target), self.properties.join(" "));
        let arguments = match self.verb {
            "go" => room,
            "add/go" | "rem/go" => format!("{properties} {room}"),
            "go/cut" | "go/sel" => format!("{room} {properties}"),
            _ => properties,
        };
        let message = self.message.as_ref().map(|text| format!(" {text:?}")).unwrap_or_default();
        format!(
            "\n (({condition}) ({:?}) {:?} ({} {arguments}{message}))",
            self.description, self.label, self.verb
        )
    }

    pub(super) fn tests(&self, property: &str) -> bool {
        self.condition.iter().any(|(name, _)| *name == property)
    }

    /// Whether its action names the property.
    pub(super) fn names(&self, property: &str) -> bool {
        !["go", "nop"].contains(&self.verb) && self.properties.contains(&property)
    }

    pub(super) fn holds(&self, held: &Held) -> bool {
        self.condition.iter().all(|(name, wanted)| held.contains(name) == *wanted)
    }

    pub(super) fn follow(&self, room: usize, held: &Held) -> (usize, Held) {
        let named: Held = self.properties.iter().copied().collect();
        let held = match self.verb {
            "add" | "add/go" => held | &named,
            "rem" | "rem/go" | "go/cut" => held - &named,
            "go/sel" => held & &named,
            _ => held.clone(),
        };
        (if self.verb.contains("go") { self.target } else { room }, held)
    }
}

impl Model {
    pub(crate) fn random(rng: &mut Rng) -> Self {
        let rooms = 9;
        let room = |at: usize| Room {
            file: format!("part-{}.adv", at / 3),
            description: format!("Room {at}, take 0000."),
            modifiers: (0..rng.usize(3..7)).map(|_| Modifier::random(rng, rooms)).collect(),
        };
        Self((0..rooms).map(room).collect())
    }

    /// A game with every kind of flaw: it has fewer links, and a few lead to a room that is missing.
    pub(crate) fn rough(rng: &mut Rng) -> Self {
        let mut model = Self::random(rng);
        let (missing, fewest) = (model.0.len(), rng.usize(..3));
        for room in &mut model.0[1..] {
            room.modifiers.truncate(rng.usize(fewest..fewest + 5));
            room.modifiers.iter_mut().filter(|_| rng.u8(..50) == 0).for_each(|link| link.target = missing);
        }
        for (_, modifier) in model.0.iter_mut().flat_map(|room| (0..2).zip(&mut room.modifiers)) {
            if rng.bool() {
                (modifier.verb, modifier.condition) = ("go", Vec::new());
            }
        }
        model
    }

    pub(crate) fn files(&self) -> BTreeMap<String, String> {
        let mut files: BTreeMap<String, String> = BTreeMap::new();
        for (at, room) in self.0.iter().enumerate() {
            let modifiers: String = room.modifiers.iter().map(Modifier::source).collect();
            *files.entry(room.file.clone()).or_default() +=
                &format!("(room-{at} ({:?}){modifiers})\n", room.description);
        }
        files
    }

    pub(crate) fn project(&self) -> Game {
        Game::with_levels(self.files().into_iter().collect())
    }

    /// Plays every state beside the site, and gives the number of states.
    pub(crate) fn assert_plays_like(&self, site: &Path) -> usize {
        let mut waiting = vec![(0, Held::new(), Page::open(&site.join("index.html")).onward())];
        let mut seen = BTreeSet::new();
        while let Some((at, held, page)) = waiting.pop() {
            if !seen.insert((at, held.clone(), page.path.clone())) {
                continue;
            }
            let room = &self.0[at];
            assert!(page.heading() == format!("Room {at}") && page.says(&room.description), "{}", page.html);
            let mut links = BTreeMap::new();
            for modifier in &room.modifiers {
                assert_eq!(
                    page.says(&modifier.description),
                    modifier.holds(&held),
                    "{held:?} in {}",
                    page.html
                );
                if modifier.holds(&held) && !modifier.label.is_empty() {
                    links.insert(modifier.label.as_str(), modifier);
                }
            }
            let mut labels = page.labels();
            labels.sort_unstable();
            assert_eq!(labels, links.keys().copied().collect::<Vec<_>>());
            for (label, modifier) in links {
                let mut next = page.click(label);
                if let Some(message) = &modifier.message {
                    assert!(next.says(message), "{}", next.html);
                    next = next.onward();
                }
                let (to, held) = modifier.follow(at, &held);
                waiting.push((to, held, next));
            }
        }
        seen.into_iter().map(|(at, held, _)| (at, held)).collect::<BTreeSet<_>>().len()
    }
}
