//! What the fuzzer runs on each input. The module itself does not have it.

use std::sync::Arc;

use clatter_core::math::{DVec3, Vec3A};
use clatter_core::shape::{Heightfield, Hull, Shape, TriangleMesh};
use serde_bytes::Bytes;

use super::RawWorld;
use crate::format::File;

const STEPS: usize = 3;

/// A world may ask for thousands of substeps, which is slow and finds no more.
const MAX_SUBSTEPS: u32 = 16;

/// Loads a file whatever its header and its build say, and then steps it, stores it and takes it apart. TypeScript reads
/// shapes, so the file is given a heightfield, a mesh and a hull in place of its own.
pub fn load_and_step(bytes: &[u8]) {
    let Some(Ok(mut file)) = (bytes.len() > File::HEADER).then(|| File::from_bytes(bytes)) else { return };
    file.build = Bytes::new(if file.build.is_empty() { &[] } else { File::BUILD });
    let mut raw = RawWorld::default();
    let cooked = shapes().map(|shape| raw.cooked.insert(shape));
    let Ok((tables, _)) = raw.load_file(&file, &cooked) else { return };
    let mut settings = raw.world.settings();
    (settings.substeps, settings.max_substeps) =
        (settings.substeps.min(MAX_SUBSTEPS), settings.max_substeps.min(MAX_SUBSTEPS));
    raw.world.set_settings(settings);
    raw.write_file(tables.shapes, true);
    for step in 0..STEPS {
        raw.bodies.apply_forces(&mut raw.world);
        raw.world.step(|_| {});
        raw.take_events();
        raw.find_contacts();
        for body in raw.body_order().into_iter().skip(step).step_by(STEPS) {
            raw.joint_order(Some(body)).into_iter().for_each(|joint| raw.remove_joint(joint));
            raw.remove_body(body);
        }
    }
}

fn shapes() -> [Shape; 3] {
    let heights: Vec<f32> = (0..81).map(|sample| (sample / 9 * (sample % 9) % 3) as f32 / 10.0).collect();
    let ramp = [6.0, 0.0, -2.0, 6.0, 0.0, 2.0, 10.0, 1.0, 2.0, 10.0, 1.0, -2.0];
    let corners: Vec<DVec3> = [Vec3A::ZERO, Vec3A::X, Vec3A::Y, Vec3A::Z].map(|axis| 0.6 * axis.as_dvec3()).into();
    [
        Shape::Heightfield(Arc::new(Heightfield::new(&heights, 9, 9, 1.0, 2.0).expect("it is a grid"))),
        Shape::Mesh(Arc::new(TriangleMesh::new(&ramp, &[0, 1, 2, 0, 2, 3]).expect("it has area"))),
        Shape::Hull(Arc::new(Hull::new(&corners).expect("it has volume"))),
    ]
}
