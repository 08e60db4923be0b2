//! Where bins lie on the map, and how that is recovered from the coordinates of traces.

use inrush_fault_core::geometry::{self, Point};
use inrush_fault_core::stats;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Placement {
    Lattice(Lattice),
    Track(Track),
}

/// A trace's row and column, and the place that its header gives.
pub(crate) type Fix = ([f64; 2], Point);

/// All of `count` positions or, if they are many, enough of them to show a grid.
pub(crate) fn sample(count: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
    const ENOUGH: usize = 2048;
    // One position from each equal stretch, at an offset that keeps in step with no row's length.
    let offset = |stretch: usize| (stretch as f64 * std::f64::consts::GOLDEN_RATIO).fract();
    (0..count.min(ENOUGH)).map(move |stretch| match count > ENOUGH {
        true => {
            let [start, end] = [stretch, stretch + 1]
                .map(|at| (at as u64 * count as u64 / ENOUGH as u64) as usize);
            start + (offset(stretch) * (end - start) as f64) as usize
        }
        false => stretch,
    })
}

/// The regular, perhaps rotated, bins of a 3D survey.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lattice {
    pub origin: Point,
    pub row_step: Point,
    pub column_step: Point,
}

impl Lattice {
    /// The lattice on which nine in ten of `fixes` lie, to half a bin.
    pub fn through(fixes: &[Fix]) -> Option<Self> {
        let mut lattice = Self::least_squares(fixes.iter())?;
        // A few junk headers would drag the fit, so it is repeated without the worst.
        for _ in 0..2 {
            let limit = lattice.usual_miss(fixes)?;
            let close = fixes.iter().filter(|fix| lattice.miss(fix) <= limit);
            lattice = Self::least_squares(close).unwrap_or(lattice);
        }
        let side = |step: Point| step.x.hypot(step.y);
        let half_bin = 0.5 * side(lattice.row_step).min(side(lattice.column_step));
        (lattice.usual_miss(fixes)? <= half_bin).then_some(lattice)
    }

    fn miss(&self, &([row, column], point): &Fix) -> f64 {
        self.point(row, column).distance(point)
    }

    fn usual_miss(&self, fixes: &[Fix]) -> Option<f64> {
        stats::quantile(fixes.iter().map(|fix| self.miss(fix)), 0.9)
    }

    fn least_squares<'a>(fixes: impl Iterator<Item = &'a Fix> + Clone) -> Option<Self> {
        let terms = fixes.map(|&([row, column], point)| [row, column, point.x, point.y]);
        let (count, sums) = terms.clone().fold((0.0, [0.0; 4]), |(count, sums), term| {
            (count + 1.0, std::array::from_fn(|k| sums[k] + term[k]))
        });
        let centre = sums.map(|sum| sum / count);
        let mut moments = [[0.0; 4]; 2];
        for term in terms {
            let gaps: [f64; 4] = std::array::from_fn(|k| term[k] - centre[k]);
            for (moments, gap) in moments.iter_mut().zip(gaps) {
                *moments = std::array::from_fn(|k| moments[k] + gap * gaps[k]);
            }
        }
        let [[rr, rc, rx, ry], [_, cc, cx, cy]] = moments;
        let determinant = rr * cc - rc * rc;
        let row_step =
            Point::new((cc * rx - rc * cx) / determinant, (cc * ry - rc * cy) / determinant);
        let column_step =
            Point::new((rr * cx - rc * rx) / determinant, (rr * cy - rc * ry) / determinant);
        let centred = Self { origin: Point::new(centre[2], centre[3]), row_step, column_step };
        Some(Self { origin: centred.point(-centre[0], -centre[1]), ..centred })
            .filter(Self::is_sound)
    }

    fn area(&self) -> f64 {
        self.row_step.x * self.column_step.y - self.row_step.y * self.column_step.x
    }

    pub fn is_sound(&self) -> bool {
        (1e-6..1e12).contains(&self.area().abs()) && (self.origin.x + self.origin.y).is_finite()
    }

    pub fn point(&self, row: f64, column: f64) -> Point {
        Point::new(
            self.origin.x + row * self.row_step.x + column * self.column_step.x,
            self.origin.y + row * self.row_step.y + column * self.column_step.y,
        )
    }

    pub fn locate(&self, point: Point) -> [f64; 2] {
        let (x, y) = (point.x - self.origin.x, point.y - self.origin.y);
        [
            (x * self.column_step.y - y * self.column_step.x) / self.area(),
            (y * self.row_step.x - x * self.row_step.y) / self.area(),
        ]
    }
}

