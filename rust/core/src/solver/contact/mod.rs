//! The contact solver: one bundle type, specialised by point count and by whether the partner is static.

mod bundle;
mod friction;
mod impact;
mod manifold;
mod normal;
mod tip;
mod transfer;
mod turning;

use bundle::Bundle;
use impact::Elastic;
pub use impact::{Impact, Targets};
pub use manifold::{Coefficients, MAX_POINTS, Manifold};
use tip::Tips;
use turning::Turning;

use super::lanes::Slots;
use super::schedule::{Block, Bundled, Moment, Preparation, first_bundles};
use super::softness::Softness;
use super::{Entry, Pass, SolverBodies, Substep};
use crate::body::Displacement;
use crate::math::Lanes;
use crate::tolerance::CONTACT;

/// Some bundles of one specialisation.
#[derive(Default)]
struct ContactBlock<const POINTS: usize, const MOVING: usize> {
    bundles: Vec<Bundle<POINTS, MOVING>>,
    /// How many of them are in use.
    count: usize,
    /// One for each bundle that may bounce.
    elastic: Vec<Elastic>,
    /// The bundles whose ground turns.
    turning: Vec<Turning>,
    /// The bundles that tops stand on.
    tips: Vec<Tips>,
}

impl<const POINTS: usize, const MOVING: usize> Block<Manifold> for ContactBlock<POINTS, MOVING> {
    fn prepare(&mut self, manifolds: &[&Manifold], entries: &[Entry], preparation: &Preparation) {
        let &Preparation { solver, width, .. } = preparation;
        self.count = manifolds.len().div_ceil(width);
        self.elastic.clear();
        self.turning.clear();
        self.tips.clear();
        let bundles = first_bundles(&mut self.bundles, self.count);
        let parts = manifolds.chunks(width).zip(entries.chunks(width));
        for (index, (bundle, (manifolds, entries))) in bundles.iter_mut().zip(parts).enumerate() {
            let restitution = bundle.prepare(manifolds, entries, preparation);
            if bundle.is_elastic.any() {
                let sides = [Slots::of(entries, 0), Slots::of(entries, 1)];
                self.elastic.push(Elastic::new(index, sides, bundle.normal, restitution, solver));
            }
            if MOVING > 0 && manifolds.iter().any(|manifold| manifold.is_turning) {
                self.turning.push(Turning::new(index, manifolds, preparation.bodies));
            }
            if Bundle::<POINTS, MOVING>::MAY_HAVE_TIPS && manifolds.iter().any(|manifold| manifold.is_tip) {
                self.tips.push(Tips::new(index, manifolds, bundle));
            }
        }
    }

    fn sweep(&mut self, pass: Pass, moment @ &Moment { velocities, displacements, .. }: &Moment, &substep: &Substep) {
        if MOVING > 0 && matches!(pass, Pass::Push | Pass::ColdStart) {
            for turning in &self.turning {
                turning.steer(&mut self.bundles[turning.index], moment, substep.h, pass == Pass::Push);
            }
        }
        if Bundle::<POINTS, MOVING>::MAY_HAVE_TIPS && matches!(pass, Pass::Push | Pass::ColdStart) {
            for tips in &self.tips {
                tips.follow(&mut self.bundles[tips.index], moment, substep.h, pass == Pass::Push);
            }
        }
        let bundles = &mut self.bundles[..self.count];
        let softness = || substep.softness(substep.response.contact.for_contact(MOVING == 0));
        match pass {
            Pass::WarmStart => bundles.iter_mut().for_each(|bundle| bundle.warm_start(velocities)),
            Pass::ColdStart => {
                bundles.iter_mut().for_each(|bundle| bundle.cold_start(displacements, softness(), substep))
            }
            Pass::Hold | Pass::Push | Pass::Project => {
                let softness = if pass == Pass::Hold { Softness::RIGID } else { softness() };
                let elastic = if pass == Pass::Hold { &mut self.elastic[..] } else { &mut [] };
                elastic.iter_mut().for_each(|elastic| elastic.hide(&mut bundles[elastic.bundle].points));
                bundles.iter_mut().for_each(|bundle| bundle.push(velocities, softness, substep));
                elastic.iter().for_each(|elastic| elastic.reveal(&mut bundles[elastic.bundle].points));
                if pass == Pass::Project {
                    bundles.iter_mut().for_each(|bundle| bundle.stick(velocities, softness));
                }
            }
            Pass::Relax | Pass::Settle => {
                bundles
                    .iter_mut()
                    .for_each(|bundle| bundle.relax(velocities, displacements, substep, pass == Pass::Settle));
            }
            Pass::CarryAnchors => bundles.iter_mut().for_each(|bundle| bundle.carry_anchors(displacements)),
        }
    }

    fn select(&self, bodies: &SolverBodies, substep: &Substep, impacts: &mut Vec<Impact>) {
        self.elastic.iter().for_each(|elastic| elastic.select(&self.bundles[elastic.bundle], bodies, substep, impacts));
    }

    fn add_blows(&mut self, bundle: usize, impulses: [Lanes; MAX_POINTS]) {
        self.bundles[bundle].points.iter_mut().zip(impulses).for_each(|(point, impulse)| point.step_impulse += impulse);
    }

    fn store(&mut self, manifolds: &mut [&mut Manifold], width: usize, substep: &Substep) {
        // Contacts that were softened on purpose do not ask for substeps to make up for it.
        let sag = substep.sag(CONTACT.for_contact(MOVING == 0));
        for (bundle, manifolds) in self.bundles.iter().zip(manifolds.chunks_mut(width)) {
            bundle.store(manifolds, substep.demand(bundle.strain(sag), bundle.demand));
        }
    }
}

impl Bundled for Manifold {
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
