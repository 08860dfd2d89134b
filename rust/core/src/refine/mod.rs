//! Extra substeps for the islands that need them.
//!
//! A constraint gives under load by a distance that does not depend on the size of its bodies, and falls with the
//! square of the substep rate. That is nothing to a crate, and ruin to a stack of coins or a light body under a heavy
//! one. So each step is first solved as it stands. An island in which something gave too far for its size is then
//! solved again, from the same start, at a multiple of the substeps, and keeps that multiple while its load lasts.

mod tier;

use tier::Tier;

use crate::island::Network;
use crate::solver::{Conditions, Solver, Strain};
use crate::state;
use crate::storage::{BodyId, Id};

/// How many times an island's substeps can be doubled.
const MAX_DOUBLINGS: u8 = 4;

/// The most extra work in a step, counted in constraints that are solved for a step at the usual substeps. A small
/// world has time to spare; each constraint that a world has takes one off this, down to [`LEAST_BUDGET`].
const BUDGET: usize = 2048;

/// Enough for a chain or a stack, and only a few percent of the work in a world that is left with no more.
const LEAST_BUDGET: usize = 128;

/// A world with more constraints than [`BUDGET`] looks for strain only once in this many steps.
const BUSY_INTERVAL: u16 = 4;

/// The most constraints that an island may have, by how many doublings it needs. One contact that is a little
/// pinched does not justify doubling the work on a whole heap.
const WORTHWHILE_SIZE: [usize; MAX_DOUBLINGS as usize + 1] = [0, 48, 128, 256, 512];

/// For how many steps, at most, a doubling outlasts the load that needed it. Each change of stiffness does a little
/// work on the load, so changes that followed its swings would pump it up.
const HOLD: u16 = 120;

/// How much of that each step under load earns, so that a mere impact is soon forgotten.
const HOLD_EARNED: u16 = 4;

/// For how many steps an island that was too big is left alone, unless it comes to need more doublings.
const RESPITE: u32 = 120;

/// What is remembered of a body.
#[derive(Clone, Copy, Default)]
struct Memo {
    /// How many doublings it asks for. It keeps them while it sleeps.
    doublings: u8,
    /// The steps left until it asks for one fewer.
    hold: u16,
    /// The most that `hold` has been since it began to ask, which each lower number of doublings starts from.
    longest_hold: u16,
    is_asking: bool,
    /// The last step in which it was gathered into an island.
    gathered_at: u32,
    /// How many doublings its island got in that step.
    granted: u8,
    refusal: Refusal,
}

/// A finding that an island was too big for what it needed.
#[derive(Clone, Copy, Default)]
struct Refusal {
    expires_at: u32,
    doublings: u8,
}

impl Refusal {
    /// Whether it still stands against a request, which saves measuring the island again.
    fn covers(self, doublings: u8, step: u32) -> bool {
        step < self.expires_at && doublings <= self.doublings
    }
}

/// Chooses the islands and solves them.
#[derive(Default)]
pub struct Refiner {
    step: u32,
    memos: Vec<Memo>,
    /// The awake bodies that ask for doublings.
    asking: Vec<BodyId>,
    /// The dynamic bodies of the island that is being gathered.
    island: Vec<BodyId>,
    /// One for each number of doublings that has been needed so far, from none up.
    tiers: Vec<Tier>,
    /// Marks the bodies whose islands are being gathered to be solved once more.
    is_repeated: Vec<bool>,
    solver: Solver,
}

state!(Refiner { parts: [memos, asking], values: [step], scratch: [island, tiers, is_repeated, solver] });

impl Refiner {
    /// Copies out the islands that are to be solved again, the neediest first. Their constraints must still be as
    /// the step found them.
    pub fn select(&mut self, main: &mut Solver, network: &Network, conditions: Conditions) {
        self.step += 1;
        self.memos.resize(network.bodies.records.slots().len(), Memo::default());
        let usual_work = network.contacts.manifolds.active_count() + network.joints.links.active_count();
        let interval = if usual_work > BUDGET { BUSY_INTERVAL } else { 1 };
        if (self.step - 1).is_multiple_of(interval.into()) {
            main.inspect(conditions);
            for (index, strain) in main.bodies.strains.iter() {
                self.consider(network.bodies.awake()[index], strain, interval);
            }
        }
        self.age_requests(network);

        let mut budget = BUDGET.saturating_sub(usual_work).max(LEAST_BUDGET);
        for doublings in (1..=MAX_DOUBLINGS).rev() {
            for index in 0..self.asking.len() {
                let (body, limit) = (self.asking[index], WORTHWHILE_SIZE[usize::from(doublings)].min(budget / 2));
                let memo = self.memos[body.index()];
                if memo.doublings == doublings
                    && memo.gathered_at != self.step
                    && let Some(size) = self.gather(body, doublings, limit, network)
                {
                    let granted = usize::from(doublings).min((budget / size).ilog2() as usize);
                    budget -= size << granted;
                    self.island.iter().for_each(|body| self.memos[body.index()].granted = granted as u8);
                    self.copy_in(granted, network);
                }
            }
        }
    }

    fn copy_in(&mut self, doublings: usize, network: &Network) {
        self.tiers.resize_with(self.tiers.len().max(doublings + 1), Tier::default);
        self.tiers[doublings].copy_in(&self.island, network, 1 << doublings);
    }

