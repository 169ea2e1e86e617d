//! Random games, and a plain account of how they play that shares no code with the product.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use fastrand::Rng;

use super::expression::{NUMBERS, Number};
use super::modifier::{Fault, Modifier, State};
use super::{Game, Page};

const ROOMS: usize = 9;

#[derive(Clone)]
pub(crate) struct Room {
    pub(crate) file: String,
    pub(crate) description: String,
    pub(crate) modifiers: Vec<Modifier>,
}

/// Starts in room 0.
pub(crate) struct Model {
    pub(crate) rooms: Vec<Room>,
    pub(crate) numbers: Vec<Number>,
}

/// A room, a modifier in it, and how that fails.
pub(crate) type FaultAt = (usize, usize, Fault);

impl Model {
    /// A game that builds.
    pub(crate) fn random(rng: &mut Rng) -> Self {
        let mut model = Self::with_any_faults(rng);
        model.remove_faults(rng);
        model
    }

    /// A game in which some play may divide by zero or leave a range. One game in four has no numbers.
    pub(crate) fn with_any_faults(rng: &mut Rng) -> Self {
        let count = rng.choice([0, 1, 2, 2]).unwrap();
        let numbers: Vec<Number> = NUMBERS[..count]
            .iter()
            .map(|name| Number::random(rng, name))
            .collect();
        let room = |at: usize| Room {
            file: format!("part-{}.adv", at / 3),
            description: format!("Room {at}, take 0000."),
            modifiers: (0..rng.usize(3..7))
                .map(|_| Modifier::random(rng, ROOMS, &numbers))
                .collect(),
        };
        Self {
            rooms: (0..ROOMS).map(room).collect(),
            numbers,
        }
    }

    /// A game with every kind of finding: it has fewer links, and a few lead to a room that is missing.
    pub(crate) fn rough(rng: &mut Rng) -> Self {
        let mut model = Self::with_any_faults(rng);
        let fewest = rng.usize(..3);
        for room in &mut model.rooms[1..] {
            room.modifiers.truncate(rng.usize(fewest..fewest + 5));
            room.modifiers
                .iter_mut()
                .filter(|_| rng.u8(..50) == 0)
                .for_each(|link| link.target = ROOMS);
        }
        for (_, modifier) in model
            .rooms
            .iter_mut()
            .flat_map(|room| (0..2).zip(&mut room.modifiers))
        {
            if rng.bool() {
                (modifier.verb, modifier.condition, modifier.comparisons) =
                    ("go", Vec::new(), Vec::new());
            }
        }
        model.remove_faults(rng);
        model
    }

    /// Replaces only the modifiers that fail in some play. Those that would fail in a state that no
    /// play reaches stay, since a build must accept them.
    pub(crate) fn remove_faults(&mut self, rng: &mut Rng) {
        while let faults = self.faults()
            && !faults.is_empty()
        {
            for (room, at, _) in faults.into_keys() {
                self.rooms[room].modifiers[at] = Modifier::random(rng, ROOMS, &self.numbers);
            }
        }
    }

    /// Each room starts a line, and each of its modifiers has the next. The numbers follow room 0.
    pub(crate) fn files(&self) -> BTreeMap<String, String> {
        let mut files: BTreeMap<String, String> = BTreeMap::new();
        for (at, room) in self.rooms.iter().enumerate() {
            let modifiers: String = room.modifiers.iter().map(Modifier::source).collect();
            let file = files.entry(room.file.clone()).or_default();
            *file += &format!("(room-{at} ({:?}){modifiers})\n", room.description);
            file.extend(
                self.numbers
                    .iter()
                    .filter(|_| at == 0)
                    .map(|number| format!("{number}\n")),
            );
        }
        files
    }

    pub(crate) fn project(&self) -> Game {
        Game::with_levels(self.files().into_iter().collect())
    }

    fn start(&self) -> State {
        let values = self
            .numbers
            .iter()
            .map(|number| (number.name, number.start()))
            .collect();
        State {
            room: 0,
            held: BTreeSet::new(),
            values,
        }
    }

