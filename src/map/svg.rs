//! Draws a chart. All lengths are in pixels.

use std::fmt::Write;

use html_escape::encode_text;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::chart::{Access, Chart, Spot, SpotId, Subject, Way};
use super::layers::{Point, lay_out};
use crate::analysis::Ending;
use crate::language::Direction;

/// The width of a laptop's window.
const ROOM: f64 = 1240.0;
const BOX_HEIGHT: f64 = 38.0;
const GAP: f64 = 34.0;
/// Of the fixed-width type that the stylesheet sets for a name, and for a caption.
const LETTER: [f64; 2] = [7.25, 6.05];
const LONGEST_NAME: usize = 24;
/// Link texts in the tip of one line.
const LABELS_SHOWN: usize = 8;

struct Canvas {
    middles: Vec<Point>,
    /// From a box's middle to its corner.
    reach: Point,
    text: String,
}

pub(super) fn anchor(subject: Subject) -> String {
    match subject {
        Subject::Level(level) => format!("level-{}", level + 1),
        Subject::Vertex(vertex) | Subject::Neighbour(vertex) => format!("vertex-{}", vertex.0 + 1),
    }
}

pub(super) fn draw(chart: &Chart) -> String {
    let lines: Vec<[String; 2]> = chart.spots.iter().map(lines).collect();
    let widths = lines
        .iter()
        .flat_map(|lines| lines.iter().zip(LETTER).map(|(line, letter)| line.width() as f64 * letter));
    let cell = Point { x: (widths.fold(0.0, f64::max) + 14.0).ceil() + GAP, y: BOX_HEIGHT + GAP };
    let layout = lay_out(chart, ROOM / cell.x);
    let middle = |corner: &Point| Point { x: (corner.x + 0.5) * cell.x, y: (corner.y + 0.5) * cell.y };
    let (width, height) = (layout.size.x * cell.x, layout.size.y * cell.y);
    let mut canvas = Canvas {
        middles: layout.corners.iter().map(middle).collect(),
        reach: Point { x: (cell.x - GAP) / 2.0, y: BOX_HEIGHT / 2.0 },
        // A picture may shrink a little to fit. Beyond that it scrolls.
        text: format!(
            "<svg viewBox=\"0 0 {width:.0} {height:.0}\" style=\"width:clamp({:.0}px,100%,{width:.0}px)\">\n",
            width * 0.7
        ),
    };
    for (&(from, to), way) in &chart.ways {
        let back = chart.ways.get(&(to, from));
        if back.is_none() || from < to {
            canvas.way(chart, (from, to), way, back);
        }
    }
    for (at, (spot, lines)) in chart.spots.iter().zip(&lines).enumerate() {
        canvas.spot(SpotId(at), spot, lines);
    }
    canvas.text + "</svg>"
}

