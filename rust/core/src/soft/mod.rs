//! Cloth, ropes and soft bodies: particles and constraints, solved by XPBD in small steps (Macklin et al., "Small Steps in
//! Physics Simulation", 2019).
//!
//! They take their step just before the world's, against copies of the bodies near them. Those bodies are then given the
//! impulses that their copies took. In the world each has a kinematic body at its centre of mass, with a mesh of its surface
//! for queries and sensors. Particles are measured from that body's position, along the world's axes.

mod chain;
mod constraints;
mod contact;
mod detection;
mod forces;
mod mutual;
mod obstacles;
mod particles;
mod pins;
mod rigid;
mod sleep;
mod step;
mod supports;
mod surface;

pub use constraints::Bundles;
pub use obstacles::Guard;
pub use particles::Particles;
pub use pins::Pin;
pub use step::Stepper;

use crate::math::{DVec3, Vec3A, Vec4};
use crate::storage::{BodyId, ColliderId};

/// All that may be set anew for each step.
#[derive(Clone, Copy, Default)]
pub struct Properties {
    /// How far its particles keep from other things, in metres.
    pub thickness: f32,
    /// The usual distance between neighbouring particles, in metres.
    pub spacing: f32,
    /// The fewest substeps that it takes in a second.
    pub substep_rate: f32,
    /// The rate at which all of its motion decays, per second.
    pub damping: f32,
    /// The rate at which its motion decays toward that of a rigid body.
    pub internal_damping: f32,
    /// Half the air's density, times its coefficient of drag, in kg/m³.
    pub drag: f32,
    /// How much the wind varies, as a share of its speed.
    pub gustiness: f32,
    /// The volume that its surface keeps, in m³, or zero for none.
    pub volume: f32,
    /// If it is a chain, the compliance of each segment, in m/N.
    pub compliance: f32,
    /// The velocity of the air. While that is zero there is no air.
    pub wind: Vec3A,
    /// Whether it collides with itself, and with the others that do so.
    pub has_soft_contacts: bool,
    /// A body that it passes through, as its guards stand in for that.
    pub wearer: Option<BodyId>,
}

/// All that a step leaves for the next, besides the particles.
#[derive(Clone, Copy, Default)]
pub struct Memory {
    /// The substeps that its loads have called for.
    pub substeps: u32,
    /// For how many seconds half as many would have done.
    pub easy_time: f32,
    /// For how many seconds it has been still.
    pub still_time: f32,
    /// While it sleeps, a hash of all that could disturb it. Otherwise zero.
    pub surroundings: u32,
    /// How many of their own lengths the gusts have travelled.
    pub gust_travel: f32,
}

/// One cloth, rope or soft body.
pub struct Soft {
    /// Its body in the world.
    pub body: BodyId,
    /// The collider that has its surface, its filter and its friction.
    pub collider: ColliderId,
    /// Its settings.
    pub properties: Properties,
    /// What it remembers.
    pub memory: Memory,
    /// Where its particles are, and how they move.
    pub particles: Particles,
    /// Its constraints.
    pub bundles: Bundles,
    /// What holds it. A particle has one pin at most, besides those of limited force.
    pub pins: Vec<Pin>,
    /// The capsules that only it collides with.
    pub guards: Vec<Guard>,
    surface: surface::Surface,
    origin: DVec3,
    /// The rest is working memory for one step.
    pace: step::Pace,
    holds: Vec<pins::Hold>,
    contacts: detection::Contacts,
    chain: chain::Chain,
    /// The volume that it started the step with, and the one that it is to end it with.
    volumes: [f32; 2],
}

impl Soft {
    /// `rest` has each particle's position at rest, and its inverse mass. Without `triangles` it is a chain, whose particles
    /// are in order and evenly spaced.
    pub fn new(rest: &[[f32; 4]], triangles: &[[u32; 3]]) -> Self {
        let particles = Particles::new(rest.iter().map(|&particle| Vec4::from_array(particle)).collect());
        Self {
            body: BodyId::default(),
            collider: ColliderId::default(),
            properties: Properties::default(),
            memory: Memory::default(),
            surface: surface::Surface::new(&particles, triangles),
            particles,
            bundles: Bundles::default(),
            pins: Vec::new(),
            guards: Vec::new(),
            origin: DVec3::ZERO,
            pace: step::Pace::default(),
            holds: Vec::new(),
            contacts: detection::Contacts::default(),
            chain: chain::Chain::default(),
            volumes: [0.0; 2],
        }
    }

    /// Whether it is left out of steps until something disturbs it.
    pub fn is_sleeping(&self) -> bool {
        self.memory.surroundings != 0
    }
}
