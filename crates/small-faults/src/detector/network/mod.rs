//! A small convolutional network that turns maps into maps.

mod convolution;
mod descent;
mod image;
mod plan;
#[cfg(test)]
mod tests;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use inrush_fault_core::product::LANES;
use inrush_fault_core::{InputError, check};
use ndarray::{Array2, Axis};
use serde::{Deserialize, Serialize};

pub use descent::Descent;
pub use image::Image;
pub use plan::{Plan, Weights};

/// The channels of a bin that go in.
pub const INPUTS: usize = 28;
/// The channels of a bin that come out.
pub const OUTPUTS: usize = 8;
const WIDEST: usize = 256;

/// A trained network.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Packed", into = "Packed")]
pub struct Network {
    pub weights: Weights,
    packed: Packed,
}

/// A network with each weight rounded to a byte.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Packed {
    plan: Plan,
    /// The unit of each column of each layer.
    units: Vec<f32>,
    /// The weights in those units, layer by layer and row by row, in Base64.
    bytes: String,
}

impl Network {
    /// Rounds `weights` as a file would, so that a saved network is the same as this one.
    pub fn new(plan: Plan, weights: &Weights) -> Result<Self, InputError> {
        let (mut units, mut bytes) = (Vec::new(), Vec::new());
        for layer in weights {
            let unit =
                layer.fold_axis(Axis(0), 1e-9f32, |most, weight| most.max(weight.abs())) / 127.0;
            bytes.extend(
                (layer / &unit).iter().map(|weight| (weight.round() as i8).cast_unsigned()),
            );
            units.extend(unit);
        }
        Packed { plan, units, bytes: STANDARD.encode(bytes) }.try_into()
    }

    pub fn plan(&self) -> Plan {
        self.packed.plan
    }
}

pub fn check_widths(widths: [usize; 3]) -> Result<(), InputError> {
    widths.into_iter().try_for_each(|width| {
        let sound = (1..=WIDEST).contains(&width) && width.is_multiple_of(LANES);
        check::parameter("widths", width, sound, "multiples of 16, up to 256")
    })
}

impl TryFrom<Packed> for Network {
    type Error = InputError;

    fn try_from(packed: Packed) -> Result<Self, InputError> {
        check_widths(packed.plan.widths)?;
        let bytes = STANDARD.decode(&packed.bytes).unwrap_or_default();
        let sizes = packed.plan.shapes().fold((0, 0), |(bytes, units), (rows, columns)| {
            (bytes + rows * columns, units + columns)
        });
        check::saved(
            sizes == (bytes.len(), packed.units.len())
                && packed.units.iter().all(|unit| (0.0..1.0).contains(unit)),
            "the weights of its network are damaged",
        )?;
        let (mut bytes, mut units) = (&bytes[..], &packed.units[..]);
        let layer = |(rows, columns): (usize, usize)| {
            let layer = Array2::from_shape_fn((rows, columns), |(row, column)| {
                f32::from(bytes[row * columns + column].cast_signed()) * units[column]
            });
            (bytes, units) = (&bytes[rows * columns..], &units[columns..]);
            layer
        };
        Ok(Self { weights: packed.plan.shapes().map(layer).collect(), packed })
    }
}

impl From<Network> for Packed {
    fn from(network: Network) -> Self {
        network.packed
    }
}
