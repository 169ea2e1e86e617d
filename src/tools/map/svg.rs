//! Draws a graph. All lengths are in pixels.

use std::collections::BTreeMap;
use std::fmt::Write;

use html_escape::encode_text;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::card::Card;
use super::graph::{Access, Edge, Graph, Node, NodeId, Subject};
use super::layout::{Point, bounds, lay_out};
use super::routing::Router;
use crate::model::program::{Direction, VertexId};
use crate::verify::analysis::Ending;

/// The width of a laptop's window.
const ROOM: f64 = 1240.0;
/// A layout tries to fit that window with no more shrinking than this.
const SMALLEST_SCALE: f64 = 0.75;
const BOX_HEIGHT: f64 = 38.0;
const GAP: f64 = 34.0;
/// These are the letter widths of the fixed-width type that the stylesheet sets for a name and a caption.
const LETTER: [f64; 2] = [7.25, 6.05];
/// The most letters in a box, and the most where squares of block maps fill the chart.
const LONGEST_NAME: usize = 24;
const LONGEST_SQUARE_NAME: usize = 11;
/// The tooltip of one line shows at most this many link texts.
const LABELS_SHOWN: usize = 8;

struct Canvas {
    middles: Vec<Point>,
    router: Router,
    /// Points that the picture must hold.
    outline: Vec<Point>,
    /// The reach is the offset from a box's middle to its corner.
    reach: Point,
    text: String,
}

pub(super) fn anchor(subject: Subject) -> String {
    match subject {
        Subject::Level(level) => format!("level-{}", level + 1),
        Subject::Vertex(vertex) | Subject::Neighbour(vertex) => format!("vertex-{}", vertex.0 + 1),
    }
}

/// `you` is the vertex at which the author is.
pub(super) fn draw(graph: &Graph, cards: &[Card], you: Option<VertexId>) -> String {
    let lines = labels(graph);
    let widths = lines.iter().flatten().zip(LETTER.iter().cycle());
    let widths = widths.map(|(line, letter)| line.width() as f64 * letter);
    let cell = Point {
        x: (widths.fold(0.0, f64::max) + 14.0).ceil() + GAP,
        y: BOX_HEIGHT + GAP,
    };
    let middle = |corner: Point| Point {
        x: (corner.x + 0.5) * cell.x,
        y: (corner.y + 0.5) * cell.y,
    };
    let middles: Vec<Point> = lay_out(graph, ROOM / SMALLEST_SCALE / cell.x)
        .into_iter()
        .map(middle)
        .collect();
    let corners = |at: &Point| {
        [-0.5, 0.5].map(|half| Point {
            x: at.x + half * cell.x,
            y: at.y + half * cell.y,
        })
    };
    let reach = Point {
        x: (cell.x - GAP) / 2.0,
        y: BOX_HEIGHT / 2.0,
    };
    let (router, outline) = (
        Router::new(&middles, cell, reach),
        middles.iter().flat_map(corners).collect(),
    );
    let mut canvas = Canvas {
        router,
        outline,
        middles,
        reach,
        text: String::new(),
    };
    for (&(from, to), edge) in &graph.edges {
        let back = graph.edges.get(&(to, from));
        if back.is_none() || from < to {
            canvas.edge(graph, (from, to), edge, back);
        }
    }
    for (at, (node, lines)) in graph.nodes.iter().zip(&lines).enumerate() {
        canvas.node(NodeId(at), node, lines);
    }
    let (low, high) = bounds(canvas.outline);
    let (width, height) = (high.x - low.x, high.y - low.y);
    // The address chooses a vertex by the frame that lies over its box, and the frame holds its card.
    let mut frames = String::new();
    for (node, at) in graph.nodes.iter().zip(&canvas.middles) {
        let Subject::Vertex(vertex) = node.subject else {
            continue;
        };
        let (left, top) = (
            100.0 * (at.x - reach.x - low.x) / width,
            100.0 * (at.y - reach.y - low.y) / height,
        );
        let place = format!("style=\"left:{left:.2}%;top:{top:.2}%\"");
        writeln!(
            frames,
            "<div id=\"{}\" {place}>{}</div>",
            anchor(node.subject),
            cards[vertex.0].html(node)
        )
        .ok();
        frames.extend(
            (Some(vertex) == you).then(|| format!("<div id=\"you\" {place}><b>You</b></div>\n")),
        );
    }
    format!(
        "<div class=\"sheet\" style=\"--width:{width:.0}px;--across:{:.2}%;--down:{:.2}%\">\
<svg viewBox=\"{:.0} {:.0} {width:.0} {height:.0}\">\n{}</svg>\n{frames}</div>",
        200.0 * reach.x / width,
        200.0 * reach.y / height,
        low.x,
        low.y,
        canvas.text
    )
}