fn lines(spot: &Spot) -> [String; 2] {
    let stem = |file: &str| {
        let name = file.rsplit('/').next().unwrap_or(file);
        shortened(name.rsplit_once('.').map_or(name, |(stem, _)| stem))
    };
    match spot.subject {
        Subject::Level(_) => [stem(&spot.name), spot.caption()],
        Subject::Vertex(_) => [shortened(&spot.name), spot.caption()],
        Subject::Neighbour(_) => [shortened(&spot.name), format!("in {}", stem(&spot.detail))],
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
    fn spot(&mut self, id: SpotId, spot: &Spot, [name, caption]: &[String; 2]) {
        let is_own = !matches!(spot.subject, Subject::Neighbour(_));
        let marks = [
            (spot.pages == 0, "unreached"),
            (spot.is_start, "start"),
            (spot.endings.contains(&Ending::Lose), "lose"),
            (spot.endings.contains(&Ending::Win), "win"),
            (spot.findings > 0, "flawed"),
        ];
        let marks: Vec<&str> = marks.iter().filter(|(is_so, _)| *is_so).map(|&(_, class)| class).collect();
        let (class, anchor) =
            (if is_own { marks.join(" ") } else { "neighbour".to_owned() }, anchor(spot.subject));
        let (tag, attribute) = match spot.subject {
            Subject::Vertex(_) => ("g", format!("id=\"{anchor}\"")),
            _ => ("a", format!("href=\"#{anchor}\"")),
        };
        let (Point { x, y }, reach) = (self.middles[id.0], self.reach);
        write!(
            self.text,
            "<{tag} {attribute} class=\"spot {class}\" transform=\"translate({x:.0} {y:.0})\"><title>{}\n{}</title>\
             <rect x=\"-{}\" y=\"-{}\" width=\"{}\" height=\"{BOX_HEIGHT}\" rx=\"6\"/>\
             <text y=\"-2\">{}</text><text y=\"12\" class=\"caption\">{}</text>",
            encode_text(&spot.name),
            encode_text(&spot.detail),
            reach.x,
            reach.y,
            2.0 * reach.x,
            encode_text(name),
            encode_text(caption),
        )
        .ok();
        if is_own && spot.findings > 0 {
            let count = if spot.findings > 9 { "9+".to_owned() } else { spot.findings.to_string() };
            write!(
                self.text,
                "<g class=\"badge\" transform=\"translate({} -{})\"><circle r=\"9\"/><text y=\"4\">{count}</text></g>",
                reach.x, reach.y
            )
            .ok();
        }
        writeln!(self.text, "</{tag}>").ok();
    }

    /// A way and the way back share one line, with no arrow.
    fn way(&mut self, chart: &Chart, (from, to): (SpotId, SpotId), way: &Way, back: Option<&Way>) {
        let (start, end) = (self.middles[from.0], self.middles[to.0]);
        let (dx, dy) = (end.x - start.x, end.y - start.y);
        let (cell_x, cell_y) = (2.0 * self.reach.x + GAP, BOX_HEIGHT + GAP);
        // A line that passes other cells bows aside, or it would seem to end at the first box.
        let passes_cells = dy.abs() > 1.5 * cell_y || (dy.abs() < cell_y / 2.0 && dx.abs() > 1.5 * cell_x);
        let bow = if passes_cells { 1.0 / dx.hypot(dy) } else { 0.0 };
        let bend =
            Point { x: start.x + dx / 2.0 + dy * bow * cell_x, y: start.y + dy / 2.0 - dx * bow * cell_y };
        let is_next_row = !passes_cells && dy.abs() > cell_y / 2.0 && dx.abs() > 1.1 * cell_x;
        let (start, end) = match is_next_row {
            true => (
                self.edge(start, Point { x: start.x + dx.signum() * self.reach.x, y: end.y }),
                self.edge(end, Point { x: end.x - dx.signum() * self.reach.x, y: start.y }),
            ),
            false => (self.edge(start, bend), self.edge(end, bend)),
        };

        let usable = |way: &&Way| way.access != Access::Never;
        let accesses = || [Some(way), back].into_iter().flatten().filter(usable).map(|way| way.access);
        let class = match accesses().min() {
            None => "never",
            Some(Access::Always) => "always",
            Some(_) => "sometimes",
        };
        let arrow = match back {
            Some(back) if usable(&back) == usable(&way) => "",
            Some(back) if usable(&back) => " backward",
            _ => " forward",
        };
        let tip = |(from, to): (SpotId, SpotId), way: &Way| {
            let more = if way.labels.len() > LABELS_SHOWN { " / …" } else { "" };
            let labels = way.labels[..way.labels.len().min(LABELS_SHOWN)].join(" / ");
            format!("{} → {}: {labels}{more}", chart.spots[from.0].name, chart.spots[to.0].name)
        };
        let tips: Vec<String> = [Some(tip((from, to), way)), back.map(|back| tip((to, from), back))]
            .into_iter()
            .flatten()
            .collect();
        let direction = way.direction.or(back.and_then(|back| back.direction));
        writeln!(
            self.text,
            "<path class=\"way {class}{arrow}{}\" d=\"M{:.0} {:.0}Q{:.0} {:.0} {:.0} {:.0}\"><title>{}</title></path>",
            if direction.is_some() { " compass" } else { "" },
            start.x, start.y, bend.x, bend.y, end.x, end.y,
            encode_text(&tips.join("\n")),
        )
        .ok();
        if matches!(direction, Some(Direction::Up | Direction::Down)) {
            let (x, y) = ((start.x + end.x) / 4.0 + bend.x / 2.0, (start.y + end.y) / 4.0 + bend.y / 2.0);
            let letters = match (back, way.direction) {
                (None, Some(Direction::Up)) => "U",
                (None, _) => "D",
                _ => "U/D",
            };
            writeln!(self.text, "<text class=\"stairs\" x=\"{x:.0}\" y=\"{:.0}\">{letters}</text>", y + 3.0)
                .ok();
        }
    }

    /// Where the line from a box's middle to `toward` leaves the box.
    fn edge(&self, middle: Point, toward: Point) -> Point {
        let (dx, dy) = (toward.x - middle.x, toward.y - middle.y);
        let share = (self.reach.x / dx.abs()).min(self.reach.y / dy.abs()).min(1.0);
        Point { x: middle.x + dx * share, y: middle.y + dy * share }
    }
}
