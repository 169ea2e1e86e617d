//! Random games in the short forms, with numbers and generated text, and a plain account of how
//! they play.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use fastrand::Rng;

use super::Page;

const PLACES: usize = 6;
const FLAGS: [&str; 2] = ["cloak", "rope"];
const NUMBERS: [&str; 2] = ["tide", "wind"];
const WAYS: [(&str, &str); 2] = [("E", "W"), ("D", "U")];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct State {
    place: usize,
    flags: [bool; 2],
    /// Each runs over three values, from the story's lowest.
    numbers: [i64; 2],
}

enum Test {
    Flag(usize),
    Below(usize, i64),
    Not(Box<Test>),
    Or(Box<[Test; 2]>),
}

#[derive(Clone, Copy, PartialEq)]
enum Manner {
    Listed,
    Once,
    InText,
}

struct Link {
    id: u32,
    manner: Manner,
    go: Option<usize>,
    flag: Option<(usize, bool)>,
    /// The number set, the one read, and how far on from that.
    set: Option<(usize, usize, i64)>,
    /// The number that its message shows.
    tell: Option<usize>,
}

enum Item {
    Words(u32),
    Show(usize),
    Link(Link),
    Weather(usize),
    /// With one clause, a `when`.
    Cond(Vec<(Test, Vec<Item>)>, Vec<Item>),
}

/// Starts in `place-0`.
pub(crate) struct Story {
    places: Vec<Vec<Item>>,
    files: Vec<u8>,
    /// For each of the ways: the places at its ends.
    passages: [[usize; 2]; 2],
    lowest: i64,
    /// Of the weather's words, and in tenths the chance of its link.
    weather: (u32, u32),
}

impl Test {
    fn random(rng: &mut Rng) -> Self {
        match rng.u8(..8) {
            0..3 => Self::Flag(rng.usize(..2)),
            3..5 => Self::Below(rng.usize(..2), rng.i64(0..2)),
            5..7 => Self::Not(Self::random(rng).into()),
            _ => Self::Or([Self::random(rng), Self::random(rng)].into()),
        }
    }

    fn source(&self) -> String {
        match self {
            Self::Flag(flag) => FLAGS[*flag].to_owned(),
            Self::Below(number, limit) => format!("(< {} {limit})", NUMBERS[*number]),
            Self::Not(test) => format!("(not {})", test.source()),
            Self::Or(tests) => format!("(or {} {})", tests[0].source(), tests[1].source()),
        }
    }

    fn holds(&self, state: &State) -> bool {
        match self {
            Self::Flag(flag) => state.flags[*flag],
            Self::Below(number, limit) => state.numbers[*number] < *limit,
            Self::Not(test) => !test.holds(state),
            Self::Or(tests) => tests.iter().any(|test| test.holds(state)),
        }
    }
}