/// The two lines in each box. No two vertexes get the same name.
fn labels(graph: &Graph) -> Vec<[String; 2]> {
    let is_board = 2 * graph
        .nodes
        .iter()
        .filter(|node| node.is_plain_square)
        .count()
        > graph.nodes.len();
    let longest = if is_board {
        LONGEST_SQUARE_NAME
    } else {
        LONGEST_NAME
    };
    let stem = |file: &str| {
        let name = file.rsplit('/').next().unwrap_or(file);
        name.rsplit_once('.')
            .map_or(name, |(stem, _)| stem)
            .to_owned()
    };
    let lines = |node: &Node| match node.subject {
        Subject::Level(_) => [stem(&node.name), node.caption()],
        Subject::Neighbour(_) => [
            node.name.clone(),
            shortened(&format!("in {}", stem(&node.detail)), longest + 3),
        ],
        // The colour of a box says as much as the rest of its caption.
        Subject::Vertex(_) if is_board => {
            let name = node
                .name
                .rsplit(':')
                .next()
                .filter(|_| node.is_plain_square)
                .unwrap_or(&node.name);
            [
                name.to_owned(),
                node.caption()
                    .split(" · ")
                    .next()
                    .unwrap_or_default()
                    .to_owned(),
            ]
        }
        Subject::Vertex(_) => [node.name.clone(), node.caption()],
    };
    let mut all = Vec::from_iter(
        graph
            .nodes
            .iter()
            .map(lines)
            .map(|[name, caption]| [shortened(&name, longest), caption]),
    );
    let mut counts = BTreeMap::<String, usize>::new();
    all.iter()
        .for_each(|[name, _]| *counts.entry(name.clone()).or_default() += 1);
    for ([name, _], node) in all
        .iter_mut()
        .zip(&graph.nodes)
        .filter(|([name, _], _)| counts[name] > 1)
    {
        name.clone_from(&node.name);
    }
    all
}

/// Drops the middle, since the names of a level tend to differ at their ends.
fn shortened(name: &str, longest: usize) -> String {
    let half = |letters: &mut dyn Iterator<Item = char>| {
        let mut width = 0;
        let fits = |letter: &char| {
            width += letter.width().unwrap_or(0);
            2 * width < longest
        };
        Vec::from_iter(letters.take_while(fits))
    };
    if name.width() <= longest {
        return name.to_owned();
    }
    half(&mut name.chars())
        .into_iter()
        .chain(['…'])
        .chain(half(&mut name.chars().rev()).into_iter().rev())
        .collect()
}

