//! `check` beside the model checker SPIN and after edits, and `map` on a large game.

use crate::bench::Target::{AtLeast, AtMost};
use crate::bench::{RUNS, Workload, duration, missing_row, over, row};
use crate::builds::add_shortcut;
use crate::measure::{Run, median, run};
use crate::workloads;

const WINGS: usize = 13;

/// The game of [`workloads::hub`]: a label for each vertex, and a bit for each property.
fn hub_in_promela() -> String {
    let go = |to: String| format!("  :: d_step {{ true }}; goto {to}\n");
    let choice = |label: String, options: String| format!("{label}: if\n{options}  fi;\n");
    let room = |wing: usize, room: usize| {
        let ways = workloads::neighbours(3, room).map(|(_, to)| go(format!("wing{wing}_{to}")));
        let extra = match room {
            0 => go("hub".to_owned()),
            8 => format!("  :: d_step {{ seal{wing} = !seal{wing} }}; goto wing{wing}_8\n"),
            _ => String::new(),
        };
        choice(
            format!("wing{wing}_{room}"),
            extra + &ways.collect::<String>(),
        )
    };
    let bits: String = (1..=WINGS)
        .map(|wing| format!("bit seal{wing};\n"))
        .collect();
    let hub = choice(
        "hub".to_owned(),
        (1..=WINGS)
            .map(|wing| go(format!("wing{wing}_0")))
            .collect(),
    );
    let wings: String = (1..=WINGS)
        .flat_map(|wing| (0..9).map(move |at| room(wing, at)))
        .collect();
    format!("{bits}active proctype game() {{\n{hub}{wings}}}\n")
}

/// SPIN's searches. Making and compiling its verifier is not counted.
fn spin(workload: &Workload, states: u64) -> Result<Vec<Run>, String> {
    let succeed = |command: &[&str]| match run(workload.root(), command) {
        Some(run) if run.succeeded => Ok(run),
        Some(_) => Err(format!("{} failed", command[0])),
        None => Err(format!("{} is not installed", command[0])),
    };
    workload.write("hub.pml", &hub_in_promela());
    succeed(&["spin", "-a", "hub.pml"])?;
    succeed(&[
        "cc",
        "-O2",
        "-DSAFETY",
        "-DNOREDUCE",
        "-DNOFAIR",
        "-o",
        "pan",
        "pan.c",
    ])?;
    let runs = (0..RUNS)
        .map(|_| succeed(&["./pan", "-E", "-m2000000", "-w22"]))
        .collect::<Result<Vec<_>, _>>()?;
    assert!(
        runs[0]
            .stdout
            .contains(&format!(" {states} states, stored")),
        "{}",
        runs[0].stdout
    );
    Ok(runs)
}

pub(crate) fn hub() {
    let workload = Workload::new(workloads::hub(WINGS));
    let theirs = match spin(&workload, workload.advgen(&["check"]).count("states")) {
        Ok(runs) => runs,
        Err(why) => return missing_row("hub 13, check", &why),
    };
    let medians = |runs: &[Run]| {
        [|run: &Run| run.seconds, |run: &Run| run.megabytes]
            .map(|part| median(runs.iter().map(part)))
    };
    // Only with a win does a check work backward from it, through every link of every state.
    for (name, settings) in [
        ("hub 13, check", ""),
        ("the same, with a win", "endings.win = ['wing-13:8']"),
    ] {
        workload.write("advgen.toml", settings);
        let ours = [(); RUNS].map(|()| workload.advgen_cold(&["check", "--deny-warnings"]));
        assert!(ours[0].succeeded, "{}", ours[0].stdout);
        let ([seconds, memory], [spin_seconds, spin_memory]) = (medians(&ours), medians(&theirs));
        row(
            name,
            "speed over SPIN",
            (spin_seconds / seconds, "×"),
            AtLeast(1.0),
            &over(spin_seconds, seconds),
        );
        let from = format!("{memory:.0} MB over {spin_memory:.0} MB");
        row(
            "the same",
            "memory over SPIN",
            (memory / spin_memory, "×"),
            AtMost(1.0),
            &from,
        );
    }
}

/// Only with a win does a check work backward through every state, so both cases get a row.
pub(crate) fn after_edits() {
    const TURNS: usize = 7;
    let workload = Workload::new(workloads::campaign(20));
    workload.build();
    let run = workload.advgen(&["check"]);
    let explored = run.count("levels_explored") as f64;
    row(
        "campaign 20, check after build",
        "levels explored",
        (explored, ""),
        AtMost(0.0),
        &duration(run.seconds),
    );

    for (name, area, settings) in [
        ("the same, after an edit of one level's logic", "deck-9", ""),
        (
            "the same, with a win",
            "deck-11",
            "endings.win = ['finish']",
        ),
    ] {
        workload.write("advgen.toml", settings);
        let cold = median((0..TURNS).map(|_| workload.advgen_cold(&["check"]).seconds));
        // The cache is larger after a build, and so takes longer to open.
        workload.build();
        let warm = median((0..TURNS).map(|turn| {
            add_shortcut(&workload, area, 50 + turn);
            let run = workload.advgen(&["check"]);
            assert_eq!(run.count("levels_explored"), 1);
            run.seconds
        }));
        row(
            name,
            "time over a cold check",
            (100.0 * warm / cold, "%"),
            AtMost(25.0),
            &over(warm, cold),
        );
    }
}

pub(crate) fn shape() {
    println!("\n| Workload | `check` | `path` | `stats` | `map` |\n|---|---|---|---|---|");
    let workload = Workload::new(workloads::campaign(20));
    workload.write("advgen.toml", "endings.win = ['finish']");
    let time = |args: &[&str]| {
        let runs = [(); RUNS].map(|()| workload.advgen_cold(args));
        assert!(runs[0].succeeded, "{}", runs[0].stdout);
        duration(median(runs.iter().map(|run| run.seconds)))
    };
    println!(
        "| campaign 20 | {} |",
        [&["check"][..], &["path", "finish"], &["stats"], &["map"]]
            .map(time)
            .join(" | ")
    );
}
