//! Draws a graph as a chart: an SVG picture, with the vertexes' cards laid over it. All lengths are
//! in pixels.

use html_escape::encode_text;
use unicode_width::UnicodeWidthStr;

use super::card::Card;
use super::connection::{Connection, connections};
use super::geometry::{BoundingBox, Vec2};
use super::graph::{Endpoints, Graph, Node, Subject};
use super::labels::{BoxLabel, box_labels};
use super::layout::lay_out;
use super::line_marks::{LineMarks, SMALL_LETTER_WIDTH};
use super::routing::{Line, Router};
use crate::model::program::VertexId;

/// The width of a laptop's window.
const WINDOW_WIDTH: f64 = 1240.0;
/// A layout tries to fit that window when it is shrunk to no less than this scale.
const MIN_SCALE: f64 = 0.75;
/// The height of a line of text in a box.
const LINE_HEIGHT: f64 = 14.0;
/// A box is this much larger than the largest text in its chart.
const BOX_PADDING: Vec2 = Vec2 { x: 14.0, y: 10.0 };
/// The radius of the circle that counts a box's findings.
const BADGE_RADIUS: f64 = 9.0;
/// The space between neighbouring boxes.
const GAP: f64 = 34.0;
/// The picture leaves this much space round each line.
const LINE_MARGIN: f64 = 12.0;
/// The width of a letter in the fixed-width type that the stylesheet sets for a name.
const NAME_LETTER_WIDTH: f64 = 7.25;

/// Gives a graph's chart as HTML. `current_vertex` is where the author is in the preview.
pub(super) fn chart(graph: &Graph, cards: &[Card], current_vertex: Option<VertexId>) -> String {
    let labels = box_labels(graph);
    let mut canvas = Canvas::new(graph, cell_size(&labels));
    let connections = connections(graph);
    let mut lines = Vec::new();
    for connection in &connections {
        lines.push(canvas.draw_line(connection));
    }
    canvas.draw_marks(&connections, &lines);
    for (index, label) in labels.iter().enumerate() {
        canvas.draw_box(index, label);
    }
    canvas.finish(cards, current_vertex)
}

/// The size of a cell that holds any of the labels in a box, with the gap round the box.
fn cell_size(labels: &[BoxLabel]) -> Vec2 {
    let mut width: f64 = 0.0;
    let mut height: f64 = 0.0;
    for label in labels {
        for line in &label.name {
            width = width.max(line.width() as f64 * NAME_LETTER_WIDTH);
        }
        for line in &label.caption {
            width = width.max(line.width() as f64 * SMALL_LETTER_WIDTH);
        }
        height = height.max(text_height(label));
    }
    // An even width puts the centre of each cell on a whole pixel.
    let width = 2.0 * (width / 2.0).ceil();
    Vec2::new(width, height) + BOX_PADDING + Vec2::new(GAP, GAP)
}

fn text_height(label: &BoxLabel) -> f64 {
    (label.name.len() + label.caption.len()) as f64 * LINE_HEIGHT
}

/// A label as SVG, centred on the origin.
fn box_text(label: &BoxLabel) -> String {
    let mut svg = String::new();
    // A baseline lies a little above the bottom of its line.
    let mut y = -text_height(label) / 2.0 - 3.0;
    for (class, lines) in [("name", &label.name), ("caption", &label.caption)] {
        for line in lines {
            y += LINE_HEIGHT;
            svg += &format!(
                "<text y=\"{y}\" class=\"{class}\">{}</text>",
                encode_text(line)
            );
        }
    }
    svg
}

struct Canvas<'a> {
    graph: &'a Graph,
    /// The centre of each node's box, by the node's id.
    centres: Vec<Vec2>,
    /// The offset from a box's centre to its corner.
    half_box: Vec2,
    router: Router,
    /// Points that the picture must hold.
    extremes: Vec<Vec2>,
    /// The SVG elements drawn so far.
    elements: String,
}

impl<'a> Canvas<'a> {
    /// Lays the graph out, but draws nothing yet.
    fn new(graph: &'a Graph, cell_size: Vec2) -> Self {
        let max_columns = WINDOW_WIDTH / MIN_SCALE / cell_size.x;
        let mut centres = Vec::new();
        let mut extremes = Vec::new();
        for corner in lay_out(graph, max_columns) {
            let centre = Vec2::new(
                (corner.x + 0.5) * cell_size.x,
                (corner.y + 0.5) * cell_size.y,
            );
            centres.push(centre);
            extremes.push(centre - cell_size * 0.5);
            extremes.push(centre + cell_size * 0.5);
        }
        let half_box = (cell_size - Vec2::new(GAP, GAP)) * 0.5;
        Self {
            graph,
            router: Router::new(&centres, cell_size, half_box),
            centres,
            half_box,
            extremes,
            elements: String::new(),
        }
    }

    /// Draws the box of the node at `index`, as a link to the node's subject.
    fn draw_box(&mut self, index: usize, label: &BoxLabel) {
        let node = &self.graph.nodes[index];
        let Vec2 { x, y } = self.centres[index];
        let half_width = self.half_box.x;
        let half_height = self.half_box.y;
        self.elements += &format!(
            "<a href=\"#{anchor}\" class=\"spot {classes}\" \
             transform=\"translate({x:.0} {y:.0})\"><title>{full_name}\n{detail}</title>\
             <rect x=\"-{half_width}\" y=\"-{half_height}\" width=\"{width}\" \
             height=\"{height}\" rx=\"6\"/>{text}",
            anchor = node.subject.anchor(),
            classes = box_classes(node),
            full_name = encode_text(&node.name),
            detail = encode_text(&node.detail),
            width = 2.0 * half_width,
            height = 2.0 * half_height,
            text = box_text(label),
        );
        if has_badge(node) {
            let count = match node.finding_count {
                ..=9 => node.finding_count.to_string(),
                _ => "9+".to_owned(),
            };
            self.elements += &format!(
                "<g class=\"badge\" transform=\"translate({half_width} -{half_height})\">\
                 <circle r=\"{BADGE_RADIUS}\"/><text y=\"4\">{count}</text></g>"
            );
        }
        self.elements += "</a>\n";
    }

