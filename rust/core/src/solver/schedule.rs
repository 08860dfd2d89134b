//! The order in which one type of constraint is solved, whatever its specialised bundles are.

use std::cell::Cell;
use std::iter::StepBy;
use std::ops::Range;
use std::slice::Iter;

use arrayvec::ArrayVec;

use super::coloring::Color;
use super::contact::{Impact, MAX_POINTS};
use super::direct::DirectSolver;
use super::graph::{Constraint, SharedGraph};
use super::{Entry, Pass, Revision, SolverBodies, Substep};
use crate::body::{Bodies, Displacement, Velocity};
use crate::math::{LANES, Lanes, Quat, set_bits};
use crate::parallel::{Shared, TaskPool};

/// How many bundles a block has room for. A thread takes a block at a time, which is a microsecond or two of work.
const BLOCK_BUNDLES: usize = 16;

/// The most constraints that a block has.
const BLOCK_SIZE: usize = BLOCK_BUNDLES * LANES;

/// A colour with fewer constraints than this is over before another thread could join in.
const WORTH_SHARING: usize = 160;

/// The bodies during one iteration, in which only their velocities change.
#[derive(Clone, Copy)]
pub struct BodyView<'a> {
    pub velocities: &'a [Cell<Velocity>],
    pub displacements: &'a [Displacement],
    pub turns: &'a [Quat],
    /// What each velocity would be in this substep without constraints.
    pub free_velocities: &'a [Velocity],
}

/// What a block is filled from, besides its constraints.
#[derive(Clone, Copy)]
pub struct Preparation<'a> {
    pub bodies: &'a Bodies,
    pub solver: &'a SolverBodies,
    pub substep: Substep,
    /// How many constraints share a bundle.
    pub width: usize,
    /// A slot of the velocities that is the block's own, for results that go nowhere. A branch would cost far more.
    pub sink: u32,
}

/// For each bundle of a block, the index of its first constraint among the problem's of that type.
pub type Firsts = StepBy<Range<usize>>;

/// Some bundles of one kind and one colour.
pub trait Block<C>: Send {
    /// Fills its bundles.
    fn prepare(&mut self, constraints: &[&C], entries: &[Entry], preparation: &Preparation);
    /// Visits every bundle.
    fn iterate(&mut self, pass: Pass, view: &BodyView, substep: &Substep);
    /// Adds an impact for each of its bundles that is about to bounce.
    fn collect_impacts(&self, _bodies: &SolverBodies, _substep: &Substep, _impacts: &mut Vec<Impact>) {}
    /// Adds the impulses of an impact to the step's totals for a bundle's points.
    fn add_impact_impulses(&mut self, _bundle: usize, _impulses: [Lanes; MAX_POINTS]) {}
    /// Gives its rows to the direct solver.
    fn export(
        &mut self,
        pass: Pass,
        firsts: Firsts,
        velocities: &[Velocity],
        direct: &mut DirectSolver,
        substep: &Substep,
    );
    /// Takes the changes of impulse for the rows that it gave.
    fn import(&mut self, pass: Pass, changes: &mut Iter<Lanes>);
    /// Revises all the impulses that its passes accumulate.
    fn revise(&mut self, revision: &mut Revision);
    /// Writes the results back to the constraints that it was filled from.
    fn store(&mut self, constraints: &mut [&mut C], width: usize, substep: &Substep);
}

/// A constraint type that can be bundled.
pub trait Bundled: Constraint + Send + Sync + Sized + 'static {
    /// An empty block for one of its kinds.
    fn block(kind: usize) -> Box<dyn Block<Self>>;
    /// Prepares the constraint for a solve.
    fn enter(&mut self, _substep: &Substep) {}
    /// Whether it pushed in the last step that solved it.
    fn is_loaded(&self) -> bool {
        true
    }
    /// Prepares the constraint for the next step, given how far the bodies have moved.
    fn leave(&mut self, _entry: &Entry, _displacements: &[Displacement]) {}
}

/// The blocks of one colour. Every iteration shares them out alike, so a block stays with one thread.
struct ColorGroup {
    color: Color,
    blocks: Range<usize>,
    constraint_count: usize,
}

impl ColorGroup {
    /// The blocks of the overflow may have bodies in common.
    fn tasks<'a>(&self, tasks: TaskPool<'a>) -> TaskPool<'a> {
        if self.constraint_count >= WORTH_SHARING && self.color != Color::OVERFLOW { tasks } else { TaskPool::SERIAL }
    }
}

