//! The eight ways to mirror a map, which change nothing about its faults.

use ndarray::{ArrayBase, Axis, Ix2, RawData};

use super::maps::Spot;

/// Mirrors the columns, then the rows, then swaps the two, each if its bit is set.
#[derive(Clone, Copy, Debug)]
pub struct View(pub u8);

impl View {
    /// The views of a cube or, given the step along them, those that lay each line along a row.
    pub fn all(line: Option<Spot>) -> Vec<Self> {
        let views: &[u8] = match line {
            None => &[0, 1, 2, 3, 4, 5, 6, 7],
            Some(Spot::ONE) => &[0, 1],
            Some(_) => &[4, 6],
        };
        views.iter().copied().map(Self).collect()
    }

    fn has(self, bit: u8) -> bool {
        self.0 & bit != 0
    }

    pub fn inverse(self) -> Self {
        if self.has(4) && self.has(1) != self.has(2) { Self(self.0 ^ 3) } else { self }
    }

    pub fn map<S: RawData>(self, mut map: ArrayBase<S, Ix2>) -> ArrayBase<S, Ix2> {
        for (bit, axis) in [(1, Axis(1)), (2, Axis(0))] {
            if self.has(bit) {
                map.invert_axis(axis);
            }
        }
        if self.has(4) { map.reversed_axes() } else { map }
    }

    pub fn direction(self, step: Spot) -> Spot {
        let mirror = |bit, part: f32| if self.has(bit) { -part } else { part };
        let (re, im) = (mirror(1, step.re), mirror(2, step.im));
        if self.has(4) { Spot::new(im, re) } else { Spot::new(re, im) }
    }

    /// As [`direction`](Self::direction), for the square of one.
    pub fn axis(self, square: Spot) -> Spot {
        let square = if self.0.count_ones() % 2 == 1 { square.conj() } else { square };
        if self.has(4) { -square } else { square }
    }

    /// Where `at` goes in a map of these rows and columns.
    pub fn place(self, at: Spot, (rows, columns): (usize, usize)) -> Spot {
        let centre = Spot::new(columns as f32 - 1.0, rows as f32 - 1.0) / 2.0;
        self.direction(at - centre) + Self(self.0 & 4).direction(centre)
    }
}

#[cfg(test)]
mod tests {
    use ndarray::Array2;

    use super::super::maps::spot;
    use super::*;

    #[test]
    fn maps_places_and_directions_move_together_and_come_back() {
        let (map, step) = (Array2::from_shape_fn((3, 5), spot), Spot::new(2.0, 1.0));
        for view in View::all(None) {
            for (bin, &origin) in view.map(map.view()).indexed_iter() {
                assert_eq!(view.place(origin, map.dim()), spot(bin));
                assert_eq!(view.place(origin + step, map.dim()), spot(bin) + view.direction(step));
            }
            assert_eq!(view.axis(step * step), view.direction(step) * view.direction(step));
            assert_eq!(view.inverse().map(view.map(map.view())), map);
        }
    }
}
