//! The contact solver, by sequential impulses: one bundle type, specialised by point count and by whether the partner
//! is static.

mod bundle;
mod cache;
mod exchange;
mod friction;
mod impact;
mod manifold;
mod normal;
mod tip;
mod transfer;
mod turning;

use std::slice::Iter;

use bundle::Bundle;
use bytemuck::Zeroable;
use impact::ElasticState;
pub use impact::{Impact, ImpactVelocities};
pub use manifold::{Coefficients, MAX_POINTS, Manifold};
use normal::Point;
use tip::Tips;
use turning::Turning;

use super::direct::DirectSolver;
use super::lanes::BodySlots;
use super::schedule::{Block, BodyView, Bundled, Firsts, Preparation, first_bundles};
use super::softness::Softness;
use super::{Entry, Pass, Revision, SolverBodies, Substep};
use crate::body::{Displacement, Velocity};
use crate::math::{Lanes, Vec3Lanes, Vec4};
use crate::tolerance::CONTACT;

/// Some bundles of one specialisation.
#[derive(Default)]
struct ContactBlock<const POINTS: usize, const MOVING: usize> {
    bundles: Vec<Bundle<POINTS, MOVING>>,
    /// How many of them are in use.
    count: usize,
    /// The state of each bundle that may bounce.
    elastic: Vec<ElasticState>,
    /// The bundles whose ground turns.
    turning: Vec<Turning>,
    /// The bundles that tops stand on.
    tips: Vec<Tips>,
}

// The large methods are free functions, whose instances the build lays side by side, where gzip finds their likeness.
impl<const POINTS: usize, const MOVING: usize> Block<Manifold> for ContactBlock<POINTS, MOVING> {
    fn prepare(&mut self, manifolds: &[&Manifold], entries: &[Entry], preparation: &Preparation) {
        prepare(self, manifolds, entries, preparation);
    }

    fn iterate(&mut self, pass: Pass, view: &BodyView, substep: &Substep) {
        iterate(self, pass, view, substep);
    }

    fn collect_impacts(&self, bodies: &SolverBodies, substep: &Substep, impacts: &mut Vec<Impact>) {
        collect_impacts(self, bodies, substep, impacts);
    }

    fn add_impact_impulses(&mut self, bundle: usize, impulses: [Lanes; MAX_POINTS]) {
        self.bundles[bundle].points.iter_mut().zip(impulses).for_each(|(point, impulse)| point.step_impulse += impulse);
    }

    fn export(
        &mut self,
        pass: Pass,
        firsts: Firsts,
        velocities: &[Velocity],
        direct: &mut DirectSolver,
        substep: &Substep,
    ) {
        let softness = softness_in(pass, false, substep);
        let mut elastic = self.elastic.iter_mut().filter(|_| pass == Pass::Support).peekable();
        let mut wide = Bundle::zeroed();
        for (index, (bundle, first)) in self.bundles.iter().zip(firsts).enumerate().filter(|_| MOVING > 0) {
            bundle.widen(&mut wide);
            if let Some(elastic) = elastic.next_if(|elastic| elastic.bundle == index) {
                elastic.disable_unloaded(&mut wide.points);
            }
            direct.start_contact_bundle(first);
            wide.export(POINTS, (pass, softness), velocities, direct, *substep);
        }
    }

    fn import(&mut self, pass: Pass, changes: &mut Iter<Lanes>) {
        for bundle in self.bundles[..self.count].iter_mut().filter(|_| MOVING > 0) {
            exchange::import(&mut bundle.points, &mut bundle.friction, pass, changes);
        }
    }

    fn revise(&mut self, revision: &mut Revision) {
        for bundle in &mut self.bundles[..self.count] {
            revise(revision, &mut bundle.points, [&mut bundle.friction.impulse, &mut bundle.rolling.impulse]);
        }
    }

    fn store(&mut self, manifolds: &mut [&mut Manifold], width: usize, substep: &Substep) {
        store(self, manifolds, width, substep);
    }
}

#[inline(never)]
fn prepare<const POINTS: usize, const MOVING: usize>(
    block: &mut ContactBlock<POINTS, MOVING>,
    manifolds: &[&Manifold],
    entries: &[Entry],
    preparation: &Preparation,
) {
    let &Preparation { solver, width, .. } = preparation;
    block.count = manifolds.len().div_ceil(width);
    block.elastic.clear();
    block.turning.clear();
    block.tips.clear();
    let bundles = first_bundles(&mut block.bundles, block.count);
    let parts = manifolds.chunks(width).zip(entries.chunks(width));
    for (index, (bundle, (manifolds, entries))) in bundles.iter_mut().zip(parts).enumerate() {
        let restitution = bundle.prepare(manifolds, entries, preparation);
        if bundle.is_elastic.any() {
            let sides = [BodySlots::of(entries, 0), BodySlots::of(entries, 1)];
            block.elastic.push(ElasticState::new(index, sides, bundle.normal, restitution, solver));
        }
        if MOVING > 0 && manifolds.iter().any(|manifold| manifold.is_turning) {
            block.turning.push(Turning::new(index, manifolds, preparation.bodies));
        }
        if Bundle::<POINTS, MOVING>::MAY_HAVE_TIPS && manifolds.iter().any(|manifold| manifold.is_tip) {
            block.tips.push(Tips::new(index, manifolds, bundle));
        }
    }
}

