//! The narrow phase as a stage of the step. Most contacts keep their kind of manifold, and are renewed in place, in
//! parallel. Any change that reaches beyond the contact goes into a [`NarrowOutput`], which the world applies in order.

use std::hint::black_box;
use std::ops::Range;

use super::compound::{Member, Reduction, part_clearance};
use super::scene::{ColliderPair, Scene};
use super::{ActiveContact, Contact, Contacts, GroundSide, InitialOverlap};
use crate::body::{Bodies, Body, Path};
use crate::broad::{BroadPhase, ProxyId, key_of};
use crate::math::{LANES, Lanes, Vec3Lanes, Vec4, min, ordered_bits, set_bits, transpose};
use crate::narrow::{Axis, Slack, SweptPair, Workspace};
use crate::parallel::TaskPool;
use crate::shape::Shape;
use crate::solver::{Constraint, ConstraintSlot, Manifold};
use crate::storage::{BodyId, ContactId, Id, TrackedTable};
use crate::tolerance::{FAST_MOTION, SAFE_DEPTH, Tolerance};

/// A shape has sunk far when the overlap is more than this share of its inner radius.
const SUNK_DEPTH: f32 = 0.1;

/// A pair that overlaps by more than this share of the thinner shape's inner radius demands substeps, whatever its
/// load. The pair has turned too fast for its normal, and short substeps push it out before the next step adds more
/// error.
const DEEP_OVERLAP: f32 = 0.25;

/// The substeps per second that such a pair demands, for each inner radius of depth.
const DEMAND_PER_DEPTH: f32 = 4000.0;

/// How many active contacts a thread takes at a time, at least.
const CONTACTS_PER_PART: usize = 64;

/// At an impact, a patch counts as missed by the solver if it is deeper than this share of the impact's depth.
const MISSED_DEPTH: f32 = 0.5;

/// An initial overlap must shrink by this share of the slop in a step, or it has stalled.
const LEAST_SHRINKAGE: f32 = 0.1;

/// What evaluating one contact found.
#[derive(Clone)]
pub struct Outcome {
    /// The contact.
    pub id: ContactId,
    /// Its new slack.
    pub slack: Slack,
    /// Its new manifolds, as a range of the output's.
    pub manifolds: Range<usize>,
}

/// The results for a range of contacts.
#[derive(Default)]
pub struct NarrowOutput {
    /// The contacts that could not be renewed in place.
    pub outcomes: Vec<Outcome>,
    /// The manifolds of all the outcomes.
    pub manifolds: Vec<Manifold>,
    /// The contacts whose AABBs no longer overlap.
    pub parted: Vec<ContactId>,
    /// The keys of the pairs whose second shape is fast enough, or sunk far enough, to get through the first.
    pub guarded: Vec<u64>,
    /// Contacts with scenery that may turn out to be ghosts: the id in the low 32 bits, and the gap's ordered bits
    /// above.
    pub ghost_candidates: Vec<u64>,
    /// The contacts whose bodies started inside each other, and still are: the id in the low 32 bits, and the serial
    /// number above.
    pub overlaps: Vec<u64>,
    /// Anisotropic bodies with joints, and how far a fresh manifold is about to close on each.
    pub impacts: Vec<(BodyId, f32)>,
    /// The bodies that spin on their tips.
    pub tops: Vec<BodyId>,
    /// The bodies of those overlaps that are shrinking. They have no speed, but are not at rest.
    pub emerging: Vec<BodyId>,
    /// The bodies that are being lifted out of the ground.
    pub buried: Vec<BodyId>,
    /// The compound pairs that have a member that is due, perhaps more than once each.
    pub compound_pairs: Vec<u64>,
    pub(super) workspace: Workspace,
    pub(super) members: Vec<Member>,
    pub(super) reduction: Reduction,
}

