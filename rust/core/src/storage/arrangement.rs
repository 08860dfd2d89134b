//! Which slots of an arena are in use, in a world's [cache](crate::cache). Slots decide the order of some edits and events,
//! so a world that is built again must have the same ones, and hand out the same ones later.

use bytemuck::{Pod, cast_slice, cast_vec};

use super::{Arena, Id};
use crate::cache::{Checked, Stream, require};

impl<I: Id + Pod, T: Clone, const TRACKED: bool> Arena<I, T, TRACKED> {
    /// The ids that are in use, in ascending order.
    pub fn in_use(&self) -> Vec<I> {
        cast_vec(others(cast_slice(&self.free), self.slots().len()))
    }

    /// Writes the free list of an empty arena that would hand out these `ids`, which are all that are in use, and then be
    /// like this one.
    pub fn write_arrangement(&self, ids: &[I], stream: &mut Stream) {
        write_free_list(cast_slice(&self.free), cast_slice(ids), stream);
    }

    /// Reads that into an empty arena. Each slot holds `filler` until it is used.
    pub fn arrange(&mut self, stream: &mut Stream, filler: T) -> Checked {
        self.free = cast_vec(read_free_list(stream)?);
        if let Some(last) = self.free.len().checked_sub(1) {
            self.table.reach(I::from_index(last), filler);
        }
        Ok(())
    }
}

/// The numbers below `count` that are not listed.
#[inline(never)]
fn others(listed: &[u32], count: usize) -> Vec<u32> {
    let mut all: Vec<u32> = (0..count as u32).collect();
    for &number in listed {
        all.get_mut(number as usize).into_iter().for_each(|entry| *entry = u32::MAX);
    }
    all.retain(|&number| number != u32::MAX);
    all
}

#[inline(never)]
fn write_free_list(free: &[u32], ids: &[u32], stream: &mut Stream) {
    let mut list = free.to_vec();
    list.extend(ids.iter().rev());
    stream.write_list(&list);
}

/// It must name each slot once.
#[inline(never)]
fn read_free_list(stream: &mut Stream) -> Checked<Vec<u32>> {
    let list = stream.read_list(usize::MAX)?;
    require(others(&list, list.len()).is_empty())?;
    Ok(list)
}
