//! One hull of the result, with what is needed to merge it with another.

use crate::error;
use crate::hull::Hull;
use crate::math::{DVec3, max};
use crate::model::Model;

#[derive(Clone)]
pub struct Shape {
    /// Points whose hull holds this share of the solid, but for what lies up to `missed` beyond it.
    pub points: Vec<DVec3>,
    missed: f64,
    pub hull: Hull,
    /// An estimate of how far the hull is from the solid, either way.
    pub error: f64,
    /// Whether it has been shown to be within the tolerance.
    pub is_verified: bool,
    /// If it is a convex piece of the model, which is to come back as it is, that piece's volume.
    pub exact_volume: Option<f64>,
}

impl Shape {
    /// The shape of a convex piece, whose hull is known to be within the tolerance.
    pub fn exact(mut hull: Hull, volume: f64) -> Self {
        let missed = std::mem::take(&mut hull.shortfall);
        Self {
            points: hull.corners.clone(),
            missed,
            hull,
            error: missed,
            is_verified: true,
            exact_volume: Some(volume),
        }
    }

    pub fn is_exact(&self) -> bool {
        self.exact_volume.is_some()
    }

    /// The shape of a part, from a hull that fits it closely.
    pub fn simplified(model: &Model, close: &Hull) -> Self {
        Self::around(model, close.corners.clone(), close.shortfall)
    }

    fn around(model: &Model, points: Vec<DVec3>, missed: f64) -> Self {
        let mut fit = model.final_fit();
        fit.coarse = max(fit.fine, fit.coarse - 0.5 * missed);
        let hull = Hull::new(&points, &fit);
        let error = max(error::estimate(model, &hull), missed + hull.shortfall);
        Self { points, missed, hull, error, is_verified: false, exact_volume: None }
    }

    pub fn union(&self, model: &Model, other: &Self) -> Self {
        Self::around(model, [&self.points[..], &other.points].concat(), max(self.missed, other.missed))
    }

    /// How far a shape may reach out of another and still count as inside it. A sheet on a face does, by its thickness.
    fn nesting_margin(&self, model: &Model) -> f64 {
        if self.is_exact() { model.mesh.noise } else { 0.6 * model.close_fit().thickness }
    }

    /// Whether another shape adds nothing to this one.
    pub fn holds(&self, model: &Model, other: &Self) -> bool {
        let (margin, bounds) = (other.nesting_margin(model), self.hull.bounds);
        bounds.union(other.hull.bounds).size().cmple(bounds.size() + 2.0 * margin).all()
            && other.points.iter().all(|&point| self.hull.is_near(point, margin))
            && other.missed + margin <= model.tolerance
    }

    /// This shape, standing also for one that it holds.
    pub fn absorbing(&self, model: &Model, other: &Self) -> Self {
        let is_inside = other.points.iter().all(|&point| self.hull.contains(point, model.mesh.noise));
        let margin = if is_inside { 0.0 } else { other.nesting_margin(model) };
        Self { missed: max(self.missed, other.missed + margin), ..self.clone() }
    }

    /// A bound on how far its share of the solid reaches outside it.
    pub fn uncovered(&self) -> f64 {
        self.missed + self.hull.shortfall
    }

    /// Finds out whether it is within the tolerance, both ways.
    pub fn verify(&mut self, model: &Model) -> bool {
        self.is_verified = self.error <= model.tolerance + model.solid.grid.spacing
            && self.uncovered() <= model.tolerance
            && error::is_within(model, &self.hull, model.tolerance);
        self.is_verified
    }
}