impl Contacts {
    /// Accumulates the last step's motion in the active contacts from `start` on, and evaluates those whose slack would
    /// not last through the next step. Returns how many of `parts` hold output.
    #[expect(unsafe_code, reason = "each contact is in the active list once")]
    pub fn update(
        &mut self,
        start: usize,
        scene: Scene,
        broad: &BroadPhase,
        parts: &mut Vec<NarrowOutput>,
        tasks: TaskPool,
    ) -> usize {
        let (records, manifolds, adjacency) = (self.records.share(), self.manifolds.share(), &self.adjacency);
        let visit = |entry: &mut ActiveContact, output: &mut NarrowOutput| {
            // SAFETY: a contact is in the active list once, so only one thread visits it.
            let contact = unsafe { records.entry(entry.contact.index()) };
            if let Some(pair) = contact.pair {
                entry.slack = Slack::STALE;
                return output.compound_pairs.push(pair.0.into());
            }
            // SAFETY: a manifold belongs to one contact.
            let old = contact.is_touching().then(|| unsafe { manifolds.entry(contact.first_manifold) });
            let outcome = output.evaluate(entry.contact, contact, scene);
            let fresh = &mut output.manifolds[outcome.manifolds.clone()];
            if let Some(candidate) = ghost_candidate(entry.contact, contact, fresh, scene)
                && adjacency.has_several(contact.bodies[1])
            {
                output.ghost_candidates.push(candidate);
            }
            if renew(contact, old, fresh, scene.bodies) {
                entry.slack = outcome.slack;
                output.manifolds.truncate(outcome.manifolds.start);
            } else {
                output.outcomes.push(outcome);
            }
        };
        let used = tasks.scatter(&mut self.active.entries[start..], CONTACTS_PER_PART, parts, |_, active, output| {
            for active in active.chunks_mut(u64::BITS as usize) {
                let due = accumulate_all_motion(active, &scene.bodies.paths);
                // WebAssembly has no prefetch, but the cache misses of plain reads overlap if nothing waits for them.
                // SAFETY: as in `visit`.
                let contact = |place: usize| unsafe { &*records.entry(active[place].contact.index()) };
                black_box(set_bits(due).fold(0, |sum, place| sum ^ contact(place).bodies[0].0));
                let is_near =
                    |contact: &Contact| contact.pair.is_some() || broad.are_near(contact.colliders.map(ProxyId::from));
                let near = set_bits(due).fold(0, |near, place| near | u64::from(is_near(contact(place))) << place);
                black_box(set_bits(near).map(contact).fold(0.0, |sum, contact| {
                    // SAFETY: as in `visit`.
                    let old = contact.is_touching().then(|| unsafe { manifolds.entry(contact.first_manifold) });
                    sum + old.map_or(0.0, |old| old.prefetch()) + scene.prefetch(contact)
                }));
                output.parted.extend(set_bits(due ^ near).map(|place| active[place].contact));
                set_bits(near).for_each(|place| visit(&mut active[place], output));
            }
        });
        used.len()
    }

    /// Gives a contact further manifolds, for an impact that has gone `depth` deep at `time`.
    pub fn add_impact(
        &mut self,
        id: ContactId,
        pair: &ColliderPair,
        time: f32,
        depth: f32,
        scene: Scene,
        output: &mut NarrowOutput,
    ) {
        let NarrowOutput { workspace, manifolds, .. } = output;
        self.add_faces_as_occluders(id, depth, scene, workspace);
        pair.swept_pair.find_patches_from(time, workspace);
        let turn = pair.swept_pair.sweep.a.frame_at(time).rotation;
        for timed in &workspace.patches {
            let is_missed = timed.time > time || timed.patch.gap < -MISSED_DEPTH * depth;
            if is_missed && !self.records[id].is_passing && pair.blocks(turn * timed.patch.normal) {
                pair.add_manifolds(id, timed, scene.bodies, manifolds);
            }
        }
        if std::mem::take(&mut self.records[id].is_spare) {
            let mut own: Vec<_> = self.manifolds_of(&self.records[id]).copied().collect();
            own.iter_mut().for_each(|manifold| (manifold.next, manifold.is_solved) = (ConstraintSlot::NONE, false));
            self.set_manifolds(id, &mut own, true);
        }
        self.invalidate(id);
        let first = &mut self.records[id].first_manifold;
        for manifold in manifolds.drain(..) {
            // Whatever overlap the pair started with has its manifold already.
            let separations = manifold.separations.max(Vec4::ZERO);
            *first = self.manifolds.insert(Manifold { next: *first, separations, ..manifold }, true);
        }
    }
}

