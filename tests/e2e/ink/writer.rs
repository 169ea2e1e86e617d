//! Writes stories at random. Each knot leads only to later ones, or back under a limit.

use fastrand::Rng;

/// Which parts of Ink a story may use. Each has all that those before it have.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Palette {
    ForPages,
    /// This adds chance and open values.
    Whole,
    /// A play may run out of content, or meet an error.
    Faulty,
}

pub(super) struct Writer {
    random: Rng,
    palette: Palette,
    word_count: usize,
    /// The knots and the labels whose read counts may be tested.
    counted: Vec<String>,
}

const DECLARATIONS: &str = "VAR n = 0\nVAR flag = false\nVAR hue = \"red\"\nVAR next = -> two\nVAR mixed = 0\n\
    VAR log = \"\"\nVAR part = 0.5\nLIST bag = (cup), key, map\nVAR mood = calm\nLIST moods = calm, wary, wild\n";

const HELPERS: &str = "== detour\nd -> two\n\
    == raise(ref it)\n~ it = MIN(it + 1, 2)\n->->\n\
    == extra(k, -> back)\n* {k > 0} [t{k}] took {k} -> back\n\
    == function toggle(ref it)\n~ it = not it\n~ return it\n\
    == function say(k)\n{k > 0:\nbig\n}\n{k < 2: small}\n\
    == function half(k)\n{k != 1:\n~ return k / 2\n}\n\
    == function each(items)\n{items: {LIST_MIN(items)};{each(items - LIST_MIN(items))}}\n";

const TESTS: [&str; 9] = [
    "n * 3 / 2 == 1",
    "toggle(flag)",
    "hue != \"red\" and n < 1",
    "bag ? key",
    "bag !? (cup, map)",
    "LIST_COUNT(bag) > 1",
    "mood > calm",
    "next == -> two",
    "TURNS_SINCE(-> one) > 1",
];
const OPEN_TESTS: [&str; 4] = [
    "RANDOM(1, 3) < 3",
    "log ? \"r1\"",
    "part > 1",
    "TURNS() > n + 2",
];

const VALUES: [&str; 10] = [
    "{n}",
    "{flag}",
    "{hue}",
    "{say(n)}",
    "{(n - 2) % 2}",
    "{bag}",
    "{mood}",
    "{LIST_INVERT(bag)}",
    "{mixed}",
    "{LIST_RANGE(LIST_ALL(mood), calm, mood)}",
];
const OPEN_VALUES: [&str; 6] = [
    "{log}",
    "{part}",
    "{TURNS()}",
    "{each(bag)}",
    "{~p|q|r}",
    "{LIST_RANDOM(bag)}",
];

const CHANGES: [&str; 13] = [
    "~ n = MIN(n + 1, 2)",
    "~ n = MAX(n - 1, -1)",
    "~ toggle(flag)",
    "~ hue = \"blue\"",
    "~ say(n)",
    "~ bag += key",
    "~ bag -= LIST_MIN(bag)",
    "~ bag = LIST_INVERT(bag)",
    "~ mood++",
    "~ next = -> detour",
    "~ mixed = hue",
    "~ mixed = flag",
    "-> raise(n) ->",
];
const OPEN_CHANGES: [&str; 4] = [
    "~ log = \"{hue}{n}\"",
    "~ part = part * 1.5 + n",
    "~ bag += LIST_RANDOM(LIST_INVERT(bag))",
    "{shuffle:\n- ~ n = 1\n- ~ flag = true\n}",
];
const MISTAKES: [&str; 3] = ["~ n = MIN(half(n) + 1, 2)", "{mixed - 1}", "{n == 2: ->->}"];

impl Writer {
    pub(super) fn story(seed: u64, palette: Palette) -> String {
        let mut writer = Self {
            random: Rng::with_seed(seed),
            palette,
            word_count: 0,
            counted: ["one", "two", "two.more", "aside"]
                .map(str::to_owned)
                .into(),
        };
        let [one, more, aside] = ["one", "two.more", "aside"].map(|flow| writer.weave(flow, 1));
        format!(
            "{DECLARATIONS}-> one\n== one\n{one}-> next\n== two\n= more\n{more}{{one < 2: -> one}}\n-> END\n\
             == aside(k)\n{{k}}\n{aside}->->\n{HELPERS}"
        )
    }

    fn one_in(&mut self, count: u8) -> bool {
        self.random.u8(..count) == 0
    }

    fn pick(&mut self, options: &[&str]) -> String {
        options[self.random.usize(..options.len())].to_owned()
    }

