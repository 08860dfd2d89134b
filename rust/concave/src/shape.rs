//! One hull of the result, with what is needed to merge it with another.

use crate::error;
use crate::hull::Hull;
use crate::math::{DVec3, max};
use crate::model::Model;

#[derive(Clone)]
pub struct Shape {
    /// Points whose hull holds this share of the solid, but for `missed`.
    pub points: Vec<DVec3>,
    missed: f64,
    pub hull: Hull,
    /// An estimate of how far the hull is from the solid, either way.
    pub error: f64,
    /// Whether it is a convex piece of the model, which is to come back as it is.
    pub is_exact: bool,
}

impl Shape {
    pub fn exact(hull: Hull) -> Self {
        Self { points: hull.corners.clone(), missed: 0.0, error: hull.shortfall, hull, is_exact: true }
            .with_shortfall_as_missed()
    }

    fn with_shortfall_as_missed(mut self) -> Self {
        self.missed = std::mem::take(&mut self.hull.shortfall);
        self
    }

    /// The shape for a part, from a hull that fits it closely.
    pub fn simplified(model: &Model, close: &Hull) -> Self {
        Self::around(model, close.corners.clone(), close.shortfall)
    }

    fn around(model: &Model, points: Vec<DVec3>, missed: f64) -> Self {
        let mut fit = model.final_fit();
        fit.coarse = max(fit.fine, fit.coarse - 0.5 * missed);
        let hull = Hull::new(&points, &fit);
        let error = max(error::estimate(model, &hull), missed + hull.shortfall);
        Self { points, missed, hull, error, is_exact: false }
    }

    pub fn union(&self, model: &Model, other: &Self) -> Self {
        Self::around(model, [&self.points[..], &other.points].concat(), max(self.missed, other.missed))
    }

    /// A bound on how far its share of the solid reaches outside it.
    pub fn uncovered(&self) -> f64 {
        self.missed + self.hull.shortfall
    }

    /// Whether it is surely within the tolerance, both ways.
    pub fn is_acceptable(&self, model: &Model) -> bool {
        self.error <= model.tolerance + model.solid.grid.spacing
            && self.uncovered() <= model.tolerance
            && error::is_within(model, &self.hull, model.tolerance)
    }
}
