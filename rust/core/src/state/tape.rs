//! A stream of raw bytes that passes through one page, so that whoever keeps it needs no memory in this module.

#![expect(unsafe_code, reason = "plain data is copied as bytes, padding included")]

use std::mem::MaybeUninit;

use super::Piecemeal;

/// Small enough to stay in the first-level cache on its way through.
pub const PAGE_SIZE: usize = 16 * 1024;

/// A stretch of a tape.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Page([MaybeUninit<u8>; PAGE_SIZE]);

impl Page {
    /// A page that holds nothing.
    pub const BLANK: Self = Self([MaybeUninit::new(0); PAGE_SIZE]);
}

/// What a tape is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    /// Writing a state out.
    Save,
    /// Reading it back.
    Restore,
}

/// Keeps a copy of the page with the given number when saving, and fills it from that copy when restoring.
pub type Spool<'a> = &'a mut dyn FnMut(usize, &mut Page);

/// See [`State`](super::State).
pub struct Tape<'a> {
    direction: Direction,
    /// Absent from a tape that only counts bytes.
    medium: Option<(&'a mut Page, Spool<'a>)>,
    length: usize,
}

impl<'a> Tape<'a> {
    /// Passes what `transfer` visits through `page`, and returns how many bytes that was.
    ///
    /// # Safety
    ///
    /// When restoring, `spool` must give back the pages that the same `transfer` saved in this process.
    pub unsafe fn run(
        direction: Direction,
        page: &'a mut Page,
        spool: Spool<'a>,
        transfer: impl FnOnce(&mut Self),
    ) -> usize {
        let mut tape = Self { direction, medium: Some((page, spool)), length: 0 };
        transfer(&mut tape);
        if let (Direction::Save, Some((page, spool)), 1..) = (direction, tape.medium, tape.length % PAGE_SIZE) {
            spool(tape.length / PAGE_SIZE, page);
        }
        tape.length
    }

    /// Roughly how many bytes `transfer` would save, found in time that does not depend on that.
    pub fn measure(transfer: impl FnOnce(&mut Self)) -> usize {
        let mut tape = Self { direction: Direction::Save, medium: None, length: 0 };
        transfer(&mut tape);
        tape.length
    }

    /// Transfers plain data, which must hold no reference.
    #[inline(always)]
    pub fn value<T: Copy>(&mut self, value: &mut T) {
        let (offset, size) = (self.length % PAGE_SIZE, size_of::<T>());
        // SAFETY: these are the bytes of one `T`, and are only ever replaced with those of another.
        let bytes = unsafe { std::slice::from_raw_parts_mut(std::ptr::from_mut(value).cast(), size) };
        match &mut self.medium {
            Some((page, _)) if offset > 0 && offset + size < PAGE_SIZE => {
                copy(self.direction, bytes, &mut page.0[offset..offset + size]);
                self.length += size;
            }
            _ => self.bytes(bytes),
        }
    }

    /// Transfers a list of plain data.
    #[inline]
    pub fn list<T: Copy>(&mut self, list: &mut Vec<T>) {
        let count = self.count(list.len());
        list.reserve(count.saturating_sub(list.len()));
        // SAFETY: there is room for `count` entries. Either they are there already, or the tape now fills them all.
        unsafe {
            self.bytes(std::slice::from_raw_parts_mut(list.as_mut_ptr().cast(), count * size_of::<T>()));
            list.set_len(count);
        }
    }

    /// Transfers a list entry by entry.
    pub fn each<T: Piecemeal>(&mut self, list: &mut Vec<T>) {
        list.resize_with(self.count(list.len()), T::blank);
        if self.medium.is_some() {
            list.iter_mut().for_each(|entry| entry.transfer(self));
        } else {
            self.length += size_of_val(&list[..]);
        }
    }

    /// Transfers the length of a list: returns `count` when saving, and the saved one when restoring.
    #[inline(never)]
    pub fn count(&mut self, mut count: usize) -> usize {
        self.value(&mut count);
        count
    }

    #[inline(never)]
    fn bytes(&mut self, mut bytes: &mut [MaybeUninit<u8>]) {
        let Some((page, spool)) = &mut self.medium else { return self.length += bytes.len() };
        while !bytes.is_empty() {
            let (number, offset) = (self.length / PAGE_SIZE, self.length % PAGE_SIZE);
            if self.direction == Direction::Restore && offset == 0 {
                spool(number, page);
            }
            let (part, rest) = bytes.split_at_mut(bytes.len().min(PAGE_SIZE - offset));
            copy(self.direction, part, &mut page.0[offset..offset + part.len()]);
            self.length += part.len();
            if self.direction == Direction::Save && offset + part.len() == PAGE_SIZE {
                spool(number, page);
            }
            bytes = rest;
        }
    }
}

#[inline(always)]
fn copy(direction: Direction, live: &mut [MaybeUninit<u8>], kept: &mut [MaybeUninit<u8>]) {
    match direction {
        Direction::Save => kept.copy_from_slice(live),
        Direction::Restore => live.copy_from_slice(kept),
    }
}
