//! Generated games of known size, for the benchmarks and the tests.

/// File names and their text.
pub(crate) type Levels = Vec<(String, String)>;

const PROSE: &str = "A draught comes along the floor, smelling of tar and cold stone. The walls have been \
                     painted many times, and never with any hope.";

fn vertex(name: &str, modifiers: &str) -> String {
    format!("({name}\n  (\"This is {name}.\"\n   \"{PROSE}\"){modifiers})\n\n")
}

fn link(label: &str, action: &str) -> String {
    format!("\n  (() () \"{label}\" ({action}))")
}

fn switch(name: &str) -> String {
    format!(
        "\n  (((not {name})) (\"The {name} switch is off.\") \"Turn {name} on\" (add {name}))\
         \n  (({name}) (\"The {name} switch is on.\") \"Turn {name} off\" (rem {name}))"
    )
}

/// The rooms beside one of a square, each with the way there.
pub(crate) fn neighbours(side: usize, room: usize) -> impl Iterator<Item = (&'static str, usize)> {
    let (row, column) = (room / side, room % side);
    let ways = [
        (row > 0).then(|| ("N", room - side)),
        (row + 1 < side).then(|| ("S", room + side)),
        (column > 0).then(|| ("W", room - 1)),
        (column + 1 < side).then(|| ("E", room + 1)),
    ];
    ways.into_iter().flatten()
}

/// A square of rooms named `area:0` onward, with what `extra` gives for each.
fn grid(area: &str, side: usize, extra: impl Fn(usize) -> String) -> String {
    let room = |room: usize| {
        let exits = neighbours(side, room).map(|(way, to)| link(way, &format!("go {area}:{to}")));
        vertex(
            &format!("{area}:{room}"),
            &(extra(room) + &exits.collect::<String>()),
        )
    };
    (0..side * side).map(room).collect()
}

/// One-way levels of 100 rooms, with 6 switches of their own and 3 carried: 51,200 states each.
pub(crate) fn campaign(levels: usize) -> Levels {
    let level = |n: usize| {
        let own = (0..6).map(|i| format!("valve-{n}-{i}"));
        let switches: Vec<String> = own
            .chain(["amber", "jade", "onyx"].map(String::from))
            .collect();
        let (onward, last) = match n < levels {
            true => (format!("deck-{}:0 amber jade onyx", n + 1), String::new()),
            false => ("finish".to_owned(), vertex("finish", "")),
        };
        let rooms = grid(&format!("deck-{n}"), 10, |room| match room {
            99 => format!("\n  (({}) () \"Descend\" (go/sel {onward}))", switches[0]),
            _ if room % 10 == 5 && room < 90 => switch(&switches[room / 10]),
            _ => String::new(),
        });
        (format!("deck-{n}.adv"), rooms + &last)
    };
    (1..=levels).map(level).collect()
}

/// Wings of 9 rooms joined both ways to a hub, each with a switch that is carried everywhere.
pub(crate) fn hub(wings: usize) -> Levels {
    let doors: String = (1..=wings)
        .map(|n| link(&format!("Wing {n}"), &format!("go wing-{n}:0")))
        .collect();
    let wing = |n: usize| {
        let rooms = grid(&format!("wing-{n}"), 3, |room| match room {
            0 => link("Return", "go hub"),
            8 => switch(&format!("seal-{n}")),
            _ => String::new(),
        });
        (format!("wing-{n}.adv"), rooms)
    };
    std::iter::once(("hub.adv".to_owned(), vertex("hub", &doors)))
        .chain((1..=wings).map(wing))
        .collect()
}

/// Two levels, and one route that goes over and back `trips` times.
pub(crate) fn shuttle(trips: usize) -> Levels {
    let bank = |here: &str, there: &str, step: usize| -> String {
        (0..trips)
            .map(|i| {
                vertex(
                    &format!("{here}:{i}"),
                    &link("Cross", &format!("go {there}:{}", i + step)),
                )
            })
            .collect()
    };
    let east = bank("east", "west", 0) + &vertex(&format!("east:{trips}"), "");
    vec![
        ("east.adv".to_owned(), east),
        ("west.adv".to_owned(), bank("west", "east", 1)),
    ]
}

/// One-way levels of 9 rooms, with 4 switches each that the author never drops.
pub(crate) fn souvenirs(levels: usize) -> Levels {
    let level = |n: usize| {
        let rooms = grid(&format!("isle-{n}"), 3, |room| match room {
            8 => link("Sail on", &format!("go isle-{}:0", n + 1)),
            _ if room % 2 == 0 => switch(&format!("token-{n}-{room}")),
            _ => String::new(),
        });
        let last = if n == levels {
            vertex(&format!("isle-{}:0", n + 1), "")
        } else {
            String::new()
        };
        (format!("isle-{n}.adv"), rooms + &last)
    };
    (1..=levels).map(level).collect()
}

