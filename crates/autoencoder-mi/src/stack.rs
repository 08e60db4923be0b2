use inrush_fault_core::{InputError, check};
use serde::{Deserialize, Serialize};

use crate::layer::Layer;

/// An encoder, and the two things that can read its code.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stack {
    pub encoder: Vec<Layer>,
    /// Gives a logit for each class. Without classes there is none.
    pub head: Option<Layer>,
    /// From the code back to the inputs, or empty.
    pub decoder: Vec<Layer>,
}

impl Stack {
    pub fn inputs(&self) -> usize {
        self.encoder.first().map_or(0, Layer::inputs)
    }

    pub fn code_width(&self) -> usize {
        self.encoder.last().map_or(0, Layer::units)
    }

    pub fn layers(&self) -> impl Iterator<Item = &Layer> {
        self.encoder.iter().chain(&self.head).chain(&self.decoder)
    }

    /// The layers from the inputs to the logits.
    pub fn classifier(&self) -> impl Iterator<Item = &Layer> {
        self.encoder.iter().chain(&self.head)
    }

    /// Switches on the units that are on in `other`, which has the same shape.
    pub fn mask_like(&mut self, other: &Self) {
        for (layer, other) in self.encoder.iter_mut().zip(&other.encoder) {
            layer.mask.padded_mut().copy_from_slice(other.mask.padded());
        }
    }

    /// Refuses a deserialised stack whose layers do not join up.
    pub fn check_saved(&self) -> Result<(), InputError> {
        let joined = |reader: &[Layer]| {
            let path = || self.encoder.iter().chain(reader);
            path().zip(path().skip(1)).all(|(below, above)| below.units() == above.inputs())
        };
        let closed = self.decoder.last().is_none_or(|last| last.units() == self.inputs());
        check::saved(!self.encoder.is_empty(), "the network has no hidden layer")?;
        check::saved(
            joined(self.head.as_slice()) && joined(&self.decoder) && closed,
            "a layer is not as wide as the next one's input",
        )
    }
}
