//! The simulation's tuning constants. Lengths are in metres.

use crate::math::clamp;

/// A one-way collider stops what lies within this cosine (60°) of its direction.
pub const ONE_WAY_ALIGNMENT: f32 = 0.5;

/// The margin, as a share of a shape's outer radius, so that small shapes get no contacts far from their surface.
const MARGIN_SHARE: f32 = 0.2;

/// The [slop](Tolerance::slop), as a share of the margin: 1 mm at the most.
const SLOP_SHARE: f32 = 0.05;

/// The [precision](Tolerance::precision), as a share of the margin. It is well below the slop.
const PRECISION_SHARE: f32 = 0.001;

/// The [flush](Tolerance::flush) distance, as a share of the margin: 2 mm at the most.
const FLUSH_SHARE: f32 = 0.1;

/// The distances by which a pair of shapes is judged. They follow the smaller shape, so that a die and a
/// building both work.
#[derive(Clone, Copy, Debug)]
pub struct Tolerance {
    /// Surfaces nearer than this get a speculative contact before they touch. A contact is also reused until its bodies
    /// have moved this far, because no point that it left out can arrive sooner.
    pub margin: f32,
}

impl Tolerance {
    /// The least margin. It covers what gravity adds to a step's predicted motion.
    pub const MIN_MARGIN: f32 = 0.002;
    /// The greatest margin. More would fill piles with contacts that never push.
    const MAX_MARGIN: f32 = 0.02;

    /// The tolerance for a shape that fits in a ball of this radius.
    pub fn for_radius(outer_radius: f32) -> Self {
        Self { margin: clamp(MARGIN_SHARE * outer_radius, Self::MIN_MARGIN, Self::MAX_MARGIN) }
    }

    /// Differences in depth below this are not worth acting on.
    pub fn slop(self) -> f32 {
        SLOP_SHARE * self.margin
    }

    /// How closely iterative searches find a distance.
    pub fn precision(self) -> f32 {
        PRECISION_SHARE * self.margin
    }

    /// Surfaces whose heights differ by less than this count as one.
    pub fn flush(self) -> f32 {
        FLUSH_SHARE * self.margin
    }
}

/// A pair is swept when it moves more than this share of its smaller radius in a step. Below that, taking a
/// curved surface for its tangent plane is wrong by less than 3% of the radius.
pub const FAST_MOTION: f32 = 0.25;

/// A body that strays from its predicted path by more than this share of its inner radius is swept again after
/// the solver. It is also how deep that sweep lets it sink: short of its middle, so it comes out where it went in.
pub const SAFE_DEPTH: f32 = 0.5;

/// The period of a contact with a static body, as a share of the usual one, so that piles are not pressed into the
/// ground.
const STATIC_PERIOD_SHARE: f32 = 0.5;

/// The spring that stands in for a rigid constraint under the soft step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stiffness {
    /// How many substeps it would take to oscillate. Fewer is stiffer. Between two bodies that move, about 4.5 is the
    /// least: below it, one iteration lags a heavy load so far that stacks and chains oscillate ever more.
    pub substeps_per_period: f32,
    /// Above 1, so that an error closes without overshoot.
    pub damping_ratio: f32,
}

impl Stiffness {
    /// The stiffness of a contact, whose partner may be static.
    pub fn for_contact(self, is_static: bool) -> Self {
        Self {
            substeps_per_period: self.substeps_per_period * if is_static { STATIC_PERIOD_SHARE } else { 1.0 },
            ..self
        }
    }
}

/// For contacts between bodies that can move.
pub const CONTACT: Stiffness = Stiffness { substeps_per_period: 8.0, damping_ratio: 10.0 };

/// For the locks and limits of joints.
pub const JOINT: Stiffness = Stiffness { substeps_per_period: 6.0, damping_ratio: 5.0 };

/// The compliance of a row that is solved directly, as a share of its inverse effective mass. Less would turn the
/// rounding errors between redundant joints into large forces.
pub const DIRECT_COMPLIANCE: f32 = 1e-5;

/// The share of its error that a directly solved row takes out in a substep.
pub const DIRECT_CORRECTION: f32 = 0.5;

/// The penetration that a contact may have under load before it asks for more substeps, as a share of the thinner
/// body's inner radius.
pub const ALLOWED_SAG: f32 = 0.02;

/// The error allowed to a joint, as a share of the shorter lever arm, or of that body's inner radius if that is more.
pub const ALLOWED_GAP: f32 = 0.04;

/// The error allowed to a locked or limited angle, in radians.
pub const ALLOWED_BEND: f32 = 0.008;

/// The time in which a constraint's demand for substeps falls by a factor of e once its load is gone, in seconds.
pub const DEMAND_MEMORY: f32 = 0.15;

/// Replaces [`DEMAND_MEMORY`] where a load may oscillate on its joints. Each change of stiffness does work on the load,
/// so changes that followed the oscillation would amplify it.
pub const SPRUNG_MEMORY: f32 = 4.0;

/// An impact does not bounce if what presses the contact shut could give it that speed in this many seconds. Otherwise
/// nothing elastic would come to rest.
pub const SETTLING_TIME: f32 = 0.05;

/// No impact bounces below this speed, in m/s, so that reflections within a cluster come to an end.
pub const LEAST_BOUNCE: f32 = 0.005;

/// How many times an impact can be passed on in a substep. Any approach that remains is stopped inelastically.
pub const IMPACT_ROUNDS: usize = 64;

/// How many iterations share out the impulses of simultaneous impacts.
pub const IMPACT_ITERATIONS: usize = 6;

/// A contact point farther apart than this has not landed yet.
pub const LANDED_GAP: f32 = 0.001;

/// The most that a body turns in a substep, in radians.
pub const MAX_SUBSTEP_TURN: f32 = std::f32::consts::FRAC_PI_2;

/// The fastest that a joint's error is undone, in m/s or rad/s.
pub const MAX_JOINT_CORRECTION: f32 = 10.0;

/// The most that a drive's spring asks for in one substep, in metres or radians.
pub const MAX_DRIVE_CORRECTION: f32 = 0.1;

/// The swing of a lever arm in a substep, in radians, at which joints allow for half of the curve that its end follows.
pub const CURVE_FADE_TURN: f32 = 0.6;

/// Between these turns of either body in a substep, in radians, joints cease to allow for the curve, whose series is no
/// longer accurate.
pub const CURVE_TRUSTED_TURNS: [f32; 2] = [0.7, 1.2];

/// The most that a body whose spin is capped turns in a step, in radians.
pub const CAPPED_TURN: f32 = std::f32::consts::FRAC_PI_4;
