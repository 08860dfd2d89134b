//! A stream of raw bytes that is handed over in pages, so that saved states can be kept outside wasm memory.

#![expect(unsafe_code, reason = "plain data is copied as bytes, padding included")]

use std::mem::MaybeUninit;

use super::Changes;

/// In bytes.
pub const PAGE_SIZE: usize = 16 * 1024;

/// Plain data, whose padding is uninitialised.
pub type Bytes = [MaybeUninit<u8>];

/// One page of a tape.
pub type Page = [MaybeUninit<u8>; PAGE_SIZE];

/// Pages lie at multiples of this many bytes. A [`Store`] may rely on that.
const PAGE_ALIGNMENT: usize = 8;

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
    /// Counting the bytes that are in use.
    Measure,
}

/// Where one state is kept. It copies the bytes that it is given when saving, and fills them in when restoring.
///
/// It also has the [bases](Changes) of the world's tables. A state shares those that the world had when it was saved,
/// and a restore makes them the world's again.
pub trait Store {
    /// Transfers a page of the state's own.
    fn page(&mut self, number: usize, page: &mut Page);
    /// Transfers the base of a block. The block may have grown since that was saved.
    fn base(&mut self, table: usize, block: usize, bytes: &mut Bytes);
    /// During a restore, whether the state and the world share the base of a block, or else of all of a table's.
    fn has_same_base(&self, table: usize, block: Option<usize>) -> bool;
}

/// See [`State`](super::State).
pub struct Tape<'a> {
    direction: Direction,
    /// `None` for a tape that only measures.
    medium: Option<(&'a mut Buffer, &'a mut dyn Store)>,
    /// How many bytes have been through the buffer, and how many have bypassed it as whole pages.
    buffered: usize,
    bypassed: usize,
    /// How many bytes were in bases, or were only measured.
    unpaged: usize,
    /// The number of the page that is in the buffer.
    open_page: usize,
    /// How many tables have been transferred.
    tables: usize,
}

impl<'a> Tape<'a> {
    fn new(direction: Direction, medium: Option<(&'a mut Buffer, &'a mut dyn Store)>) -> Self {
        Self { direction, medium, buffered: 0, bypassed: 0, unpaged: 0, open_page: 0, tables: 0 }
    }

    /// Passes what `transfer` visits to or from `store`, and returns how many bytes were copied.
    ///
    /// # Safety
    ///
    /// When restoring, `store` must give back what the same `transfer` saved from the same data.
    pub unsafe fn run(
        direction: Direction,
        buffer: &'a mut Buffer,
        store: &'a mut dyn Store,
        transfer: impl FnOnce(&mut Self),
    ) -> usize {
        let mut tape = Self::new(direction, Some((buffer, store)));
        transfer(&mut tape);
        if let (Direction::Save, Some((buffer, store)), 1..) = (direction, tape.medium, tape.buffered % PAGE_SIZE) {
            store.page(tape.open_page, &mut buffer.0);
        }
        tape.buffered + tape.bypassed + tape.unpaged
    }

    /// How many bytes `transfer` visits, in time that does not depend on their number.
    pub fn measure(transfer: impl FnOnce(&mut Self)) -> usize {
        let mut tape = Self::new(Direction::Measure, None);
        transfer(&mut tape);
        tape.unpaged
    }

    /// What it is for.
    pub fn direction(&self) -> Direction {
        self.direction
    }

    /// Counts bytes that are in use, on a tape that measures.
    pub fn measure_only(&mut self, bytes: usize) {
        self.unpaged += bytes;
    }

    /// Transfers plain data, which must hold no reference.
    #[inline(always)]
    pub fn value<T: Copy>(&mut self, value: &mut T) {
        // SAFETY: these are the bytes of one `T`, and a tape only ever replaces them with those of another.
        self.bytes(unsafe { std::slice::from_raw_parts_mut(std::ptr::from_mut(value).cast(), size_of::<T>()) });
    }

    /// Transfers a list of plain data.
    #[inline]
    pub fn list<T: Copy>(&mut self, list: &mut Vec<T>) {
        // SAFETY: every entry is filled.
        unsafe { self.resized(list, Self::bytes) }
    }

    /// Transfers those entries of a table of plain data that `changes` calls for.
    #[inline]
    pub fn table<T: Copy>(&mut self, entries: &mut Vec<T>, changes: &mut Changes) {
        self.tables += 1;
        // SAFETY: an entry that the table lacks now was saved either on the tape or in a base that it does not share.
        unsafe { self.resized(entries, |tape, bytes| changes.transfer(tape, tape.tables - 1, bytes, size_of::<T>())) }
    }

    /// Transfers the length of a list, and then has `transfer` deal with the bytes of that many entries.
    ///
    /// # Safety
    ///
    /// `transfer` must fill the entries that are past the list's present end.
    #[inline(always)]
    unsafe fn resized<T: Copy>(&mut self, list: &mut Vec<T>, transfer: impl FnOnce(&mut Self, &mut Bytes)) {
        let count = self.count(list.len());
        list.reserve(count.saturating_sub(list.len()));
        // SAFETY: there is room for `count` entries, and the caller fills those that are new.
        unsafe {
            transfer(self, std::slice::from_raw_parts_mut(list.as_mut_ptr().cast(), count * size_of::<T>()));
            list.set_len(count);
        }
    }

    /// Returns `count` when saving, and the saved one when restoring.
    #[inline(never)]
    fn count(&mut self, mut count: usize) -> usize {
        self.value(&mut count);
        count
    }

    pub(super) fn base(&mut self, table: usize, block: usize, bytes: &mut Bytes) {
        if let Some((_, store)) = &mut self.medium {
            store.base(table, block, bytes);
            self.unpaged += bytes.len();
        }
    }

    pub(super) fn has_same_base(&self, table: usize, block: Option<usize>) -> bool {
        self.medium.as_ref().is_some_and(|(_, store)| store.has_same_base(table, block))
    }

    #[inline(never)]
    pub(super) fn bytes(&mut self, mut rest: &mut Bytes) {
        let Some((buffer, store)) = &mut self.medium else { return self.unpaged += rest.len() };
        let next_page = |buffered: usize, bypassed: usize| buffered.div_ceil(PAGE_SIZE) + bypassed / PAGE_SIZE;
        // A list's address may differ by the time of a restore, but not its remainder: allocators align to more.
        if rest.as_ptr().addr().is_multiple_of(PAGE_ALIGNMENT) {
            let whole_pages;
            (whole_pages, rest) = rest.as_chunks_mut::<PAGE_SIZE>();
            for page in whole_pages {
                store.page(next_page(self.buffered, self.bypassed), page);
                self.bypassed += PAGE_SIZE;
            }
        }
        while !rest.is_empty() {
            let offset = self.buffered % PAGE_SIZE;
            if offset == 0 {
                self.open_page = next_page(self.buffered, self.bypassed);
                if self.direction == Direction::Restore {
                    store.page(self.open_page, &mut buffer.0);
                }
            }
            let (part, later) = rest.split_at_mut(rest.len().min(PAGE_SIZE - offset));
            let kept = &mut buffer.0[offset..offset + part.len()];
            self.buffered += part.len();
            if self.direction == Direction::Restore {
                part.copy_from_slice(kept);
            } else {
                kept.copy_from_slice(part);
                if offset + part.len() == PAGE_SIZE {
                    store.page(self.open_page, &mut buffer.0);
                }
            }
            rest = later;
        }
    }
}