/// One room with free switches.
pub(crate) fn explosion(switches: usize) -> Levels {
    let switches: String = (0..switches)
        .map(|i| switch(&format!("fuse-{i}")))
        .collect();
    vec![("panel.adv".to_owned(), vertex("panel", &switches))]
}

/// One room with a number that counts up.
pub(crate) fn tally(states: usize) -> Levels {
    let count = format!("(when (< tally {states}) (\"Count\" (inc tally)))");
    vec![(
        "cell.adv".to_owned(),
        format!("(number tally 1 {states})\n{}", vertex("cell", &count)),
    )]
}

/// A square map of rolling hills, all of which can be walked.
pub(crate) fn hills(size: usize, layers: usize) -> Levels {
    let wave = |at: usize, period: usize| (at % period).min(period - at % period);
    let top = |column: usize, row: usize| {
        (wave(column / 5, layers) + wave(row / 7, layers)).min(layers - 1)
    };
    let block = |layer: usize, column: usize, row: usize| match top(column, row) {
        top if layer > top => "0 ",
        top if layer < top => "2 ",
        top if top + 2 >= layers => "5 ",
        _ => "3 ",
    };
    let row = |layer: usize, row: usize| {
        (0..size)
            .map(|column| block(layer, column, row))
            .chain(["\n"])
            .collect::<String>()
    };
    let layers: String = (0..layers)
        .map(|layer| {
            format!(
                "(layer\n{})\n",
                (0..size).map(|at| row(layer, at)).collect::<String>()
            )
        })
        .collect();
    vec![(
        "hills.adv".to_owned(),
        format!("(define-map (name \"Hills\") (dimensions {size} {size})\n{layers})"),
    )]
}

/// A row of cells, each with the key that opens it and is then used up. Any room could hold any key.
pub(crate) fn keys(cells: usize) -> Levels {
    let cell = |n: usize| {
        let exit = format!("(exits (N cell-{} (move key-{n} nowhere)))", n + 1);
        format!(
            "(room cell-{n} (\"Bare walls.\") (when (carried key-{n}) {exit}))\n\
             (item key-{n} (in cell-{n}) (description \"It is stamped {n}.\"))\n"
        )
    };
    let cells = (0..cells).map(cell).collect::<String>() + &vertex(&format!("cell-{cells}"), "");
    vec![("cells.adv".to_owned(), cells)]
}

/// A row of rooms, each with one item that never leaves it.
pub(crate) fn scenery(rooms: usize) -> Levels {
    let room = |n: usize| {
        format!(
            "(room bay-{n} (\"An alcove.\")) (passage bay-{n} E bay-{})\n\
             (item urn-{n} (part-of bay-{n}) (description \"It is lot {n}.\"))\n",
            n + 1
        )
    };
    let rooms = (0..rooms).map(room).collect::<String>() + &vertex(&format!("bay-{rooms}"), "");
    vec![("gallery.adv".to_owned(), rooms)]
}

/// Ten levels of 16 rooms that are joined both ways, with items that can be carried through all of them.
pub(crate) fn caverns(items: usize) -> Levels {
    let level = |n: usize| {
        let room = |room: usize| {
            let exits: String = neighbours(4, room)
                .map(|(way, to)| format!(" ({way} cavern-{n}:{to})"))
                .collect();
            format!(
                "(room cavern-{n}:{room}\n  (\"This is cavern-{n}:{room}.\" \"{PROSE}\")\n  (exits{exits}))\n\n"
            )
        };
        let mut text: String = (0..16).map(room).collect();
        if n < 10 {
            text += &format!("(passage cavern-{n}:15 D cavern-{}:0)\n", n + 1);
        }
        for item in (n..=items).step_by(10) {
            let forms = ["(lightable)", "(wearable)"]
                .get(item - 1)
                .unwrap_or(&"(description \"Very old.\")");
            text += &format!("(item relic-{item} (in cavern-{n}:5) (rests cavern-1:0) {forms})\n");
        }
        (format!("cavern-{n}.adv"), text)
    };
    (1..=10).map(level).collect()
}

/// The example of that name: 9,626 chambers of generated text.
pub(crate) fn endless_cave() -> Levels {
    let levels = [
        (
            "cave.adv",
            include_str!("../../examples/endless-cave/levels/cave.adv"),
        ),
        (
            "words.adv",
            include_str!("../../examples/endless-cave/levels/words.adv"),
        ),
    ];
    levels
        .map(|(name, text)| (name.to_owned(), text.to_owned()))
        .into()
}

pub(crate) const SAGA_SETTINGS: &str = "endings = { win = ['crowned', 'sage'], lose = ['exiled'] }";