impl Link {
    fn source(&self) -> String {
        let actions = [
            self.go.map(|place| format!("(go place-{place})")),
            self.flag.map(|(flag, is_added)| {
                format!("({} {})", if is_added { "add" } else { "rem" }, FLAGS[flag])
            }),
            self.set.map(|(to, from, by)| {
                format!("(set {} (turn {} {by}))", NUMBERS[to], NUMBERS[from])
            }),
            self.tell
                .map(|number| format!(r#"(say "Now" (show {}) ".")"#, NUMBERS[number])),
        ];
        let head = ["", "once ", "link "][self.manner as usize];
        format!(
            r#"({head}"do-{}" (nop) {})"#,
            self.id,
            actions.map(Option::unwrap_or_default).join(" ")
        )
    }

    fn follow(&self, old: &State, lowest: i64) -> State {
        let mut new = State {
            place: self.go.unwrap_or(old.place),
            ..*old
        };
        self.flag
            .into_iter()
            .for_each(|(flag, is_added)| new.flags[flag] = is_added);
        self.set.into_iter().for_each(|(to, from, by)| {
            new.numbers[to] = (old.numbers[from] + by - lowest) % 3 + lowest
        });
        new
    }
}

impl Item {
    fn random(rng: &mut Rng, depth: u8) -> Self {
        let some = |rng: &mut Rng| {
            (0..rng.u8(1..3))
                .map(|_| Self::random(rng, depth + 1))
                .collect::<Vec<_>>()
        };
        match rng.u8(..if depth < 2 { 14 } else { 10 }) {
            0 | 1 => Self::Words(rng.u32(..)),
            2 => Self::Show(rng.usize(..2)),
            3 => Self::Weather(rng.usize(..2)),
            4..10 => {
                let manner = rng
                    .choice([Manner::Listed, Manner::Listed, Manner::Once, Manner::InText])
                    .unwrap();
                let is_once = manner == Manner::Once;
                Self::Link(Link {
                    id: rng.u32(..),
                    manner,
                    go: rng.bool().then(|| rng.usize(..PLACES)),
                    flag: (is_once || rng.bool()).then(|| (rng.usize(..2), is_once || rng.bool())),
                    set: (rng.u8(..3) == 0)
                        .then(|| (rng.usize(..2), rng.usize(..2), rng.i64(0..3))),
                    tell: (rng.u8(..4) == 0).then(|| rng.usize(..2)),
                })
            }
            10 | 11 => Self::Cond(vec![(Test::random(rng), some(rng))], Vec::new()),
            _ => Self::Cond(
                (0..2).map(|_| (Test::random(rng), some(rng))).collect(),
                some(rng),
            ),
        }
    }

    fn source(&self) -> String {
        let clause =
            |(test, body): &(Test, Vec<Self>)| format!("{} {}", test.source(), sources(body));
        match self {
            Self::Words(id) => format!("\"word-{id}\""),
            Self::Show(number) => format!("(show {})", NUMBERS[*number]),
            Self::Link(link) => link.source(),
            Self::Weather(number) => format!("(phrase weather (seed {}))", NUMBERS[*number]),
            Self::Cond(clauses, _) if clauses.len() == 1 => {
                format!("(when {})", clause(&clauses[0]))
            }
            Self::Cond(clauses, last) => {
                format!(
                    "(cond ({}) ({}) (else {}))",
                    clause(&clauses[0]),
                    clause(&clauses[1]),
                    sources(last)
                )
            }
        }
    }
}

fn sources(items: &[Item]) -> String {
    items
        .iter()
        .map(Item::source)
        .collect::<Vec<_>>()
        .join("\n  ")
}

/// The items that show in a state, with every `cond` decided.
fn showing<'a>(items: &'a [Item], state: &State) -> Vec<&'a Item> {
    let decide = |item: &'a Item| match item {
        Item::Cond(clauses, last) => showing(
            clauses
                .iter()
                .find(|(test, _)| test.holds(state))
                .map_or(last, |(_, body)| body),
            state,
        ),
        Item::Link(link) if link.manner == Manner::Once && state.flags[link.flag.unwrap().0] => {
            Vec::new()
        }
        _ => vec![item],
    };
    items.iter().flat_map(decide).collect()
}

impl Story {
    pub(crate) fn random(rng: &mut Rng) -> Self {
        Self {
            places: (0..PLACES)
                .map(|_| (0..rng.u8(2..6)).map(|_| Item::random(rng, 0)).collect())
                .collect(),
            files: (0..PLACES as u8).map(|place| place / 2).collect(),
            passages: [[rng.usize(..3), 3], [rng.usize(..4), 5]],
            lowest: rng.i64(-1..=0),
            weather: (0, 5),
        }
    }

