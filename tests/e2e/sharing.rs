//! Rooms share an item's modifiers, and that changes nothing.
//!
//! A level shares groups only within itself. So a world with each room in a file of its own shares none,
//! and must give the same site and the same findings as that world with all its rooms in one file.

use fastrand::Rng;
use serde_json::Value;

use crate::support::{Game, assert_same};

const ROOMS: [&str; 6] = ["quay", "loft", "vault", "yard", "shed", "crypt"];
const MOST_PAGES: u64 = 2500;

/// Each kit has the declarations of a few items, with `…` where an item's reactions go, and then the
/// patterns and the conditions that those items allow. `ROOM` stands for any room.
#[rustfmt::skip]
const KITS: [(&str, &[&str], &[&str]); 8] = [
    ("(item box (in ROOM) (holds in) (closed) (fixed) …) (item pea (in box) …)",
     &["open", "(open box)", "(put any box)", "(put coin box)", "(take pea box)", "(take any box)"],
     &["(open box)", "(here pea)", "(here box)"]),
    ("(item bag (of player) (holds in) …) (item nut (in ROOM) (rests (in bag)) …)",
     &["put", "(put nut bag)", "(put any bag)", "(put nut any)", "(use nut bag)"],
     &["(in nut bag)", "(here nut)", "(in nut ROOM)"]),
    ("(door grate (between quay D crypt) (locked-by key) …) (item key (of player) …)",
     &["unlock", "(unlock grate key)", "(open any key)", "(go D)", "(use key grate)"],
     &["(locked grate)", "(here grate)"]),
    ("(substance ale …) (item keg (part-of ROOM) (source ale) …) (item mug (of player) (vessel ale) …)",
     &["pour", "fill", "drink", "(pour ale)", "(pour ale idol)", "(pour any keg)", "(fill mug any)", "(pour ale coin)"],
     &["(in ale mug)", "(here keg)", "(carried ale)"]),
    ("(actor rat (route (ROOM \"{the rat} {sniff}.\") (ROOM (until (in player ROOM)))) …)",
     &["give", "talk", "(give any rat)", "(give coin rat)", "(use coin rat)"],
     &["(here rat)"]),
    ("(actor clerk (script (ROOM (until (here clerk))) (ROOM (when (here coin) (add rung)))) …)",
     &["talk", "(give any clerk)", "(talk clerk)"],
     &["(here clerk)"]),
    ("(item lamp (of player) (lightable) …)",
     &["light", "(light lamp)", "(light any idol)", "(light lamp coin)", "(use lamp any)"],
     &["(lit lamp)"]),
    ("(item hat (in ROOM) (wearable) …)", &["wear", "(remove hat)", "(tie hat idol)"], &["(worn hat)", "(here hat)"]),
];

#[rustfmt::skip]
const PATTERNS: [&str; 30] = [
    "take", "drop", "examine", "use", "put", "wait", "look", "rub", "tie", "sing", "(go E)",
    "(use coin)", "(rub coin)", "(rub idol)", "(examine any)", "(use coin idol)", "(use idol coin)",
    "(use any idol)", "(use any coin)", "(tie coin idol)", "(tie any coin)", "(tie coin any)", "(pour coin idol)",
    "any", "sense", "modify", "(behave coin)", "(any any idol)", "(any-but go)", "(any-but sense (use coin))",
];

const CONDITIONS: [&str; 6] = [
    "rung",
    "(in player ROOM)",
    "(in player ROOM)",
    "(here idol)",
    "(here coin)",
    "(carried coin)",
];

struct Author {
    rng: Rng,
    patterns: Vec<&'static str>,
    conditions: Vec<&'static str>,
}

