//! Writes a game's figures as tables for a person to read.

use indicatif::DecimalBytes;
use unicode_width::UnicodeWidthStr;

use crate::support::diagnostic::{counted, roughly, with_commas};
use crate::tools::random_plays::{EndKind, EndingShare, MAX_CLICKS, PlaceShare, RandomPlays};
use crate::tools::stats::{PropertyStats, Size, Stats};

/// The table shows only this many properties. The JSON has them all.
const MAX_PROPERTIES: usize = 10;
const MAX_PLACES: usize = 10;

/// `is_proved` tells whether the search got to its end.
pub(super) fn stats_text(stats: &Stats, is_proved: bool) -> String {
    let states_heading = if is_proved { "States" } else { "States found" };
    let mut sections = vec![
        levels_table(stats, states_heading),
        words_and_win(stats, is_proved),
    ];
    if !stats.items.is_empty() {
        let headings = ["Item", "Pages it costs", "Factor", "Where it varies"];
        sections.push(table(headings, stats.items.iter().map(cost_row)));
    }
    if !stats.properties.is_empty() {
        let headings = ["Property", "Pages it costs", "Factor", "Where it is held"];
        let rows = stats.properties.iter().take(MAX_PROPERTIES).map(cost_row);
        sections.push(table(headings, rows));
    } else if is_proved {
        sections.push("No property costs a page.".to_owned());
    }
    sections.join("\n\n")
}

fn levels_table(stats: &Stats, states_heading: &str) -> String {
    let headings = [
        "Level",
        "Vertexes",
        states_heading,
        "Entry sets",
        "Pages",
        "Bytes",
        "Words",
    ];
    let level_rows = stats
        .levels
        .iter()
        .map(|level| size_row(&level.file, &level.size));
    let total_row = size_row("Total", &stats.total);
    table(headings, level_rows.chain([total_row]))
}

fn size_row(name: &str, size: &Size) -> [String; 7] {
    [
        name.to_owned(),
        with_commas(size.vertexes),
        or_dash(size.states.as_ref().map(|states| roughly(states.to_f64()))),
        or_dash(size.entry_sets.map(with_commas)),
        or_dash(size.pages.map(with_commas)),
        or_dash(size.bytes.map(|bytes| DecimalBytes(bytes).to_string())),
        with_commas(size.words),
    ]
}

fn cost_row(cost: &PropertyStats) -> [String; 4] {
    [
        cost.name.clone(),
        or_dash(cost.pages.map(with_commas)),
        format!("×{:.2}", cost.factor),
        format!("×{:.2}", cost.factor_where_held),
    ]
}

/// Shows a dash for a figure that is not known. Some figures need a list of all the game's states.
fn or_dash(figure: Option<String>) -> String {
    figure.unwrap_or_else(|| "–".to_owned())
}

/// Says how many words the game has, and how long a winning play is.
fn words_and_win(stats: &Stats, is_proved: bool) -> String {
    let written = counted(stats.total.words, "word");
    match &stats.shortest_win {
        Some(win) => {
            let which = if win.shortest {
                "The shortest win"
            } else {
                "One win"
            };
            let vertex = &win.vertex;
            let steps = counted(win.steps, "step");
            let words = counted(win.words, "word");
            format!("The game has {written}. {which}, `{vertex}`, takes {steps} and shows {words}.")
        }
        None if is_proved => {
            format!("The game has {written}, and no `win` ending that a play reaches.")
        }
        None => format!("The game has {written}."),
    }
}

/// `wanted` is the number of plays that was asked for.
pub(super) fn plays_text(plays: &RandomPlays, wanted: u64) -> String {
    let steps = &plays.steps;
    let mut summary = format!(
        "In {} with every link chosen at random, a play takes from {} to {}, and half of them at \
         most {}.",
        counted(plays.plays, "play"),
        with_commas(steps.shortest),
        counted(steps.longest, "step"),
        with_commas(steps.median),
    );
    if plays.plays < wanted {
        summary += " There was no time for more within `max-seconds`.";
    }
    let endings = table(
        ["Ending", "Plays", "Share"],
        plays.endings.iter().map(ending_row),
    );
    let least_seen = plays.places.iter().take(MAX_PLACES).map(place_row);
    let places = table(["Least seen", "Plays", "Share"], least_seen);
    [summary, endings, places].join("\n\n")
}

fn ending_row(ending: &EndingShare) -> [String; 3] {
    let vertex = ending.vertex.as_deref().unwrap_or_default();
    let name = match ending.kind {
        EndKind::Win => format!("{vertex} (win)"),
        EndKind::Lose => format!("{vertex} (lose)"),
        EndKind::End => vertex.to_owned(),
        EndKind::DeadEnd => format!("{vertex} (dead end)"),
        EndKind::Unfinished => format!("None within {}", counted(MAX_CLICKS, "step")),
    };
    [name, with_commas(ending.plays), percentage(ending.share)]
}

fn place_row(place: &PlaceShare) -> [String; 3] {
    [
        place.vertex.clone(),
        with_commas(place.plays),
        percentage(place.share),
    ]
}

fn percentage(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// Lines up rows under their headings. The first column has names, and is aligned to the left. The
/// others have numbers, and are aligned to the right.
fn table<const N: usize>(headings: [&str; N], body: impl Iterator<Item = [String; N]>) -> String {
    let mut rows = vec![headings.map(str::to_owned)];
    rows.extend(body);
    let mut widths = [0; N];
    for row in &rows {
        for (column, cell) in row.iter().enumerate() {
            widths[column] = widths[column].max(cell.width());
        }
    }

    let mut lines = Vec::new();
    for row in &rows {
        let mut line = String::new();
        for (column, cell) in row.iter().enumerate() {
            let padding = " ".repeat(widths[column] - cell.width());
            if column == 0 {
                line += &format!("{cell}{padding}");
            } else {
                line += &format!("  {padding}{cell}");
            }
        }
        lines.push(line);
    }
    lines.join("\n")
}
