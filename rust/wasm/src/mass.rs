//! Mass properties, which need no world. Each is at unit density, and is answered as a `MassRecord`.

use clatter_core::shape::MassProperties;
use wasm_bindgen::prelude::*;

use crate::geometry::{accepted, points};
use crate::layout::{ColliderRecord, ShapeKind};
use crate::mailbox::{self, Record};

pub fn answer(mass: MassProperties) {
    mailbox::answer(&Record::from_mass(mass));
}

/// Reads a primitive's dimensions, which stay in 64 bits. Returns whether it has a volume.
#[wasm_bindgen(js_name = weighShape)]
pub fn weigh_shape(kind: ShapeKind) -> bool {
    let size = mailbox::read(0).point(0);
    answer(match kind {
        ShapeKind::Sphere => MassProperties::sphere(size.x, 1.0),
        ShapeKind::Box => MassProperties::cuboid(size, 1.0),
        ShapeKind::Capsule => MassProperties::capsule(size.x, size.y, 1.0),
        ShapeKind::Cylinder => MassProperties::cylinder(size.x, size.y, 1.0),
        ShapeKind::Cone => MassProperties::cone(size.x, size.y, 1.0),
        _ => return false,
    });
    true
}

/// Returns false, and answers with a `FaultRecord`, if the mesh encloses no solid.
#[wasm_bindgen(js_name = weighMesh)]
pub fn weigh_mesh(positions: &[f64], indices: &[u32], weld_tolerance: f64, allow_open: bool) -> bool {
    accepted(MassProperties::from_mesh(points(positions), indices, 1.0, weld_tolerance, allow_open))
        .map(answer)
        .is_some()
}

#[wasm_bindgen(js_name = weighCells)]
pub fn weigh_cells(centers: &[f64], cell_size: f64) {
    answer(MassProperties::from_cells(points(centers), cell_size, 1.0));
}

/// Reads two masses.
#[wasm_bindgen(js_name = combineMasses)]
pub fn combine_masses() {
    answer(mailbox::read(0).mass(0).combine(mailbox::read(1).mass(0)));
}

/// Reads a mass, then an offset and a rotation as a `ColliderRecord` has them.
#[wasm_bindgen(js_name = placeMass)]
pub fn place_mass() {
    let frame = mailbox::read(1);
    answer(
        mailbox::read(0).mass(0).placed(frame.point(ColliderRecord::Offset), frame.rotation(ColliderRecord::Rotation)),
    );
}