/// A block that is in use.
struct Assignment<C> {
    block: Box<dyn Block<C>>,
    kind: usize,
    /// How many constraints share a bundle.
    width: usize,
    /// Which of the problem's constraints it holds.
    part: Range<usize>,
    /// A bit for each of those that was [loaded](Bundled::is_loaded) both before this solve and in it.
    steady: u64,
}

/// A problem's constraints of one type, in blocks.
pub struct Schedule<C> {
    /// In solving order.
    blocks: Vec<Assignment<C>>,
    /// One for each colour that is in use.
    color_groups: Vec<ColorGroup>,
    /// For each kind, the blocks that are not in use.
    spare: Vec<Vec<Box<dyn Block<C>>>>,
}

impl<C: Bundled> Default for Schedule<C> {
    fn default() -> Self {
        let spare = (0..C::KINDS).map(|_| Vec::new()).collect();
        Self { blocks: Vec::new(), color_groups: Vec::new(), spare }
    }
}

impl<C: Bundled> Schedule<C> {
    /// Bundles up some constraints, which are in solving order.
    ///
    /// # Safety
    ///
    /// No other thread may be using them.
    #[expect(unsafe_code, reason = "it passes on the terms of `SharedGraph::entry`")]
    pub unsafe fn prepare(
        &mut self,
        (entries, graph): (&[Entry], &SharedGraph<C>),
        bodies: &Bodies,
        solver: &mut SolverBodies,
        &substep: &Substep,
        tasks: TaskPool,
    ) {
        self.plan(entries);
        let (sinks, solver) = (solver.add_sinks(self.blocks.len()), &*solver);
        tasks.for_each(self.blocks.iter_mut().zip(sinks), |(Assignment { block, part, width, .. }, sink)| {
            let (entries, mut constraints) = (&entries[part.clone()], ArrayVec::<&C, BLOCK_SIZE>::new());
            for entry in entries {
                // SAFETY: the caller's promise, and each constraint is in one block.
                let constraint = unsafe { graph.entry(entry.slot) };
                constraint.enter(&substep);
                rescale(constraint, substep.share);
                constraints.push(constraint);
            }
            block.prepare(&constraints, entries, &Preparation { bodies, solver, substep, width: *width, sink });
        });
    }

    /// Lines up a block for each part of each group.
    fn plan(&mut self, entries: &[Entry]) {
        // Last first, so that each block comes back to much the same place, and so to the same thread.
        while let Some(Assignment { kind, block, .. }) = self.blocks.pop() {
            self.spare[kind].push(block);
        }
        self.color_groups.clear();
        let mut end = 0;
        while let Some(&Entry { slot, .. }) = entries.get(end) {
            let (first, start, group) = (self.blocks.len(), end, slot.describe::<C>());
            end += entries[start..].partition_point(|entry| entry.slot.group() == slot.group());
            let (kind, width) = (group.kind, group.width());
            for start in (start..end).step_by(BLOCK_BUNDLES * width) {
                let block = self.spare[kind].pop().unwrap_or_else(|| C::block(kind));
                self.blocks.push(Assignment {
                    block,
                    kind,
                    width,
                    part: start..end.min(start + BLOCK_BUNDLES * width),
                    steady: 0,
                });
            }
            let mut color_group = self.color_groups.pop_if(|last| last.color == group.color).unwrap_or(ColorGroup {
                color: group.color,
                blocks: first..first,
                constraint_count: 0,
            });
            color_group.blocks.end = self.blocks.len();
            color_group.constraint_count += end - start;
            self.color_groups.push(color_group);
        }
    }

    /// Visits every bundle once, colour by colour.
    #[expect(unsafe_code, reason = "the colouring keeps the threads apart")]
    pub fn iterate(&mut self, pass: Pass, solver: &mut SolverBodies, substep: &Substep, tasks: TaskPool) {
        let SolverBodies { velocities, displacements, turns, free_velocities, .. } = solver;
        let (velocities, displacements, turns, free_velocities) =
            (Shared::new(velocities), &displacements[..], &turns[..], &free_velocities[..]);
        for color_group in &self.color_groups {
            color_group.tasks(tasks).for_each(
                self.blocks[color_group.blocks.clone()].iter_mut().map(|assignment| &mut *assignment.block),
                |block| {
                    // SAFETY: a block writes only to its sink and its dynamic bodies, which no other block of its
                    // colour has.
                    let velocities = unsafe { velocities.cells() };
                    block.iterate(pass, &BodyView { velocities, displacements, turns, free_velocities }, substep);
                },
            );
        }
    }

