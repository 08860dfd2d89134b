//! Restitution within one substep: rounds of [reflection](Impact), and then the response of the *supports*, which are
//! the joints and the inelastic contacts.
//!
//! Reflection treats the bodies as free. If supports then hold a body back, the pair has parted too slowly, and the
//! shortfall gives its true effective mass. The impact impulses are scaled up to suit that mass, and the supports bear
//! them. One factor serves all the impacts of an island, so it only scales the energy that they add, which is never
//! above zero.

use std::cell::Cell;

use super::contact::{Impact, ImpactVelocities, Manifold};
use super::lanes::each_lane;
use super::schedule::Schedule;
use super::{SolverBodies, Substep};
use crate::body::Velocity;
use crate::math::{Lanes, clamp, max, min};
use crate::tolerance::{IMPACT_ITERATIONS, IMPACT_ROUNDS};

/// The most that supports can multiply an impact's impulse by.
const MOST_SCALE: f32 = 256.0;

/// The work `Σ λ · v` of one island's impact impulses λ at the opening speeds v, from which their scale is found.
#[derive(Clone, Copy, Default)]
struct ImpactWork {
    /// A sum that is being gathered. It has 64 bits, so that its order does not show.
    sum: f64,
    /// How much the impulses raised the work, on free bodies.
    free_gain: f32,
    /// The most that the impulses can raise the work without adding energy. Their friction may have raised it further.
    max_gain: f32,
    /// The work before the supports were last solved.
    last_work: f32,
    /// The best estimate of how much the impulses raise the work on supported bodies.
    supported_gain: f32,
    /// The multiple of the impulses that has been applied in all.
    scale: f32,
    /// The further multiple of the impulses that is to be applied now.
    extra_scale: f32,
}

/// Working memory for impacts.
#[derive(Default)]
pub struct Restitution {
    /// In the order in which they were reflected.
    impacts: Vec<Impact>,
    /// The velocities before the first impact.
    before: Vec<Velocity>,
    /// By island.
    island_totals: Vec<ImpactWork>,
}

impl Restitution {
    /// Swaps the velocities from before the impacts with the free ones.
    pub fn swap_pre_impact_velocities(&mut self, bodies: &mut SolverBodies) {
        std::mem::swap(&mut self.before, &mut bodies.free_velocities);
    }

    /// Reflects the elastic contacts that are about to close, round by round. If supports are to be solved, `islands`
    /// gives the island of each slot.
    pub fn reflect(
        &mut self,
        contacts: &Schedule<Manifold>,
        bodies: &mut SolverBodies,
        substep: &Substep,
        islands: Option<&[u32]>,
    ) {
        islands.inspect(|_| self.before.clone_from(&bodies.velocities));
        self.impacts.clear();
        for _ in 0..IMPACT_ROUNDS {
            let first = self.impacts.len();
            contacts.collect_impacts(bodies, substep, &mut self.impacts);
            if self.impacts.len() == first {
                break;
            }
            let (round, targets) = (&mut self.impacts[first..], impact_velocities(bodies));
            for _ in 0..IMPACT_ITERATIONS {
                round.iter_mut().for_each(|impact| impact.reflect(targets));
            }
            round.iter_mut().for_each(|impact| impact.solve_friction(targets));
        }
        islands.inspect(|islands| self.measure_free_gain(bodies, islands));
    }

    /// Whether this substep has no impact.
    pub fn is_empty(&self) -> bool {
        self.impacts.is_empty()
    }

    /// The slots of the bodies that its impacts are between.
    pub fn struck_slots(&self) -> impl Iterator<Item = u32> {
        self.impacts.iter().flat_map(Impact::struck_slots)
    }

    /// Records what the impact impulses did to free bodies.
    fn measure_free_gain(&mut self, bodies: &SolverBodies, islands: &[u32]) {
        self.island_totals.clear();
        let before = std::mem::take(&mut self.before);
        self.sum_by_island(islands, &|impact| impact.work(&before), &|totals, work| totals.last_work = work);
        self.sum_by_island(islands, &|impact| impact.work(&bodies.velocities), &|totals, work| {
            *totals = ImpactWork {
                free_gain: work - totals.last_work,
                max_gain: -2.0 * totals.last_work,
                last_work: work,
                scale: 1.0,
                ..ImpactWork::default()
            };
        });
        self.before = before;
    }