/// A contact's entry in [`NarrowOutput::ghost_candidates`], if it is with scenery and has `manifolds`.
#[inline]
pub(super) fn ghost_candidate(id: ContactId, contact: &Contact, manifolds: &[Manifold], scene: Scene) -> Option<u64> {
    let first = manifolds.first().filter(|_| !scene.bodies.records[contact.bodies[0]].is_dynamic())?;
    Some(u64::from(ordered_bits(first.separations.min_element())) << 32 | u64::from(id.0))
}

/// Takes a contact's `fresh` manifolds in, if that wakes nothing and moves nothing in the solver's graph.
#[inline]
pub(super) fn renew(contact: &Contact, old: Option<&mut Manifold>, fresh: &mut [Manifold], bodies: &Bodies) -> bool {
    let [a, b] = contact.bodies.map(|body| bodies.is_awake(body));
    match (old, fresh) {
        (None, []) => a || b,
        // A body that falls asleep takes its manifolds out of the solver, so neither of these needs waking.
        (Some(old), [fresh]) => (a || b) && contact.first_manifold.is_dormant() == contact.is_spare && old.renew(fresh),
        _ => false,
    }
}

/// The state of a contact's initial overlap, now that it has this `gap`.
#[inline]
fn next_overlap(contact: &Contact, last_axis: Axis, gap: f32, tolerance: Tolerance, scene: Scene) -> InitialOverlap {
    if gap >= -tolerance.flush() {
        return InitialOverlap::NONE;
    }
    let [a, b] = contact.bodies.map(|body| &scene.bodies.records[body]);
    let is_new = contact.is_new || a.is_displaced || b.is_displaced;
    if !(a.is_dynamic() && b.is_dynamic()) {
        // A body that is on its way out of others, or out of the next piece of scenery, may be pushed into this one.
        let is_emerging = |body: &Body| body.overlap_count > 0 || body.is_tangled;
        let is_inside = contact.overlap.exists() || is_new || is_emerging(a) || is_emerging(b);
        return if is_inside { contact.overlap.after_step(true) } else { InitialOverlap::NONE };
    }
    // Bodies that are on their way out of others may be pushed into each other.
    let spreads = a.overlap_count > 0 && b.overlap_count > 0;
    let shallow = scene.shallow_depth(contact.colliders);
    let is_inside = contact.overlap.exists() || spreads || is_new && gap < -shallow;
    // A shallow overlap always counts as shrinking, because the solver pushes it out only slowly.
    let has_shrunk = gap > min(last_axis.gap() + LEAST_SHRINKAGE * tolerance.slop(), -shallow);
    if is_inside { contact.overlap.after_step(has_shrunk) } else { InitialOverlap::NONE }
}

/// Takes the last step's motion off the slack of up to 64 active contacts, and returns a bit for each whose slack will
/// not last through the next step.
#[inline(never)]
fn accumulate_all_motion(active: &mut [ActiveContact], paths: &TrackedTable<BodyId, Path>) -> u64 {
    let (bundles, rest) = active.as_chunks_mut::<LANES>();
    let mut due = 0;
    if let Some(&first) = rest.first() {
        let mut padded = [first; LANES];
        padded[..rest.len()].copy_from_slice(rest);
        due = u64::from(accumulate_motion(&mut padded, paths) & ((1 << rest.len()) - 1));
        rest.copy_from_slice(&padded[..rest.len()]);
    }
    bundles.iter_mut().rev().fold(due, |due, bundle| due << LANES | u64::from(accumulate_motion(bundle, paths)))
}

