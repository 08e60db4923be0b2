//! Where each value of a check or a model comes from.

use std::collections::BTreeMap;
use std::iter::repeat_n;
use std::ptr;

use inrush_fault_core::geometry::{Bounds, Point};
use inrush_fault_water_inrush::Factor;

use super::Assessor;
use super::nearby::Nearby;
use crate::aquifer::Aquifer;
use crate::input::Planned;
use crate::input::names::{FRACTURE_DEPTH, less_is_worse};
use crate::{Error, Estimate, WorkingKind};

/// One aquifer's factors at each point of a batch.
pub(super) struct Kriged<'a> {
    pub aquifer: &'a Aquifer,
    pub pressure: Vec<Estimate>,
    pub thickness: Vec<Estimate>,
    pub others: BTreeMap<&'a str, Vec<Estimate>>,
}

impl<'a> Kriged<'a> {
    pub fn new(aquifer: &'a Aquifer, points: &[Point]) -> Result<Self, Error> {
        let others =
            aquifer.others.iter().map(|(name, surface)| Ok((name.as_str(), surface.at(points)?)));
        Ok(Self {
            aquifer,
            pressure: aquifer.pressure.at(points)?,
            thickness: aquifer.thickness.at(points)?,
            others: others.collect::<Result<_, Error>>()?,
        })
    }
}

/// The values at each point of a batch.
pub(super) struct Values<'a> {
    assessor: &'a Assessor<'a>,
    /// The working that each point belongs to.
    owners: Vec<Option<&'a Planned>>,
}

impl<'a> Values<'a> {
    /// The points all belong to `working` or, with none, each to the first face that holds it.
    pub fn new(
        assessor: &'a Assessor<'a>,
        points: &[Point],
        around: Bounds,
        working: Option<&'a Planned>,
    ) -> Self {
        let faces = assessor.faces().filter(|_| working.is_none());
        let faces: Vec<_> =
            faces.filter_map(|face| Some((face, Nearby::new(&face.shape, around, 0.0)?))).collect();
        let holder =
            |point| faces.iter().find(|(_, near)| near.contains(point)).map(|(face, _)| *face);
        Self {
            assessor,
            owners: points.iter().map(|&point| working.or_else(|| holder(point))).collect(),
        }
    }

    /// The working's own value, or else the mine's, the boreholes', or the worst of the planned faces'.
    pub fn get(&self, name: &str, kriged: &Kriged<'_>) -> Vec<Estimate> {
        let given = self.assessor.inputs.values.get(name).copied();
        let (surface, planned) = (kriged.others.get(name), self.assessor.worst_planned(name));
        let value = |(point, owner): (usize, &Option<&Planned>)| {
            let own = owner.and_then(|working| working.values.get(name).copied());
            let fixed = own.or(given).map(Estimate::exact);
            fixed.or(surface.map(|values| values[point])).unwrap_or(Estimate::exact(planned))
        };
        self.owners.iter().enumerate().map(value).collect()
    }

    /// The value of a category, which cannot be kriged: the working's own, or else the mine's.
    pub fn category(&self, name: &str, factor: &Factor) -> Vec<f64> {
        let value = |text: &String| factor.value_of(text);
        let given = self.assessor.inputs.category(name).as_ref().and_then(value);
        let own = |owner: &Option<&Planned>| value((*owner)?.texts.get(name)?);
        let runs = self.owners.chunk_by(|a, b| a.map(ptr::from_ref) == b.map(ptr::from_ref));
        runs.flat_map(|run| repeat_n(own(&run[0]).or(given).unwrap_or(f64::NAN), run.len()))
            .collect()
    }
}

impl Assessor<'_> {
    fn faces(&self) -> impl Iterator<Item = &Planned> {
        self.inputs.layers.plan.iter().filter(|working| working.kind == WorkingKind::Face)
    }

    fn worst_planned(&self, name: &str) -> f64 {
        // A depth that was measured under one face says nothing of the others.
        let faces = self.faces().filter(|_| name != FRACTURE_DEPTH);
        let worse = if less_is_worse(name) { f64::min } else { f64::max };
        faces.filter_map(|face| face.values.get(name).copied()).fold(f64::NAN, worse)
    }
}
