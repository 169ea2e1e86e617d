//! Writes the map as one HTML page that needs no other file. Its script only adds comforts.

use std::collections::BTreeMap;

use html_escape::encode_text;
use rayon::prelude::*;

use super::card::breakable;
use super::file::SIGNATURE;
use super::game_map::Map;
use super::graph::Subject;
use super::svg::chart;
use crate::model::program::VertexId;
use crate::support::diagnostic::Diagnostic;

const STYLESHEET: &str = include_str!("map.css");
const SCRIPT: &str = include_str!("map.js");

/// The arrowhead that the lines of all charts share.
const ARROWHEAD: &str = "\
    <svg class=\"arrows\" aria-hidden=\"true\">\
    <marker id=\"arrow\" viewBox=\"0 0 10 10\" refX=\"10\" refY=\"5\"\n\
    markerWidth=\"9\" markerHeight=\"9\" markerUnits=\"userSpaceOnUse\" \
    orient=\"auto-start-reverse\"><path d=\"M0 1 10 5 0 9z\"/></marker></svg>";

/// The part of the key that explains the colours of boxes.
const BOX_KEY: &str = "\
    <li class=\"start\">Start<li class=\"win\">Win<li class=\"lose\">Lose<li class=\"end\">End\
    <li class=\"flawed\">Has findings\n\
    <li class=\"unreached\">Unreached<li class=\"neighbour\">In another level\n";

/// The CSS class of each kind of line, with its meaning.
const LINE_KINDS: [(&str, &str); 4] = [
    ("compass", "Compass"),
    ("forward", "One way"),
    ("sometimes", "On a condition"),
    ("never", "Never followed"),
];

/// Every chart is sized by which of these buttons is checked.
const ZOOM_BUTTONS: &str = "\
    <form class=\"zoom\" aria-label=\"Zoom\" autocomplete=\"off\">\
    <label><input type=\"radio\" name=\"zoom\" id=\"fit\" checked> Fit</label>\n\
    <label><input type=\"radio\" name=\"zoom\" id=\"half\"> 50%</label> \
    <label><input type=\"radio\" name=\"zoom\" id=\"full\"> 100%</label>\n\
    <label><input type=\"radio\" name=\"zoom\" id=\"large\"> 150%</label> \
    <a href=\"#index\">Index</a></form><span id=\"closed\"></span>";

/// `current_vertex` is where the author is in the preview.
pub(super) fn page(map: &Map, current_vertex: Option<VertexId>) -> String {
    let title = encode_text(&map.title);
    let summary = &map.summary;
    let key = key();
    let findings = general_findings(map);
    let overview = overview_section(map);
    let levels: String = (0..map.levels.len())
        .into_par_iter()
        .map(|level| level_section(map, level, current_vertex))
        .collect();
    let index = index_section(map);
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"generator\" content=\"{SIGNATURE}\">\n\
         <meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n\
         <title>Map · {title}</title>\n<style>\n{STYLESHEET}</style>\n</head>\n<body>\n\
         {ZOOM_BUTTONS}\n<h1>{title} <small>{summary}</small></h1>\n\
         {ARROWHEAD}\n{key}\n{overview}{levels}{findings}{index}\
         <script>\n{SCRIPT}</script>\n</body>\n</html>\n"
    )
}

/// A game with one level needs no chart of how its levels join.
fn has_overview(map: &Map) -> bool {
    map.levels.len() > 1
}

fn overview_section(map: &Map) -> String {
    if !has_overview(map) {
        return String::new();
    }
    let chart = chart(&map.overview, &[], None);
    format!(
        "<section id=\"levels\"><h2>Levels</h2>\n<div class=\"chart\">{chart}</div></section>\n"
    )
}

/// The key to the colours of boxes and the kinds of lines. It is folded, to leave the first screen
/// of a phone to the chart.
fn key() -> String {
    let mut html = format!("<details><summary>Key</summary><ul class=\"key\">\n{BOX_KEY}");
    for (class, meaning) in LINE_KINDS {
        html += &format!(
            "<li class=\"line\"><svg viewBox=\"0 0 30 10\">\
             <path class=\"way {class}\" d=\"M0 5H30\"/></svg> {meaning}\n"
        );
    }
    html + "</ul></details>"
}

/// A level's heading, chart and findings.
fn level_section(map: &Map, level: usize, current_vertex: Option<VertexId>) -> String {
    let level_node = &map.overview.nodes[level];
    let graph = &map.levels[level];
    let mut about = vec![level_node.detail.clone(), level_node.caption()];
    about.retain(|part| !part.is_empty());
    if has_overview(map) {
        about.push("<a href=\"#levels\">all levels</a>".to_owned());
    }
    let about = about.join(" · ");
    let chart = if graph.nodes.is_empty() {
        String::new()
    } else {
        chart(graph, &map.cards, current_vertex)
    };
    let mut items = String::new();
    for finding in &graph.findings {
        let anchor = graph.nodes[finding.node.0].subject.anchor();
        let line = finding.diagnostic.line().unwrap_or(0);
        let location = format!("<a href=\"#{anchor}\">Line {line}</a>");
        items += &finding_item(&location, &finding.diagnostic);
    }
    let findings = findings_list(&items);
    let anchor = level_node.subject.anchor();
    let file = encode_text(&level_node.name);
    format!(
        "<section id=\"{anchor}\"><h2>{file} \
         <small>{about}</small></h2>\n\
         <div class=\"chart\">{chart}</div>\n{findings}</section>\n"
    )
}

/// Lists the vertexes by name, each with its heading. Plain squares of block maps are left out.
fn index_section(map: &Map) -> String {
    let mut entries_by_name = BTreeMap::new();
    for node in map.levels.iter().flat_map(|graph| &graph.nodes) {
        let Subject::Vertex(vertex) = node.subject else {
            continue;
        };
        if node.is_plain_square {
            continue;
        }
        let anchor = node.subject.anchor();
        let name = breakable(&node.name);
        let heading = encode_text(&map.cards[vertex.0].heading);
        let entry = format!("<li><a href=\"#{anchor}\">{name}</a> <small>{heading}</small>\n");
        entries_by_name.insert(&node.name, entry);
    }
    let entries: String = entries_by_name.into_values().collect();
    format!("<section id=\"index\"><h2>Index</h2>\n<ul>\n{entries}</ul></section>\n")
}

/// Lists the findings that point outside any vertex.
fn general_findings(map: &Map) -> String {
    if map.general_findings.is_empty() {
        return String::new();
    }
    let mut items = String::new();
    for finding in &map.general_findings {
        let location = match finding.file() {
            Some(file) => format!(
                "{}, line {}",
                encode_text(file),
                finding.line().unwrap_or(0)
            ),
            None => "The game".to_owned(),
        };
        items += &finding_item(&location, finding);
    }
    let list = findings_list(&items);
    format!("<section id=\"findings\"><h2>Other findings</h2>\n{list}</section>\n")
}

fn findings_list(items: &str) -> String {
    if items.is_empty() {
        return String::new();
    }
    format!("<ul class=\"findings\">\n{items}</ul>\n")
}

/// `location` is HTML that says where the finding points.
fn finding_item(location: &str, finding: &Diagnostic) -> String {
    let code = match finding.shown_code() {
        Some(code) => format!(" <code>{code}</code>"),
        None => String::new(),
    };
    let message = encode_text(&finding.message);
    let hints = finding.hints.join("; ");
    let hints = encode_text(&hints);
    format!("<li>{location}{code}: {message}<br><small>{hints}</small>\n")
}
