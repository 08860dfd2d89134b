//! What a joint measures, and its Jacobian: one form for each kind of joint.

use bytemuck::Zeroable;

use super::frames::Frames;
use super::matrix::{Column, Matrix, column};
use crate::math::{Lanes, QuatLanes, Vec3Lanes};
use crate::solver::lanes::{BodyPair, Side, Spatial};

/// Anchors nearer than this, in metres, give a distance joint no direction.
const LEAST_DISTANCE: f32 = 1e-6;

/// A rod or a rope counts as at least this long where its curvature is found, in metres.
const LEAST_CURVATURE_RADIUS: f32 = 0.01;

/// A set of `N` coordinates between two anchors. The first three, or fewer, are lengths.
pub trait Form<const N: usize>: Copy + Zeroable {
    /// Whether all its coordinates are locked at zero, so that it has no other rows.
    const IS_RIGID: bool = false;

    /// Takes in which coordinates are locked and the rotations of both frames at the start of the step, if it
    /// needs them.
    fn start(&mut self, _locks: &Column<N>, _frames: impl Fn() -> [QuatLanes; 2]) {}

    /// The coordinates, now that the bodies have turned by `turns` and the anchors are `separation` apart.
    /// The other methods then refer to this pose.
    fn measure(&mut self, turns: [QuatLanes; 2], separation: Vec3Lanes) -> Column<N>;

    /// The rate of each coordinate for a relative motion.
    fn project(&self, relative: Spatial) -> Column<N>;

    /// The impulse in the world for impulses on the coordinates.
    fn expand(&self, impulses: &Column<N>) -> (Vec3Lanes, Option<Vec3Lanes>);

    /// The change in each coordinate's rate from a unit impulse on each.
    fn fill_matrix(&self, pair: &BodyPair<1>, matrix: &mut Matrix<N>);

    /// What the turning of the form's own axes adds to the anchors' relative acceleration.
    fn coriolis_bias(&self, _velocity: Vec3Lanes, _base_spin: Vec3Lanes, _h: f32) -> Vec3Lanes {
        Vec3Lanes::ZERO
    }

    /// How a coordinate changes, in terms of the rates that [`Self::project`] gives.
    fn gradient(&self, axis: usize) -> Column<N> {
        column(|index| if index == axis { Lanes::ONE } else { Lanes::ZERO })
    }

    /// If the joint's force turns as one anchor moves sideways from the other: its direction times how sharply, in 1/m.
    fn curvature(&self) -> Vec3Lanes {
        Vec3Lanes::ZERO
    }

    /// Itself, if it measures rotation too.
    fn as_frames(&self) -> Option<&Frames> {
        None
    }
}

/// The distance between the anchors.
#[derive(Clone, Copy, Zeroable)]
pub struct Distance {
    direction: Vec3Lanes,
    length: Lanes,
}

impl Form<1> for Distance {
    fn curvature(&self) -> Vec3Lanes {
        self.direction * (1.0 / self.length.fast_max(Lanes::splat(LEAST_CURVATURE_RADIUS)))
    }

    #[inline(always)]
    fn measure(&mut self, _turns: [QuatLanes; 2], separation: Vec3Lanes) -> Column<1> {
        let length = separation.length();
        let down = Vec3Lanes { y: -Lanes::ONE, ..Vec3Lanes::ZERO };
        self.length = length.fast_max(Lanes::splat(LEAST_DISTANCE));
        self.direction = Vec3Lanes::select(length.simd_lt(self.length), down, separation * (1.0 / self.length));
        [length]
    }

    #[inline(always)]
    fn project(&self, relative: Spatial) -> Column<1> {
        [relative.linear.dot(self.direction)]
    }

    #[inline(always)]
    fn expand(&self, impulses: &Column<1>) -> (Vec3Lanes, Option<Vec3Lanes>) {
        (self.direction * impulses[0], None)
    }

    #[inline(always)]
    fn fill_matrix(&self, pair: &BodyPair<1>, matrix: &mut Matrix<1>) {
        matrix.0[0] = self.project(pair.response(self.direction));
    }

    #[inline(always)]
    fn coriolis_bias(&self, velocity: Vec3Lanes, _base_spin: Vec3Lanes, h: f32) -> Vec3Lanes {
        // The hypotenuse, not its parabola, which would be far out for a joint that is shorter than its travel in a
        // substep.
        let across = velocity.cross(self.direction);
        let squared = across.dot(across);
        self.direction * (2.0 * squared / (self.length + (self.length * self.length + squared * (h * h)).sqrt()))
    }
}

/// The offset between the anchors along the world's axes: a plain ball joint.
#[derive(Clone, Copy, Zeroable)]
pub struct Ball;

impl Form<3> for Ball {
    const IS_RIGID: bool = true;

    #[inline(always)]
    fn measure(&mut self, _turns: [QuatLanes; 2], separation: Vec3Lanes) -> Column<3> {
        separation.to_array()
    }

    #[inline(always)]
    fn project(&self, relative: Spatial) -> Column<3> {
        relative.linear.to_array()
    }

    #[inline(always)]
    fn expand(&self, &[x, y, z]: &Column<3>) -> (Vec3Lanes, Option<Vec3Lanes>) {
        (Vec3Lanes { x, y, z }, None)
    }

    /// `K = Σ (1/m − [r]× I⁻¹ [r]×)` over both sides.
    #[inline(always)]
    fn fill_matrix(&self, pair: &BodyPair<1>, matrix: &mut Matrix<3>) {
        let (a, b) = (swing_matrix(&pair.a[0]), swing_matrix(&pair.b));
        let (diagonal, mixed) = (a.0 + b.0 + pair.inverse_mass(), a.1 + b.1);
        matrix.0 = [[diagonal.x, mixed.z, mixed.y], [mixed.z, diagonal.y, mixed.x], [mixed.y, mixed.x, diagonal.z]];
    }
}

/// The diagonal and the mixed entries of `−[r]× I⁻¹ [r]×`.
#[inline(always)]
fn swing_matrix(side: &Side) -> (Vec3Lanes, Vec3Lanes) {
    let (Vec3Lanes { x, y, z }, (d, m)) = (side.arm, (side.inverse_inertia.diagonal, side.inverse_inertia.mixed));
    let (xx, yy, zz, yz, zx, xy) = (x * x, y * y, z * z, y * z, z * x, x * y);
    let diagonal = Vec3Lanes {
        x: d.y * zz + d.z * yy - (m.x + m.x) * yz,
        y: d.z * xx + d.x * zz - (m.y + m.y) * zx,
        z: d.x * yy + d.y * xx - (m.z + m.z) * xy,
    };
    let mixed = Vec3Lanes {
        x: m.y * xy + m.z * zx - m.x * xx - d.x * yz,
        y: m.z * yz + m.x * xy - m.y * yy - d.y * zx,
        z: m.x * zx + m.y * yz - m.z * zz - d.z * xy,
    };
    (diagonal, mixed)
}
