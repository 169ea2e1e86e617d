//! Draws a graph as a chart: an SVG picture, with the vertexes' cards laid over it. All lengths are
//! in pixels.

use html_escape::encode_text;
use unicode_width::UnicodeWidthStr;

use super::card::Card;
use super::geometry::{BoundingBox, Vec2};
use super::graph::{Access, Edge, Endpoints, Graph, Node, Subject};
use super::labels::{BoxLabel, box_labels};
use super::layout::lay_out;
use super::routing::{Line, Midpoint, Router};
use crate::model::program::{Direction, VertexId};
use crate::verify::analysis::Ending;

/// The width of a laptop's window.
const WINDOW_WIDTH: f64 = 1240.0;
/// A layout tries to fit that window when it is shrunk to no less than this scale.
const MIN_SCALE: f64 = 0.75;
const BOX_HEIGHT: f64 = 38.0;
/// A box is this much wider than the widest text in its chart.
const BOX_PADDING: f64 = 14.0;
/// The space between neighbouring boxes.
const GAP: f64 = 34.0;
/// The picture leaves this much space round each line.
const LINE_MARGIN: f64 = 12.0;
/// The width of a letter in the fixed-width type that the stylesheet sets for a name.
const NAME_LETTER_WIDTH: f64 = 7.25;
/// The same width for a caption.
const CAPTION_LETTER_WIDTH: f64 = 6.05;
/// The tooltip of a line shows at most this many labels for each direction.
const MAX_TOOLTIP_LABELS: usize = 8;

/// Gives a graph's chart as HTML. `current_vertex` is where the author is in the preview.
pub(super) fn chart(graph: &Graph, cards: &[Card], current_vertex: Option<VertexId>) -> String {
    let labels = box_labels(graph);
    let mut canvas = Canvas::new(graph, cell_size(&labels));
    for (&endpoints, edge) in &graph.edges {
        // An edge and its reverse share one line, which is drawn from the earlier node.
        let reverse = graph.edges.get(&endpoints.reversed());
        if reverse.is_none() || endpoints.from < endpoints.to {
            canvas.draw_connection(&Connection {
                endpoints,
                edge,
                reverse,
            });
        }
    }
    for (index, label) in labels.iter().enumerate() {
        canvas.draw_box(index, label);
    }
    canvas.finish(cards, current_vertex)
}

