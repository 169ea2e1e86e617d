//! Writes words on the lines of a chart, where they cover no box and no other word. All lengths are
//! in pixels.

use html_escape::encode_text;
use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthStr;

use super::connection::Connection;
use super::geometry::{BoundingBox, Cell, Vec2};
use super::labels::start_within;
use super::routing::{Line, LinePoint};
use crate::model::program::Direction;

/// The width of a letter in the small fixed-width type that the stylesheet sets.
pub(super) const SMALL_LETTER_WIDTH: f64 = 6.05;
/// Half the height of a word in that type, with a little space round it.
const HALF_WORD_HEIGHT: f64 = 7.0;
/// A word's baseline lies this far below its centre.
const BASELINE: f64 = 3.0;
const HALF_ARROW: Vec2 = Vec2 { x: 6.0, y: 6.0 };
/// How far along its line a mark may stand, in the order in which the places are tried.
const SHARES: [f64; 11] = [0.5, 0.6, 0.4, 0.7, 0.3, 0.8, 0.2, 0.9, 0.1, 0.95, 0.05];
/// A line shows this many letters of a choice. Its tooltip and the card have all of them.
const MAX_CHOICE_WIDTH: usize = 22;
/// The side of the squares by which taken areas are looked up.
const TILE_SIZE: f64 = 128.0;

/// Knows which areas of a chart are taken.
#[derive(Default)]
pub(super) struct LineMarks {
    taken: FxHashMap<Cell, Vec<BoundingBox>>,
    /// The corners of the marks, which the picture must hold.
    pub(super) extremes: Vec<Vec2>,
}

impl LineMarks {
    /// Keeps all later marks out of an area.
    pub(super) fn reserve(&mut self, area: BoundingBox) {
        for tile in tiles(area) {
            self.taken.entry(tile).or_default().push(area);
        }
    }

    /// Marks a line that leads up, down, in or out with an arrow and that word, since a flat map
    /// cannot always put the upper room above the lower one. Gives SVG, if there is room.
    pub(super) fn stairs(&mut self, connection: &Connection<'_>, line: &Line) -> Option<String> {
        let mut direction = connection.direction()?;
        if !direction.is_vertical() && !direction.is_in_or_out() {
            return None;
        }
        // On a line that goes both ways, the arrow always points up or in.
        let mut turn = 0.0;
        if connection.reverse.is_some() && matches!(direction, Direction::Down | Direction::Out) {
            direction = direction.opposite();
            turn = 180.0;
        }
        let word = direction.name();
        for share in SHARES {
            let LinePoint { position, heading } = line.point_at(share);
            let arrow = BoundingBox::around(position, HALF_ARROW);
            if !self.is_free(arrow) {
                continue;
            }
            let mut offsets = word_offsets(heading).into_iter();
            let Some(offset) = offsets.find(|&it| self.is_free(word_area(word, position + it)))
            else {
                continue;
            };
            self.take(arrow);
            self.take(word_area(word, position + offset));
            let angle = heading.y.atan2(heading.x).to_degrees() + turn;
            let Vec2 { x, y } = position;
            return Some(format!(
                "<g class=\"stairs\" transform=\"translate({x:.0} {y:.0})\">\
                 <path d=\"M-5-5 6 0-5 5z\" transform=\"rotate({angle:.0})\"/>\
                 <text x=\"{}\" y=\"{}\">{word}</text></g>",
                offset.x,
                offset.y + BASELINE,
            ));
        }
        None
    }

    /// Writes the first choice that leads along a line, and counts the others. Gives SVG, if there
    /// is room. A compass line needs no words.
    pub(super) fn choice(&mut self, connection: &Connection<'_>, line: &Line) -> Option<String> {
        if connection.direction().is_some() {
            return None;
        }
        let words = choice_words(&connection.choices())?;
        let mut centres = SHARES.iter().map(|&share| line.point_at(share).position);
        let centre = centres.find(|&centre| self.is_free(word_area(&words, centre)))?;
        self.take(word_area(&words, centre));
        Some(format!(
            "<text class=\"choice\" x=\"{:.0}\" y=\"{:.0}\">{}</text>",
            centre.x,
            centre.y + BASELINE,
            encode_text(&words),
        ))
    }

    fn take(&mut self, area: BoundingBox) {
        self.reserve(area);
        self.extremes.extend([area.top_left, area.bottom_right]);
    }

    fn is_free(&self, area: BoundingBox) -> bool {
        let mut nearby = tiles(area)
            .filter_map(|tile| self.taken.get(&tile))
            .flatten();
        !nearby.any(|other| other.overlaps(area))
    }
}

/// Gives words such as "Knock +2".
fn choice_words(choices: &[&str]) -> Option<String> {
    let (first, others) = choices.split_first()?;
    let mut words = start_within(first, MAX_CHOICE_WIDTH).to_owned();
    if words.len() < first.len() {
        words.push('…');
    }
    if !others.is_empty() {
        words += &format!(" +{}", others.len());
    }
    Some(words)
}

/// Where a word's centre may be, from its arrow. It is best beside a steep line, and above a flat
/// one.
fn word_offsets(heading: Vec2) -> [Vec2; 4] {
    let right = Vec2::new(20.0, 0.0);
    let left = Vec2::new(-20.0, 0.0);
    let above = Vec2::new(0.0, -12.0);
    let below = Vec2::new(0.0, 12.0);
    if heading.y.abs() > heading.x.abs() {
        [right, left, above, below]
    } else {
        [above, below, right, left]
    }
}

fn word_area(words: &str, centre: Vec2) -> BoundingBox {
    let half_width = words.width() as f64 * SMALL_LETTER_WIDTH / 2.0 + 2.0;
    BoundingBox::around(centre, Vec2::new(half_width, HALF_WORD_HEIGHT))
}

/// The tiles that an area touches.
fn tiles(area: BoundingBox) -> impl Iterator<Item = Cell> {
    let index = |length: f64| (length / TILE_SIZE).floor() as i32;
    let columns = index(area.top_left.x)..=index(area.bottom_right.x);
    let rows = index(area.top_left.y)..=index(area.bottom_right.y);
    columns.flat_map(move |x| rows.clone().map(move |y| Cell::new(x, y)))
}
