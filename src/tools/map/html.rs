//! The map as one page that needs no other file and no script.

use std::collections::BTreeMap;
use std::fmt::Write;

use html_escape::encode_text;
use rayon::prelude::*;

use super::graph::{Graph, Node, Subject};
use super::svg::{anchor, draw};
use super::{MARK, Map};
use crate::model::program::VertexId;
use crate::support::diagnostic::Diagnostic;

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

/// The stylesheet sizes every chart by the button that is checked.
const ZOOM: &str = r##"<form class="zoom" aria-label="Zoom"><label><input type="radio" name="zoom" checked> Fit</label>
<label><input type="radio" name="zoom" id="half"> 50%</label> <label><input type="radio" name="zoom" id="full"> 100%</label>
<label><input type="radio" name="zoom" id="large"> 150%</label> <a href="#index">Index</a></form><span id="closed"></span>"##;

pub(super) fn page(map: &Map, you: Option<VertexId>) -> String {
    let title = encode_text(&map.title);
    let levels: String = map
        .overview
        .nodes
        .par_iter()
        .zip(&map.levels)
        .map(|level| section(map, level, you))
        .collect();
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"generator\" content=\"{MARK}\">\n\
         <meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n\
         <title>Map · {title}</title>\n<style>\n{}</style>\n</head>\n<body>\n\
         {ZOOM}\n<h1>{title} <small>{}</small></h1>\n{KEY}\n{}\
         <section id=\"levels\"><h2>Levels</h2>\n<div class=\"chart\">{}</div></section>\n{levels}{}</body>\n</html>\n",
        include_str!("map.css"),
        map.summary,
        list(map.findings.iter().map(|finding| (None, finding))),
        draw(&map.overview, &[], None),
        index(map),
    )
}

/// Lists the vertexes by name, each with its heading.
fn index(map: &Map) -> String {
    let nodes = map
        .levels
        .iter()
        .flat_map(|graph| &graph.nodes)
        .filter(|node| !node.is_plain_square);
    let entry = |node: &Node| {
        let Subject::Vertex(vertex) = node.subject else {
            return None;
        };
        let [name, heading] = [&node.name, &map.cards[vertex.0].heading].map(encode_text);
        Some((
            node.name.clone(),
            format!(
                "<li><a href=\"#{}\">{name}</a> <small>{heading}</small>\n",
                anchor(node.subject)
            ),
        ))
    };
    let entries: String = BTreeMap::from_iter(nodes.filter_map(entry))
        .into_values()
        .collect();
    format!("<section id=\"index\"><h2>Index</h2>\n<ul>\n{entries}</ul></section>\n")
}

fn section(map: &Map, (level, graph): (&Node, &Graph), you: Option<VertexId>) -> String {
    let about = [&level.detail, &level.caption()].map(|part| {
        if part.is_empty() {
            String::new()
        } else {
            format!("{part} · ")
        }
    });
    format!(
        "<section id=\"{}\"><h2>{} <small>{}<a href=\"#levels\">all levels</a></small></h2>\n\
         <div class=\"chart\">{}</div>\n{}</section>\n",
        anchor(level.subject),
        encode_text(&level.name),
        about.concat(),
        if graph.nodes.is_empty() {
            String::new()
        } else {
            draw(graph, &map.cards, you)
        },
        list(
            graph
                .findings
                .iter()
                .map(|(node, finding)| (Some(&graph.nodes[node.0]), finding))
        ),
    )
}

fn list<'a>(findings: impl Iterator<Item = (Option<&'a Node>, &'a Diagnostic)>) -> String {
    let mut items = String::new();
    for (node, finding) in findings {
        let line = finding.excerpt().map_or(0, |at| at.line);
        let place = match node {
            Some(node) => format!("<a href=\"#{}\">Line {line}</a>", anchor(node.subject)),
            None => finding.file().map_or("The game".to_owned(), |file| {
                format!("{}, line {line}", encode_text(file))
            }),
        };
        let code = finding
            .shown_code()
            .map(|code| format!(" <code>{code}</code>"))
            .unwrap_or_default();
        let (message, hints) = (encode_text(&finding.message), finding.hints.join("; "));
        writeln!(
            items,
            "<li>{place}{code}: {message}<br><small>{}</small>",
            encode_text(&hints)
        )
        .ok();
    }
    if items.is_empty() {
        items
    } else {
        format!("<ul class=\"findings\">\n{items}</ul>\n")
    }
}
