//! The layers of a U-Net, run forwards and backwards.

use ndarray::Array2;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::convolution::Convolution;
use super::image::Image;
use super::{INPUTS, OUTPUTS};
use inrush_fault_core::seed::Rng;

/// The matrix of each convolution, in order.
pub type Weights = Vec<Array2<f32>>;

/// The shape of a network.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    /// Whether each row is a line of its own, which sees no other.
    pub lines: bool,
    /// The channels at a half, a quarter and an eighth of the resolution.
    pub widths: [usize; 3],
}

#[derive(Clone, Copy)]
enum Step {
    Fold,
    Unfold,
    /// Every convolution but the first rectifies its input.
    Convolve(Convolution),
    /// Keeps a copy, which the matching `Join` adds back.
    Fork,
    Join,
}

impl Plan {
    /// The rows and the columns of an image must be multiples of these.
    pub fn block(self) -> [usize; 2] {
        [self.height().pow(3), 8]
    }

    /// The rows that fold into one.
    fn height(self) -> usize {
        if self.lines { 1 } else { 2 }
    }

    fn steps(self) -> Vec<Step> {
        let (folded, taps) = (2 * self.height(), [if self.lines { 1 } else { 3 }, 3]);
        let convolve =
            |taps, inputs, outputs| Step::Convolve(Convolution { taps, inputs, outputs });
        // From the coarsest level outwards, each wraps the last between two residual blocks.
        let level = |inner: Vec<Step>, depth: usize| {
            let width = self.widths[depth];
            let (inputs, outputs) = depth
                .checked_sub(1)
                .map_or((INPUTS, OUTPUTS), |up| (self.widths[up], self.widths[up]));
            let mix = convolve(taps, width, width);
            let block = [Step::Fork, mix, mix, Step::Join];
            let down = [Step::Fold, convolve([1; 2], folded * inputs, width)];
            let up = [convolve([1; 2], width, folded * outputs), Step::Unfold];
            let steps = [&down[..], &block, &inner, &block, &up].concat();
            if depth == 0 { steps } else { [&[Step::Fork], &steps[..], &[Step::Join]].concat() }
        };
        (0..self.widths.len()).rev().fold(Vec::new(), level)
    }

    /// The shape of each convolution's weights.
    pub fn shapes(self) -> impl Iterator<Item = (usize, usize)> {
        self.steps().into_iter().filter_map(|step| match step {
            Step::Convolve(convolution) => Some(convolution.shape()),
            _ => None,
        })
    }

    /// Weights small enough that each residual block starts near the identity.
    pub fn random_weights(self, rng: &mut Rng) -> Weights {
        let layer = |shape: (usize, usize)| {
            let most = (2.0 / shape.0 as f32).sqrt();
            Array2::from_shape_simple_fn(shape, || rng.random_range(-most..most))
        };
        self.shapes().map(layer).collect()
    }

    /// The outputs for `image`. `record` is handed the input of each convolution.
    pub fn forward(
        self,
        weights: &Weights,
        mut image: Image,
        mut record: impl FnMut(Image),
    ) -> Image {
        let (mut kept, mut layer) = (Vec::new(), 0);
        for step in self.steps() {
            image = match step {
                Step::Fold => image.fold(self.height()),
                Step::Unfold => image.unfold(self.height()),
                Step::Fork => fork(image, &mut kept),
                Step::Join => join(image, &mut kept),
                Step::Convolve(convolution) => {
                    if layer > 0 {
                        image.values.iter_mut().for_each(|value| *value = value.max(0.0));
                    }
                    let out = convolution.apply(&weights[layer], &image);
                    record(image);
                    layer += 1;
                    out
                }
            };
        }
        image
    }

    /// The gradient of a loss on `image`. `slopes` gives its gradient with respect to the outputs.
    pub fn gradient(
        self,
        weights: &Weights,
        image: Image,
        slopes: impl FnOnce(Image) -> Image,
    ) -> Weights {
        let (mut inputs, mut kept, mut gradient) = (Vec::new(), Vec::new(), Vec::new());
        let mut slopes = slopes(self.forward(weights, image, |input| inputs.push(input)));
        for step in self.steps().into_iter().rev() {
            slopes = match step {
                Step::Fold => slopes.unfold(self.height()),
                Step::Unfold => slopes.fold(self.height()),
                Step::Fork => join(slopes, &mut kept),
                Step::Join => fork(slopes, &mut kept),
                Step::Convolve(convolution) => {
                    let input = inputs.pop().expect("each convolution recorded its input");
                    gradient.push(convolution.weight_slopes(&input, &slopes));
                    if inputs.is_empty() {
                        break;
                    }
                    let mut slopes = convolution.input_slopes(&weights[inputs.len()], &slopes);
                    for (slope, &value) in slopes.values.iter_mut().zip(&input.values) {
                        *slope = if value > 0.0 { *slope } else { 0.0 };
                    }
                    slopes
                }
            };
        }
        gradient.reverse();
        gradient
    }
}

fn fork(image: Image, kept: &mut Vec<Image>) -> Image {
    kept.push(image.clone());
    image
}

fn join(image: Image, kept: &mut Vec<Image>) -> Image {
    image.plus(&kept.pop().expect("forks and joins come in pairs"))
}
