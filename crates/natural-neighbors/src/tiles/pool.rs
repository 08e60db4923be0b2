use crate::distance::Found;

/// The candidates of one query, in no order. They are thinned out now and then, which takes the
/// same time for each row however large `k` is.
pub(super) struct Pool {
    k: usize,
    found: Vec<Found>,
    /// The squared distance of the `k`th row at the last thinning, or infinity before it.
    pub worst: f64,
}

impl Pool {
    pub fn new(k: usize) -> Self {
        Self { k, found: Vec::with_capacity(2 * k), worst: f64::INFINITY }
    }

    #[inline(always)]
    pub fn offer(&mut self, found: Found) {
        self.found.push(found);
        if self.found.len() == 2 * self.k {
            self.thin();
        }
    }

    pub fn offer_all(&mut self, found: &[Found]) {
        self.found.extend(found);
        if self.found.len() >= self.k {
            self.thin();
        }
    }

    fn thin(&mut self) {
        self.worst = self.found.select_nth_unstable_by_key(self.k - 1, Found::key).1.squared;
        self.found.truncate(self.k);
    }

    /// The `k` nearest rows, in order.
    pub fn into_found(mut self) -> Vec<Found> {
        self.thin();
        Found::keep_nearest(&mut self.found, self.k);
        self.found
    }
}
