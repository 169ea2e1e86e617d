//! Finds a line from one box to another that runs under no third. Boxes stand in rows, with a gutter between.

use std::collections::{BTreeMap, BTreeSet};

use super::layout::Point;

/// A line keeps this many pixels from a box.
const CLEARANCE: f64 = 4.0;

pub(super) enum Line {
    /// Its start, its control point and its end.
    Curve([Point; 3]),
    Corners(Vec<Point>),
}

pub(super) struct Router {
    /// For each row, where the middles of its boxes are, from the left.
    rows: BTreeMap<i64, BTreeSet<i64>>,
    cell: Point,
    /// The offset from a box's middle to its corner.
    reach: Point,
    /// Each line through the gutters takes the next lane, so that few lie on each other.
    lanes_taken: u32,
}

fn along([start, bend, end]: [Point; 3], share: f64) -> Point {
    let mix = |a: f64, b: f64, c: f64| {
        (1.0 - share).powi(2) * a + 2.0 * share * (1.0 - share) * b + share * share * c
    };
    Point {
        x: mix(start.x, bend.x, end.x),
        y: mix(start.y, bend.y, end.y),
    }
}

impl Line {
    pub(super) fn path(&self) -> String {
        let spelt = |points: &[Point]| {
            Vec::from_iter(points.iter().map(|at| format!("{:.0} {:.0}", at.x, at.y))).join(" ")
        };
        match self {
            Self::Curve(points) => format!("M{}Q{}", spelt(&points[..1]), spelt(&points[1..])),
            Self::Corners(points) => format!("M{}", spelt(points)),
        }
    }

    /// Two points close to each other, about halfway along.
    pub(super) fn middle(&self) -> [Point; 2] {
        let (curve, shares) = match self {
            Self::Curve(points) => (*points, [0.5, 0.51]),
            Self::Corners(points) => {
                let (before, after) = (points[points.len() / 2 - 1], points[points.len() / 2]);
                ([before, before, after], [0.7, 0.71])
            }
        };
        shares.map(|share| along(curve, share))
    }

    /// Points that a picture must hold to show all of it.
    pub(super) fn outline(&self) -> Vec<Point> {
        if let Self::Corners(points) = self {
            points.clone()
        } else {
            self.middle().into()
        }
    }
}

impl Router {
    pub(super) fn new(middles: &[Point], cell: Point, reach: Point) -> Self {
        let mut router = Self {
            rows: BTreeMap::new(),
            cell,
            reach,
            lanes_taken: 0,
        };
        for at in middles {
            router
                .rows
                .entry(router.row_of(at.y))
                .or_default()
                .insert(at.x as i64);
        }
        router
    }

    fn row_of(&self, y: f64) -> i64 {
        (y / self.cell.y).floor() as i64
    }

    /// The middle of the box of a row that stands in the way at `x`.
    fn box_at(&self, row: i64, x: f64) -> Option<f64> {
        let reach = self.reach.x + CLEARANCE;
        Some(
            *self
                .rows
                .get(&row)?
                .range((x - reach) as i64..=(x + reach) as i64)
                .next()? as f64,
        )
    }

    /// Joins the middles of two boxes, from border to border: straight, or bowed, or else by the gutters.
    pub(super) fn line(&mut self, start: Point, end: Point) -> Line {
        let (dx, dy) = (end.x - start.x, end.y - start.y);
        let mut curves = [0.0, 0.5, -0.5, 1.0, -1.0, 1.5, -1.5]
            .into_iter()
            .map(|bow: f64| {
                let bow = bow / dx.hypot(dy);
                let bend = Point {
                    x: start.x + dx / 2.0 + dy * bow * self.cell.x,
                    y: start.y + dy / 2.0 - dx * bow * self.cell.y,
                };
                [self.border(start, bend), bend, self.border(end, bend)]
            });
        let is_covered = |Point { x, y }: Point| {
            let row = self.row_of(y);
            let is_other = |middle: f64| {
                [start, end]
                    .iter()
                    .all(|own| (self.row_of(own.y), own.x as i64) != (row, middle as i64))
            };
            (y - (row as f64 + 0.5) * self.cell.y).abs() <= self.reach.y + CLEARANCE
                && self.box_at(row, x).is_some_and(is_other)
        };
        let samples = (dx.hypot(dy) / CLEARANCE).ceil();
        let clear = curves.find(|&curve| {
            !(1..samples as u32).any(|at| is_covered(along(curve, f64::from(at) / samples)))
        });
        clear.map_or_else(|| Line::Corners(self.by_gutters(start, end)), Line::Curve)
    }

    fn by_gutters(&mut self, start: Point, end: Point) -> Vec<Point> {
        self.lanes_taken += 1;
        let lane = f64::from(self.lanes_taken % 5) * 4.0 - 8.0;
        let (first, last) = (self.row_of(start.y), self.row_of(end.y));
        let step: i64 = if last > first { 1 } else { -1 };
        let (down, gutter_after) = (step as f64, |row: i64| {
            (row as f64 + 0.5 + step as f64 / 2.0) * self.cell.y + lane
        });
        let (mut x, goal) = (start.x + 2.0 * lane, end.x + 2.0 * lane);
        let mut points = vec![Point {
            x,
            y: start.y + down * self.reach.y,
        }];
        let mut turn = |x: &mut f64, to: f64, y: f64| {
            points.extend([std::mem::replace(x, to), to].map(|x| Point { x, y }))
        };
        for row in (1..(last - first).abs()).map(|rows| first + step * rows) {
            if let Some(middle) = self.box_at(row, x) {
                let side = if goal < middle { -1.0 } else { 1.0 };
                turn(
                    &mut x,
                    middle + side * self.cell.x / 2.0 + lane,
                    gutter_after(row - step),
                );
            }
        }
        let (row, entry) = if first == last {
            (first, down)
        } else {
            (last - step, -down)
        };
        turn(&mut x, goal, gutter_after(row));
        points.push(Point {
            x,
            y: end.y + entry * self.reach.y,
        });
        points
    }

    /// Finds where the line from a box's middle to `toward` leaves the box.
    fn border(&self, middle: Point, toward: Point) -> Point {
        let (dx, dy) = (toward.x - middle.x, toward.y - middle.y);
        let share = (self.reach.x / dx.abs())
            .min(self.reach.y / dy.abs())
            .min(1.0);
        Point {
            x: middle.x + dx * share,
            y: middle.y + dy * share,
        }
    }
}
