//! Small statistics. Each summary of a list skips NaN, and gives `None` when nothing is left.

fn present(values: impl IntoIterator<Item = f64>) -> impl Iterator<Item = f64> {
    values.into_iter().filter(|value| !value.is_nan())
}

/// The arithmetic mean.
pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) =
        present(values).fold((0.0, 0usize), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / count as f64)
}

/// The mean and the population standard deviation, which is exactly zero for equal values.
pub fn mean_and_deviation(values: impl IntoIterator<Item = f64> + Clone) -> Option<(f64, f64)> {
    let first = present(values.clone()).next()?;
    let centre = first + mean(present(values.clone()).map(|value| value - first))?;
    let gaps = || present(values.clone()).map(|value| (value - centre).abs());
    // Measured against the largest gap, the squares neither overflow nor vanish.
    let unit = gaps().fold(f64::MIN_POSITIVE, f64::max);
    Some((centre, unit * mean(gaps().map(|gap| (gap / unit).powi(2))).unwrap_or(1.0).sqrt()))
}

/// The smallest and the largest value.
pub fn range(values: impl IntoIterator<Item = f64>) -> Option<(f64, f64)> {
    // NaN fails both comparisons, which are quicker than `min` and `max`.
    let widened = |(low, high): (f64, f64), value: f64| {
        (if value < low { value } else { low }, if value > high { value } else { high })
    };
    let (low, high) = values.into_iter().fold((f64::INFINITY, f64::NEG_INFINITY), widened);
    (low <= high).then_some((low, high))
}

/// The quantile at `share`, from 0 to 1, interpolated linearly between the two nearest values.
pub fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values: Vec<f64> = present(values).collect();
    let position = values.len().checked_sub(1)? as f64 * share.clamp(0.0, 1.0);
    let (_, &mut below, above) = values.select_nth_unstable_by(position as usize, f64::total_cmp);
    match above.iter().copied().reduce(f64::min) {
        Some(next) if position.fract() > 0.0 && next > below => {
            Some(below + position.fract() * (next - below))
        }
        _ => Some(below),
    }
}

/// The middle value.
pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    quantile(values, 0.5)
}

/// The quantile of Student's t that answers to the normal quantile `z`, by Fisher's expansion. It
/// needs two or more degrees of `freedom`.
pub fn student(z: f64, freedom: f64) -> f64 {
    let square = z * z;
    let terms = [
        (square + 1.0) / 4.0,
        ((5.0 * square + 16.0) * square + 3.0) / 96.0,
        (((3.0 * square + 19.0) * square + 17.0) * square - 15.0) / 384.0,
        ((((79.0 * square + 776.0) * square + 1482.0) * square - 1920.0) * square - 945.0)
            / 92160.0,
    ];
    z * (1.0 + terms.iter().rev().fold(0.0, |sum, term| (sum + term) / freedom))
}

/// The position of the first of the largest values.
pub fn argmax(values: impl IntoIterator<Item = f64>) -> Option<usize> {
    let numbered = values.into_iter().enumerate().filter(|(_, value)| !value.is_nan());
    numbered
        .reduce(|best, next| if next.1 > best.1 { next } else { best })
        .map(|(position, _)| position)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn summaries_match_arithmetic_and_skip_nan() {
        let values = [4.0, f64::NAN, 2.0, 9.0, 9.0];
        assert_eq!(mean_and_deviation(values), Some((6.0, 9.5f64.sqrt())));
        assert_eq!(range(values), Some((2.0, 9.0)));
        assert_eq!(
            (median(values), quantile(values, 0.0), quantile(values, 1.0)),
            (Some(6.5), Some(2.0), Some(9.0))
        );
        assert_eq!(argmax(values), Some(3));
        assert_eq!((mean([f64::NAN]), median([]), argmax([])), (None, None, None));
    }

    #[test]
    fn equal_values_have_no_deviation() {
        assert_eq!(mean_and_deviation([0.1; 7]), Some((0.1, 0.0)));
    }

    #[test]
    fn students_quantile_matches_its_table() {
        for (freedom, tabled) in [(2.0, 2.920), (5.0, 2.015), (30.0, 1.697)] {
            assert!((super::student(1.644_854, freedom) - tabled).abs() < 0.01);
        }
        for (freedom, tabled) in [(2.0, 4.303), (4.0, 2.776), (10.0, 2.228), (1000.0, 1.962)] {
            assert!((super::student(1.959_964, freedom) / tabled - 1.0).abs() < 0.01);
        }
    }
}
