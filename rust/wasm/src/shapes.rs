//! Shapes that are in no world, and the queries between two of them.
//!
//! Each query reads a record of its own and then two `ShapeRecord`s. One that returns true answers with a `HitRecord`
//! whose point is on the first shape, and whose normal leads out of it.

use std::sync::Arc;

use clatter_core::math::{DVec3, Isometry, Pose};
use clatter_core::query::{MovingShape, PlacedShape, Proximity};
use clatter_core::shape::{Cloud, Hull, Shape};
use wasm_bindgen::prelude::*;

use crate::geometry::points;
use crate::layout::{HitRecord, ManifoldRecord, PoseRecord, ShapeKind, ShapeRecord};
use crate::mailbox::{self, Record};
use crate::records::primitive;

/// A convex shape that lasts for one call.
pub struct TemporaryShape {
    shape: Shape,
    record: Record,
    /// The shape's origin in the record's frame.
    offset: DVec3,
}

impl TemporaryShape {
    /// The shape at a place in the mailbox. A hull is left as a cloud about its mean, which takes no cooking.
    pub fn read(place: usize, kind: ShapeKind, coordinates: &[f64]) -> Self {
        let (record, points) = (mailbox::read(place), points(coordinates));
        let mut offset = record.point(ShapeRecord::Offset);
        let shape = primitive(kind, record.vector(ShapeRecord::Size)).unwrap_or_else(|| {
            let mean = points.iter().sum::<DVec3>() / points.len() as f64;
            offset += record.rotation(ShapeRecord::Rotation) * mean;
            let centered = points.iter().map(|&point| (point - mean).as_vec3a()).collect();
            Shape::Cloud(Arc::new(Cloud::new(centered, record.float(ShapeRecord::Size))))
        });
        Self { shape, record, offset }
    }

    /// Like [`read`](Self::read), but a hull gets its faces.
    fn cook(place: usize, kind: ShapeKind, coordinates: &[f64]) -> Option<Self> {
        let record = mailbox::read(place);
        let shape = primitive(kind, record.vector(ShapeRecord::Size))
            .or_else(|| Some(Shape::Hull(Arc::new(Hull::new(points(coordinates)).ok()?))))?;
        Some(Self { shape, record, offset: record.point(ShapeRecord::Offset) })
    }

    pub fn placed(&self) -> PlacedShape<'_> {
        let turn = self.record.rotation(ShapeRecord::Quaternion);
        let position = self.record.point(ShapeRecord::Position) + turn * self.offset;
        let rotation = (turn * self.record.rotation(ShapeRecord::Rotation)).as_quat();
        PlacedShape { shape: &self.shape, pose: Pose { position, rotation } }
    }

    fn moving_to(&self, end: Pose) -> MovingShape<'_> {
        let rotation = self.record.rotation(ShapeRecord::Rotation).as_quat();
        let local = Isometry { rotation, translation: self.offset.as_vec3a() };
        MovingShape { shape: &self.shape, local, start: self.record.pose(ShapeRecord::Position), end }
    }
}

fn answer(found: Option<(f32, Proximity)>) -> bool {
    let Some((amount, Proximity { point, normal, .. })) = found else { return false };
    mailbox::answer(
        Record::blank()
            .put(HitRecord::Distance, [amount])
            .put(HitRecord::Point, point.to_array())
            .put(HitRecord::Normal, normal.to_array()),
    );
    true
}

/// The distance is negative where they overlap.
#[wasm_bindgen(js_name = measurePair)]
pub fn measure_pair(kind_a: ShapeKind, points_a: &[f64], kind_b: ShapeKind, points_b: &[f64]) -> bool {
    let (a, b) = (TemporaryShape::read(1, kind_a, points_a), TemporaryShape::read(2, kind_b, points_b));
    answer(a.placed().proximity_to(b.placed()).map(|nearest| (nearest.gap, nearest)))
}

/// Casts the second shape at the first, as a `QueryRecord` says.
#[wasm_bindgen(js_name = castPair)]
pub fn cast_pair(kind_a: ShapeKind, points_a: &[f64], kind_b: ShapeKind, points_b: &[f64]) -> bool {
    let (a, b) = (TemporaryShape::read(1, kind_a, points_a), TemporaryShape::read(2, kind_b, points_b));
    answer(b.placed().cast_at(a.placed(), mailbox::read(0).slide(0.0)))
}

/// Finds the time of impact, which it answers as the distance. Reads the two `PoseRecord`s at which the shapes end.
#[wasm_bindgen(js_name = sweepPair)]
pub fn sweep_pair(kind_a: ShapeKind, points_a: &[f64], kind_b: ShapeKind, points_b: &[f64]) -> bool {
    let (a, b) = (TemporaryShape::read(1, kind_a, points_a), TemporaryShape::read(2, kind_b, points_b));
    let [end_a, end_b] = [0, PoseRecord::Length as usize].map(|start| mailbox::read(0).pose(start));
    answer(a.moving_to(end_a).time_of_impact(&b.moving_to(end_b)))
}

/// Returns how many points are within `reach`, and answers with a `ManifoldRecord`.
#[wasm_bindgen(js_name = collidePair)]
pub fn collide_pair(kind_a: ShapeKind, points_a: &[f64], kind_b: ShapeKind, points_b: &[f64], reach: f32) -> usize {
    let (Some(a), Some(b)) = (TemporaryShape::cook(1, kind_a, points_a), TemporaryShape::cook(2, kind_b, points_b))
    else {
        return 0;
    };
    let (manifold, mut record) = (a.placed().manifold_with(b.placed(), reach), Record::blank());
    for (index, &(point, depth)) in manifold.points.iter().enumerate() {
        let start = ManifoldRecord::Points as usize + index * ManifoldRecord::PointLength as usize;
        record.put(start, point.extend(depth.into()).to_array());
    }
    mailbox::answer(record.put(ManifoldRecord::Normal, manifold.normal.to_array()));
    manifold.points.len()
}
