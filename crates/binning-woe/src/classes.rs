//! The values of each column, parted by class, so that no later pass has to read a label.

use inrush_fault_core::{InputError, check, memory};
use ndarray::{Array2, ArrayView2, Axis};
use rayon::prelude::*;

use crate::evidence::Counts;
use crate::layout::set_apart;

const BLOCK_ROWS: usize = 256;
/// Fewer cells than this are not worth a thread.
const THREADED_CELLS: usize = 1 << 15;

/// The values in the negative rows, and those in the positive rows.
pub type Classes<'a> = [&'a mut [f64]; 2];

/// A row for each column of `x`, with the values of the negatives first. Refuses infinity.
///
/// Going down the columns where they lie would fetch every line of memory eight times.
pub fn turn(x: ArrayView2<'_, f64>, y: &[bool]) -> Result<Array2<f64>, InputError> {
    let mut order = vec![0; y.len()];
    let mut places = [0, y.iter().filter(|&&label| !label).count()];
    for (row, &label) in y.iter().enumerate() {
        order[places[usize::from(label)]] = row;
        places[usize::from(label)] += 1;
    }
    let mut turned = Array2::from_shape_vec(x.t().dim(), memory::zeros(x.len()))
        .expect("there is a cell for each");
    let blocks = turned.axis_chunks_iter_mut(Axis(1), BLOCK_ROWS).into_par_iter();
    let blocks = blocks.zip(order.par_chunks(BLOCK_ROWS));
    let sound =
        blocks.with_min_len(THREADED_CELLS / BLOCK_ROWS / x.ncols()).all(|(mut block, rows)| {
            for (to, from) in block.outer_iter_mut().zip(x.columns()) {
                let to = to.into_slice().expect("each row of a block is in one piece");
                // Adding zero turns −0 into 0.
                to.iter_mut().zip(rows).for_each(|(to, &row)| *to = from[row] + 0.0);
            }
            check::finite_or_missing(block.view()).is_ok()
        });
    if sound { Ok(turned) } else { check::finite_or_missing(x).map(|()| turned) }
}

/// The ordinary values of one column, and the counts of each special value and of missing ones.
pub fn ordinary<'a>(
    column: &'a mut [f64],
    negatives: usize,
    special: &[f64],
) -> (Classes<'a>, Vec<Counts>) {
    let mut apart = vec![Counts::default(); special.len() + 1];
    let (negatives, positives) = column.split_at_mut(negatives);
    let classes = [(negatives, false), (positives, true)].map(|(values, label)| {
        if special.is_empty() && values.iter().fold(true, |all, value| all & !value.is_nan()) {
            return values;
        }
        let mut kept = 0;
        for index in 0..values.len() {
            values[kept] = values[index];
            match set_apart(special, values[index]) {
                Some(place) => apart[place] += Counts::of(label),
                None => kept += 1,
            }
        }
        &mut values[..kept]
    });
    (classes, apart)
}

#[cfg(test)]
mod tests {
    use ndarray::s;

    use super::*;

    #[test]
    fn a_table_is_turned_with_its_negatives_first() {
        let x = Array2::from_shape_fn((40_001, 9), |(row, column)| (9 * row + column) as f64);
        for view in [x.view(), x.slice(s![..;-2, 1..]), x.t()] {
            let y: Vec<_> = (0..view.nrows()).map(|row| row % 3 == 1).collect();
            let mut order: Vec<_> = (0..y.len()).collect();
            order.sort_by_key(|&row| y[row]);
            assert_eq!(turn(view, &y).unwrap(), view.select(Axis(0), &order).t());
        }
    }

    #[test]
    fn infinity_is_located_in_the_callers_table() {
        let (mut x, value) = (Array2::zeros((3000, 20)), f64::NEG_INFINITY);
        x[(2001, 7)] = value;
        let y: Vec<_> = (0..3000).map(|row| row % 2 == 0).collect();
        assert_eq!(turn(x.view(), &y), Err(InputError::NotFinite { row: 2001, column: 7, value }));
    }
}