    /// Visits every bundle once, with the spins that contacts see.
    #[inline(never)]
    pub fn iterate_in_frames(&mut self, pass: Pass, solver: &mut SolverBodies, substep: &Substep, tasks: TaskPool) {
        solver.switch_frames(false);
        self.iterate(pass, solver, substep, tasks);
        solver.switch_frames(true);
    }

    /// Revises all of its impulses.
    pub fn revise(&mut self, revision: &mut Revision) {
        self.blocks.iter_mut().for_each(|it| it.block.revise(revision));
    }

    /// Adds an impact for each bundle that is about to bounce.
    pub fn collect_impacts(&self, bodies: &SolverBodies, substep: &Substep, impacts: &mut Vec<Impact>) {
        for (index, assignment) in self.blocks.iter().enumerate() {
            let first = impacts.len();
            assignment.block.collect_impacts(bodies, substep, impacts);
            impacts[first..].iter_mut().for_each(|impact| impact.place[0] = index);
        }
    }

    /// Adds the impulses of an impact to the step's totals for the points of its bundle.
    pub fn add_impact_impulses(&mut self, [block, bundle]: [usize; 2], impulses: [Lanes; MAX_POINTS]) {
        self.blocks[block].block.add_impact_impulses(bundle, impulses);
    }

    /// Gives all of its rows to the direct solver.
    pub fn export(&mut self, pass: Pass, velocities: &[Velocity], direct: &mut DirectSolver, substep: &Substep) {
        for Assignment { block, part, width, .. } in &mut self.blocks {
            block.export(pass, part.clone().step_by(*width), velocities, direct, substep);
        }
    }

    /// Takes the changes of impulse for those rows.
    pub fn import(&mut self, pass: Pass, changes: &mut Iter<Lanes>) {
        self.blocks.iter_mut().for_each(|it| it.block.import(pass, changes));
    }

    /// Writes the results back to the constraints that it was prepared with. They keep the share `kept` of their
    /// impulses.
    ///
    /// # Safety
    ///
    /// No other thread may be using them.
    #[expect(unsafe_code, reason = "it passes on the terms of `SharedGraph::entry`")]
    pub unsafe fn store(
        &mut self,
        (entries, graph): (&[Entry], &SharedGraph<C>),
        displacements: &[Displacement],
        substep: &Substep,
        kept: f32,
        tasks: TaskPool,
    ) {
        let factor = kept / substep.share;
        tasks.for_each(self.blocks.iter_mut(), |Assignment { block, part, width, steady, .. }| {
            // SAFETY: the caller's promise, and each constraint is in one block.
            let constraints = entries[part.clone()].iter().map(|entry| unsafe { graph.entry(entry.slot) });
            let mut constraints: ArrayVec<&mut C, BLOCK_SIZE> = constraints.collect();
            let loaded = |constraints: &[&mut C]| {
                constraints.iter().rev().fold(0, |bits, constraint| bits << 1 | u64::from(constraint.is_loaded()))
            };
            let before = substep.reports_contacts.then(|| loaded(&constraints));
            block.store(&mut constraints, *width, substep);
            *steady = before.map_or(u64::MAX, |before| before & loaded(&constraints));
            for (constraint, entry) in constraints.iter_mut().zip(&entries[part.clone()]) {
                rescale(*constraint, factor);
                constraint.leave(entry, displacements);
            }
        });
    }
}

impl<C> Schedule<C> {
    /// After [`store`](Self::store), visits the index of each constraint that may have begun or ceased to push.
    pub fn for_each_unsteady(&self, mut visit: impl FnMut(usize)) {
        for Assignment { part, steady, .. } in &self.blocks {
            set_bits(!steady).map(|bit| part.start + bit).take_while(|&index| index < part.end).for_each(&mut visit);
        }
    }
}

/// Scales a constraint's impulses, which between steps are kept for the world's usual substep.
#[inline(always)]
fn rescale(constraint: &mut impl Constraint, factor: f32) {
    if factor != 1.0 {
        constraint.scale_impulses(factor);
    }
}

/// The first `count` of a list of bundles, which only grows so that a step does not pay for clearing it.
pub fn first_bundles<B: bytemuck::Zeroable + Copy>(bundles: &mut Vec<B>, count: usize) -> &mut [B] {
    if bundles.len() < count {
        bundles.reserve_exact(count.next_power_of_two() - bundles.len());
        bundles.resize(count, B::zeroed());
    }
    &mut bundles[..count]
}
