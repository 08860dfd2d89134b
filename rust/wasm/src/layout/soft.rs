//! The records of cloths, ropes and soft bodies, which JavaScript keeps and lends to wasm for a step.

use wasm_bindgen::prelude::*;

/// One of them. Its `PinRecord`s follow it, and then its `GuardRecord`s. Wasm writes from `Substeps` on.
#[wasm_bindgen]
pub enum SoftRecord {
    /// What `makeSoft` returned.
    Id = 0,
    /// The slots of its body and of its collider.
    Body,
    Collider,
    /// A body's slot, or -1.
    Wearer,
    PinCount,
    GuardCount,
    /// Whether JavaScript has written its particles since wasm last saw them.
    IsStale,
    HasSoftContacts,
    Wind = 8,
    Thickness = 11,
    Spacing,
    SubstepRate,
    Damping,
    InternalDamping,
    Drag,
    Gustiness,
    Volume,
    Compliance,
    Substeps,
    EasyTime,
    StillTime,
    Surroundings,
    GustTravel,
    /// Whether the step moved it.
    HasMoved,
    Length,
}

#[wasm_bindgen]
pub enum PinRecord {
    Particle = 0,
    /// A body's slot, or -1.
    Body,
    MaxForce,
    Anchor,
    Length = 6,
}

#[wasm_bindgen]
pub enum GuardRecord {
    Position = 0,
    Quaternion = 3,
    Velocity = 7,
    AngularVelocity = 10,
    Radius = 13,
    HalfLength,
    Length,
}

/// The lists of `Bundles`.
#[wasm_bindgen]
pub enum BundleKind {
    Edges,
    Hinges,
    Cells,
    Tethers,
}