/// The traces of a 2D line, which may be crooked.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Track {
    points: Vec<Point>,
    spacing: f64,
    /// Each trace's distance from the first, and its index, sorted: an index for [`Self::locate`].
    by_distance: Vec<(f64, usize)>,
}

impl Track {
    /// How far from the line, in traces, a point can still be located.
    const REACH: f64 = 4.0;

    pub fn new(points: Vec<Point>) -> Option<Self> {
        let spacing = geometry::length(&points) / (points.len() as f64 - 1.0);
        let mut by_distance: Vec<_> =
            points.iter().map(|point| point.distance(points[0])).zip(0..).collect();
        by_distance.sort_by(|a, b| a.0.total_cmp(&b.0));
        (spacing > 0.0 && spacing.is_finite()).then_some(Self { points, spacing, by_distance })
    }

    /// A line of `traces` traces through `fixes`, which are in order. Gaps are bridged straight.
    pub fn through(fixes: &[Fix], traces: usize) -> Option<Self> {
        let along = |fix: &Fix| fix.0[0] + fix.0[1];
        if fixes.len() < 2 || Self::jumps(fixes) > 0 {
            return None;
        }
        let point = |trace: usize| {
            let after =
                fixes.partition_point(|fix| along(fix) < trace as f64).clamp(1, fixes.len() - 1);
            let (from, to) = (&fixes[after - 1], &fixes[after]);
            between(from.1, to.1, (trace as f64 - along(from)) / (along(to) - along(from)))
        };
        Self::new((0..traces).map(point).collect())
    }

    /// How often neighbouring `fixes` are far further apart than is usual among them.
    pub fn jumps(fixes: &[Fix]) -> usize {
        let steps = fixes.windows(2).map(|pair| {
            pair[0].1.distance(pair[1].1)
                / (pair[1].0[0] + pair[1].0[1] - pair[0].0[0] - pair[0].0[1])
        });
        let usual =
            stats::median(steps.clone().filter(|&step| step > 0.0)).unwrap_or(f64::INFINITY);
        steps.filter(|&step| step > 8.0 * usual).count()
    }

    pub fn points(&self) -> &[Point] {
        &self.points
    }

    pub fn spacing(&self) -> f64 {
        self.spacing
    }

    /// The step, one trace long, in the line's direction at trace `index`.
    fn heading(&self, index: usize) -> Point {
        // Rounded coordinates make the direction between next-door traces unreliable.
        let from = self.points[index.saturating_sub(3)];
        let to = self.points[(index + 3).min(self.points.len() - 1)];
        let scale = self.spacing / from.distance(to).max(f64::MIN_POSITIVE.sqrt());
        Point::new((to.x - from.x) * scale, (to.y - from.y) * scale)
    }

    pub fn point(&self, along: f64, across: f64) -> Point {
        let index = (along as usize).min(self.points.len() - 2);
        let on_line = between(self.points[index], self.points[index + 1], along - index as f64);
        let heading = self.heading(index);
        Point::new(on_line.x - across * heading.y, on_line.y + across * heading.x)
    }

    /// The position of `point` along the line and across it, in traces.
    pub fn locate(&self, point: Point) -> Option<[f64; 2]> {
        let (radius, reach) = (point.distance(self.points[0]), Self::REACH * self.spacing);
        let first = self.by_distance.partition_point(|entry| entry.0 < radius - reach);
        let (distance, index) = self.by_distance[first..]
            .iter()
            .take_while(|entry| entry.0 <= radius + reach)
            .map(|&(_, index)| (point.distance(self.points[index]), index))
            .min_by(|a, b| a.0.total_cmp(&b.0))?;
        let (heading, trace) = (self.heading(index), self.points[index]);
        let [x, y] = [point.x - trace.x, point.y - trace.y].map(|side| side / self.spacing.powi(2));
        (distance <= reach).then_some([
            index as f64 + x * heading.x + y * heading.y,
            y * heading.x - x * heading.y,
        ])
    }
}

fn between(from: Point, to: Point, share: f64) -> Point {
    Point::new(from.x + share * (to.x - from.x), from.y + share * (to.y - from.y))
}