    /// Picks from `open` too, if the palette allows.
    fn pick_either(&mut self, closed: &[&str], open: &[&str]) -> String {
        if self.palette >= Palette::Whole && self.one_in(4) {
            return self.pick(open);
        }
        self.pick(closed)
    }

    fn is_at_fault(&mut self) -> bool {
        self.palette == Palette::Faulty && self.one_in(5)
    }

    fn number(&mut self) -> usize {
        self.word_count += 1;
        self.word_count
    }

    fn test(&mut self) -> String {
        let place = self.counted[self.random.usize(..self.counted.len())].clone();
        match self.random.u8(..8) {
            0 => place,
            1 => format!("not {place}"),
            2 => format!("{place} > {} or flag", self.random.u8(..3)),
            _ => self.pick_either(&TESTS, &OPEN_TESTS),
        }
    }

    fn phrase(&mut self, depth: u8) -> String {
        match self.random.u8(..if depth < 2 { 12 } else { 7 }) {
            0 | 3 => self.pick_either(&VALUES, &OPEN_VALUES),
            1 => ",<>".to_owned(),
            2 => self.pick(&["{n} ", ",<> "]),
            7 | 8 => format!(
                "{{{}:{}|{}}}",
                self.test(),
                self.text(depth + 1),
                self.text(depth + 1)
            ),
            9 => format!(
                "{{{}x{}|{}|}}",
                self.pick(&["", "&", "!"]),
                self.text(depth + 1),
                self.text(depth + 1)
            ),
            _ => format!(
                "{}w{}{}",
                self.pick(&["", "", "\""]),
                self.number(),
                self.pick(&["", " ", ". "])
            ),
        }
    }

    fn text(&mut self, depth: u8) -> String {
        (0..self.random.u8(1..4))
            .map(|_| self.phrase(depth))
            .collect()
    }

    fn line(&mut self, is_in_tunnel: bool) -> String {
        match self.random.u8(..10) {
            0..=2 => self.pick_either(&CHANGES, &OPEN_CHANGES),
            3 => {
                let otherwise = self.pick(&["", "<>", "~ flag = true\n"]);
                format!(
                    "{{{}:\nt{}\n- else:\n{otherwise}e\n}}",
                    self.test(),
                    self.text(1)
                )
            }
            4 if !is_in_tunnel => {
                format!("{}-> aside(n) ->", self.pick(&["", "so ", "{n} ", "<> "]))
            }
            5 if self.is_at_fault() => self.pick(&MISTAKES),
            6 => format!(
                "a{} # k: {}",
                self.number(),
                self.pick(&["v", "{n}", "{say(n)}"])
            ),
            _ => format!("{}{}", self.pick(&["a", "a", "<> "]), self.text(0)),
        }
    }

    fn lines(&mut self, is_in_tunnel: bool) -> String {
        (0..self.random.u8(..3))
            .map(|_| self.line(is_in_tunnel) + "\n")
            .collect()
    }

    /// The words of each choice start with a number of their own.
    fn choice(&mut self, flow: &str, label: &str, depth: usize) -> String {
        let is_sticky = self.one_in(4);
        let mut ink = if is_sticky { "+ " } else { "* " }.repeat(depth);
        if self.one_in(2) {
            ink += &format!("{{{}}} ", self.test());
        } else if self.one_in(8) {
            ink += "{CHOICE_COUNT() < 2} ";
        }
        let words = self.text(1).replace("<>", "g");
        ink += &format!(
            "c{}_{words}{}\n",
            self.number(),
            self.pick(&["", "[.] on", "[]<>", "[!]"])
        );
        if depth < 2 && self.one_in(5) {
            ink += &self.weave(flow, depth + 1);
        } else {
            ink += &self.lines(flow == "aside");
        }
        if !is_sticky && self.one_in(3) {
            ink += &format!("-> {label}\n");
        }
        ink
    }

    fn weave(&mut self, flow: &str, depth: usize) -> String {
        let label = format!("g{}", self.number());
        let dashes = "- ".repeat(depth);
        let mut ink = self.lines(flow == "aside");
        ink += &format!("{dashes}({label})\n{}", self.lines(flow == "aside"));
        self.counted.push(format!("{flow}.{label}"));
        // A thread that a tunnel shares with its caller looks like recursion, which pages refuse.
        let may_thread = flow != "aside" || self.palette > Palette::ForPages;
        if self.one_in(4) && may_thread {
            ink += &format!("<- extra(n, -> {label})\n");
        }
        for _ in 0..self.random.u8(1..4) {
            ink += &self.choice(flow, &label, depth);
        }
        if !self.is_at_fault() {
            ink += &format!("{}->\n", "+ ".repeat(depth));
        }
        ink + &dashes + "\n"
    }
}
