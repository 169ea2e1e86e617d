//! Draws a graph. All lengths are in pixels.

use std::collections::BTreeSet;
use std::fmt::Write;

use html_escape::encode_text;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::graph::{Access, Edge, Graph, Node, NodeId, Subject};
use super::layout::{Point, bounds, lay_out};
use crate::analysis::Ending;
use crate::program::Direction;

/// The width of a laptop's window.
const ROOM: f64 = 1240.0;
/// A picture may shrink this far to fit. Beyond that it scrolls.
const SMALLEST_SCALE: f64 = 0.75;
const BOX_HEIGHT: f64 = 38.0;
const GAP: f64 = 34.0;
/// These are the letter widths of the fixed-width type that the stylesheet sets for a name and a caption.
const LETTER: [f64; 2] = [7.25, 6.05];
const LONGEST_NAME: usize = 24;
/// The tooltip of one line shows at most this many link texts.
const LABELS_SHOWN: usize = 8;

struct Canvas {
    middles: Vec<Point>,
    /// The middles are kept again, by row and then from the left, for range queries.
    boxes: BTreeSet<(i64, i64)>,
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

pub(super) fn draw(graph: &Graph) -> String {
    let lines: Vec<[String; 2]> = graph.nodes.iter().map(lines).collect();
    let widths = lines.iter().flatten().zip(LETTER.iter().cycle());
    let widths = widths.map(|(line, letter)| line.width() as f64 * letter);
    let cell = Point { x: (widths.fold(0.0, f64::max) + 14.0).ceil() + GAP, y: BOX_HEIGHT + GAP };
    let middle = |corner: Point| Point { x: (corner.x + 0.5) * cell.x, y: (corner.y + 0.5) * cell.y };
    let middles: Vec<Point> =
        lay_out(graph, ROOM / SMALLEST_SCALE / cell.x).into_iter().map(middle).collect();
    let corners =
        |at: &Point| [-0.5, 0.5].map(|half| Point { x: at.x + half * cell.x, y: at.y + half * cell.y });
    let mut canvas = Canvas {
        boxes: middles.iter().map(|at| (at.y as i64, at.x as i64)).collect(),
        outline: middles.iter().flat_map(corners).collect(),
        middles,
        reach: Point { x: (cell.x - GAP) / 2.0, y: BOX_HEIGHT / 2.0 },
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
    format!(
        "<svg viewBox=\"{:.0} {:.0} {width:.0} {height:.0}\" style=\"width:clamp({:.0}px,100%,{width:.0}px)\">\n{}</svg>",
        low.x,
        low.y,
        width * SMALLEST_SCALE,
        canvas.text
    )
}

/// A point of a curve, from its start at 0 to its end at 1.
fn along([start, bend, end]: [Point; 3], share: f64) -> Point {
    let mix = |a: f64, b: f64, c: f64| {
        (1.0 - share).powi(2) * a + 2.0 * share * (1.0 - share) * b + share * share * c
    };
    Point { x: mix(start.x, bend.x, end.x), y: mix(start.y, bend.y, end.y) }
}

fn lines(node: &Node) -> [String; 2] {
    let stem = |file: &str| {
        let name = file.rsplit('/').next().unwrap_or(file);
        shortened(name.rsplit_once('.').map_or(name, |(stem, _)| stem))
    };
    match node.subject {
        Subject::Level(_) => [stem(&node.name), node.caption()],
        Subject::Vertex(_) => [shortened(&node.name), node.caption()],
        Subject::Neighbour(_) => [shortened(&node.name), format!("in {}", stem(&node.detail))],
    }
}

/// Drops the middle, since the names of a level tend to differ at their ends.
fn shortened(name: &str) -> String {
    fn half(letters: impl Iterator<Item = char>) -> Vec<char> {
        let mut width = 0;
        let fits = |letter: &char| {
            width += letter.width().unwrap_or(0);
            width < LONGEST_NAME / 2
        };
        letters.take_while(fits).collect()
    }
    if name.width() <= LONGEST_NAME {
        return name.to_owned();
    }
    half(name.chars()).into_iter().chain(['…']).chain(half(name.chars().rev()).into_iter().rev()).collect()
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
        let marks: Vec<&str> = marks.iter().filter(|(is_so, _)| *is_so).map(|&(_, class)| class).collect();
        let (class, anchor) =
            (if is_own { marks.join(" ") } else { "neighbour".to_owned() }, anchor(node.subject));
        let (tag, attribute) = match node.subject {
            Subject::Vertex(_) => ("g", format!("id=\"{anchor}\"")),
            _ => ("a", format!("href=\"#{anchor}\"")),
        };
        let (Point { x, y }, reach) = (self.middles[id.0], self.reach);
        write!(
            self.text,
            "<{tag} {attribute} class=\"spot {class}\" transform=\"translate({x:.0} {y:.0})\"><title>{}\n{}</title>\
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
            let count = if node.findings > 9 { "9+".to_owned() } else { node.findings.to_string() };
            self.text += &format!("<g class=\"badge\" transform=\"translate({} -{})\">", reach.x, reach.y);
            self.text += &format!("<circle r=\"9\"/><text y=\"4\">{count}</text></g>");
        }
        writeln!(self.text, "</{tag}>").ok();
    }

    /// An edge and its reverse share one line, with no arrow.
    fn edge(&mut self, graph: &Graph, (from, to): (NodeId, NodeId), edge: &Edge, back: Option<&Edge>) {
        let (start, end) = (self.middles[from.0], self.middles[to.0]);
        let bend = self.bend(start, end);
        let (start, end) = (self.border(start, bend), self.border(end, bend));
        let Point { x, y } = along([start, bend, end], 0.5);
        self.outline.extend([-8.0, 8.0].map(|margin| Point { x: x + margin, y: y + margin }));

        let usable = |edge: &&Edge| edge.access != Access::Never;
        let accesses = || [Some(edge), back].into_iter().flatten().filter(usable).map(|edge| edge.access);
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
            let more = if edge.labels.len() > LABELS_SHOWN { " / …" } else { "" };
            let labels = edge.labels[..edge.labels.len().min(LABELS_SHOWN)].join(" / ");
            format!("{} → {}: {labels}{more}", graph.nodes[from.0].name, graph.nodes[to.0].name)
        };
        let mut tips = vec![tip((from, to), edge)];
        tips.extend(back.map(|back| tip((to, from), back)));
        let direction = edge.direction.or(back.and_then(|back| back.direction));
        writeln!(
            self.text,
            "<path class=\"way {class}{arrow}{}\" d=\"M{:.0} {:.0}Q{:.0} {:.0} {:.0} {:.0}\"><title>{}</title></path>",
            if direction.is_some() { " compass" } else { "" },
            start.x, start.y, bend.x, bend.y, end.x, end.y,
            encode_text(&tips.join("\n")),
        )
        .ok();
        if matches!(direction, Some(Direction::Up | Direction::Down)) {
            let letters = match (back, edge.direction) {
                (None, Some(Direction::Up)) => "U",
                (None, _) => "D",
                _ => "U/D",
            };
            writeln!(self.text, "<text class=\"stairs\" x=\"{x:.0}\" y=\"{:.0}\">{letters}</text>", y + 3.0)
                .ok();
        }
    }

