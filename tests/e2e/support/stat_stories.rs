//! Random stories with stats, counters, actions on arrival, chance and assertions.

use fastrand::Rng;

use super::Game;

const DECLARATIONS: &str = "(number nerve 0 20 (start 10) (clamp)) (number wits 0 6 (clamp))
(number clues 0 3)\n";

struct Writer {
    rng: Rng,
    scene_count: usize,
    assertion_count: usize,
}

/// Each `assert` in a vertex is followed by text that shows exactly when it is false. The reason of
/// the assertion has the same words, such as "Broken 3."
pub(crate) fn stat_story(seed: u64) -> Game {
    let mut rng = Rng::with_seed(seed);
    let mut writer = Writer {
        scene_count: rng.usize(3..7),
        rng,
        assertion_count: 0,
    };
    let mut level = DECLARATIONS.to_owned();
    for scene in 0..writer.scene_count {
        level += &writer.scene(scene);
    }
    level += "(won ())\n(lost ())\n";
    if writer.rng.u8(..3) == 0 {
        let word = writer.pick(&["assert", "assert-possible"]);
        level += &format!("({word} (or {} {}))\n", writer.test(), writer.test());
    }
    let game = Game::new(level);
    game.write(
        "advgen.toml",
        "endings = { win = ['won'], lose = ['lost'] }",
    );
    game
}

impl Writer {
    fn pick(&mut self, options: &[&'static str]) -> &'static str {
        self.rng.choice(options).unwrap()
    }

    fn test(&mut self) -> String {
        match self.rng.u8(..7) {
            0 => format!("(>= nerve {})", 5 * self.rng.u8(..5)),
            1 => format!("(< (+ nerve wits) {})", self.rng.u8(5..25)),
            2 => format!("(> wits {})", self.rng.u8(..5)),
            3 => format!("(= clues {})", self.rng.u8(..3)),
            4 => format!(
                "(> (visits scene-{}) 1)",
                self.rng.usize(..self.scene_count)
            ),
            5 => self.pick(&["key", "hurt"]).to_owned(),
            _ => format!("(not {})", self.pick(&["key", "hurt"])),
        }
    }

    fn change(&mut self) -> &'static str {
        self.pick(&[
            "(inc nerve 5)",
            "(dec nerve 5)",
            "(dec nerve 10)",
            "(inc wits)",
            "(dec wits 2)",
            "(inc wits (roll 2))",
            "(add key)",
            "(add hurt)",
            "(rem key)",
        ])
    }

    /// Most links lead on, so that some stretches of the story are on no cycle.
    fn target(&mut self, from: usize) -> String {
        let next = from + self.rng.usize(1..3);
        match self.rng.u8(..8) {
            0 => "lost".to_owned(),
            1 | 2 => format!("scene-{}", self.rng.usize(..=from)),
            _ if next < self.scene_count => format!("scene-{next}"),
            _ => "won".to_owned(),
        }
    }

    fn link(&mut self, scene: usize, number: usize) -> String {
        let label = format!("\"Choice {number}\"");
        let change = self.change();
        let target = self.target(scene);
        match self.rng.u8(..24) {
            0 => format!("({label} (inc clues))"),
            1..4 => format!("(once {label} (when (< clues 3) (inc clues)))"),
            4..7 => format!("(once {label} {change})"),
            7..9 => format!("({label} (say \"Nothing new.\"))"),
            9..13 => format!("({label} (cond ((> (roll 3) 1) (go {target})) (else {change})))"),
            _ => format!("({label} {change} (go {target}))"),
        }
    }

    fn assertion(&mut self) -> String {
        let condition = format!("(or {} {})", self.test(), self.test());
        if self.rng.bool() {
            return format!("(assert-possible {condition})");
        }
        self.assertion_count += 1;
        let words = format!("\"Broken {}.\"", self.assertion_count);
        format!("(assert {condition} {words})\n  (when (not {condition}) {words})")
    }

    fn scene(&mut self, scene: usize) -> String {
        let mut forms = Vec::new();
        match self.rng.u8(..8) {
            0 => forms.push(self.change().to_owned()),
            1 => forms.push(format!("(when {} {})", self.test(), self.change())),
            2 => forms.push(format!("(when (= (roll 2) 1) {})", self.change())),
            _ => {}
        }
        if self.rng.u8(..3) == 0 {
            forms.push(self.assertion());
        }
        if self.rng.u8(..6) == 0 {
            forms.push(format!(
                "(when {} (go {}))",
                self.test(),
                self.target(scene)
            ));
        }
        for number in 1..=self.rng.usize(2..5) {
            let link = self.link(scene, number);
            if self.rng.u8(..3) == 0 {
                forms.push(format!("(when {} {link})", self.test()));
            } else {
                forms.push(link);
            }
        }
        format!(
            "(scene-{scene} (\"Scene {scene}.\")\n  {})\n",
            forms.join("\n  ")
        )
    }
}
