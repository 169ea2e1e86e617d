//! Small random worlds.

use fastrand::Rng;

/// Three rooms with a few items of every kind. `wording` changes only prose.
pub(crate) fn random_world(seed: u64, wording: u32) -> String {
    let mut rng = Rng::with_seed(seed);
    let mut pick = |options: &[&'static str]| *rng.choice(options).unwrap();
    let rooms = ["(in quay)", "(in loft)", "(in vault)"];
    let parts = [
        format!("(passage quay U loft) (room quay (\"{{actor}} {{count}} {wording} gulls.\") {})", pick(&[
            "",
            r#"(blocked S "Deep water.")"#,
            r#"(when (not (carried coin)) (prevent (go U) "Pay first."))"#,
            r#"(once "Whistle" (add called))"#,
        ])),
        format!("(room loft (\"Sacks.\") {})", pick(&[
            "",
            r#"(after take "A board {creaks}." (add called))"#,
            r#"(when (here coin) "Something {glints}.") (exits (E vault (say "A chute.")))"#,
            r#"(when called (prevent modify "Too noisy."))"#,
        ])),
        format!("(room vault (\"Damp.\") {})", pick(&[
            "",
            "(dark)",
            r#"(dark (not called) "Black.") (when dark (instead (any-but go) "Ouch." (add called)))"#,
        ])),
        format!("(door grate (between quay D vault) {})", pick(&["", "(open)", "(locked-by coin)"])),
        format!("(item box (name \"tin box\") (holds in) {} {})", pick(&rooms), pick(&["", "(closed)", "(closed) (transparent) (fixed)"])),
        format!(
            "(item coin (description \"Worn by {wording} thumbs.\") {} {} {})",
            pick(&["(in box)", "(of player)", "(in quay)"]),
            pick(&["", "(rests (in box))", "(rests loft)", "(glows)"]),
            pick(&["", r#"(seems (not called) (name "old button"))"#, "(known (not (open grate)))"]),
        ),
        pick(&[
            "(item hat (in quay) (wearable))",
            "(item lamp (of player) (lightable))",
            "(item bag (of player) (holds in) (rests (in box))) (item pea (in bag))",
            "(substance ale) (item keg (part-of loft) (source ale)) (item mug (of player) (vessel ale))",
            r#"(actor rat (route (quay "{the rat} {sniff}.") (vault (until (open grate)))))"#,
            r#"(actor clerk (script (loft (until (here clerk))) (quay (move coin nowhere) (add called))) (says "Busy."))"#,
        ])
        .to_owned(),
    ];
    parts.join("\n")
}