    fn draw_line(&mut self, connection: &Connection<'_>) -> Line {
        let Endpoints { from, to } = connection.endpoints;
        let line = self.router.route(self.centres[from.0], self.centres[to.0]);
        let margin = Vec2::new(LINE_MARGIN, LINE_MARGIN);
        for point in line.extremes() {
            self.extremes.push(point - margin);
            self.extremes.push(point + margin);
        }

        self.elements += &format!(
            "<path class=\"way {}\" {} d=\"{}\"><title>{}</title></path>\n",
            connection.classes(),
            connection.ends_attribute(self.graph),
            line.path_data(),
            encode_text(&connection.tooltip(self.graph)),
        );
        line
    }

    /// Draws the arrows and words on the lines. `lines` has the line of each connection.
    fn draw_marks(&mut self, connections: &[Connection<'_>], lines: &[Line]) {
        let mut marks = LineMarks::default();
        for (node, &centre) in self.graph.nodes.iter().zip(&self.centres) {
            marks.reserve(BoundingBox::around(
                centre,
                self.half_box + Vec2::new(1.0, 1.0),
            ));
            if has_badge(node) {
                let corner = centre + Vec2::new(self.half_box.x, -self.half_box.y);
                marks.reserve(BoundingBox::around(
                    corner,
                    Vec2::new(BADGE_RADIUS, BADGE_RADIUS),
                ));
            }
        }
        // A short line has the fewest places for its mark, so it chooses first.
        let mut pairs: Vec<_> = connections.iter().zip(lines).collect();
        pairs.sort_by_key(|(connection, _)| {
            let Endpoints { from, to } = connection.endpoints;
            (self.centres[to.0] - self.centres[from.0]).length() as i64
        });
        for (connection, line) in pairs {
            // A link's words, such as "N", mean nothing without the place that they are in.
            if connection.joins_levels(self.graph) {
                continue;
            }
            let stairs = marks.stairs(connection, line);
            if let Some(mark) = stairs.or_else(|| marks.choice(connection, line)) {
                let ends = connection.ends_attribute(self.graph);
                self.elements += &format!("<g class=\"mark\" {ends}>{mark}</g>\n");
            }
        }
        self.extremes.extend(marks.extremes);
    }

    fn finish(self, cards: &[Card], current_vertex: Option<VertexId>) -> String {
        let bounds = BoundingBox::of(self.extremes.iter().copied());
        let frames = self.frames(bounds, cards, current_vertex);
        let Vec2 { x: left, y: top } = bounds.top_left;
        let Vec2 {
            x: width,
            y: height,
        } = bounds.size();
        // The stylesheet sizes the frames by these percentages of the picture.
        let box_width = 200.0 * self.half_box.x / width;
        let box_height = 200.0 * self.half_box.y / height;
        let elements = self.elements;
        format!(
            "<div class=\"sheet\" \
             style=\"--width:{width:.0}px;--across:{box_width:.2}%;--down:{box_height:.2}%\">\
             <svg viewBox=\"{left:.0} {top:.0} {width:.0} {height:.0}\">\n{elements}</svg>\n\
             {frames}</div>"
        )
    }

    /// Gives a frame to lie over the box of each vertex. The page's address chooses a vertex by
    /// naming its frame, and the frame holds the vertex's card.
    fn frames(
        &self,
        bounds: BoundingBox,
        cards: &[Card],
        current_vertex: Option<VertexId>,
    ) -> String {
        let size = bounds.size();
        let mut html = String::new();
        for (node, &centre) in self.graph.nodes.iter().zip(&self.centres) {
            let Subject::Vertex(vertex) = node.subject else {
                continue;
            };
            let corner = centre - self.half_box - bounds.top_left;
            let left = 100.0 * corner.x / size.x;
            let top = 100.0 * corner.y / size.y;
            let style = format!("style=\"left:{left:.2}%;top:{top:.2}%\"");
            let anchor = node.subject.anchor();
            let card = cards[vertex.0].html(node);
            html += &format!("<div id=\"{anchor}\" {style}>{card}</div>\n");
            if current_vertex == Some(vertex) {
                html += &format!("<div id=\"you\" {style}><b>You</b></div>\n");
            }
        }
        html
    }
}

fn has_badge(node: &Node) -> bool {
    node.finding_count > 0 && !matches!(node.subject, Subject::Neighbour(_))
}

/// The CSS classes that colour a node's box.
fn box_classes(node: &Node) -> String {
    if matches!(node.subject, Subject::Neighbour(_)) {
        return "neighbour".to_owned();
    }
    let mut classes = Vec::new();
    if node.size.is_unreached() {
        classes.push("unreached");
    }
    if node.is_start {
        classes.push("start");
    }
    classes.extend(node.endings.iter().map(|ending| ending.word()));
    if node.finding_count > 0 {
        classes.push("flawed");
    }
    classes.join(" ")
}
