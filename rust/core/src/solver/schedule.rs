//! The order in which one type of constraint is solved, whatever its specialised bundles are.

use std::cell::Cell;
use std::ops::Range;

use super::coloring::Color;
use super::graph::{Constraint, Graph};
use super::{Pass, Roster, SolverBodies, Strains, Substep};
use crate::body::{Displacement, Velocity};
use crate::math::Quat;
use crate::parallel::{Crew, Shared};

/// How many bundles a block has room for. A thread takes a block at a time, which is a microsecond or two of work.
const BLOCK_BUNDLES: usize = 16;

/// A colour with fewer constraints than this is over before another thread could join in.
const WORTH_SHARING: usize = 160;

/// The bodies during one sweep, in which only their velocities change.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub velocities: &'a [Cell<Velocity>],
    pub displacements: &'a [Displacement],
    pub turns: &'a [Quat],
    /// What each velocity would be in this substep without constraints.
    pub free_velocities: &'a [Velocity],
}

/// What a block is filled from, besides its constraints.
#[derive(Clone, Copy)]
pub struct Preparation<'a> {
    pub roster: Roster<'a>,
    pub solver: &'a SolverBodies,
    pub substep: Substep,
    /// How many constraints share a bundle.
    pub width: usize,
    /// A slot of the velocities that is the block's own, for results that go nowhere. A branch would cost far more.
    pub sink: u32,
}

/// Some bundles of one kind and one colour.
pub trait Block<C>: Send {
    /// Fills its bundles.
    fn prepare(&mut self, constraints: &[C], preparation: &Preparation);
    /// Visits every bundle.
    fn sweep(&mut self, pass: Pass, moment: &Moment, substep: &Substep);
    /// Reports strain.
    fn inspect(&mut self, strains: &mut Strains, substep: &Substep);
    /// Writes the results back to the constraints that it was filled from.
    fn store(&mut self, constraints: &mut [C], width: usize, timestep: f32);
}

/// A constraint type that can be bundled.
pub trait Bundled: Constraint + Send + Sync + Sized + 'static {
    /// An empty block for one of its kinds.
    fn block(kind: usize) -> Box<dyn Block<Self>>;
}

/// The blocks of one colour. Every sweep deals them out alike, so a block stays with one thread.
struct Stage {
    color: Color,
    blocks: Range<usize>,
    constraint_count: usize,
}

impl Stage {
    /// The blocks of the overflow may have bodies in common.
    fn crew<'a>(&self, crew: Crew<'a>) -> Crew<'a> {
        if self.constraint_count >= WORTH_SHARING && self.color != Color::OVERFLOW { crew } else { Crew::SOLO }
    }
}

/// One step's constraints of one type, in blocks.
pub struct Schedule<C> {
    /// In solving order, each with its kind.
    blocks: Vec<(usize, Box<dyn Block<C>>)>,
    /// One for each colour that is in use.
    stages: Vec<Stage>,
    /// For each kind, the blocks that are not in use.
    spare: Vec<Vec<Box<dyn Block<C>>>>,
}

impl<C: Bundled> Default for Schedule<C> {
    fn default() -> Self {
        let spare = (0..C::KINDS).map(|_| Vec::new()).collect();
        Self { blocks: Vec::new(), stages: Vec::new(), spare }
    }
}

impl<C: Bundled> Schedule<C> {
    /// Bundles up the constraints that are being solved.
    pub fn prepare(
        &mut self,
        graph: &Graph<C>,
        roster: Roster,
        solver: &mut SolverBodies,
        &substep: &Substep,
        crew: Crew,
    ) {
        self.plan(graph);
        let (sinks, solver) = (solver.add_sinks(self.blocks.len()), &*solver);
        let parts = graph.active_groups().flat_map(|(group, constraints)| {
            constraints.chunks(BLOCK_BUNDLES * group.width()).map(move |part| (part, group.width()))
        });
        crew.for_each(self.blocks.iter_mut().zip(parts).zip(sinks), |(((_, block), (part, width)), sink)| {
            block.prepare(part, &Preparation { roster, solver, substep, width, sink });
        });
    }

    /// Lines up a block for each part of each group.
    fn plan(&mut self, graph: &Graph<C>) {
        // Last first, so that each block comes back to much the same place, and so to the same thread.
        while let Some((kind, block)) = self.blocks.pop() {
            self.spare[kind].push(block);
        }
        self.stages.clear();
        for (group, constraints) in graph.active_groups() {
            let first = self.blocks.len();
            for _ in 0..constraints.len().div_ceil(BLOCK_BUNDLES * group.width()) {
                self.blocks.push((group.kind, self.spare[group.kind].pop().unwrap_or_else(|| C::block(group.kind))));
            }
            let mut stage = self.stages.pop_if(|last| last.color == group.color).unwrap_or(Stage {
                color: group.color,
                blocks: first..first,
                constraint_count: 0,
            });
            stage.blocks.end = self.blocks.len();
            stage.constraint_count += constraints.len();
            self.stages.push(stage);
        }
    }

    /// Visits every bundle once, colour by colour.
    #[expect(unsafe_code, reason = "the colouring keeps the threads apart")]
    pub fn sweep(&mut self, pass: Pass, solver: &mut SolverBodies, substep: &Substep, crew: Crew) {
        let SolverBodies { velocities, displacements, turns, free_velocities, .. } = solver;
        let (velocities, displacements, turns, free_velocities) =
            (Shared::new(velocities), &displacements[..], &turns[..], &free_velocities[..]);
        for stage in &self.stages {
            stage.crew(crew).for_each(
                self.blocks[stage.blocks.clone()].iter_mut().map(|(_, block)| &mut **block),
                |block| {
                    // SAFETY: a block writes only to its sink and its dynamic bodies, which no other block of its colour has.
                    let velocities = unsafe { velocities.cells() };
                    block.sweep(pass, &Moment { velocities, displacements, turns, free_velocities }, substep);
                },
            );
        }
    }

    /// Reports the strain that the last sweep left.
    pub fn inspect(&mut self, strains: &mut Strains, substep: &Substep) {
        self.blocks.iter_mut().for_each(|(_, block)| block.inspect(strains, substep));
    }

    /// Writes the results back to the graph.
    pub fn store(&mut self, graph: &mut Graph<C>, timestep: f32, crew: Crew) {
        let parts = graph.active_groups_mut().flat_map(|(group, constraints)| {
            constraints.chunks_mut(BLOCK_BUNDLES * group.width()).map(move |part| (part, group.width()))
        });
        crew.for_each(self.blocks.iter_mut().zip(parts), |((_, block), (part, width))| {
            block.store(part, width, timestep)
        });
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