/// The size of a cell that holds any of the labels in a box, with the gap round the box.
fn cell_size(labels: &[BoxLabel]) -> Vec2 {
    let mut text_width: f64 = 0.0;
    for label in labels {
        text_width = text_width.max(label.name.width() as f64 * NAME_LETTER_WIDTH);
        text_width = text_width.max(label.caption.width() as f64 * CAPTION_LETTER_WIDTH);
    }
    Vec2::new((text_width + BOX_PADDING).ceil() + GAP, BOX_HEIGHT + GAP)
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
        let half_box = Vec2::new(cell_size.x - GAP, BOX_HEIGHT) * 0.5;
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
             height=\"{BOX_HEIGHT}\" rx=\"6\"/>\
             <text y=\"-2\">{name}</text><text y=\"12\" class=\"caption\">{caption}</text>",
            anchor = node.subject.anchor(),
            classes = box_classes(node),
            full_name = encode_text(&node.name),
            detail = encode_text(&node.detail),
            width = 2.0 * half_width,
            name = encode_text(&label.name),
            caption = encode_text(&label.caption),
        );
        if node.finding_count > 0 && !matches!(node.subject, Subject::Neighbour(_)) {
            let count = match node.finding_count {
                ..=9 => node.finding_count.to_string(),
                _ => "9+".to_owned(),
            };
            self.elements += &format!(
                "<g class=\"badge\" transform=\"translate({half_width} -{half_height})\">\
                 <circle r=\"9\"/><text y=\"4\">{count}</text></g>"
            );
        }
        self.elements += "</a>\n";
    }

    fn draw_connection(&mut self, connection: &Connection<'_>) {
        let Endpoints { from, to } = connection.endpoints;
        let line = self.router.route(self.centres[from.0], self.centres[to.0]);
        let margin = Vec2::new(LINE_MARGIN, LINE_MARGIN);
        for point in line.extremes() {
            self.extremes.push(point - margin);
            self.extremes.push(point + margin);
        }

        let mut tooltip = tooltip_line(self.graph, connection.endpoints, connection.edge);
        if let Some(reverse) = connection.reverse {
            tooltip.push('\n');
            tooltip += &tooltip_line(self.graph, connection.endpoints.reversed(), reverse);
        }
        self.elements += &format!(
            "<path class=\"way {}\" d=\"{}\"><title>{}</title></path>\n",
            connection.classes(),
            line.path_data(),
            encode_text(&tooltip),
        );
        self.draw_stairs(connection, &line);
    }

    /// Marks a line that leads up, down, in or out with an arrow and that word, since a flat map
    /// cannot always put the upper room above the lower one.
    fn draw_stairs(&mut self, connection: &Connection<'_>, line: &Line) {
        let Some(mut direction) = connection.direction() else {
            return;
        };
        if !direction.is_vertical() && !direction.is_in_or_out() {
            return;
        }
        let Midpoint { position, ahead } = line.midpoint();
        let heading = ahead - position;
        // On a line that goes both ways, the arrow always points up or in.
        let mut turn = 0.0;
        if connection.reverse.is_some() && matches!(direction, Direction::Down | Direction::Out) {
            direction = direction.opposite();
            turn = 180.0;
        }
        let angle = heading.y.atan2(heading.x).to_degrees() + turn;
        // The word stands beside a steep line, and above a flat one.
        let is_steep = heading.y.abs() > heading.x.abs();
        let word_position = if is_steep {
            r#"x="20" y="3""#
        } else {
            r#"x="0" y="-8""#
        };
        let Vec2 { x, y } = position;
        let word = direction.name();
        self.elements += &format!(
            "<g class=\"stairs\" transform=\"translate({x:.0} {y:.0})\">\
             <path d=\"M-5-5 6 0-5 5z\" transform=\"rotate({angle:.0})\"/>\
             <text {word_position}>{word}</text></g>\n"
        );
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
    if node.endings.contains(&Ending::Lose) {
        classes.push("lose");
    }
    if node.endings.contains(&Ending::Win) {
        classes.push("win");
    }
    if node.finding_count > 0 {
        classes.push("flawed");
    }
    classes.join(" ")
}

/// What one line of the chart stands for: an edge, and the edge in the other direction if the graph
/// has one.
struct Connection<'a> {
    endpoints: Endpoints,
    edge: &'a Edge,
    reverse: Option<&'a Edge>,
}

impl Connection<'_> {
    /// The direction in which the line leads from its start, if either edge has a direction.
    fn direction(&self) -> Option<Direction> {
        if self.edge.direction.is_some() {
            return self.edge.direction;
        }
        Some(self.reverse?.direction?.opposite())
    }

    /// The CSS classes that give the line its dashes, its arrow and its colour.
    fn classes(&self) -> String {
        let forward = self.edge.access;
        let backward = self.reverse.map_or(Access::Never, |reverse| reverse.access);
        // Of the directions that players do follow, the less free one sets the dashes.
        let mut classes = match (forward, backward) {
            (Access::Never, Access::Never) => vec!["never"],
            (Access::Sometimes, _) | (_, Access::Sometimes) => vec!["sometimes"],
            _ => vec!["always"],
        };
        // A line that is followed both ways, or neither way, has no arrow.
        let goes_forward = forward != Access::Never;
        let goes_backward = backward != Access::Never;
        if self.reverse.is_none() || (goes_forward && !goes_backward) {
            classes.push("forward");
        } else if goes_backward && !goes_forward {
            classes.push("backward");
        }
        if self.direction().is_some() {
            classes.push("compass");
        }
        classes.join(" ")
    }
}

/// Gives a line such as "cellar → garden: Climb out / Dig".
fn tooltip_line(graph: &Graph, endpoints: Endpoints, edge: &Edge) -> String {
    let from = &graph.nodes[endpoints.from.0].name;
    let to = &graph.nodes[endpoints.to.0].name;
    let shown_count = edge.labels.len().min(MAX_TOOLTIP_LABELS);
    let mut line = format!("{from} → {to}: {}", edge.labels[..shown_count].join(" / "));
    if edge.labels.len() > shown_count {
        line += " / …";
    }
    line
}
