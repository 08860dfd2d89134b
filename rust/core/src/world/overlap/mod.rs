//! Depenetration: dynamic bodies that start inside each other.
//!
//! A single overlap is resolved by its contact, at the push-out speed. Several overlaps can conflict: along a line of
//! bodies their speeds add up, and the parts of interlocked compounds push against each other, which levers the bodies
//! away. So each *clump* (connected set) of overlapping bodies is given one motion that suits all of its contacts, a
//! uniform expansion about its centre of mass:
//!
//! ```text
//! vᵢ = H (xᵢ − x̄),    H = push-out speed / (2 max |xᵢ − x̄|)
//! ```
//!
//! Each contact's target separation speed is the one that the expansion gives it, `H n · (x_b − x_a)`. The solver finds
//! the least change of velocity that meets those targets, so it adds no more energy than the expansion has. All the
//! impulses still come from contacts, and so conserve momentum.
//!
//! Bodies are *tangled* if their contact normals do not lead apart. They are pushed along the line between their
//! centres instead, and may pass through each other.

mod crowd;
mod scenery;

pub(super) use crowd::CrowdFilter;

use super::{BodyId, World};
use crate::broad::{key_of, pair_of};
use crate::contact::{Contact, InitialOverlap};
use crate::math::{DVec3, Vec3A, max, min};
use crate::solver::{Constraint, Manifold};
use crate::state;
use crate::storage::{ColliderId, ContactId, Id};

/// A body with this many overlaps is in a crowd.
const CROWDED: u32 = 8;

/// The slowest that an overlap in a clump is pushed out, as a share of the push-out speed.
const MIN_PUSH_SHARE: f32 = 0.12;

/// A clump of more bodies than this expands faster, by the square root of the ratio. Spread over the ground, such a
/// clump is wider by that factor, and so takes the same time to separate.
const LARGE_CLUMP: f32 = 16.0;

/// Two contacts whose normals have a cosine below this (107°) push against each other.
const OPPOSED_COSINE: f32 = -0.3;

/// When two centres are nearer than this share of the smaller body's size, the direction of least penetration is
/// arbitrary.
const CONCENTRIC: f32 = 0.4;

/// How far apart a hash sets centres that coincide, as a share of their bodies' size.
const TIE_BREAK: f32 = 1e-3;

/// What a world remembers of overlaps from one step to the next.
#[derive(Default)]
pub(super) struct Overlaps {
    /// The bodies whose `overlap_count` or `is_tangled` is set.
    pub flagged: Vec<BodyId>,
    /// The bodies that have deferred pairs, in order.
    pub waiting: Vec<BodyId>,
}

state!(Overlaps { parts: [flagged, waiting] });

/// The sorted keys of the pairs of a body that straddles scenery and a piece of scenery near it. The scenery itself is
/// not flagged, because other islands rest on it too.
#[derive(Default)]
pub(super) struct Straddles(Vec<u64>);

/// The stage, with its working memory.
#[derive(Default)]
pub(super) struct Depenetration {
    /// The overlapping bodies, in the order of their first contacts.
    members: Vec<BodyId>,
    straddles: Straddles,
    /// The dynamic bodies of the contacts that are with scenery.
    in_scenery: Vec<u64>,
    /// A number for each body, all zero between uses.
    labels: Vec<u32>,
    keys: Vec<u64>,
    clumps: Vec<Clump>,
    manifolds: Vec<Manifold>,
}

/// A node of the union–find forest over the members. The totals are those of its clump if it is a root.
#[derive(Clone, Copy, Default)]
struct Clump {
    parent: usize,
    /// The member's index within its clump, counted from 1.
    rank: u32,
    contact_count: u32,
    member_count: u32,
    mass: f64,
    moment: DVec3,
    radius: f32,
}

/// SplitMix64's finaliser (Steele, Lea and Flood, 2014).
fn hash_bits(seed: u64) -> u64 {
    let mix = |bits: u64, shift: u32, factor: u64| (bits ^ bits >> shift).wrapping_mul(factor);
    mix(mix(mix(seed, 30, 0xbf58_476d_1ce4_e5b9), 27, 0x94d0_49bb_1331_11eb), 31, 1)
}

