//! Random stories in the forms of flow: arrival, passing through, calls, snippets and conditions in any place.

use fastrand::Rng;

const DECLARATIONS: &str = r#"(enum mood (calm "<b>calm</b>") (cross "cross") lost)
(number luck 0 2 (start 1) (clamp))
(define lucky (and hat (> luck 0)))
(snippet aside (cond (lucky "by luck W") ((= mood cross) "in a huff")))
(snippet extras (when (not hat) (once "Bow" (say "W" (use aside)))))
(snippet fuss (when hat (dec luck)) (set mood cross))
"#;

#[rustfmt::skip]
const CONDITIONS: [&str; 12] = [
    "hat", "(not hat)", "lucky", "(= mood cross)", "(!= calm mood)", "(< luck 2)", "(hat (= luck 1))",
    "(> (visits act-1) 1)", "(= (mod (visits act-0) 2) 0)", "(= (visits inner) 0)", "(> (roll 4 (seed luck mood)) 2)", "(or hat (= luck 0))",
];
#[rustfmt::skip]
const TEXTS: [&str; 11] = [
    r#""Words W.""#, r#"", W""#, "(show mood)", "(show luck)", "(use aside)", r#"(when ? "Sometimes W.")"#,
    r#"(join (when ? "a" "b") (show mood) (cond (? "c") (? "")))"#, r#"(in-turn "First W." "Later.")"#, r#"(cycle "Tick" "Tock W")"#,
    r#"(show (min 2 (visits act-2)))"#, r#"(cond (? "Yes<p>W") (else (show (roll 6 (seed "die" luck)))))"#,
];
#[rustfmt::skip]
const ACTIONS: [&str; 10] = [
    "(add hat)", "(rem hat)", "(inc luck)", "(dec luck 2)", "(set mood (if hat lost calm))", "(say ~ ~)", "(use fuss)",
    "(when ? (inc luck) (say ~))", "(cond (? (rem hat)) (else (add hat) (say ~)))", "(when ? (set mood cross)) (when ? (dec luck))",
];
/// `!` is an action, `>` leads onward or back to a caller, `@` is any act, and `&` a scene that may be called.
#[rustfmt::skip]
const FORMS: [&str; 18] = [
    "~", "~", "!", "(when ? ! ~)", "(when ? ~ >)", "(when ? (call &))", "(use extras)", r#"(when ? (class "dim"))"#,
    r#"("Do #" !)"#, r#"(once "Try #" !)"#, r#"(once "Leave #" >)"#, r#"(choice "Pick #" ~ (go @))"#, r#"("Visit #" (call &))"#,
    r#"("Dare #" (cond (? (say ~) >) (? (go @))))"#, r#"(link (join "way #" (when ? "s")) ! (go @))"#, r#"("Tour #" (call & @))"#,
    r#"(when ? ("Back #" (go @)))"#, "(when (and hat (< luck 2)) (inc luck) (go =))",
];

/// In this order they may pass a player on, and call each other, without going round.
const VERTEXES: [&str; 7] = [
    "act-0", "act-1", "act-2", "act-3", "outer", "inner", "finale",
];

struct Writer {
    rng: Rng,
    at: usize,
    links: usize,
}

impl Writer {
    fn any(&mut self, options: &[&str]) -> String {
        let template = *self.rng.choice(options).unwrap();
        self.fill(template)
    }

    fn fill(&mut self, template: &str) -> String {
        let (is_scene, mut text) = (self.at > 3, String::new());
        for part in template.split_inclusive(['?', '~', '!', '>', '@', '&', '#', '=']) {
            let (start, last) = part.split_at(part.len() - 1);
            // Some of these marks are also operators, and parts of tags.
            let is_mark = last == "#"
                || (text.clone() + start).ends_with([' '])
                || (text.is_empty() && start.is_empty())
                || (last == "?" && start.ends_with('('));
            text += start;
            text += &match last {
                _ if !is_mark => last.to_owned(),
                "?" => self.rng.choice(CONDITIONS).unwrap().to_owned(),
                "~" => self.any(&TEXTS),
                "!" => self.any(&ACTIONS),
                ">" if is_scene => "(return)".to_owned(),
                ">" => format!(
                    "(go {})",
                    self.rng
                        .choice([&VERTEXES[self.at + 1..4], &["finale"]].concat())
                        .unwrap()
                ),
                "@" if is_scene => "finale".to_owned(),
                "@" => VERTEXES[self.rng.usize(..4)].to_owned(),
                "&" if is_scene => ["inner", "errand"][self.at - 4].to_owned(),
                "&" => self
                    .rng
                    .choice(["outer", "inner", "errand"])
                    .unwrap()
                    .to_owned(),
                "=" => VERTEXES[self.at].to_owned(),
                "#" => {
                    self.links += 1;
                    self.links.to_string()
                }
                _ => last.to_owned(),
            };
        }
        text
    }

    fn vertex(&mut self) -> String {
        let forms = Vec::from_iter((0..4).map(|_| self.any(&FORMS))).join("\n  ");
        let title = self.any(&["", "", r#"(title "Place W" ~)"#]);
        let last = self.any(&[r#"("On" >)"#, r#"("On" >)"#, r#"("On" ! >)"#]);
        let passing = self.any(&["~ (call errand) (say ~) >"]);
        let body = if self.rng.u8(..6) == 0 {
            passing
        } else {
            format!("{title} {forms}\n  {last}")
        };
        format!("({} (\"Place W.\")\n  {body})\n", VERTEXES[self.at])
    }
}

/// Three levels, which start at `act-0` and end at `finale`. `wording` changes only prose.
pub(crate) fn random_scenes(seed: u64, wording: u32) -> Vec<(String, String)> {
    let mut writer = Writer {
        rng: Rng::with_seed(seed),
        at: 0,
        links: 0,
    };
    let vertexes = Vec::from_iter((0..6).map(|at| {
        writer.at = at;
        writer.vertex()
    }));
    let status = writer.any(&[
        "",
        r#"(status "Luck W" (show luck) (use aside))"#,
        r#"(status (when ? "Well"))"#,
    ]);
    let rest = format!(
        "{DECLARATIONS}{status}\n(errand (\"An errand W.\") (when hat (inc luck)) (return))\n(finale (\"The end.\"))\n"
    );
    let files = [
        vertexes[..2].concat(),
        vertexes[2..5].concat(),
        vertexes[5].clone() + &rest,
    ];
    let worded = |text: String| {
        text.replace(" W", &format!(" w{wording}"))
            .replace("\"W\"", &format!("\"w{wording}\""))
    };
    (1..)
        .zip(files)
        .map(|(number, text)| (format!("{number}.adv"), worded(text)))
        .collect()
}
