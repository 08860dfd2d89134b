//! Moving body data between the solver's arrays and SIMD lanes.

use std::cell::Cell;

use bytemuck::{Pod, Zeroable};

use super::schedule::Preparation;
use super::{Constraint, Entry};
use crate::body::{Bodies, Velocity};
use crate::math::{LANES, Lanes, SymmetricLanes, Vec3A, Vec3Lanes};

/// Calls `visit` for each lane, unrolled. `array::map` and `from_fn` are not reliably inlined.
#[inline(always)]
pub fn each_lane<T>(mut visit: impl FnMut(usize) -> T) -> [T; LANES] {
    [visit(0), visit(1), visit(2), visit(3)]
}

/// One over `value`, or zero where that is not positive: a row that nothing can move gets no impulse.
#[inline(always)]
pub fn invert_or_zero(value: Lanes) -> Lanes {
    value.simd_gt(Lanes::splat(f32::MIN_POSITIVE)) & (1.0 / value)
}

/// Reads a velocity from an array that is either plain or being written to.
pub trait ReadVelocity {
    fn read(&self) -> Velocity;
}

impl ReadVelocity for Velocity {
    #[inline(always)]
    fn read(&self) -> Velocity {
        *self
    }
}

impl ReadVelocity for Cell<Velocity> {
    #[inline(always)]
    fn read(&self) -> Velocity {
        self.get()
    }
}

/// The solver slots of four bodies.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct BodySlots(pub [u32; LANES]);

impl BodySlots {
    /// One side of up to four constraints.
    #[inline(always)]
    pub fn of(entries: &[Entry], side: usize) -> Self {
        Self(each_lane(|lane| entries.get(lane).map_or(Bodies::RESTING_SLOT, |entry| entry.bodies[side])))
    }

    /// Each body's entry in `values`.
    #[inline(always)]
    pub fn gather<T: Copy>(&self, values: &[T]) -> [T; LANES] {
        each_lane(|lane| values[self.0[lane] as usize])
    }

    /// Each body's entry among velocities or displacements.
    #[inline(always)]
    fn read(&self, values: &[impl ReadVelocity]) -> [Velocity; LANES] {
        each_lane(|lane| values[self.0[lane] as usize].read())
    }

    /// The angular part of each body's entry in `values`.
    #[inline(always)]
    pub fn angular(&self, values: &[impl ReadVelocity]) -> Vec3Lanes {
        Vec3Lanes::from_rows(each_lane(|lane| values[self.0[lane] as usize].read().angular))
    }
}

/// A linear and an angular vector in each lane: a velocity, a displacement or an impulse.
#[derive(Clone, Copy, Zeroable)]
pub struct Spatial {
    /// Along the world's axes.
    pub linear: Vec3Lanes,
    /// About the world's axes.
    pub angular: Vec3Lanes,
}

/// One side of four constraints: which bodies, and how they respond to impulses at the constraints' points.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Side {
    /// The bodies.
    pub slots: BodySlots,
    /// Where their velocities are written. Other threads may be reading a body that a constraint does not [move](Constraint::moves), so writes to such a
    /// body go to a sink.
    targets: BodySlots,
    /// From each centre of mass to the point.
    pub arm: Vec3Lanes,
    /// The inverse inertia tensors.
    pub inverse_inertia: SymmetricLanes,
    /// Kept as rows, like the velocities: both sides then share one transposition of the impulse.
    inverse_mass: [Vec3A; LANES],
}

impl Side {
    /// One side of up to four constraints, whose entries name their bodies.
    #[inline(always)]
    pub fn new<C: Constraint>(
        (constraints, entries): (&[&C], &[Entry]),
        side: usize,
        arm: Vec3Lanes,
        preparation: &Preparation,
    ) -> Self {
        let slots = BodySlots::of(entries, side);
        // A sleeping body that a lingering one leans on shares its slot with all the others that are not awake.
        let is_moved = |lane: usize| slots.0[lane] != Bodies::RESTING_SLOT && constraints[lane].moves()[side];
        let targets = BodySlots(each_lane(|lane| if is_moved(lane) { slots.0[lane] } else { preparation.sink }));
        let inverse_masses = slots.gather(&preparation.solver.inverse_masses);
        let inverse_inertia = SymmetricLanes::from_rows(each_lane(|lane| inverse_masses[lane].angular));
        let inverse_mass = each_lane(|lane| inverse_masses[lane].linear);
        debug_assert!(
            (0..LANES).all(|lane| is_moved(lane) || inverse_mass[lane] + inverse_masses[lane].angular.diagonal == Vec3A::ZERO),
            "a body that responds to impulses has not been claimed"
        );
        Self { slots, targets, arm, inverse_inertia, inverse_mass }
    }

    /// The lanes whose inertia depends on how they are turned. Locks are about the world's axes, and must not turn.
    #[inline(always)]
    pub fn inertia_turns(&self) -> Lanes {
        let Vec3Lanes { x, y, z } = self.inverse_inertia.diagonal;
        !self.inverse_inertia.is_isotropic() & x.fast_min(y).fast_min(z).simd_gt(Lanes::ZERO)
    }