impl Depenetration {
    /// The root of a member's clump, found with path halving. A member's label is its index plus 1.
    fn clump_of(&mut self, body: BodyId) -> usize {
        let mut node = self.labels[body.index()] as usize - 1;
        while self.clumps[node].parent != node {
            self.clumps[node].parent = self.clumps[self.clumps[node].parent].parent;
            node = self.clumps[node].parent;
        }
        node
    }

    /// Sets the contacts of each clump to push it apart as a whole, and frees the bodies that straddle scenery.
    /// It takes the narrow phase's `contacts` with deep penetration.
    #[inline(never)]
    pub fn run(&mut self, world: &mut World, contacts: &mut Vec<u64>) -> &Straddles {
        for body in world.overlaps.flagged.drain(..) {
            let body = &mut world.bodies.records[body];
            (body.overlap_count, body.is_tangled) = (0, false);
        }
        self.straddles.0.clear();
        contacts.sort_unstable();
        contacts.retain(|&entry| {
            let contact = &world.contacts.records[ContactId(entry as u32)];
            let side = world.scenery_side(contact);
            self.in_scenery.extend(side.map(|side| u64::from(contact.bodies[1 - side].0)));
            side.is_none()
        });
        self.find_clumps(world, contacts);
        // Pairs are sorted by their labels, whose order is independent of other islands.
        let body_pairs = contacts.drain(..).map(|entry| world.contacts.records[ContactId(entry as u32)].bodies);
        self.keys.extend(body_pairs.map(|bodies| key_of(bodies.map(|body| self.labels[body.index()] - 1))));
        self.keys.sort_unstable();
        self.keys.dedup();
        while let Some(key) = self.keys.pop() {
            let places = pair_of(key).map(Id::index);
            let bodies = places.map(|place| self.members[place]);
            let between = self.distinct_center(world, places[1]) - self.distinct_center(world, places[0]);
            let root = self.clump_of(bodies[0]);
            world.follow_expansion(bodies, between.as_vec3a(), self.clumps[root], &mut self.manifolds);
        }
        self.members.iter().for_each(|body| self.labels[body.index()] = 0);
        self.clumps.clear();
        self.in_scenery.sort_unstable();
        self.in_scenery.dedup();
        while let Some(body) = self.in_scenery.pop() {
            world.free_from_scenery(BodyId(body as u32), self);
        }
        self.straddles.0.sort_unstable();
        world.overlaps.flagged.append(&mut self.members);
        &self.straddles
    }

    fn find_clumps(&mut self, world: &mut World, contacts: &[u64]) {
        debug_assert!(self.labels.iter().all(|&label| label == 0), "the last step left its labels behind");
        self.labels.resize(world.bodies.records.slots().len(), 0);
        for &entry in contacts {
            let bodies = world.contacts.records[ContactId(entry as u32)].bodies;
            for body in bodies {
                world.bodies.records[body].overlap_count += 1;
                if self.labels[body.index()] == 0 {
                    self.clumps.push(Clump { parent: self.members.len(), ..Clump::default() });
                    self.members.push(body);
                    self.labels[body.index()] = self.members.len() as u32;
                }
            }
            let [a, b] = bodies.map(|body| self.clump_of(body));
            self.clumps[b].parent = a;
            self.clumps[a].contact_count += 1 + if a == b { 0 } else { self.clumps[b].contact_count };
        }
        for index in 0..self.members.len() {
            let (body, root) = (self.members[index], self.clump_of(self.members[index]));
            let mass = f64::from(world.bodies.records[body].inertia.inverse_mass).recip();
            self.clumps[root].member_count += 1;
            self.clumps[index].rank = self.clumps[root].member_count;
            let center = self.distinct_center(world, index);
            self.clumps[root].mass += mass;
            self.clumps[root].moment += center * mass;
        }
        for index in 0..self.members.len() {
            let (root, center) = (self.clump_of(self.members[index]), self.distinct_center(world, index));
            let clump = &mut self.clumps[root];
            clump.radius = max(clump.radius, center.distance(clump.moment / clump.mass) as f32);
        }
    }

    /// A member's centre of mass, shifted by a hash of its rank just far enough to tell it from others at the same point.
    fn distinct_center(&self, world: &World, place: usize) -> DVec3 {
        let body = self.members[place];
        let [x, y, z, ..] = hash_bits(self.clumps[place].rank.into()).to_le_bytes().map(f32::from);
        let shift = (Vec3A::new(x, y, z) / 255.0 - 0.5) * TIE_BREAK * world.bodies.records[body].size();
        world.bodies.motions[body].center() + shift.as_dvec3()
    }
}

