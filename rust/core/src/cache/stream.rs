//! The bytes of a cache: lists of ids, which are postcard sequences, and rows of numbers.
//!
//! A row is made of *fields* of four 32-bit words. Each is a byte with a bit for every word that differs from the same field
//! of the row before, followed by those words. Most do not differ, and floats would gain nothing as varints.

use bytemuck::{Pod, cast, cast_slice, cast_vec};
use wide::{u8x16, u32x4};

use super::{Checked, Invalid, require};
use crate::math::{Quat, Vec3A, Vec4};

const WORD: usize = size_of::<u32>();

/// The most bytes that a field takes.
const FIELD: usize = 1 + 4 * WORD;

/// The most fields that a row has.
const MAX_FIELDS: usize = 32;

/// For each set of words, the shuffle that packs those together, and then the one that spreads them out again. A byte of
/// neither is 255.
static SHUFFLES: [[[u8; 16]; 16]; 2] = {
    let (mut shuffles, mut set) = ([[[u8::MAX; 16]; 16]; 2], 0);
    while set < 16 {
        let (mut spread, mut packed) = (0, 0);
        while spread < 16 {
            if set >> (spread / WORD) & 1 != 0 {
                (shuffles[0][set][packed], shuffles[1][set][spread]) = (spread as u8, packed as u8);
                packed += 1;
            }
            spread += 1;
        }
        set += 1;
    }
    shuffles
};

/// Writes a cache or reads one. One method for each kind of row serves both directions, so that they cannot disagree.
pub struct Stream {
    /// It has room past its end, so that whole fields can be copied.
    bytes: Vec<u8>,
    at: usize,
    /// Where the input ends, or `None` for a writer.
    end: Option<usize>,
    previous: [u32x4; MAX_FIELDS],
    field: usize,
    /// Whether no number so far has been one that is not allowed.
    is_sound: bool,
}

impl Stream {
    /// An empty stream to write to, with room for about so many bytes.
    pub fn writer(room: usize) -> Self {
        Self { bytes: vec![0; room], at: 0, end: None, previous: Default::default(), field: 0, is_sound: true }
    }

    /// A stream that reads what a writer has [finished](Self::finish).
    pub fn reader(bytes: &[u8]) -> Self {
        let mut stream =
            Self { bytes: Vec::with_capacity(bytes.len() + FIELD), end: Some(bytes.len()), ..Self::writer(0) };
        stream.bytes.extend_from_slice(bytes);
        stream.bytes.extend_from_slice(&[0; FIELD]);
        stream
    }

    /// What has been written, unless a reader would refuse one of its numbers. A reader must have come to its end.
    pub fn finish(mut self) -> Checked<Vec<u8>> {
        require(self.is_sound && self.end.is_none_or(|end| end == self.at))?;
        self.bytes.truncate(self.at);
        Ok(self.bytes)
    }

    /// How many bytes a reader has left.
    pub fn remaining(&self) -> usize {
        self.end.unwrap_or(0).saturating_sub(self.at)
    }

    /// Writes a list of ids or other words.
    #[inline(always)]
    pub fn write_list<T: Pod>(&mut self, list: &[T]) {
        self.write_words(cast_slice(list));
    }

    /// Reads such a list, whose entries must be below `bound`.
    #[inline(always)]
    pub fn read_list<T: Pod>(&mut self, bound: usize) -> Checked<Vec<T>> {
        self.read_words(bound).map(cast_vec)
    }

    #[inline(never)]
    fn write_words(&mut self, words: &[u32]) {
        /// The most bytes of a 32-bit varint.
        const VARINT: usize = 5;
        self.grow(VARINT * (1 + words.len()));
        let written = postcard::to_slice(words, &mut self.bytes[self.at..]).map(|bytes| bytes.len());
        self.at += written.expect("there is room for the longest varints");
    }

    #[inline(never)]
    fn read_words(&mut self, bound: usize) -> Checked<Vec<u32>> {
        let input = self.bytes.get(self.at..self.end.unwrap_or(0)).ok_or(Invalid)?;
        let (words, rest) = postcard::take_from_bytes::<Vec<u32>>(input).or(Err(Invalid))?;
        self.at += input.len() - rest.len();
        require(words.iter().all(|&word| (word as usize) < bound))?;
        Ok(words)
    }

    /// Ends a row, and refuses it if it was cut short or had a number that is not allowed.
    #[inline]
    pub fn end_row(&mut self) -> Checked {
        self.field = 0;
        require(self.is_sound && self.end.is_none_or(|end| self.at <= end))
    }

    /// Transfers a field of words.
    #[inline(always)]
    pub fn words(&mut self, words: [u32; 4]) -> [u32; 4] {
        let mut field = cast(words);
        self.lanes(&mut field);
        cast(field)
    }

    /// Transfers up to 32 flags.
    #[inline(never)]
    pub fn flags(&mut self, flags: &mut [&mut bool]) {
        let [mut bits, ..] =
            self.words([flags.iter().rev().fold(0, |bits, flag| bits << 1 | u32::from(**flag)), 0, 0, 0]);
        for flag in flags {
            (**flag, bits) = (bits & 1 != 0, bits >> 1);
        }
    }

