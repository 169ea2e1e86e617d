//! Finds a line from one box to another that runs under no third box. Boxes stand in rows, with a
//! gutter between each row and the next. All lengths are in pixels.

use std::collections::{BTreeMap, BTreeSet};

use super::geometry::Vec2;

/// A line keeps this far from a box.
const CLEARANCE: f64 = 4.0;

/// How far a curve's control point lies to the side, in cells, in the order in which they are
/// tried.
const BOWS: [f64; 7] = [0.0, 0.5, -0.5, 1.0, -1.0, 1.5, -1.5];

/// A quadratic Bézier curve.
#[derive(Clone, Copy)]
pub(super) struct Curve {
    start: Vec2,
    control: Vec2,
    end: Vec2,
}

impl Curve {
    /// The point at `t`, which runs from 0 at the start to 1 at the end.
    fn point_at(self, t: f64) -> Vec2 {
        self.start * (1.0 - t).powi(2) + self.control * (2.0 * t * (1.0 - t)) + self.end * (t * t)
    }
}

pub(super) enum Line {
    Curve(Curve),
    Polyline(Vec<Vec2>),
}

/// A point on a line.
pub(super) struct LinePoint {
    pub(super) position: Vec2,
    /// A vector of any length that points along the line.
    pub(super) heading: Vec2,
}

impl Line {
    /// The line as the `d` attribute of an SVG path.
    pub(super) fn path_data(&self) -> String {
        match self {
            Self::Curve(curve) => format!(
                "M{}Q{}",
                coordinates(&[curve.start]),
                coordinates(&[curve.control, curve.end])
            ),
            Self::Polyline(points) => format!("M{}", coordinates(points)),
        }
    }

    /// The point that lies about `share` of the way from the line's start to its end.
    pub(super) fn point_at(&self, share: f64) -> LinePoint {
        match self {
            Self::Curve(curve) => {
                let position = curve.point_at(share);
                let heading = curve.point_at(share + 0.01) - position;
                LinePoint { position, heading }
            }
            Self::Polyline(points) => point_on_polyline(points, share),
        }
    }

    /// Points that a picture must hold to show the whole line.
    pub(super) fn extremes(&self) -> Vec<Vec2> {
        match self {
            Self::Curve(curve) => vec![curve.point_at(0.5)],
            Self::Polyline(points) => points.clone(),
        }
    }
}

fn point_on_polyline(points: &[Vec2], share: f64) -> LinePoint {
    let length: f64 = points
        .windows(2)
        .map(|pair| (pair[1] - pair[0]).length())
        .sum();
    let mut remaining = share * length;
    for pair in points.windows(2) {
        let heading = pair[1] - pair[0];
        if remaining < heading.length() {
            let position = pair[0] + heading * (remaining / heading.length());
            return LinePoint { position, heading };
        }
        remaining -= heading.length();
    }
    LinePoint {
        position: points[points.len() - 1],
        heading: points[points.len() - 1] - points[0],
    }
}

fn coordinates(points: &[Vec2]) -> String {
    let pairs: Vec<String> = points
        .iter()
        .map(|point| format!("{:.0} {:.0}", point.x, point.y))
        .collect();
    pairs.join(" ")
}

pub(super) struct Router {
    /// For each row, the x coordinates of the centres of its boxes.
    rows: BTreeMap<i64, BTreeSet<i64>>,
    cell_size: Vec2,
    /// The offset from a box's centre to its corner.
    half_box: Vec2,
    /// Each line through the gutters takes the next lane, so that few lines lie on each other.
    lanes_taken: u32,
}

impl Router {
    pub(super) fn new(centres: &[Vec2], cell_size: Vec2, half_box: Vec2) -> Self {
        let mut router = Self {
            rows: BTreeMap::new(),
            cell_size,
            half_box,
            lanes_taken: 0,
        };
        for centre in centres {
            let row = router.row_of(centre.y);
            router.rows.entry(row).or_default().insert(centre.x as i64);
        }
        router
    }

    /// Joins the boxes with two centres, from border to border. The line is straight if it can be,
    /// or else bowed, or else it follows the gutters.
    pub(super) fn route(&mut self, start: Vec2, end: Vec2) -> Line {
        for bow in BOWS {
            let curve = self.bowed_curve(start, end, bow);
            if self.is_clear(curve, start, end) {
                return Line::Curve(curve);
            }
        }
        Line::Polyline(self.along_gutters(start, end))
    }