impl Canvas {
    fn node(&mut self, id: NodeId, node: &Node, [name, caption]: &[String; 2]) {
        let is_own = !matches!(node.subject, Subject::Neighbour(_));
        let marks = [
            (node.size.is_unreached(), "unreached"),
            (node.is_start, "start"),
            (node.endings.contains(&Ending::Lose), "lose"),
            (node.endings.contains(&Ending::Win), "win"),
            (node.findings > 0, "flawed"),
        ];
        let marks: Vec<&str> = marks
            .iter()
            .filter(|(is_so, _)| *is_so)
            .map(|&(_, class)| class)
            .collect();
        let (class, anchor) = (
            if is_own {
                marks.join(" ")
            } else {
                "neighbour".to_owned()
            },
            anchor(node.subject),
        );
        let (Point { x, y }, reach) = (self.middles[id.0], self.reach);
        write!(
            self.text,
            "<a href=\"#{anchor}\" class=\"spot {class}\" transform=\"translate({x:.0} {y:.0})\"><title>{}\n{}</title>\
             <rect x=\"-{}\" y=\"-{}\" width=\"{}\" height=\"{BOX_HEIGHT}\" rx=\"6\"/>\
             <text y=\"-2\">{}</text><text y=\"12\" class=\"caption\">{}</text>",
            encode_text(&node.name),
            encode_text(&node.detail),
            reach.x,
            reach.y,
            2.0 * reach.x,
            encode_text(name),
            encode_text(caption),
        )
        .ok();
        if is_own && node.findings > 0 {
            let count = if node.findings > 9 {
                "9+".to_owned()
            } else {
                node.findings.to_string()
            };
            self.text += &format!(
                "<g class=\"badge\" transform=\"translate({} -{})\">",
                reach.x, reach.y
            );
            self.text += &format!("<circle r=\"9\"/><text y=\"4\">{count}</text></g>");
        }
        self.text += "</a>\n";
    }

    /// An edge and its reverse share one line, with no arrow.
    fn edge(
        &mut self,
        graph: &Graph,
        (from, to): (NodeId, NodeId),
        edge: &Edge,
        back: Option<&Edge>,
    ) {
        let line = self.router.line(self.middles[from.0], self.middles[to.0]);
        let around = |Point { x, y }: Point| {
            [-12.0, 12.0].map(|margin| Point {
                x: x + margin,
                y: y + margin,
            })
        };
        self.outline
            .extend(line.outline().into_iter().flat_map(around));

        let usable = |edge: &&Edge| edge.access != Access::Never;
        let accesses = || {
            [Some(edge), back]
                .into_iter()
                .flatten()
                .filter(usable)
                .map(|edge| edge.access)
        };
        let class = match accesses().min() {
            None => "never",
            Some(Access::Always) => "always",
            Some(_) => "sometimes",
        };
        let arrow = match back {
            Some(back) if usable(&back) == usable(&edge) => "",
            Some(back) if usable(&back) => " backward",
            _ => " forward",
        };
        let tip = |(from, to): (NodeId, NodeId), edge: &Edge| {
            let more = if edge.labels.len() > LABELS_SHOWN {
                " / …"
            } else {
                ""
            };
            let labels = edge.labels[..edge.labels.len().min(LABELS_SHOWN)].join(" / ");
            format!(
                "{} → {}: {labels}{more}",
                graph.nodes[from.0].name, graph.nodes[to.0].name
            )
        };
        let mut tips = vec![tip((from, to), edge)];
        tips.extend(back.map(|back| tip((to, from), back)));
        let direction = edge.direction.or(back.and_then(|back| back.direction));
        writeln!(
            self.text,
            "<path class=\"way {class}{arrow}{}\" d=\"{}\"><title>{}</title></path>",
            if direction.is_some() { " compass" } else { "" },
            line.path(),
            encode_text(&tips.join("\n")),
        )
        .ok();
        // A flat map cannot always put the upper room above, so an arrow on the line points the way.
        let way = edge
            .direction
            .or(back.and_then(|back| Some(back.direction?.opposite())));
        let is_reversed = back.is_some() && matches!(way, Some(Direction::Down | Direction::Out));
        let way = way
            .filter(|way| way.is_vertical() || way.is_in_or_out())
            .map(|way| if is_reversed { way.opposite() } else { way });
        if let Some(way) = way {
            let [Point { x, y }, next] = line.middle();
            let angle =
                (next.y - y).atan2(next.x - x).to_degrees() + if is_reversed { 180.0 } else { 0.0 };
            let (word, [dx, dy]) = (
                way.name(),
                if (next.y - y).abs() > (next.x - x).abs() {
                    [20, 3]
                } else {
                    [0, -8]
                },
            );
            writeln!(
                self.text,
                "<g class=\"stairs\" transform=\"translate({x:.0} {y:.0})\"><path d=\"M-5-5 6 0-5 5z\" transform=\"rotate({angle:.0})\"/>\
                 <text x=\"{dx}\" y=\"{dy}\">{word}</text></g>"
            )
            .ok();
        }
    }
}
