//! Dirty bits for a table whose entries mostly stay as they are, so that a saved state holds only those that change.
//!
//! The table is cut into blocks of 64 entries. The [`Store`](super::Store) has a *base* copy of each block, which any
//! number of states share, and a state's own tape has the entries that differ from their base. A block gets a new base
//! once carrying entries that no longer change has cost more than that would.

use super::{Bytes, Direction, Tape};

/// How many entries a block has: one for each bit of a word.
const BLOCK: usize = u64::BITS as usize;

/// A block gets a new base after this many needless copies of its entries. It is two saves' worth, so that saving twice
/// between steps makes no new bases.
const MAX_NEEDLESS_COPIES: u32 = 2 * BLOCK as u32;

/// Follows the last changed block on a tape.
const END: usize = usize::MAX;

/// Each word has a bit for each entry.
#[derive(Clone, Copy, Debug, Default)]
struct Block {
    /// Written since the last save or restore.
    recent: u64,
    /// Written before that, and since the base was made.
    earlier: u64,
    /// Overwritten or cut off by the last restore.
    restored: u64,
    needless_copies: u32,
}

/// Which entries of one table have been written.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    /// It never gets shorter, so that it can name the entries that a restore cuts off.
    blocks: Vec<Block>,
    /// How many blocks have a base.
    based: usize,
}

impl Changes {
    /// Notes that an entry is about to be written.
    #[inline(never)]
    pub fn mark(&mut self, index: usize) {
        self.blocks[index / BLOCK].recent |= 1 << (index % BLOCK);
    }

    /// Notes that the table has grown from one length to another.
    #[inline(never)]
    pub fn extend(&mut self, from: usize, to: usize) {
        for index in from..to {
            if index / BLOCK == self.blocks.len() {
                self.blocks.push(Block::default());
            }
            self.blocks[index / BLOCK].recent |= 1 << (index % BLOCK);
        }
    }

    /// Visits the entries that have been written since the last call, for a table that is not saved itself.
    pub fn drain(&mut self, visit: &mut dyn FnMut(usize)) {
        for (number, block) in self.blocks.iter_mut().enumerate() {
            for_each_bit(number, std::mem::take(&mut block.recent), visit);
        }
    }

    /// Visits every entry that the last restore may have changed, including those that are now past the end.
    pub fn for_each_restored(&self, visit: &mut dyn FnMut(usize)) {
        for (number, block) in self.blocks.iter().enumerate() {
            for_each_bit(number, block.restored, visit);
        }
    }

    /// Saves or restores a table's entries, which have `size` bytes each.
    #[inline(never)]
    pub(super) fn transfer(&mut self, tape: &mut Tape, table: usize, entries: &mut Bytes, size: usize) {
        match tape.direction() {
            Direction::Measure => tape.measure_only(entries.len()),
            Direction::Save => self.save(tape, table, entries, size),
            Direction::Restore => self.restore(tape, table, entries, size),
        }
        if tape.direction() != Direction::Measure {
            self.based = (entries.len() / size).div_ceil(BLOCK);
        }
    }

    fn save(&mut self, tape: &mut Tape, table: usize, entries: &mut Bytes, size: usize) {
        for (number, (block, bytes)) in self.blocks.iter_mut().zip(entries.chunks_mut(BLOCK * size)).enumerate() {
            let needless = (block.earlier & !block.recent).count_ones();
            block.needless_copies = if needless == 0 { 0 } else { block.needless_copies + needless };
            block.earlier |= std::mem::take(&mut block.recent);
            if number >= self.based || block.needless_copies >= MAX_NEEDLESS_COPIES {
                tape.base(table, number, bytes);
                *block = Block::default();
            } else if block.earlier != 0 {
                tape.count(number);
                tape.value(&mut block.earlier);
                transfer_runs(tape, block.earlier, bytes, size);
            }
        }
        tape.count(END);
    }

    fn restore(&mut self, tape: &mut Tape, table: usize, entries: &mut Bytes, size: usize) {
        let has_same_bases = tape.has_same_base(table, None);
        let mut next_changed = tape.count(END);
        let mut chunks = entries.chunks_mut(BLOCK * size);
        for (number, block) in self.blocks.iter_mut().enumerate() {
            let mut saved = 0;
            if number == next_changed {
                tape.value(&mut saved);
            }
            let is_same = has_same_bases || tape.has_same_base(table, Some(number));
            let differing = if is_same { block.recent | block.earlier } else { u64::MAX };
            *block = Block { recent: 0, earlier: saved, restored: differing | saved, ..*block };
            let Some(bytes) = chunks.next() else { continue };
            if differing & !saved != 0 {
                tape.base(table, number, bytes);
            }
            if saved != 0 {
                transfer_runs(tape, saved, bytes, size);
                next_changed = tape.count(END);
            }
        }
    }
}

#[inline(never)]
fn for_each_bit(block: usize, mut bits: u64, visit: &mut dyn FnMut(usize)) {
    while bits != 0 {
        visit(block * BLOCK + bits.trailing_zeros() as usize);
        bits &= bits - 1;
    }
}

/// Transfers the entries of a block whose bits are set, with one copy for each run of neighbours.
#[inline(never)]
fn transfer_runs(tape: &mut Tape, mut bits: u64, block: &mut Bytes, size: usize) {
    while bits != 0 {
        // Adding the lowest set bit carries it to just past the end of its run.
        let carried = bits.wrapping_add(bits & bits.wrapping_neg());
        tape.bytes(&mut block[bits.trailing_zeros() as usize * size..carried.trailing_zeros() as usize * size]);
        bits &= carried;
    }
}
