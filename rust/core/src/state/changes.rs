//! Dirty bits for a table whose entries mostly stay as they are, so that a saved state holds only those that change.
//!
//! The table is cut into blocks of 64 entries. The [`Store`](super::Store) has a *base* copy of each block, which any
//! number of states share, and a state's own tape has the entries that differ from their base. A block gets a new base
//! once carrying entries that no longer change has cost more than that would.

use std::ops::Range;

use super::{Bytes, Direction, Tape};

/// How many entries a block has: one for each bit of a word.
const BLOCK: usize = u64::BITS as usize;

/// A block gets a new base after this many needless copies of its entries. It is two saves' worth, so that saving twice
/// between steps makes no new bases.
const MAX_NEEDLESS_COPIES: u32 = 2 * BLOCK as u32;

/// Each word has a bit for each entry.
#[derive(Clone, Copy, Debug, Default)]
struct Block {
    /// Written since the last save or restore.
    recent: u64,
    /// Written before that, and since the base was made.
    earlier: u64,
    needless_copies: u32,
}

/// Some of the entries of one block.
#[derive(Clone, Copy, Debug)]
struct Selection {
    block: usize,
    bits: u64,
}

/// Which entries of one table have been written.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    /// It never gets shorter, so that it can name the entries that a restore cuts off.
    blocks: Vec<Block>,
    /// The numbers of the blocks that have a bit set. Nothing visits the others.
    dirty: Vec<u64>,
    /// Whether it has been saved or drained. Until then every entry counts as written, and no write is noted.
    is_tracking: bool,
    /// How many blocks have a base.
    based: usize,
    /// The entries on the last tape.
    taped: Vec<Selection>,
    /// The entries that the last restore overwrote or cut off, in order.
    restored: Vec<Selection>,
}

impl Changes {
    /// Notes that an entry is about to be written.
    #[inline(never)]
    pub fn mark(&mut self, index: usize) {
        if self.is_tracking {
            self.dirtied(index / BLOCK).recent |= 1 << (index % BLOCK);
        }
    }

    /// Notes that many entries are about to be written. Neighbours share one write to their block.
    #[inline(never)]
    pub fn mark_each(&mut self, indices: impl Iterator<Item = usize>) {
        if !self.is_tracking {
            return;
        }
        let mut pending = Selection { block: 0, bits: 0 };
        for index in indices {
            if index / BLOCK != pending.block {
                self.mark_selection(std::mem::replace(&mut pending, Selection { block: index / BLOCK, bits: 0 }));
            }
            pending.bits |= 1 << (index % BLOCK);
        }
        self.mark_selection(pending);
    }

    /// Notes that the table has grown from one length to another.
    #[inline(never)]
    pub fn extend(&mut self, from: usize, to: usize) {
        for index in if self.is_tracking { from..to } else { 0..0 } {
            if index / BLOCK == self.blocks.len() {
                self.blocks.push(Block::default());
            }
            self.mark(index);
        }
    }

    /// Visits the entries that have been written since the last call, in order, for a table of this `length` that is not
    /// saved itself.
    pub fn drain(&mut self, length: usize, visit: &mut dyn FnMut(usize)) {
        self.track(length);
        self.dirty.sort_unstable();
        for block in self.dirty.drain(..).map(|number| number as usize) {
            Selection { block, bits: std::mem::take(&mut self.blocks[block].recent) }.for_each(visit);
        }
    }

    /// Visits every entry that the last restore may have changed, including those that are now past the end.
    pub fn for_each_restored(&self, visit: &mut dyn FnMut(usize)) {
        self.restored.iter().for_each(|selection| selection.for_each(visit));
    }

    /// Saves or restores a table's entries, which have `size` bytes each.
    #[inline(never)]
    pub(super) fn transfer(&mut self, tape: &mut Tape, table: usize, entries: &mut Bytes, size: usize) {
        if tape.direction() == Direction::Measure {
            return tape.measure_only(entries.len());
        }
        let length = entries.len();
        self.track(length / size);
        let range = |block: usize| (block * BLOCK * size).min(length)..((block + 1) * BLOCK * size).min(length);
        if tape.direction() == Direction::Save {
            self.choose_entries(&mut |block| tape.base(table, block, &mut entries[range(block)]));
            tape.list(&mut self.taped);
        } else {
            tape.list(&mut self.taped);
            self.note_other_bases(tape, table);
            self.take_saved_bits(&mut |block| {
                if !range(block).is_empty() {
                    tape.base(table, block, &mut entries[range(block)]);
                }
            });
        }
        self.based = (length / size).div_ceil(BLOCK);
        self.for_each_taped_run(&mut |run| tape.bytes(&mut entries[run.start * size..run.end * size]));
    }