impl Straddles {
    /// Whether two colliders' bodies started so tangled that they may have to pass through each other to part.
    pub fn may_be_tangled(&self, world: &World, pair: [ColliderId; 2]) -> bool {
        let bodies = pair.map(|id| world.collider_body(id));
        bodies.iter().all(|&body| world.bodies.records[body].is_tangled)
            || self.0.binary_search(&key_of(bodies)).is_ok()
    }
}

impl World {
    /// Sets the contacts between two bodies of a clump to separate at the speed that its expansion gives them.
    fn follow_expansion(
        &mut self,
        bodies: [BodyId; 2],
        between: Vec3A,
        clump: Clump,
        new_manifolds: &mut Vec<Manifold>,
    ) {
        let [a, b] = bodies.map(|body| &self.bodies.records[body]);
        // The normals between concentric shapes, or between a few bodies of a crowd, do not point the way out.
        let is_crowded = a.overlap_count.min(b.overlap_count) >= CROWDED;
        let is_concentric = clump.contact_count > 1 && between.length() < CONCENTRIC * min(a.size(), b.size());
        let is_tangled = is_crowded || is_concentric || self.is_wedged(bodies);
        if clump.contact_count == 1 && !is_tangled {
            return;
        }
        bodies.iter().for_each(|&body| self.bodies.records[body].is_tangled |= is_tangled);
        let speed_scale = max(1.0, (clump.member_count as f32 / LARGE_CLUMP).sqrt());
        let mut cursor = self.contacts.adjacency.shorter_cursor(bodies);
        while let Some((id, _)) = cursor.next(&self.contacts.adjacency) {
            let contact = &self.contacts.records[id];
            if !(contact.bodies.iter().all(|body| bodies.contains(body)) && (is_tangled || contact.overlap.exists())) {
                continue;
            }
            for &manifold in self.contacts.manifolds_of(contact) {
                let outward = if manifold.bodies == bodies { between } else { -between };
                let mut manifold = if is_tangled { manifold.through_centers(outward) } else { manifold };
                let share = speed_scale * max(manifold.normal.dot(outward) / (2.0 * clump.radius), MIN_PUSH_SHARE);
                manifold.push_share = (share * f32::from(u8::MAX)) as u8;
                // `set_manifolds` carries the old manifold's impulses over, so they must not be counted twice.
                manifold.scale_impulses(0.0);
                new_manifolds.push(manifold);
            }
            self.contacts.set_manifolds(id, new_manifolds, self.is_awake(bodies[0]) || self.is_awake(bodies[1]));
            if is_tangled {
                self.contacts.records[id].overlap = InitialOverlap::TANGLED;
            }
            self.contacts.invalidate(id);
            new_manifolds.clear();
        }
    }

    /// Whether two bodies are already tangled, or another of their contacts opposes the normal of an overlap between
    /// them.
    fn is_wedged(&self, bodies: [BodyId; 2]) -> bool {
        let contacts = || self.contacts.adjacency.between(bodies).map(|id| &self.contacts.records[id]);
        let normals = |only_deep: bool| {
            let chosen = contacts().filter(move |contact| contact.overlap.exists() || !only_deep);
            let manifolds = chosen.flat_map(|contact| self.contacts.manifolds_of(contact));
            manifolds.map(|manifold| if manifold.bodies == bodies { manifold.normal } else { -manifold.normal })
        };
        // Two convex shapes that are almost clear have a true normal again, and would take long to slide apart.
        let is_almost_clear = |contact: &Contact| {
            let margin = self.scene().tolerance(contact.colliders).margin;
            contact.bodies.iter().all(|&body| self.bodies.censuses[body].colliders == 1)
                && self.contacts.manifolds_of(contact).all(|manifold| manifold.separations.min_element() > -margin)
        };
        contacts().any(|contact| contact.overlap == InitialOverlap::TANGLED && !is_almost_clear(contact))
            || normals(true).any(|way_out| normals(false).any(|normal| normal.dot(way_out) < OPPOSED_COSINE))
    }
}