impl Author {
    fn pick(&mut self, options: &[&'static str]) -> &'static str {
        self.rng.choice(options).unwrap()
    }

    fn condition(&mut self) -> String {
        let test = self.rng.choice(&self.conditions).unwrap();
        if self.rng.u8(..3) == 0 {
            format!("(not {test})")
        } else {
            (*test).to_owned()
        }
    }

    /// Reactions are sparse, because one that sweeps up every item stops a room from sharing at all.
    fn reaction(&mut self, percent: u8) -> String {
        if self.rng.u8(..100) >= percent {
            return String::new();
        }
        let kind = self.pick(&["refuse", "prevent", "instead", "instead", "after", "after"]);
        let action = if kind == "refuse" {
            ""
        } else {
            self.pick(&["", "(add rung)", "(rem rung)"])
        };
        let pattern = self.rng.choice(&self.patterns).unwrap();
        let reaction = format!(
            "({kind} {pattern} \"Reply {}.\" {action})",
            self.rng.u16(..)
        );
        if self.rng.bool() {
            format!("(when {} {reaction})", self.condition())
        } else {
            reaction
        }
    }

    fn item_forms(&mut self) -> String {
        let (condition, mark) = (self.condition(), self.rng.u16(..));
        let own = match self.rng.u8(..12) {
            0 => format!("(known {condition})"),
            1 => format!("(seems {condition} (name \"shape {mark}\"))"),
            2 => format!("(when {condition} (description \"Mark {mark}.\"))"),
            _ => String::new(),
        };
        format!(
            "\n  {own}\n  {}\n  {}",
            self.reaction(45),
            self.reaction(15)
        )
    }

    /// Makes each choice that a template leaves open.
    fn fill(&mut self, template: &str) -> String {
        let mut text = template.to_owned();
        while text.contains('…') {
            text = text.replacen('…', &self.item_forms(), 1);
        }
        while text.contains("ROOM") {
            text = text.replacen("ROOM", self.pick(&ROOMS), 1);
        }
        text
    }
}

/// The rooms, on one line each, and the declarations.
pub(crate) fn random_world(seed: u64) -> (Vec<String>, String) {
    let mut rng = Rng::with_seed(seed);
    let first = seed as usize % KITS.len();
    let kits = [
        KITS[first],
        KITS[(first + rng.usize(1..KITS.len())) % KITS.len()],
    ];
    let mut author = Author {
        rng,
        patterns: [&PATTERNS[..], kits[0].1, kits[0].1, kits[1].1, kits[1].1].concat(),
        conditions: [&CONDITIONS[..], kits[0].2, kits[1].2].concat(),
    };
    let rooms = ROOMS.map(|name| {
        let dark = author.pick(&["", "", "", "", "(dark)", "(dark (not rung))"]);
        let bell = if name == "yard" {
            "(\"Ring\" (add rung))"
        } else {
            ""
        };
        let room = format!(
            "(room {name} (\"The {name}.\") {dark} {bell} {})",
            author.reaction(30)
        );
        author.fill(&room)
    });
    let passages = ROOMS
        .windows(2)
        .map(|pair| format!("(passage {} E {})\n", pair[0], pair[1]));
    // The idol stays in one room and meets each pattern in turn. The coin always has a link that takes a turn.
    let pattern = PATTERNS[seed as usize % PATTERNS.len()];
    let declarations = format!(
        "{}(item idol {} (instead {pattern} \"It stirs.\" (rem rung)) …)\n\
         (item coin {} (reads \"Heads.\" (add rung)) …)\n{}\n{}\n(actor player {})\n\
         (verb rub {})\n(verb tie (joined-by \"to\") {})\n(verb sing (alone) {})",
        passages.collect::<String>(),
        author.pick(&["(part-of ROOM)", "(in ROOM) (fixed)"]),
        author.pick(&[
            "(of player)",
            "(of player) (glows)",
            "(in ROOM)",
            "(of player) (rests ROOM)"
        ]),
        kits[0].0,
        kits[1].0,
        author.reaction(50),
        author.reaction(10),
        author.reaction(10),
        author.reaction(10),
    );
    (rooms.into(), author.fill(&declarations))
}

/// The diagnostics of a check, without the names of their files. A room has the same line in either layout.
fn findings(game: &Game) -> Vec<String> {
    let mut diagnostics = game.json(&["check"])["diagnostics"].take();
    let unplaced = |it: &mut Value| {
        let text = it.to_string();
        (0..ROOMS.len()).fold(text, |text, at| {
            text.replace(&format!("room-{at}.adv"), "room.adv")
        })
    };
    let mut findings: Vec<String> = diagnostics
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .map(unplaced)
        .collect();
    findings.sort();
    findings
}

#[test]
fn a_world_is_the_same_whether_its_rooms_share_a_file_or_not() {
    let (seeds, mut compared) = (0..PATTERNS.len() as u64, 0);
    for seed in seeds.clone() {
        let (rooms, declarations) = random_world(seed);
        let context = format!("seed {seed}:\n{}\n{declarations}\n", rooms.join("\n"));
        let apart = rooms
            .iter()
            .enumerate()
            .map(|(at, room)| (format!("room-{at}.adv"), "\n".repeat(at) + room));
        let [together, apart] = [
            vec![("room-0.adv".to_owned(), rooms.join("\n"))],
            apart.collect(),
        ]
        .map(|levels| {
            let game = Game::with_levels(levels);
            game.write("levels/things.adv", &declarations);
            game.write(
                "advgen.toml",
                format!("[build]\nmax-pages = {MOST_PAGES}\nlayout = \"flat\""),
            );
            game
        });
        let report = together.json(&["build"]);
        if report["diagnostics"][0]["code"] == "too-many-pages" {
            continue;
        }
        assert_eq!(report["ok"], true, "{context}{report}");
        apart.build();
        assert_same(&together.site(), &apart.site(), &context);
        assert_eq!(findings(&together), findings(&apart), "{context}");
        compared += 1;
    }
    assert!(
        compared > seeds.count() / 2,
        "only {compared} worlds were small enough"
    );
}