    fn track(&mut self, length: usize) {
        if !std::mem::replace(&mut self.is_tracking, true) {
            self.extend(0, length);
        }
    }

    #[inline(always)]
    fn mark_selection(&mut self, Selection { block, bits }: Selection) {
        if bits != 0 {
            self.dirtied(block).recent |= bits;
        }
    }

    #[inline(always)]
    fn dirtied(&mut self, number: usize) -> &mut Block {
        let block = &mut self.blocks[number];
        if block.recent | block.earlier == 0 {
            self.dirty.push(number as u64);
        }
        block
    }

    /// Lists what a save puts on the tape, and has `rebase` copy the blocks that get a new base instead.
    fn choose_entries(&mut self, rebase: &mut dyn FnMut(usize)) {
        self.taped.clear();
        self.dirty.sort_unstable();
        self.dirty.retain(|&number| {
            let (number, block) = (number as usize, &mut self.blocks[number as usize]);
            let needless = (block.earlier & !block.recent).count_ones();
            block.needless_copies = if needless == 0 { 0 } else { block.needless_copies + needless };
            block.earlier |= std::mem::take(&mut block.recent);
            if number >= self.based || block.needless_copies >= MAX_NEEDLESS_COPIES {
                rebase(number);
                *block = Block::default();
            } else {
                self.taped.push(Selection { block: number, bits: block.earlier });
            }
            block.earlier != 0
        });
    }

    /// Every entry counts as written in a block whose base is not that of the state which is being restored.
    fn note_other_bases(&mut self, tape: &Tape, table: usize) {
        if !tape.has_same_base(table, None) {
            for number in (0..self.blocks.len()).filter(|&number| !tape.has_same_base(table, Some(number))) {
                self.dirtied(number).recent = u64::MAX;
            }
        }
    }

    /// Goes back to the bits of the state that is being restored. `revert` copies the base of each block that has written
    /// entries which the tape lacks.
    fn take_saved_bits(&mut self, revert: &mut dyn FnMut(usize)) {
        for index in 0..self.taped.len() {
            let Selection { block, bits } = self.taped[index];
            self.dirtied(block).recent |= bits;
        }
        self.restored.clear();
        self.dirty.sort_unstable();
        let mut taped = self.taped.iter().peekable();
        self.dirty.retain(|&number| {
            let (number, block) = (number as usize, &mut self.blocks[number as usize]);
            let saved = taped.next_if(|taped| taped.block == number).map_or(0, |taped| taped.bits);
            let written = std::mem::take(&mut block.recent) | std::mem::replace(&mut block.earlier, saved);
            self.restored.push(Selection { block: number, bits: written });
            if written != saved {
                revert(number);
            }
            saved != 0
        });
    }

    /// Visits the longest runs of neighbouring entries, so that a busy table is copied in whole pages.
    fn for_each_taped_run(&self, visit: &mut dyn FnMut(Range<usize>)) {
        let mut run = 0..0;
        for &Selection { block, mut bits } in &self.taped {
            while bits != 0 {
                // Adding the lowest set bit carries it to just past the end of its run.
                let carried = bits.wrapping_add(bits & bits.wrapping_neg());
                let [start, end] = [bits, carried].map(|bits| block * BLOCK + bits.trailing_zeros() as usize);
                if start != run.end {
                    visit(std::mem::replace(&mut run, start..start));
                }
                run.end = end;
                bits &= carried;
            }
        }
        visit(run);
    }
}

impl Selection {
    #[inline(never)]
    fn for_each(mut self, visit: &mut dyn FnMut(usize)) {
        while self.bits != 0 {
            visit(self.block * BLOCK + self.bits.trailing_zeros() as usize);
            self.bits &= self.bits - 1;
        }
    }
}