    /// Solves the islands of `bodies` from the start of the step again, each with the substeps that it had, and
    /// replaces that list with all of their members.
    pub fn repeat(
        &mut self,
        bodies: &mut Vec<BodyId>,
        main: &mut Solver,
        network: &mut Network,
        conditions: Conditions,
    ) {
        let seed_count = bodies.len();
        self.is_repeated.resize(self.memos.len(), false);
        for seed in 0..seed_count {
            self.island.clear();
            let mut visit = |body: BodyId, island: &mut Vec<BodyId>| {
                island.extend((!std::mem::replace(&mut self.is_repeated[body.index()], true)).then_some(body));
            };
            visit(bodies[seed], &mut self.island);
            let (mut next, mut doublings) = (0, 0);
            while let Some(&body) = self.island.get(next) {
                let memo = self.memos[body.index()];
                doublings = doublings.max(if memo.gathered_at == self.step { memo.granted } else { 0 });
                let neighbours = network.neighbours(body).filter(|&other| network.is_simulated(other));
                neighbours.for_each(|other| visit(other, &mut self.island));
                next += 1;
            }
            self.copy_in(doublings.into(), network);
            bodies.extend_from_slice(&self.island);
        }
        bodies.drain(..seed_count);
        bodies.iter().for_each(|body| self.is_repeated[body.index()] = false);
        self.tiers.iter_mut().for_each(|tier| tier.rewind(main, network.bodies));
        self.solve(main, network, conditions);
    }

    /// A body asks for more substeps when its error is too large and its load explains that. It goes on asking while
    /// its load is more than half of what needs them.
    fn consider(&mut self, body: BodyId, Strain { load, error }: Strain, interval: u16) {
        let memo = &mut self.memos[body.index()];
        if memo.refusal.covers(MAX_DOUBLINGS, self.step) {
            return;
        }
        let doublings = (memo.doublings + doublings_for(error)).min(doublings_for(load)).max(memo.doublings);
        if doublings == 0 || memo.refusal.covers(doublings, self.step) {
            return;
        }
        if std::mem::replace(&mut memo.doublings, doublings) == 0 {
            (memo.hold, memo.longest_hold) = (0, 0);
        }
        if doublings_for(2.0 * load) >= doublings {
            memo.hold = HOLD.min(memo.hold + HOLD_EARNED * interval);
            memo.longest_hold = memo.longest_hold.max(memo.hold);
        }
        if !std::mem::replace(&mut memo.is_asking, true) {
            self.asking.push(body);
        }
    }

    fn age_requests(&mut self, network: &Network) {
        self.asking.retain(|&body| {
            let memo = &mut self.memos[body.index()];
            if memo.hold == 0 {
                memo.doublings = memo.doublings.saturating_sub(1);
                memo.hold = memo.longest_hold;
            }
            memo.hold = memo.hold.saturating_sub(1);
            memo.is_asking = memo.doublings > 0 && network.is_simulated(body);
            memo.is_asking
        });
    }

    /// Floods the island of `seed`, and returns how many constraints it has, unless that is more than `limit`.
    fn gather(&mut self, seed: BodyId, doublings: u8, limit: usize, network: &Network) -> Option<usize> {
        self.island.clear();
        self.island.push(seed);
        self.memos[seed.index()].gathered_at = self.step;
        let (mut next, mut size, mut refusal) = (0, 0, None);
        while next < self.island.len() && refusal.is_none() {
            let body = self.island[next];
            size += tier::manifolds_of(body, network).count() + tier::links_of(body, network).count();
            if size > limit {
                // Where the budget is what limits it, a greater need would change nothing.
                let doublings = if limit < WORTHWHILE_SIZE[usize::from(doublings)] { MAX_DOUBLINGS } else { doublings };
                refusal = Some(Refusal { expires_at: self.step + RESPITE, doublings });
            }
            for other in network.neighbours(body).filter(|&other| network.is_simulated(other)) {
                let memo = &mut self.memos[other.index()];
                if memo.refusal.covers(doublings, self.step) {
                    refusal = Some(memo.refusal);
                } else if std::mem::replace(&mut memo.gathered_at, self.step) != self.step {
                    self.island.push(other);
                }
            }
            next += 1;
        }
        if refusal.is_none() && size > 0 {
            return Some(size);
        }
        for body in &self.island {
            let memo = &mut self.memos[body.index()];
            (memo.doublings, memo.granted, memo.refusal) = (0, 0, refusal.unwrap_or_default());
        }
        None
    }

    /// Forgets what a body has borne.
    pub fn forget(&mut self, body: BodyId) {
        if let Some(memo) = self.memos.get_mut(body.index()) {
            *memo = Memo { is_asking: memo.is_asking, ..Memo::default() };
        }
    }

    /// Solves the selected islands, and puts the results in place of those that `main` has stored.
    pub fn solve(&mut self, main: &mut Solver, network: &mut Network, conditions: Conditions) {
        for (index, tier) in self.tiers.iter_mut().enumerate() {
            tier.solve(&mut self.solver, main, network, conditions, 1 << index);
        }
    }
}

/// How often the substeps must be doubled to bring a strain down to 1.
fn doublings_for(strain: f32) -> u8 {
    (0..MAX_DOUBLINGS).filter(|&doublings| strain > (1 << (2 * doublings)) as f32).count() as u8
}
