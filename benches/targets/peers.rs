//! advgen beside other programs that do the same work.

use std::fs;

use walkdir::WalkDir;

use crate::bench::Target::AtLeast;
use crate::bench::{RUNS, Workload, missing_row, over, row};
use crate::measure::{median, run};
use crate::workloads;

/// The median time of a peer that writes into `out`, or why there is none.
pub(crate) fn time_peer(workload: &Workload, out: &str, command: &[&str]) -> Result<f64, String> {
    let once = |_| {
        workload.remove(out);
        match run(workload.root(), command) {
            Some(run) if run.succeeded => Ok(run.seconds),
            Some(_) => Err(format!("{} failed", command[0])),
            None => Err(format!("{} is not installed", command[0])),
        }
    };
    (0..RUNS)
        .map(once)
        .collect::<Result<Vec<f64>, String>>()
        .map(median)
}

fn speed_row(name: &str, peer: &str, target: f64, times: Result<(f64, f64), String>) {
    match times {
        Ok((theirs, ours)) => row(
            name,
            &format!("speed over {peer}"),
            (theirs / ours, "×"),
            AtLeast(target),
            &over(theirs, ours),
        ),
        Err(why) => missing_row(name, &why),
    }
}

pub(crate) fn original() {
    let times = || {
        let quest =
            std::env::var_os("ADVGEN_QUEST").ok_or("ADVGEN_QUEST does not name the game's file")?;
        let workload = Workload::new(Vec::new());
        fs::copy(quest, workload.root().join("quest.adv"))
            .map_err(|error| format!("ADVGEN_QUEST: {error}"))?;
        let time = |program: &str| time_peer(&workload, "advdump", &[program, "quest.adv"]);
        Ok((time("s9advgen")?, time(crate::bench::ADVGEN)?))
    };
    speed_row("Quest, classic flags", "s9advgen", 100.0, times());
}

/// Hugo gets each page's finished text, and has only to put a frame around it.
pub(crate) fn hugo() {
    let workload = Workload::new(workloads::campaign(1));
    let ours = median((0..RUNS).map(|_| workload.build_cold().seconds));
    for entry in WalkDir::new(workload.root().join("site"))
        .min_depth(2)
        .into_iter()
        .flatten()
    {
        let page = fs::read_to_string(entry.path()).expect("pages are text");
        let body = page
            .split_once("<main>")
            .and_then(|(_, rest)| rest.split_once("</main>"))
            .expect("pages have a main part")
            .0;
        let name = entry
            .path()
            .strip_prefix(workload.root().join("site"))
            .expect("it is in the site");
        workload.write(
            &format!("hugo/content/{}", name.display()),
            &format!("---\ntitle: Deck\n---\n{body}"),
        );
    }
    let settings = "uglyURLs = true\ndisableKinds = ['home', 'section', 'taxonomy', 'term', 'RSS', 'sitemap']\n";
    workload.write("hugo/config.toml", settings);
    workload.write(
        "hugo/layouts/_default/single.html",
        "<!DOCTYPE html><title>{{ .Title }}</title><main>{{ .Content }}</main>",
    );
    let theirs = time_peer(
        &workload,
        "hugo/public",
        &["hugo", "--quiet", "--source", "hugo"],
    )
    .inspect(|_| {
        let written = WalkDir::new(workload.root().join("hugo/public"))
            .min_depth(2)
            .into_iter()
            .count();
        assert_eq!(written, 51_201, "Hugo wrote another number of pages");
    });
    speed_row(
        "campaign 1",
        "Hugo",
        10.0,
        theirs.map(|theirs| (theirs, ours)),
    );
}