/// Does that for four contacts, with no branch.
#[inline(always)]
fn accumulate_motion(active: &mut [ActiveContact; LANES], paths: &TrackedTable<BodyId, Path>) -> u32 {
    let (mut last, mut next, mut slacks) = ([Vec4::ZERO; LANES], [Vec4::ZERO; LANES], [Vec4::ZERO; LANES]);
    for (lane, entry) in active.iter().enumerate() {
        let (a, b) = (&paths[entry.bodies[0]], &paths[entry.bodies[1]]);
        (last[lane], next[lane]) = (a.last.relative(b.last), a.next.relative(b.next));
        slacks[lane] = Vec4::new(entry.slack.distance, entry.slack.translation_share, 0.0, 0.0);
    }
    let [distance, share, ..] = transpose(slacks);
    let motion = |[x, y, z, arcs]: [Lanes; 4]| Vec3Lanes { x, y, z }.length() * share.fast_min(Lanes::ONE) + arcs;
    let left = distance - motion(transpose(last));
    for (entry, left) in active.iter_mut().zip(left.to_array()) {
        entry.slack.distance = left;
    }
    left.simd_le(motion(transpose(next))).to_bitmask()
}

impl NarrowOutput {
    pub(super) fn evaluate(&mut self, id: ContactId, contact: &mut Contact, scene: Scene) -> Outcome {
        let mut pair = scene.predict(contact.colliders);
        if !contact.follow_ground(&mut pair.swept_pair, scene.bodies) {
            return self.no_manifolds(id, contact, Slack::STALE);
        }
        let pair = &pair;
        let last_axis = contact.axis;
        if let Some(slack) = self.stays_apart(contact, &pair.swept_pair) {
            return self.no_manifolds(id, contact, slack);
        }
        let mut slack = pair.swept_pair.find_patches(&mut contact.axis, &mut self.workspace);
        contact.is_passing = pair.is_one_way() && self.let_through(contact, pair);
        if !scene.tuning.is_speculative && !pair.swept_pair.is_fast() {
            let slop = pair.swept_pair.tolerance().slop();
            self.workspace.patches.retain(|timed| timed.patch.gap <= slop);
            slack = Slack::STALE;
        }
        let first = self.manifolds.len();
        for timed in &self.workspace.patches {
            pair.add_manifolds(id, timed, scene.bodies, &mut self.manifolds);
        }
        for manifold in &self.manifolds[first..] {
            let jointed =
                manifold.bodies.into_iter().filter(|&body| scene.bodies.records[body].is_jointed_and_anisotropic());
            jointed.for_each(|body| self.impacts.push((body, pair.closing(manifold, scene.bodies))));
            if manifold.is_tip {
                self.tops.push(manifold.bodies[1]);
                slack = Slack::STALE;
            }
        }
        // Sliding changes the lever arm on ground that can move, and the material on a mesh that has several. Where there is
        // no manifold, nothing tracks the gap.
        if slack.translation_share < 1.0
            && (self.manifolds.len() == first
                || !pair.colliders[0].shape.materials().is_empty()
                || scene.bodies.records[contact.bodies[0]].is_dynamic())
        {
            slack = if pair.swept_pair.is_fast() { Slack::STALE } else { Slack::of(slack.distance) };
        }
        let swept_pair = &pair.swept_pair;
        let gap = self.workspace.patches.iter().fold(f32::INFINITY, |least, timed| min(least, timed.patch.gap));
        let (tolerance, inner_radius) = (swept_pair.tolerance(), swept_pair.b.inner_radius());
        // A patch from several triangles has the gap of the first, which need not be the deepest.
        let points = self.manifolds[first..].iter().filter(|_| swept_pair.a.has_triangles());
        let deepest = points.fold(gap, |least, manifold| min(least, manifold.separations.min_element()));
        contact.overlap = next_overlap(contact, last_axis, deepest, tolerance, scene);
        (contact.is_new, contact.is_spare) = (false, false);
        if contact.overlap.exists() {
            self.overlaps.push(u64::from(contact.serial) << 32 | u64::from(id.0));
            if contact.axis.gap() > last_axis.gap() + LEAST_SHRINKAGE * tolerance.slop() {
                self.emerging.extend(contact.bodies);
            }
            if contact.ground_side == GroundSide::Buried {
                contact.lift(
                    &mut self.manifolds[first..],
                    -deepest,
                    tolerance.margin,
                    scene.tuning.push_speed,
                    scene.bodies,
                );
                self.buried.push(contact.bodies[1]);
            }
            slack = Slack::STALE;
        } else {
            let depth = -deepest
                / min(inner_radius, if swept_pair.a.is_convex() { swept_pair.a.inner_radius() } else { inner_radius });
            for manifold in self.manifolds[first..].iter_mut().filter(|_| depth > DEEP_OVERLAP) {
                manifold.demand = depth * DEMAND_PER_DEPTH;
            }
        }
        if swept_pair.is_thin()
            && (swept_pair.motion > FAST_MOTION * inner_radius
                || gap < -SUNK_DEPTH * inner_radius
                || self.workspace.is_sunken)
        {
            self.guarded.push(key_of(contact.colliders));
            // The pair needs no guard until its motion, plus the most that it can stray without being swept, could
            // carry the second shape's centre through the first.
            let room =
                if self.workspace.is_sunken { 0.0 } else { (1.0 - SAFE_DEPTH) * inner_radius + min(deepest, 0.0) };
            slack = if room > 0.0 { Slack::of(min(slack.distance, room)) } else { Slack::STALE };
        }
        if self.manifolds.len() > first {
            // A recycled lever arm would lag behind a body that rides on a turntable, and so drive the turntable round.
            let is_turntable = self.manifolds[first].is_turning && self.manifolds[first].is_mutual();
            let recycles = !is_turntable
                && contact.bodies.iter().all(|&body| scene.bodies.records[body].properties.recycles_contacts);
            slack.distance = min(slack.distance, if recycles { scene.tuning.recycle_distance } else { 0.0 });
        }
        Outcome { id, slack, manifolds: first..self.manifolds.len() }
    }