    /// The modifiers whose links show, by label. Only compass links share one, and of those the last wins.
    fn offered(&self, state: &State) -> BTreeMap<&str, (usize, &Modifier)> {
        let all = self.rooms[state.room].modifiers.iter().enumerate();
        let links = all.filter(|(_, modifier)| !modifier.label.is_empty() && modifier.holds(state));
        links
            .map(|(at, modifier)| (modifier.label.as_str(), (at, modifier)))
            .collect()
    }

    /// The position of each link that a player can follow, with the state that it leads to.
    pub(super) fn links(&self, state: &State) -> Vec<(usize, State)> {
        let follow =
            |(at, link): (usize, &Modifier)| Some((at, link.follow(state, &self.numbers).ok()?.0));
        self.offered(state)
            .into_values()
            .filter_map(follow)
            .collect()
    }

    /// The fewest links to each state.
    pub(super) fn distances(&self) -> BTreeMap<State, usize> {
        let (mut distances, mut ring, mut distance) =
            (BTreeMap::new(), BTreeSet::from([self.start()]), 0);
        while !ring.is_empty() {
            distances.extend(ring.iter().map(|state| (state.clone(), distance)));
            ring = ring
                .iter()
                .flat_map(|state| self.links(state))
                .map(|(_, next)| next)
                .collect();
            ring.retain(|state| state.room < self.rooms.len() && !distances.contains_key(state));
            distance += 1;
        }
        distances
    }

    #[track_caller]
    pub(crate) fn replay(&self, route: &[&str]) -> State {
        route.iter().fold(self.start(), |state, label| {
            let (_, link) = *self
                .offered(&state)
                .get(label)
                .unwrap_or_else(|| panic!("no {label} in {state:?}"));
            link.follow(&state, &self.numbers).unwrap().0
        })
    }

    /// A page's text stops at its first fault, while each link can fail by itself.
    pub(crate) fn faults_in(&self, state: &State) -> Vec<FaultAt> {
        let mut modifiers = self.rooms[state.room].modifiers.iter().enumerate();
        let in_text = modifiers
            .find_map(|(at, modifier)| Some((state.room, at, modifier.text(state).err()?)));
        let in_link = |(at, link): (usize, &Modifier)| {
            Some((state.room, at, link.follow(state, &self.numbers).err()?))
        };
        self.offered(state)
            .into_values()
            .filter_map(in_link)
            .chain(in_text)
            .collect()
    }

    /// Every fault that a play meets, with the fewest links to a state that has it.
    pub(crate) fn faults(&self) -> BTreeMap<FaultAt, usize> {
        let mut faults = BTreeMap::new();
        for (state, distance) in self.distances() {
            for fault in self.faults_in(&state) {
                faults
                    .entry(fault)
                    .and_modify(|least| *least = distance.min(*least))
                    .or_insert(distance);
            }
        }
        faults
    }

    /// Plays every state beside the site, and gives the number of states.
    pub(crate) fn assert_plays_like(&self, site: &Path) -> usize {
        let mut waiting = vec![(self.start(), Page::open(&site.join("index.html")).onward())];
        let mut seen = BTreeSet::new();
        while let Some((state, page)) = waiting.pop() {
            if !seen.insert((state.clone(), page.path.clone())) {
                continue;
            }
            let room = &self.rooms[state.room];
            let details = room
                .modifiers
                .iter()
                .filter_map(|modifier| modifier.text(&state).unwrap());
            let prose = details.fold(room.description.clone(), |all, detail| {
                format!("{all} {detail}")
            });
            assert_eq!(page.heading(), format!("Room {}", state.room));
            assert_eq!(page.prose(), prose, "{state:?}");
            let (mut labels, links) = (page.labels(), self.offered(&state));
            labels.sort_unstable();
            assert_eq!(
                labels,
                links.keys().copied().collect::<Vec<_>>(),
                "{state:?}"
            );
            for (label, (_, modifier)) in links {
                let ((next, message), onward) = (
                    modifier.follow(&state, &self.numbers).unwrap(),
                    page.click(label),
                );
                assert_eq!(
                    onward.is_message().then(|| onward.prose()),
                    message,
                    "{label} in {state:?}"
                );
                waiting.push((
                    next,
                    if message.is_some() {
                        onward.onward()
                    } else {
                        onward
                    },
                ));
            }
        }
        seen.into_iter()
            .map(|(state, _)| state)
            .collect::<BTreeSet<_>>()
            .len()
    }
}
