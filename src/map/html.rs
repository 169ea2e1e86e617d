//! The map as one page that needs no other file and no script.

use std::fmt::Write;

use html_escape::encode_text;
use rayon::prelude::*;

use super::chart::{Chart, Spot};
use super::svg::{anchor, draw};
use super::{MARK, Map};
use crate::diagnostic::Diagnostic;

const KEY: &str = r#"<svg class="arrows" aria-hidden="true"><marker id="arrow" viewBox="0 0 10 10" refX="10" refY="5"
markerWidth="9" markerHeight="9" markerUnits="userSpaceOnUse" orient="auto-start-reverse"><path d="M0 1 10 5 0 9z"/></marker></svg>
<ul class="key">
<li class="start">Start<li class="win">Win<li class="lose">Lose<li class="flawed">Has findings
<li class="unreached">Unreached<li class="neighbour">In another level
<li class="line"><svg viewBox="0 0 30 10"><path class="way compass" d="M0 5H30"/></svg> Compass
<li class="line"><svg viewBox="0 0 30 10"><path class="way forward" d="M0 5H30"/></svg> One way
<li class="line"><svg viewBox="0 0 30 10"><path class="way sometimes" d="M0 5H30"/></svg> On a condition
<li class="line"><svg viewBox="0 0 30 10"><path class="way never" d="M0 5H30"/></svg> Never followed
</ul>"#;

pub(super) fn page(map: &Map) -> String {
    let title = encode_text(&map.title);
    let levels: String = map.overview.spots.par_iter().zip(&map.levels).map(section).collect();
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"generator\" content=\"{MARK}\">\n\
         <meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n\
         <title>Map · {title}</title>\n<style>\n{}</style>\n</head>\n<body>\n\
         <h1>{title} <small>{}</small></h1>\n{KEY}\n{}\
         <section id=\"levels\"><h2>Levels</h2>\n<div class=\"chart\">{}</div></section>\n{levels}</body>\n</html>\n",
        include_str!("map.css"),
        map.summary,
        list(map.findings.iter().map(|finding| (None, finding))),
        draw(&map.overview),
    )
}

fn section((level, chart): (&Spot, &Chart)) -> String {
    format!(
        "<section id=\"{}\"><h2>{} <small>{} · {} · <a href=\"#levels\">all levels</a></small></h2>\n\
         <div class=\"chart\">{}</div>\n{}</section>\n",
        anchor(level.subject),
        encode_text(&level.name),
        level.detail,
        level.caption(),
        draw(chart),
        list(chart.findings.iter().map(|(spot, finding)| (Some(&chart.spots[spot.0]), finding))),
    )
}

fn list<'a>(findings: impl Iterator<Item = (Option<&'a Spot>, &'a Diagnostic)>) -> String {
    let mut items = String::new();
    for (spot, finding) in findings {
        let line = finding.excerpt().map_or(0, |at| at.line);
        let place = match spot {
            Some(spot) => format!("<a href=\"#{}\">Line {line}</a>", anchor(spot.subject)),
            None => format!("{}, line {line}", encode_text(finding.file().unwrap_or_default())),
        };
        let code = finding.allowable_as().map(|code| format!(" <code>{code}</code>")).unwrap_or_default();
        let hints = encode_text(&finding.hints.join("; ")).into_owned();
        writeln!(items, "<li>{place}{code}: {}<br><small>{hints}</small>", encode_text(&finding.message))
            .ok();
    }
    if items.is_empty() { items } else { format!("<ul class=\"findings\">\n{items}</ul>\n") }
}