    /// The inverse mass along each world axis.
    #[inline(always)]
    pub fn inverse_mass(&self) -> Vec3Lanes {
        Vec3Lanes::from_rows(self.inverse_mass)
    }
}

/// Both sides of four constraints. `MOVING` is 0 when the first side is static, which removes half the work.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct BodyPair<const MOVING: usize> {
    /// The first side, if it can move.
    pub a: [Side; MOVING],
    /// The second side.
    pub b: Side,
}

impl<const MOVING: usize> BodyPair<MOVING> {
    /// The motion of the second side's point against the first's, from velocities or displacements.
    #[inline(always)]
    pub fn relative(&self, values: &[impl ReadVelocity]) -> Spatial {
        let b = self.b.slots.read(values);
        let spin_b = Vec3Lanes::from_rows(each_lane(|lane| b[lane].angular));
        let swing_b = spin_b.cross(self.b.arm);
        let Some(side_a) = self.a.first() else {
            return Spatial {
                linear: Vec3Lanes::from_rows(each_lane(|lane| b[lane].linear)) + swing_b,
                angular: spin_b,
            };
        };
        let a = side_a.slots.read(values);
        let spin_a = Vec3Lanes::from_rows(each_lane(|lane| a[lane].angular));
        let linear = Vec3Lanes::from_rows(each_lane(|lane| b[lane].linear - a[lane].linear));
        Spatial { linear: linear + (swing_b - spin_a.cross(side_a.arm)), angular: spin_b - spin_a }
    }

    /// Applies `impulse` at the second side's point, along with any `angular` impulse, and the opposite to the first.
    #[inline(always)]
    pub fn apply(&self, velocities: &[Cell<Velocity>], impulse: Vec3Lanes, angular: Option<Vec3Lanes>) {
        self.apply_with_spins(velocities, impulse, self.spins(impulse, angular));
    }

    /// [`relative`](Self::relative) as a call, which keeps the download down where time matters little.
    #[inline(never)]
    pub fn relative_out_of_line(&self, values: &[impl ReadVelocity]) -> Spatial {
        self.relative(values)
    }

    /// [`apply`](Self::apply) as a call, for the same reason.
    #[inline(never)]
    pub fn apply_out_of_line(&self, velocities: &[Cell<Velocity>], impulse: Spatial) {
        self.apply(velocities, impulse.linear, Some(impulse.angular));
    }

    /// How much an impulse would change the spin of each side, if it were applied to that side as it is.
    #[inline(always)]
    pub fn spins(&self, impulse: Vec3Lanes, angular: Option<Vec3Lanes>) -> [Vec3Lanes; 2] {
        let spin = |side: &Side| {
            let moment = side.arm.cross(impulse);
            side.inverse_inertia * angular.map_or(moment, |angular| moment + angular)
        };
        [if MOVING > 0 { spin(&self.a[0]) } else { Vec3Lanes::ZERO }, spin(&self.b)]
    }

    /// Applies an impulse whose [`spins`](Self::spins) are known.
    #[inline(always)]
    pub fn apply_with_spins(&self, velocities: &[Cell<Velocity>], impulse: Vec3Lanes, spins: [Vec3Lanes; 2]) {
        let rows = impulse.to_rows();
        if let Some(a) = self.a.first() {
            let spins = spins[0].to_rows();
            for lane in 0..LANES {
                let velocity = &velocities[a.targets.0[lane] as usize];
                velocity
                    .set(velocity.get() - Velocity { linear: rows[lane] * a.inverse_mass[lane], angular: spins[lane] });
            }
        }
        let spins = spins[1].to_rows();
        for lane in 0..LANES {
            let velocity = &velocities[self.b.targets.0[lane] as usize];
            velocity.set(
                velocity.get() + Velocity { linear: rows[lane] * self.b.inverse_mass[lane], angular: spins[lane] },
            );
        }
    }

    /// The sum of both sides' inverse mass along each world axis.
    #[inline(always)]
    pub fn inverse_mass(&self) -> Vec3Lanes {
        self.a.first().map_or(self.b.inverse_mass(), |a| a.inverse_mass() + self.b.inverse_mass())
    }

    /// The sum of both sides' inverse inertia.
    #[inline(always)]
    pub fn inverse_inertia(&self) -> SymmetricLanes {
        self.a.first().map_or(self.b.inverse_inertia, |a| a.inverse_inertia + self.b.inverse_inertia)
    }

    /// The change in relative velocity from a unit impulse along `direction`.
    #[inline(always)]
    pub fn response(&self, direction: Vec3Lanes) -> Spatial {
        let mut angular = self.b.inverse_inertia * self.b.arm.cross(direction);
        let mut linear = direction.scale(self.inverse_mass()) + angular.cross(self.b.arm);
        if let Some(a) = self.a.first() {
            let spin = a.inverse_inertia * a.arm.cross(direction);
            angular += spin;
            linear += spin.cross(a.arm);
        }
        Spatial { linear, angular }
    }
}