    /// After the first solve of the supports, applies a trial impulse wherever they seem to have absorbed some of the
    /// impact. They may only have been responding to another load.
    pub fn probe_supports(&mut self, bodies: &mut SolverBodies, islands: &[u32]) {
        self.sum_by_island(
            islands,
            &|impact| impact.work(&bodies.velocities) + impact.work_of_forces(),
            &|totals, work| {
                totals.supported_gain = totals.free_gain - (totals.last_work - work);
                totals.extra_scale = min(totals.needed_scale() - 1.0, 1.0);
            },
        );
        self.sum_by_island(islands, &|impact| impact.work(&bodies.velocities), &|totals, work| totals.last_work = work);
        self.apply_extra_impulses(bodies, islands);
    }

    /// After the second solve of the supports, makes up for as much as both solves agree that they absorb.
    pub fn compensate_supports(&mut self, bodies: &mut SolverBodies, islands: &[u32]) {
        self.sum_by_island(islands, &|impact| impact.work(&bodies.velocities), &|totals, work| {
            totals.supported_gain = max(totals.supported_gain, (work - totals.last_work) / totals.extra_scale);
            totals.scale = if totals.extra_scale > 0.0 { totals.needed_scale() } else { 1.0 };
            (totals.extra_scale, totals.last_work) = (totals.scale - 1.0 - totals.extra_scale, work);
        });
        self.apply_extra_impulses(bodies, islands);
    }

    /// After the third solve of the supports, takes back any excess. A support that a small impulse only unloads seems
    /// to absorb all of it, which overstates the scale.
    pub fn retract_excess(&mut self, bodies: &mut SolverBodies, islands: &[u32]) {
        self.sum_by_island(islands, &|impact| impact.work(&bodies.velocities), &|totals, work| {
            let applied_scale = totals.scale;
            if totals.extra_scale > 1.0 {
                totals.supported_gain = max(totals.supported_gain, (work - totals.last_work) / totals.extra_scale);
                totals.scale = totals.needed_scale();
            }
            totals.extra_scale = totals.scale - applied_scale;
        });
        self.apply_extra_impulses(bodies, islands);
    }

    /// Adds the impact impulses to their points' totals for the step.
    pub fn record_impulses(&self, contacts: &mut Schedule<Manifold>, islands: Option<&[u32]>) {
        for impact in &self.impacts {
            let scale =
                islands.map_or(Lanes::ONE, |islands| self.island_values(impact, islands, &|totals| totals.scale));
            contacts.add_impact_impulses(impact.place, impact.impulses().map(|impulse| impulse * scale));
        }
    }

    /// Sums a `measure` of the impacts by island, and passes each island's sum to `note`.
    #[inline(never)]
    fn sum_by_island(
        &mut self,
        islands: &[u32],
        measure: &dyn Fn(&Impact) -> Lanes,
        note: &dyn Fn(&mut ImpactWork, f32),
    ) {
        for impact in &self.impacts {
            for (island, work) in impact.owners().gather(islands).into_iter().zip(measure(impact).to_array()) {
                self.island_totals.resize(self.island_totals.len().max(island as usize + 1), ImpactWork::default());
                self.island_totals[island as usize].sum += f64::from(work);
            }
        }
        for totals in &mut self.island_totals {
            let work = std::mem::take(&mut totals.sum);
            note(totals, work as f32);
        }
    }

    fn apply_extra_impulses(&self, bodies: &mut SolverBodies, islands: &[u32]) {
        let targets = impact_velocities(bodies);
        self.impacts.iter().for_each(|impact| {
            impact.repeat(self.island_values(impact, islands, &|totals| totals.extra_scale), targets)
        });
    }

    #[inline(never)]
    fn island_values(&self, impact: &Impact, islands: &[u32], read: &dyn Fn(&ImpactWork) -> f32) -> Lanes {
        let islands = impact.owners().gather(islands);
        each_lane(|lane| read(&self.island_totals[islands[lane] as usize])).into()
    }
}

impl ImpactWork {
    /// The multiple of the impulses that parts supported bodies as fast as the impulses parted free ones.
    fn needed_scale(&self) -> f32 {
        let wanted = min(self.free_gain, self.max_gain);
        if wanted > 0.0 { wanted / clamp(self.supported_gain, wanted / MOST_SCALE, wanted) } else { 1.0 }
    }
}

fn impact_velocities(bodies: &mut SolverBodies) -> ImpactVelocities<'_> {
    [&mut bodies.velocities, &mut bodies.free_velocities].map(|it| Cell::from_mut(&mut it[..]).as_slice_of_cells())
}