    /// If a quick test shows that a contact needs no manifolds in this step, how long that lasts.
    #[inline]
    fn stays_apart(&self, contact: &mut Contact, pair: &SweptPair) -> Option<Slack> {
        let is_apart = !contact.is_touching();
        match pair.a {
            Shape::Mesh(mesh) if is_apart => pair.stays_clear(mesh),
            _ if !pair.a.is_convex() || !self.workspace.occluders.is_empty() => None,
            // Compounds have many parts that are within the margin of each other, and few of them will touch.
            _ if contact.pair.is_some() && !pair.is_scenery => {
                pair.stays_apart(&mut contact.axis, part_clearance(pair.tolerance()), is_apart)
            }
            // A thin pair may need its guard, and an elastic one may be sent back together.
            _ if is_apart && contact.axis.gap() > 0.0 && !pair.is_thin() && !pair.is_elastic => {
                pair.stays_apart(&mut contact.axis, pair.tolerance().margin, false)
            }
            _ => None,
        }
    }

    /// The outcome for a contact whose colliders have been found not to touch.
    fn no_manifolds(&mut self, id: ContactId, contact: &mut Contact, slack: Slack) -> Outcome {
        (contact.is_new, contact.is_spare, contact.is_passing) = (false, false, false);
        contact.overlap = InitialOverlap::NONE;
        self.workspace.occluders.clear();
        self.workspace.neighbours.clear();
        Outcome { id, slack, manifolds: self.manifolds.len()..self.manifolds.len() }
    }

    /// Drops the patches that a one-way collider does not stop, and says whether that was all of them. A shape that
    /// has begun to pass through goes on until it is clear, or it would be thrown out once past the middle.
    fn let_through(&mut self, contact: &Contact, pair: &ColliderPair) -> bool {
        let (patches, swept_pair) = (&mut self.workspace.patches, &pair.swept_pair);
        let had_patches = !patches.is_empty();
        patches.retain(|timed| {
            let is_inside = contact.is_passing && timed.patch.gap < -swept_pair.tolerance().flush();
            !is_inside && pair.blocks(swept_pair.sweep.a.frame.rotation * timed.patch.normal)
        });
        had_patches && patches.is_empty()
    }
}
