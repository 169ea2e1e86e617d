//! Coordinates in the plane and on a grid. As in SVG, `x` grows to the right and `y` downward.

use std::ops::{Add, Mul, Sub};

/// A position, an offset or a size.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Vec2 {
    pub(super) x: f64,
    pub(super) y: f64,
}

impl Vec2 {
    pub(super) fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    pub(super) fn length(self) -> f64 {
        self.x.hypot(self.y)
    }
}

impl Add for Vec2 {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vec2 {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Vec2 {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// The smallest rectangle that holds some points.
#[derive(Clone, Copy, Default)]
pub(super) struct BoundingBox {
    pub(super) top_left: Vec2,
    pub(super) bottom_right: Vec2,
}

impl BoundingBox {
    /// With no points, this gives an empty box at the origin.
    pub(super) fn of(points: impl IntoIterator<Item = Vec2>) -> Self {
        let mut points = points.into_iter();
        let first = points.next().unwrap_or_default();
        let mut top_left = first;
        let mut bottom_right = first;
        for point in points {
            top_left.x = top_left.x.min(point.x);
            top_left.y = top_left.y.min(point.y);
            bottom_right.x = bottom_right.x.max(point.x);
            bottom_right.y = bottom_right.y.max(point.y);
        }
        Self {
            top_left,
            bottom_right,
        }
    }

    pub(super) fn around(centre: Vec2, half_size: Vec2) -> Self {
        Self {
            top_left: centre - half_size,
            bottom_right: centre + half_size,
        }
    }

    pub(super) fn overlaps(self, other: Self) -> bool {
        self.top_left.x < other.bottom_right.x
            && other.top_left.x < self.bottom_right.x
            && self.top_left.y < other.bottom_right.y
            && other.top_left.y < self.bottom_right.y
    }

    pub(super) fn size(self) -> Vec2 {
        self.bottom_right - self.top_left
    }
}

/// A column and a row of a grid, or the offset between two cells. Cells sort by column first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Cell {
    pub(super) x: i32,
    pub(super) y: i32,
}

impl Cell {
    pub(super) fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }
}

impl Add for Cell {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Cell {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<i32> for Cell {
    type Output = Self;

    fn mul(self, factor: i32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}
