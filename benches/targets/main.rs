//! Prints advgen's speed and memory as ratios within one run, beside their targets.
//!
//! `cargo bench -- hub stages` runs only the groups named.

mod bench;
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/e2e/support/browser.rs"]
mod browser;
mod builds;
mod checking;
mod editing;
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/e2e/support/editor.rs"]
mod editor;
mod ink;
mod measure;
mod peers;
mod player;
mod proofs;
mod publishing;
#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/e2e/support/running.rs"]
mod running;
mod stages;
mod watching;
mod workloads;

use running::{Running, eventually};

const GROUPS: [(&str, fn()); 20] = [
    ("campaign", builds::campaign),
    ("watch", watching::all),
    ("recheck", checking::after_edits),
    ("publish", publishing::campaign),
    ("hub", builds::hub),
    ("shuttle", builds::shuttle),
    ("cave", builds::cave),
    ("blocks", builds::blocks),
    ("worlds", builds::worlds),
    ("player", player::all),
    ("limits", builds::limits),
    ("original", peers::original),
    ("hugo", peers::hugo),
    ("check", checking::hub),
    ("proofs", proofs::all),
    ("stories", proofs::stories),
    ("ink", ink::novel),
    ("editor", editing::all),
    ("stages", stages::table),
    ("shape", checking::shape),
];

fn main() {
    // `cargo test --all-targets` runs this program too, without the flag.
    if measure::act_as_helper() || !std::env::args().any(|arg| arg == "--bench") {
        return;
    }
    let chosen: Vec<String> = std::env::args()
        .skip(1)
        .filter(|arg| !arg.starts_with('-'))
        .collect();
    println!(
        "Working in {}, on {} threads.\n",
        bench::scratch_folder().display(),
        rayon::current_num_threads()
    );
    println!("| Workload | Measure | Result | Target | From |\n|---|---|---|---|---|");
    for (name, group) in GROUPS {
        if chosen.is_empty() || chosen.iter().any(|choice| choice == name) {
            group();
        }
    }
}
