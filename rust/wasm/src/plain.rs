//! Cold data crosses as plain JavaScript objects.

use clatter_core::math::{DVec3, Vec3A};
use serde::Serialize;
use wasm_bindgen::JsValue;

/// What three.js calls a `Vector3Like`.
#[derive(Serialize)]
pub struct Vector {
    x: f64,
    y: f64,
    z: f64,
}

impl From<DVec3> for Vector {
    fn from(DVec3 { x, y, z }: DVec3) -> Self {
        Self { x, y, z }
    }
}

impl From<Vec3A> for Vector {
    fn from(vector: Vec3A) -> Self {
        vector.as_dvec3().into()
    }
}

/// Only maps and 64-bit integers can fail to convert, and nothing here has either.
pub fn to_object(value: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(value).unwrap_or_default()
}
