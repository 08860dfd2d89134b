//! The impacts of one substep: rounds of reflection, and then the answer of the supports.
//!
//! Reflection takes the bodies for free. If joints or dead contacts then hold one back, the pair has parted too slowly,
//! and the shortfall tells its true effective mass. The blows are scaled up to suit that, and the supports bear them.
//! One factor serves all the blows of an island. It then scales the energy that they add, which is never above zero.

use std::cell::Cell;

use super::contact::{Impact, Manifold, Targets};
use super::lanes::each_lane;
use super::schedule::Schedule;
use super::{SolverBodies, Substep};
use crate::body::Velocity;
use crate::math::{Lanes, clamp, max, min};
use crate::tolerance::{IMPACT_ROUNDS, IMPACT_SWEEPS};

/// The most that supports can multiply a blow by.
const MOST_SUPPORT: f32 = 256.0;

/// The blows of one island, weighed by the work that they would do at the velocities of some moment.
#[derive(Clone, Copy, Default)]
struct Tally {
    /// A sum that is being gathered. It has 64 bits, so that its order does not show.
    work: f64,
    /// What the blows added to that work, on free bodies.
    free: f32,
    /// The most that they can add to it without adding energy. Their friction may have taken it further.
    elastic: f32,
    /// The work before the supports last answered.
    last: f32,
    /// What the blows add on supported bodies, as far as is known.
    supported: f32,
    /// How many times they have been struck in all.
    times: f32,
    /// How many times more they are to be struck now.
    more: f32,
}

/// Working memory for impacts.
#[derive(Default)]
pub struct Rebounds {
    /// In the order in which they were struck.
    impacts: Vec<Impact>,
    /// The velocities before the first.
    before: Vec<Velocity>,
    /// By island.
    tallies: Vec<Tally>,
}

impl Rebounds {
    /// Trades the velocities from before the impacts for the free ones.
    pub fn swap_unstruck(&mut self, bodies: &mut SolverBodies) {
        std::mem::swap(&mut self.before, &mut bodies.free_velocities);
    }

    /// Reflects the elastic contacts that are about to close, round by round. If supports are to answer, `islands` gives the
    /// island of each slot.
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
            contacts.select(bodies, substep, &mut self.impacts);
            if self.impacts.len() == first {
                break;
            }
            let (round, targets) = (&mut self.impacts[first..], targets(bodies));
            for _ in 0..IMPACT_SWEEPS {
                round.iter_mut().for_each(|impact| impact.reflect(targets));
            }
            round.iter_mut().for_each(|impact| impact.solve_friction(targets));
        }
        islands.inspect(|islands| self.release(bodies, islands));
    }

    /// Whether this substep has no impact.
    pub fn is_empty(&self) -> bool {
        self.impacts.is_empty()
    }

    /// Notes what the blows did to free bodies.
    fn release(&mut self, bodies: &SolverBodies, islands: &[u32]) {
        self.tallies.clear();
        let before = std::mem::take(&mut self.before);
        self.review(islands, &|impact| impact.work(&before), &|tally, work| tally.last = work);
        self.review(islands, &|impact| impact.work(&bodies.velocities), &|tally, work| {
            *tally = Tally {
                free: work - tally.last,
                elastic: -2.0 * tally.last,
                last: work,
                times: 1.0,
                ..Tally::default()
            };
        });
        self.before = before;
    }

    /// Once the supports have answered, strikes again wherever they seem to have taken something. They may only have been
    /// answering something else.
    pub fn probe(&mut self, bodies: &mut SolverBodies, islands: &[u32]) {
        self.review(islands, &|impact| impact.work(&bodies.velocities) + impact.work_of_forces(), &|tally, work| {
            tally.supported = tally.free - (tally.last - work);
            tally.more = min(tally.factor() - 1.0, 1.0);
        });
        self.review(islands, &|impact| impact.work(&bodies.velocities), &|tally, work| tally.last = work);
        self.strike(bodies, islands);
    }

    /// Once they have answered that too, makes up for what both answers agree that they take.
    pub fn restore(&mut self, bodies: &mut SolverBodies, islands: &[u32]) {
        self.review(islands, &|impact| impact.work(&bodies.velocities), &|tally, work| {
            tally.supported = max(tally.supported, (work - tally.last) / tally.more);
            tally.times = if tally.more > 0.0 { tally.factor() } else { 1.0 };
            (tally.more, tally.last) = (tally.times - 1.0 - tally.more, work);
        });
        self.strike(bodies, islands);
    }

    /// A support that a small blow only unloads seems to take all of it. Once they have answered the whole, this takes back what
    /// that misled it into.
    pub fn retract(&mut self, bodies: &mut SolverBodies, islands: &[u32]) {
        self.review(islands, &|impact| impact.work(&bodies.velocities), &|tally, work| {
            let struck = tally.times;
            if tally.more > 1.0 {
                tally.supported = max(tally.supported, (work - tally.last) / tally.more);
                tally.times = tally.factor();
            }
            tally.more = tally.times - struck;
        });
        self.strike(bodies, islands);
    }

    /// Adds the blows to what their points have borne in this step.
    pub fn report(&self, contacts: &mut Schedule<Manifold>, islands: Option<&[u32]>) {
        for impact in &self.impacts {
            let times = islands.map_or(Lanes::ONE, |islands| self.gather(impact, islands, &|tally| tally.times));
            contacts.add_impact_impulses(impact.place, impact.impulses().map(|impulse| impulse * times));
        }
    }

    /// Sums a `measure` of the impacts by island, and has each tally `note` its sum.
    #[inline(never)]
    fn review(&mut self, islands: &[u32], measure: &dyn Fn(&Impact) -> Lanes, note: &dyn Fn(&mut Tally, f32)) {
        for impact in &self.impacts {
            for (island, work) in impact.owners().gather(islands).into_iter().zip(measure(impact).to_array()) {
                self.tallies.resize(self.tallies.len().max(island as usize + 1), Tally::default());
                self.tallies[island as usize].work += f64::from(work);
            }
        }
        for tally in &mut self.tallies {
            let work = std::mem::take(&mut tally.work);
            note(tally, work as f32);
        }
    }

    fn strike(&self, bodies: &mut SolverBodies, islands: &[u32]) {
        let targets = targets(bodies);
        self.impacts
            .iter()
            .for_each(|impact| impact.repeat(self.gather(impact, islands, &|tally| tally.more), targets));
    }

    #[inline(never)]
    fn gather(&self, impact: &Impact, islands: &[u32], read: &dyn Fn(&Tally) -> f32) -> Lanes {
        let islands = impact.owners().gather(islands);
        each_lane(|lane| read(&self.tallies[islands[lane] as usize])).into()
    }
}

impl Tally {
    /// How many times the blows must be struck to part supported bodies as they parted free ones.
    fn factor(&self) -> f32 {
        let wanted = min(self.free, self.elastic);
        if wanted > 0.0 { wanted / clamp(self.supported, wanted / MOST_SUPPORT, wanted) } else { 1.0 }
    }
}

fn targets(bodies: &mut SolverBodies) -> Targets<'_> {
    [&mut bodies.velocities, &mut bodies.free_velocities].map(|it| Cell::from_mut(&mut it[..]).as_slice_of_cells())
}
