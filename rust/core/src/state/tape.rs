//! A stream of raw bytes that is handed over in pages, so that saved states can be kept outside wasm memory.

#![expect(unsafe_code, reason = "plain data is copied as bytes, padding included")]

use std::mem::MaybeUninit;

use super::CustomState;

/// In bytes.
pub const PAGE_SIZE: usize = 16 * 1024;

/// Allocators align every list to a multiple of this many bytes, and so every page. A [`PageStore`] may rely on that.
const PAGE_ALIGNMENT: usize = 8;

/// One page of a tape.
pub type Page = [MaybeUninit<u8>; PAGE_SIZE];

/// Gathers data that is shorter than a page into whole pages.
#[repr(align(64))]
pub struct Buffer(Page);

impl Buffer {
    /// An empty buffer.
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
pub type PageStore<'a> = &'a mut dyn FnMut(usize, &mut Page);

/// See [`State`](super::State).
pub struct Tape<'a> {
    direction: Direction,
    /// `None` for a tape that only counts bytes.
    medium: Option<(&'a mut Buffer, PageStore<'a>)>,
    /// How many bytes have been through the buffer, and how many have bypassed it.
    buffered: usize,
    bypassed: usize,
    /// The number of the page that is in the buffer.
    open_page: usize,
}

impl<'a> Tape<'a> {
    /// Passes what `transfer` visits to or from `store`, and returns how many bytes that was.
    ///
    /// # Safety
    ///
    /// When restoring, `store` must give back the pages that the same `transfer` saved in this process.
    pub unsafe fn run(
        direction: Direction,
        buffer: &'a mut Buffer,
        store: PageStore<'a>,
        transfer: impl FnOnce(&mut Self),
    ) -> usize {
        let mut tape = Self { direction, medium: Some((buffer, store)), buffered: 0, bypassed: 0, open_page: 0 };
        transfer(&mut tape);
        if let (Direction::Save, Some((buffer, store)), 1..) = (direction, tape.medium, tape.buffered % PAGE_SIZE) {
            store(tape.open_page, &mut buffer.0);
        }
        tape.buffered + tape.bypassed
    }

    /// Roughly how many bytes `transfer` would save, in time that does not depend on the size of the state.
    pub fn measure(transfer: impl FnOnce(&mut Self)) -> usize {
        let mut tape = Self { direction: Direction::Save, medium: None, buffered: 0, bypassed: 0, open_page: 0 };
        transfer(&mut tape);
        tape.bypassed
    }

    /// Transfers plain data, which must hold no reference.
    #[inline(always)]
    pub fn value<T: Copy>(&mut self, value: &mut T) {
        self.bytes(bytes_of(value));
    }

    /// Like [`value`](Self::value), but with the common case inlined, for use in loops.
    #[inline(always)]
    pub fn entry<T: Copy>(&mut self, value: &mut T) {
        let (offset, size) = (self.buffered % PAGE_SIZE, size_of::<T>());
        match &mut self.medium {
            Some((buffer, _)) if offset > 0 && offset + size < PAGE_SIZE => {
                copy(self.direction, bytes_of(value), &mut buffer.0[offset..offset + size]);
                self.buffered += size;
            }
            _ => self.value(value),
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
    pub fn each<T: CustomState>(&mut self, list: &mut Vec<T>) {
        list.resize_with(self.count(list.len()), T::blank);
        if self.medium.is_some() {
            list.iter_mut().for_each(|entry| entry.transfer(self));
        } else {
            self.bypassed += size_of_val(&list[..]);
        }
    }

    /// Transfers the length of a list: returns `count` when saving, and the saved one when restoring.
    #[inline(never)]
    fn count(&mut self, mut count: usize) -> usize {
        self.entry(&mut count);
        count
    }

    #[inline(never)]
    fn bytes(&mut self, bytes: &mut [MaybeUninit<u8>]) {
        let Some((buffer, store)) = &mut self.medium else { return self.bypassed += bytes.len() };
        let next_page = |buffered: usize, bypassed: usize| buffered.div_ceil(PAGE_SIZE) + bypassed / PAGE_SIZE;
        let (whole_pages, mut rest) = bytes.as_chunks_mut::<PAGE_SIZE>();
        for page in whole_pages {
            assert!(page.as_ptr().addr().is_multiple_of(PAGE_ALIGNMENT));
            store(next_page(self.buffered, self.bypassed), page);
            self.bypassed += PAGE_SIZE;
        }
        while !rest.is_empty() {
            let offset = self.buffered % PAGE_SIZE;
            if offset == 0 {
                self.open_page = next_page(self.buffered, self.bypassed);
                if self.direction == Direction::Restore {
                    store(self.open_page, &mut buffer.0);
                }
            }
            let (part, later) = rest.split_at_mut(rest.len().min(PAGE_SIZE - offset));
            copy(self.direction, part, &mut buffer.0[offset..offset + part.len()]);
            self.buffered += part.len();
            if self.direction == Direction::Save && offset + part.len() == PAGE_SIZE {
                store(self.open_page, &mut buffer.0);
            }
            rest = later;
        }
    }
}

#[inline(always)]
fn bytes_of<T: Copy>(value: &mut T) -> &mut [MaybeUninit<u8>] {
    // SAFETY: these are the bytes of one `T`, and a tape only ever replaces them with those of another.
    unsafe { std::slice::from_raw_parts_mut(std::ptr::from_mut(value).cast(), size_of::<T>()) }
}

#[inline(always)]
fn copy(direction: Direction, live: &mut [MaybeUninit<u8>], kept: &mut [MaybeUninit<u8>]) {
    match direction {
        Direction::Save => kept.copy_from_slice(live),
        Direction::Restore => live.copy_from_slice(kept),
    }
}