    fn bowed_curve(&self, start: Vec2, end: Vec2, bow: f64) -> Curve {
        let offset = end - start;
        let scale = bow / offset.length();
        let control = Vec2 {
            x: start.x + offset.x / 2.0 + offset.y * scale * self.cell_size.x,
            y: start.y + offset.y / 2.0 - offset.x * scale * self.cell_size.y,
        };
        Curve {
            start: self.border_point(start, control),
            control,
            end: self.border_point(end, control),
        }
    }

    /// Finds where the line from a box's centre to `toward` leaves the box.
    fn border_point(&self, centre: Vec2, toward: Vec2) -> Vec2 {
        let offset = toward - centre;
        let share_to_side = self.half_box.x / offset.x.abs();
        let share_to_top = self.half_box.y / offset.y.abs();
        centre + offset * share_to_side.min(share_to_top).min(1.0)
    }

    /// Whether a curve keeps clear of all boxes but those with the centres `start` and `end`.
    fn is_clear(&self, curve: Curve, start: Vec2, end: Vec2) -> bool {
        let sample_count = ((end - start).length() / CLEARANCE).ceil();
        for sample in 1..sample_count as u32 {
            let point = curve.point_at(f64::from(sample) / sample_count);
            let row = self.row_of(point.y);
            let row_centre = (row as f64 + 0.5) * self.cell_size.y;
            if (point.y - row_centre).abs() <= self.half_box.y + CLEARANCE
                && let Some(box_x) = self.box_in_the_way(row, point.x)
            {
                let is_this_box =
                    |centre: Vec2| self.row_of(centre.y) == row && centre.x as i64 == box_x;
                if !is_this_box(start) && !is_this_box(end) {
                    return false;
                }
            }
        }
        true
    }

    /// Gives the corners of a line that goes up or down from row to row, and sideways only in the
    /// gutters.
    fn along_gutters(&mut self, start: Vec2, end: Vec2) -> Vec<Vec2> {
        // There are five lanes, 4 pixels apart, round the middle of a gutter.
        self.lanes_taken += 1;
        let lane = f64::from(self.lanes_taken % 5) * 4.0 - 8.0;
        let first_row = self.row_of(start.y);
        let last_row = self.row_of(end.y);
        let row_step: i64 = if last_row > first_row { 1 } else { -1 };
        let heading = row_step as f64;
        let gutter_after = |row: i64| (row as f64 + 0.5 + heading / 2.0) * self.cell_size.y + lane;

        let mut x = start.x + 2.0 * lane;
        let goal_x = end.x + 2.0 * lane;
        let mut points = vec![Vec2::new(x, start.y + heading * self.half_box.y)];
        for rows_passed in 1..(last_row - first_row).abs() {
            let row = first_row + row_step * rows_passed;
            let Some(box_x) = self.box_in_the_way(row, x) else {
                continue;
            };
            // The line sidesteps the box in the gutter before it, on the side of the goal.
            let box_x = box_x as f64;
            let side = if goal_x < box_x { -1.0 } else { 1.0 };
            let y = gutter_after(row - row_step);
            points.push(Vec2::new(x, y));
            x = box_x + side * self.cell_size.x / 2.0 + lane;
            points.push(Vec2::new(x, y));
        }

        // A line within one row comes back to the side of the row that it left.
        let is_one_row = first_row == last_row;
        let last_gutter = gutter_after(if is_one_row {
            first_row
        } else {
            last_row - row_step
        });
        let entry_side = if is_one_row { heading } else { -heading };
        points.push(Vec2::new(x, last_gutter));
        points.push(Vec2::new(goal_x, last_gutter));
        points.push(Vec2::new(goal_x, end.y + entry_side * self.half_box.y));
        points
    }

    fn row_of(&self, y: f64) -> i64 {
        (y / self.cell_size.y).floor() as i64
    }

    /// The x coordinate of the centre of a row's box that stands in the way at `x`, if one does.
    fn box_in_the_way(&self, row: i64, x: f64) -> Option<i64> {
        let reach = self.half_box.x + CLEARANCE;
        let centres = self.rows.get(&row)?;
        centres
            .range((x - reach) as i64..=(x + reach) as i64)
            .next()
            .copied()
    }
}