    /// Transfers four finite numbers, which take no room if they are the `expected` ones.
    #[inline(never)]
    pub fn near(&mut self, numbers: &mut Vec4, expected: Vec4) {
        *numbers = self.finite_field(*numbers, expected);
    }

    /// Transfers four finite numbers.
    #[inline(always)]
    pub fn four(&mut self, numbers: &mut Vec4) {
        self.near(numbers, Vec4::ZERO);
    }

    /// Transfers a finite vector, which takes no room if it is the `expected` one.
    #[inline(never)]
    pub fn vector_near(&mut self, vector: &mut Vec3A, expected: Vec3A) {
        *vector = Vec3A::from_vec4(self.finite_field(vector.extend(0.0), expected.extend(0.0)));
    }

    /// Transfers finite vectors.
    #[inline(never)]
    pub fn vectors(&mut self, vectors: &mut [&mut Vec3A]) {
        for vector in vectors {
            **vector = Vec3A::from_vec4(self.finite_field(vector.extend(0.0), Vec4::ZERO));
        }
    }

    /// Transfers a unit quaternion, which takes no room if it is the `expected` one.
    #[inline(never)]
    pub fn rotation(&mut self, rotation: &mut Quat, expected: Quat) {
        let mut numbers = Vec4::from(*rotation);
        self.near(&mut numbers, expected.into());
        *rotation = Quat::from_vec4(numbers);
        self.is_sound &= rotation.is_normalized();
    }

    /// Transfers an array of finite numbers.
    #[inline(never)]
    pub fn numbers(&mut self, numbers: &mut [f32]) {
        for chunk in numbers.chunks_mut(4) {
            let mut four = Vec4::ZERO;
            four.as_mut()[..chunk.len()].copy_from_slice(chunk);
            self.four(&mut four);
            chunk.copy_from_slice(&four.as_ref()[..chunk.len()]);
        }
    }

    /// Transfers an array of impulses. The sign of a zero one depends on which constraints shared a bundle, and so on the
    /// number of threads. It changes no result, so it is dropped.
    #[inline(never)]
    pub fn impulses(&mut self, impulses: &mut [f32]) {
        for impulse in &mut *impulses {
            *impulse += 0.0;
        }
        self.numbers(impulses);
    }

    /// Transfers four numbers that may be infinite.
    #[inline(never)]
    pub fn scalars(&mut self, [x, y, z, w]: [&mut f32; 4]) {
        let numbers: Vec4 = cast(self.words(cast([*x, *y, *z, *w])));
        [*x, *y, *z, *w] = numbers.to_array();
        self.is_sound &= !numbers.is_nan();
    }

    /// Has the row refused unless `condition` holds.
    #[inline(always)]
    pub fn require(&mut self, condition: bool) {
        self.is_sound &= condition;
    }

    #[inline(never)]
    fn lanes(&mut self, words: &mut u32x4) {
        *words = self.field(*words);
    }

    #[inline(always)]
    fn finite_field(&mut self, numbers: Vec4, expected: Vec4) -> Vec4 {
        let expected: u32x4 = cast(expected);
        let numbers: Vec4 = cast(self.field(cast::<_, u32x4>(numbers) ^ expected) ^ expected);
        self.is_sound &= numbers.is_finite();
        numbers
    }

    /// Which words differ cannot be foreseen, so this does not branch on that.
    #[inline(always)]
    fn field(&mut self, mut words: u32x4) -> u32x4 {
        let previous = self.previous[self.field % MAX_FIELDS];
        if self.bytes.len() < self.at + FIELD {
            self.grow(FIELD);
        }
        let (head, packed) = self.bytes[self.at..self.at + FIELD].split_at_mut(1);
        if self.end.is_some() {
            let places = u8x16::from(SHUFFLES[1][usize::from(head[0] & 0b1111)]);
            let read = bytemuck::pod_read_unaligned::<u8x16>(packed).shuffle_zeroing(places);
            words = cast::<_, u32x4>(read) | previous & cast::<_, u32x4>(places).simd_eq(u32x4::MAX);
        } else {
            head[0] = !words.simd_eq(previous).to_bitmask() as u8 & 0b1111;
            let places = u8x16::from(SHUFFLES[0][usize::from(head[0])]);
            packed.copy_from_slice(cast::<_, u8x16>(words).shuffle_zeroing(places).as_array());
        }
        self.at += 1 + WORD * (head[0] & 0b1111).count_ones() as usize;
        self.previous[self.field % MAX_FIELDS] = words;
        self.field += 1;
        words
    }

    /// Makes room for `length` more bytes. A reader that gets this far is past its end, and its row is refused.
    #[cold]
    #[inline(never)]
    fn grow(&mut self, length: usize) {
        self.bytes.resize(self.bytes.len().max(self.at + self.at / 4 + length), 0);
    }
}