    pub(crate) fn edit(&mut self, rng: &mut Rng) -> &'static str {
        let place = rng.usize(..PLACES);
        let at = rng.usize(..self.places[place].len());
        let kinds = [
            "replace a form",
            "add a form",
            "reword a rule",
            "change a chance",
            "move a range",
            "move a passage",
            "move a place",
        ];
        let kind = rng.choice(kinds).unwrap();
        match kind {
            "replace a form" => self.places[place][at] = Item::random(rng, 0),
            "add a form" => self.places[place].insert(at, Item::random(rng, 0)),
            "reword a rule" => self.weather.0 += 1,
            "change a chance" => self.weather.1 = rng.u32(..10),
            "move a range" => self.lowest = -1 - self.lowest,
            "move a passage" => self.passages[0][0] = rng.usize(..3),
            _ => self.files[place] = rng.u8(..4),
        }
        kind
    }

    pub(crate) fn files(&self) -> BTreeMap<String, String> {
        let (low, high, (wording, chance)) = (self.lowest, self.lowest + 2, self.weather);
        let mut shared = format!(
            r#"(number tide {low} {high}) (number wind {low} {high}) (define (turn n by) (+ (mod (+ n by {}) 3) {low}))
               (text weather (one-of "sky-grey" "sky-{wording}") (maybe 0.{chance} (link "sky-hook" (set wind 1) (go place-4))))"#,
            -low
        );
        for ([from, to], (way, _)) in self.passages.iter().zip(WAYS) {
            shared += &format!("\n(passage place-{from} {way} place-{to})");
        }
        let mut files = BTreeMap::from([("story-shared.adv".to_owned(), shared)]);
        for (place, (items, file)) in self.places.iter().zip(&self.files).enumerate() {
            *files.entry(format!("story-{file}.adv")).or_default() +=
                &format!("(place-{place} ()\n  {})\n", sources(items));
        }
        files
    }

    /// Plays every state beside the site, and gives the number of states.
    pub(crate) fn assert_plays_like(&self, site: &Path) -> usize {
        let start = State {
            place: 0,
            flags: [false; 2],
            numbers: [0; 2],
        };
        let (mut waiting, mut seen) = (
            vec![(start, Page::open(&site.join("index.html")).onward())],
            BTreeSet::new(),
        );
        // The model cannot tell what a seed gives, only that it is always the same.
        let mut skies: BTreeMap<i64, Vec<String>> = BTreeMap::new();
        while let Some((state, page)) = waiting.pop() {
            if !seen.insert((state, page.path.clone())) {
                continue;
            }
            assert_eq!(page.heading(), format!("Place {}", state.place));
            let (prose, mut links) = (page.prose(), BTreeMap::new());
            let mut words = prose.split_whitespace().peekable();
            for item in showing(&self.places[state.place], &state) {
                let wanted = match item {
                    Item::Words(id) => format!("word-{id}"),
                    Item::Show(number) => state.numbers[*number].to_string(),
                    Item::Link(link) => {
                        let next = link.follow(&state, self.lowest);
                        links.insert(format!("do-{}", link.id), (next, link.tell));
                        if link.manner != Manner::InText {
                            continue;
                        }
                        format!("[do-{}]", link.id)
                    }
                    Item::Weather(number) => {
                        let sky: Vec<String> = words
                            .next()
                            .into_iter()
                            .chain(words.next_if_eq(&"[sky-hook]"))
                            .map(String::from)
                            .collect();
                        assert!(
                            sky[0].starts_with("sky-")
                                && *skies.entry(state.numbers[*number]).or_insert(sky.clone())
                                    == sky,
                            "{prose}"
                        );
                        let hooked = State {
                            place: 4,
                            numbers: [state.numbers[0], 1],
                            ..state
                        };
                        links.extend(
                            (sky.len() == 2).then(|| ("sky-hook".to_owned(), (hooked, None))),
                        );
                        continue;
                    }
                    Item::Cond(..) => unreachable!(),
                };
                assert_eq!(words.next(), Some(wanted.as_str()), "{state:?}: {prose}");
            }
            assert_eq!(words.next(), None, "{state:?}: {prose}");
            for (&[from, to], (there, back)) in self.passages.iter().zip(WAYS) {
                let ends = [(from, there, to), (to, back, from)]
                    .into_iter()
                    .filter(|end| end.0 == state.place);
                links.extend(
                    ends.map(|(_, way, place)| (way.to_owned(), (State { place, ..state }, None))),
                );
            }
            assert_eq!(
                BTreeSet::from_iter(page.labels()),
                links.keys().map(String::as_str).collect(),
                "{state:?}"
            );
            for (label, (next, told)) in links {
                let mut onward = page.click(&label);
                if let Some(number) = told {
                    assert_eq!(onward.prose(), format!("Now {}.", next.numbers[number]));
                    onward = onward.onward();
                }
                waiting.push((next, onward));
            }
        }
        seen.into_iter()
            .map(|(state, _)| state)
            .collect::<BTreeSet<_>>()
            .len()
    }
}