    /// A line bows aside from other boxes, or it would seem to end at the first.
    fn bend(&self, start: Point, end: Point) -> Point {
        const SAMPLES: i32 = 24;
        let (dx, dy) = (end.x - start.x, end.y - start.y);
        let (cell_x, cell_y) = (2.0 * self.reach.x + GAP, BOX_HEIGHT + GAP);
        let bends = [0.0, 0.5, -0.5, 1.0, -1.0, 1.5, -1.5].map(|bow: f64| {
            let bow = bow / dx.hypot(dy);
            Point { x: start.x + dx / 2.0 + dy * bow * cell_x, y: start.y + dy / 2.0 - dx * bow * cell_y }
        });
        let is_covered = |Point { x, y }: Point| {
            let row = ((y / cell_y).floor() + 0.5) * cell_y;
            let [left, right] =
                [x - self.reach.x - 3.0, x + self.reach.x + 3.0].map(|x| (row as i64, x as i64));
            let is_other =
                |&(y, x): &(i64, i64)| [start, end].iter().all(|own| (own.y as i64, own.x as i64) != (y, x));
            (y - row).abs() <= self.reach.y + 3.0 && self.boxes.range(left..=right).any(is_other)
        };
        let hidden = |bend: &Point| {
            let points =
                (1..SAMPLES).map(|at| along([start, *bend, end], f64::from(at) / f64::from(SAMPLES)));
            points.filter(|&point| is_covered(point)).count()
        };
        match hidden(&bends[0]) {
            0 => bends[0],
            _ => bends.into_iter().min_by_key(hidden).unwrap_or(bends[0]),
        }
    }

    /// Finds where the line from a box's middle to `toward` leaves the box.
    fn border(&self, middle: Point, toward: Point) -> Point {
        let (dx, dy) = (toward.x - middle.x, toward.y - middle.y);
        let share = (self.reach.x / dx.abs()).min(self.reach.y / dy.abs()).min(1.0);
        Point { x: middle.x + dx * share, y: middle.y + dy * share }
    }
}
