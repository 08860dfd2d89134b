//! What ts/concave/module.ts calls. It makes an instance for each model, and drops it with all its memory afterwards.

#![expect(unsafe_code, reason = "exports keep their names")]

use std::cell::RefCell;

use crate::DVec3;

thread_local! {
    static POSITIONS: RefCell<Vec<DVec3>> = const { RefCell::new(Vec::new()) };
    static TRIANGLES: RefCell<Vec<[u32; 3]>> = const { RefCell::new(Vec::new()) };
}

/// Where to write this many vertices.
#[unsafe(export_name = "reserveVertices")]
extern "C" fn reserve_vertices(count: usize) -> *mut DVec3 {
    POSITIONS.set(vec![DVec3::ZERO; count]);
    POSITIONS.with_borrow_mut(Vec::as_mut_ptr)
}

/// Where to write this many triangles.
#[unsafe(export_name = "reserveTriangles")]
extern "C" fn reserve_triangles(count: usize) -> *mut [u32; 3] {
    TRIANGLES.set(vec![[0; 3]; count]);
    TRIANGLES.with_borrow_mut(Vec::as_mut_ptr)
}

/// Decomposes what has been written, to the default tolerance if that is negative. The answer is the error and the
/// number of hulls, and then each hull's density scale, number of corners and corners. It is null if there is no area.
#[unsafe(export_name = "decomposeTriangles")]
extern "C" fn decompose_triangles(tolerance: f64, max_hulls: usize) -> *const f64 {
    let tolerance = (tolerance >= 0.0).then_some(tolerance);
    let Some(result) = crate::decompose(&POSITIONS.take(), &TRIANGLES.take(), tolerance, max_hulls) else {
        return std::ptr::null();
    };
    let mut answer = vec![result.error, result.hulls.len() as f64];
    for hull in &result.hulls {
        answer.extend([hull.density_scale, hull.corners.len() as f64]);
        answer.extend(hull.corners.iter().flat_map(DVec3::to_array));
    }
    answer.leak().as_ptr()
}
