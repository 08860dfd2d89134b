//! Interpolates bodies between two steps for drawing, at a cost proportional to the number that move.

mod batch;
mod pending;

use batch::Batch;
pub use batch::{InstanceMatrix, Run};
use glam::DAffine3;
use pending::Pending;

use crate::math::{Mat3A, Pose};
use crate::world::{BodyId, World};

/// A set of instances whose matrices lie in one array. It is reused once the batch is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BatchId(pub u32);

/// One instance of a batch, which shows a body.
#[derive(Clone, Copy, Debug)]
pub struct Instance {
    /// The batch that it is in.
    pub batch: BatchId,
    /// Its place in the batch.
    pub index: u32,
    /// From the instance's geometry to the body's frame.
    pub scale: Mat3A,
}

/// What shows a body.
#[derive(Clone, Copy, Debug, Default)]
pub enum Target {
    /// Nothing.
    #[default]
    None,
    /// An object of its own, which takes a pose.
    Object,
    /// An instance, which takes a matrix.
    Instance(Instance),
}

/// What shows each body of a world, and which of those are out of date.
#[derive(Default)]
pub struct Drawing {
    targets: Vec<Target>,
    objects: Pending,
    instances: Pending,
    batches: Vec<Option<Batch>>,
}

impl Drawing {
    /// Says what shows `body`. Every body needs this once it is added, and [`Target::None`] once it is removed.
    pub fn bind(&mut self, body: BodyId, target: Target) {
        let slot = body.0 as usize;
        if slot >= self.targets.len() {
            self.targets.resize(slot + 1, Target::None);
        }
        let former = std::mem::replace(&mut self.targets[slot], target);
        for (target, occupant) in [(former, None), (target, Some(body))] {
            if let Target::Instance(Instance { batch, index, .. }) = target
                && let Some(batch) = &mut self.batches[batch.0 as usize]
            {
                batch.assign(index, occupant);
            }
        }
    }

    /// Has `body` drawn in every frame until it has been drawn at rest.
    #[inline]
    pub fn mark(&mut self, body: BodyId) {
        // A loaded world has free slots that no body here has ever had.
        match self.targets.get(body.0 as usize) {
            None | Some(Target::None) => {}
            Some(Target::Object) => self.objects.insert(body),
            Some(Target::Instance(_)) => self.instances.insert(body),
        }
    }

    /// Adds an empty batch, whose space is the world's.
    pub fn add_batch(&mut self) -> BatchId {
        let slot = self.batches.iter().position(Option::is_none).unwrap_or_else(|| {
            self.batches.push(None);
            self.batches.len() - 1
        });
        self.batches[slot] = Some(Batch::default());
        BatchId(slot as u32)
    }

    /// Removes a batch that no body is bound to.
    pub fn remove_batch(&mut self, batch: BatchId) {
        self.batches[batch.0 as usize] = None;
    }

    /// Changes the space that a batch's matrices are in, which puts all of them out of date.
    pub fn move_batch(&mut self, batch: BatchId, from_world: DAffine3) {
        if let Some(batch) = &mut self.batches[batch.0 as usize] {
            batch.set_space(from_world);
            batch.bodies().for_each(|body| self.instances.insert(body));
        }
    }

    /// Visits each object that is out of date, with its body's pose `alpha` of the way through the last step.
    pub fn draw_objects(&mut self, world: &World, alpha: f32, mut visit: impl FnMut(BodyId, Pose)) {
        self.objects.retain(|body| {
            let Target::Object = self.targets[body.0 as usize] else { return false };
            visit(body, world.interpolated_pose(body, alpha));
            world.is_awake(body)
        });
    }

    /// Rebuilds each instance matrix that is out of date, and visits each run of consecutive rebuilt matrices.
    pub fn draw_instances(&mut self, world: &World, alpha: f32, mut visit: impl FnMut(BatchId, Run)) {
        self.instances.retain(|body| {
            let Target::Instance(instance) = &self.targets[body.0 as usize] else { return false };
            let Some(batch) = &mut self.batches[instance.batch.0 as usize] else { return false };
            batch.write(instance.index, world.interpolated_pose(body, alpha), instance.scale);
            world.is_awake(body)
        });
        for (slot, batch) in self.batches.iter_mut().enumerate() {
            if let Some(batch) = batch {
                batch.take_runs(|run| visit(BatchId(slot as u32), run));
            }
        }
    }
}
