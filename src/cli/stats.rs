//! A game's figures as tables for a person.

use indicatif::DecimalBytes;
use unicode_width::UnicodeWidthStr;

use crate::support::diagnostic::{counted, roughly, with_commas};
use crate::tools::stats::{PropertyStats, Size, Stats, Win};

/// The table shows this many properties. JSON has them all.
const PROPERTIES_SHOWN: usize = 10;

/// A figure that only a list of all states can give is a dash without one.
fn figure(value: Option<u64>, spell: impl Fn(u64) -> String) -> String {
    value.map_or_else(|| "–".to_owned(), spell)
}

pub(super) fn stats_text(
    Stats {
        total,
        levels,
        shortest_win,
        items,
        properties,
    }: &Stats,
    is_proved: bool,
) -> String {
    let row = |name: &str,
               Size {
                   vertexes,
                   states,
                   entry_sets,
                   pages,
                   bytes,
                   words,
               }: &Size| {
        let [vertexes, entry_sets, pages, words] =
            [Some(*vertexes), *entry_sets, *pages, Some(*words)].map(|it| figure(it, with_commas));
        let states = states
            .as_ref()
            .map_or_else(|| "–".to_owned(), |states| roughly(states.approximately()));
        [
            name.to_owned(),
            vertexes,
            states,
            entry_sets,
            pages,
            figure(*bytes, |it| DecimalBytes(it).to_string()),
            words,
        ]
    };
    let rows = levels
        .iter()
        .map(|level| row(&level.file, &level.size))
        .chain([row("Total", total)]);
    let states = if is_proved { "States" } else { "States found" };
    let mut parts = vec![table(
        [
            "Level",
            "Vertexes",
            states,
            "Entry sets",
            "Pages",
            "Bytes",
            "Words",
        ],
        rows,
    )];
    let written = counted(total.words, "word");
    parts.push(match shortest_win {
        Some(Win {
            vertex,
            steps,
            words,
            shortest,
        }) => {
            let (steps, words) = (counted(*steps, "step"), counted(*words, "word"));
            let which = if *shortest {
                "The shortest win"
            } else {
                "One win"
            };
            format!("The game has {written}. {which}, `{vertex}`, takes {steps} and shows {words}.")
        }
        None if is_proved => {
            format!("The game has {written}, and no `win` ending that a play reaches.")
        }
        None => format!("The game has {written}."),
    });
    let row = |cost: &PropertyStats| {
        let [game, held] =
            [cost.factor, cost.factor_where_held].map(|factor| format!("×{factor:.2}"));
        [
            cost.name.clone(),
            figure(cost.pages, with_commas),
            game,
            held,
        ]
    };
    if !items.is_empty() {
        parts.push(table(
            ["Item", "Pages it costs", "Factor", "Where it varies"],
            items.iter().map(row),
        ));
    }
    let headings = ["Property", "Pages it costs", "Factor", "Where it is held"];
    match properties.is_empty() {
        true => parts.extend(is_proved.then(|| "No property costs a page.".to_owned())),
        false => parts.push(table(
            headings,
            properties.iter().take(PROPERTIES_SHOWN).map(row),
        )),
    }
    parts.join("\n\n")
}

/// Names go to the left, and numbers to the right.
fn table<const N: usize>(headings: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let rows: Vec<[String; N]> = [headings.map(str::to_owned)]
        .into_iter()
        .chain(rows)
        .collect();
    let widths: [usize; N] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].width()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells = row
            .iter()
            .zip(widths)
            .enumerate()
            .map(|(at, (cell, width))| {
                let padding = " ".repeat(width - cell.width());
                if at == 0 {
                    format!("{cell}{padding}")
                } else {
                    format!("  {padding}{cell}")
                }
            });
        cells.collect::<String>()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