/// A choice game with six stats and 18 scenes a chapter. It has a dead end at `gate`, a fatal sale
/// in `market`, and an ending that asks for more `lore` than there is.
pub(crate) fn saga(chapters: usize) -> Levels {
    const STATS: [&str; 5] = ["might", "charm", "wits", "nerve", "honour"];
    const SCENES: usize = 18;
    let mut levels = Levels::new();
    for chapter in 1..=chapters {
        let mut text = String::new();
        for scene in 0..SCENES {
            let next = match (scene + 1 < SCENES, chapter < chapters) {
                (true, _) => format!("scene-{chapter}:{}", scene + 1),
                (false, true) => format!("scene-{}:0", chapter + 1),
                (false, false) => "market".to_owned(),
            };
            let stat =
                |offset: usize| STATS[(chapter + scene * (1 + chapter % 3) + offset) % STATS.len()];
            let [gained, lost, tested] = [0, 1, 3].map(stat);
            let mut forms = format!(
                "\n  (\"Press on\" (inc {gained} 5) (dec {lost} 5) (go {next}))\
                 \n  (\"Hold back\" (inc {lost} 5) (dec {gained} 5) (go {next}))\
                 \n  (\"Risk it\" (cond ((>= {tested} 50) (go {next})) (else (dec nerve 5) (go {next}))))"
            );
            if scene == 3 {
                forms += &format!("\n  (\"Study\" (inc lore 10) (add read-{chapter}) (go {next}))");
            }
            if scene == 9 {
                forms += &format!(
                    "\n  (when read-{} \"You have read of this.\")",
                    chapter.div_ceil(2)
                );
            }
            if scene == 12 {
                forms += &format!("\n  (when read-{chapter} \"The book was right.\")");
            }
            text += &vertex(&format!("scene-{chapter}:{scene}"), &forms);
        }
        levels.push((format!("chapter-{chapter}.adv"), text));
    }
    let mut end = String::new();
    for stat in STATS {
        end += &format!("(number {stat} 0 100 (start 50) (clamp))\n");
    }
    end += &format!(
        r#"(number lore 0 100 (clamp))
(market () (once "Sell the seal" (add sold)) ("Stroll" (go quay)) (when (not sold) ("Go up" (go gate))))
(quay () ("Go back" (go market)))
(gate () (when (>= might 40) ("Force it" (go throne))) (when (>= nerve 10) ("Bluff" (go throne))))
(throne () ("Kneel" (go exiled)) ("Claim it" (go crowned)) (when (>= lore {}) ("Retire" (go sage))))
(crowned ()) (sage ()) (exiled ())"#,
        10 * chapters + 5
    );
    levels.push(("end.adv".to_owned(), end));
    levels
}

/// A story in Ink whose knots follow each other, and each remember a few choices.
pub(crate) fn novel(knots: usize) -> String {
    let mut story = "VAR warmth = 0\n-> inn0\n== nap\nYou doze.\n+ [Wake]\n- ->->\n".to_owned();
    for knot in 0..knots {
        let next = if knot + 1 < knots {
            format!("inn{}", knot + 1)
        } else {
            "END".to_owned()
        };
        let after_toast = if knot % 10 == 0 {
            "-> nap ->"
        } else {
            "Glasses ring."
        };
        story += &format!(
            "== inn{knot}\nInn number {knot} has a fire.\n{{warmth > 1: The host beams.|The host frowns.}}\n\
             - (bar)\n* (chat) [Chat]\n  ~ warmth = MIN(warmth + 1, 3)\n  -> bar\n\
             * [Grumble]\n  ~ warmth = MAX(warmth - 1, 0)\n\
             * {{chat}} [Raise a toast]\n  {after_toast}\n  * * [Drink] It is sour.\n  * * [Abstain] Wise.\n\
             + [Pay]\n- It is {{&raining|dry}} outside.\n-> {next}\n"
        );
    }
    story
}

/// A story in Ink with eight once-only topics for each of some people, who can be asked in any
/// order. The last verdict needs a clue too many, and the last person can hold a player for ever.
pub(crate) fn gossip(people: usize) -> String {
    let clues = 2 * people;
    let mut story = "VAR clues = 0\nVAR favour = 0\nVAR alarm = 0\n-> green\n== green\n".to_owned();
    for person in 0..people {
        story += &format!("+ [Door {person}] -> house{person}\n");
    }
    story += &format!(
        "+ [Accuse] -> trial\n== trial\n{{alarm > 9: Word has spread.}}\n\
         * {{clues >= {clues}}} [Name one] -> END\n* {{clues > {clues}}} [Name two] -> END\n\
         * [Withdraw] -> END\n"
    );
    for person in 0..people {
        story += &format!("== house{person}\n{{Who is it?|You once more.}}\n- (talk)\n");
        for topic in 0..8 {
            let mut condition = String::new();
            if person > 0 && topic % 3 == 2 {
                let source = (7 * person + topic) % person;
                condition = format!("{{house{source}.q{}}} ", (person + topic) % 8);
            }
            let change = match topic % 4 {
                0 => "clues++",
                _ => ["favour++", "favour--", "alarm++"][(person * person + topic) % 3],
            };
            story += &format!(
                "* (q{topic}) {condition}[Ask {topic}] A reply.\n  ~ {change}\n  -> talk\n"
            );
        }
        let condition = if person + 1 < people {
            ""
        } else {
            "{favour > 0} "
        };
        story += &format!("+ {condition}[Leave] -> green\n");
    }
    story
}