#[inline(never)]
fn iterate<const POINTS: usize, const MOVING: usize>(
    block: &mut ContactBlock<POINTS, MOVING>,
    pass: Pass,
    view @ &BodyView { velocities, displacements, .. }: &BodyView,
    &substep: &Substep,
) {
    let is_start = matches!(pass, Pass::Push | Pass::ColdStart) && !substep.is_repeat;
    if MOVING > 0 && is_start {
        for turning in &block.turning {
            turning.set_surface_velocities(&mut block.bundles[turning.index], view, substep.h, pass == Pass::Push);
        }
    }
    if Bundle::<POINTS, MOVING>::MAY_HAVE_TIPS && is_start {
        for tips in &block.tips {
            tips.follow(&mut block.bundles[tips.index], view, substep.h, pass == Pass::Push);
        }
    }
    let bundles = &mut block.bundles[..block.count];
    let softness = || softness_in(pass, MOVING == 0, &substep);
    match pass {
        Pass::WarmStart => bundles.iter_mut().for_each(|bundle| bundle.warm_start(velocities)),
        Pass::ColdStart => bundles.iter_mut().for_each(|bundle| bundle.cold_start(displacements, softness(), substep)),
        Pass::Support | Pass::Push | Pass::Project => {
            let softness = softness();
            let elastic = if pass == Pass::Support { &mut block.elastic[..] } else { &mut [] };
            elastic.iter_mut().for_each(|elastic| elastic.disable_unloaded(&mut bundles[elastic.bundle].points));
            bundles.iter_mut().for_each(|bundle| bundle.push(velocities, softness, substep));
            elastic.iter().for_each(|elastic| elastic.restore_separations(&mut bundles[elastic.bundle].points));
            if pass == Pass::Project {
                bundles.iter_mut().for_each(|bundle| bundle.stick(velocities, softness));
            }
        }
        Pass::Relax | Pass::RelaxProjected => {
            if substep.is_repeat {
                bundles.iter_mut().for_each(|bundle| subtract_from_totals(&mut bundle.points));
            }
            bundles
                .iter_mut()
                .for_each(|bundle| bundle.relax(velocities, displacements, substep, pass == Pass::RelaxProjected));
        }
        Pass::CarryAnchors => bundles.iter_mut().for_each(|bundle| bundle.carry_anchors(displacements)),
    }
}

/// The softness of contacts in a pass.
#[inline(never)]
fn softness_in(pass: Pass, is_static: bool, substep: &Substep) -> Softness {
    // A rigid push that converged would throw a heavy body out, unless the next pass had the iterations to converge too.
    let is_rigid = pass == Pass::Support || pass == Pass::Project && substep.is_repeat && !substep.has_direct_contacts;
    if is_rigid { Softness::RIGID } else { substep.softness(substep.response.contact.for_contact(is_static)) }
}

#[inline(never)]
fn collect_impacts<const POINTS: usize, const MOVING: usize>(
    block: &ContactBlock<POINTS, MOVING>,
    bodies: &SolverBodies,
    substep: &Substep,
    impacts: &mut Vec<Impact>,
) {
    block
        .elastic
        .iter()
        .for_each(|elastic| elastic.collect_impacts(&block.bundles[elastic.bundle], bodies, substep, impacts));
}

#[inline(never)]
fn store<const POINTS: usize, const MOVING: usize>(
    block: &mut ContactBlock<POINTS, MOVING>,
    manifolds: &mut [&mut Manifold],
    width: usize,
    substep: &Substep,
) {
    // Contacts that were softened on purpose do not ask for substeps to make up for it.
    let sag = substep.sag(CONTACT.for_contact(MOVING == 0));
    for (bundle, manifolds) in block.bundles.iter().zip(manifolds.chunks_mut(width)) {
        bundle.store(manifolds, substep.demand(bundle.strain(sag), bundle.demand));
    }
}

/// Takes the points' impulses out of the step's totals, as a repeated pass adds them again.
#[inline(never)]
fn subtract_from_totals(points: &mut [Point]) {
    points.iter_mut().for_each(|point| point.step_impulse -= point.impulse);
}

#[inline(never)]
fn revise(revision: &mut Revision, points: &mut [Point], others: [&mut Vec3Lanes; 2]) {
    for point in points {
        if revision.reduction == 0.0 {
            revision.apply(&mut point.step_impulse);
        } else if !revision.is_counted {
            point.step_impulse += point.impulse * revision.reduction;
        }
        revision.apply(&mut point.impulse);
    }
    others.into_iter().for_each(|impulses| revision.apply_to_vectors(impulses));
}

impl Bundled for Manifold {
    #[inline(always)]
    fn is_loaded(&self) -> bool {
        self.step_impulses.cmpgt(Vec4::ZERO).any()
    }

    #[inline(always)]
    fn leave(&mut self, entry: &Entry, displacements: &[Displacement]) {
        if self.roundings != [0.0; 2] {
            self.turn_arms(entry.bodies.map(|slot| displacements[slot as usize].angular));
        }
    }

    fn block(kind: usize) -> Box<dyn Block<Self>> {
        match kind {
            0 => Box::<ContactBlock<1, 0>>::default(),
            1 => Box::<ContactBlock<1, 1>>::default(),
            2 => Box::<ContactBlock<2, 0>>::default(),
            3 => Box::<ContactBlock<2, 1>>::default(),
            4 => Box::<ContactBlock<4, 0>>::default(),
            _ => Box::<ContactBlock<4, 1>>::default(),
        }
    }
}
