//! The bytes of a cache: lists of ids, which are postcard sequences, and rows of numbers.
//!
//! A row is made of *fields* of four 32-bit words. Each is a byte with a bit for every word that differs from the same field
//! of the row before, followed by those words. Most do not differ, and floats would gain nothing as varints.

use bytemuck::{Pod, cast, cast_slice, cast_vec};
use wide::u32x4;

use super::{Checked, Invalid, require};
use crate::math::{Quat, Vec3A, Vec4};

const WORD: usize = size_of::<u32>();

/// The most bytes that a field takes.
const FIELD: usize = 1 + 4 * WORD;

/// The most fields that a row has.
const MAX_FIELDS: usize = 32;

/// Writes a cache or reads one. One method for each kind of row serves both directions, so that they cannot disagree.
pub struct Stream {
    /// A reader's has a field's worth of padding, so that it can take whole fields.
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
    /// An empty stream to write to.
    pub fn writer() -> Self {
        Self { bytes: Vec::new(), at: 0, end: None, previous: Default::default(), field: 0, is_sound: true }
    }

    /// A stream that reads what a writer has [finished](Self::finish).
    pub fn reader(bytes: &[u8]) -> Self {
        let mut stream =
            Self { bytes: Vec::with_capacity(bytes.len() + FIELD), end: Some(bytes.len()), ..Self::writer() };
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
        let written = postcard::to_slice(words, self.room(VARINT * (1 + words.len()))).map(|bytes| bytes.len());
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
        cast(self.field(cast(words)))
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
        let expected: u32x4 = cast(expected);
        *numbers = cast(self.field(cast::<_, u32x4>(*numbers) ^ expected) ^ expected);
        self.is_sound &= numbers.is_finite();
    }

    /// Transfers four finite numbers.
    #[inline(always)]
    pub fn four(&mut self, numbers: &mut Vec4) {
        self.near(numbers, Vec4::ZERO);
    }

    /// Transfers a finite vector, which takes no room if it is the `expected` one.
    #[inline(never)]
    pub fn vector_near(&mut self, vector: &mut Vec3A, expected: Vec3A) {
        let mut numbers = vector.extend(0.0);
        self.near(&mut numbers, expected.extend(0.0));
        *vector = Vec3A::from_vec4(numbers);
    }

    /// Transfers finite vectors.
    #[inline(never)]
    pub fn vectors(&mut self, vectors: &mut [&mut Vec3A]) {
        vectors.iter_mut().for_each(|vector| self.vector_near(vector, Vec3A::ZERO));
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

    /// Transfers up to four numbers that may be infinite.
    #[inline(never)]
    pub fn scalars(&mut self, scalars: &mut [&mut f32]) {
        let mut words = [0; 4];
        words.iter_mut().zip(&*scalars).for_each(|(word, scalar)| *word = scalar.to_bits());
        for (scalar, word) in scalars.iter_mut().zip(self.words(words)) {
            **scalar = f32::from_bits(word);
            self.is_sound &= !scalar.is_nan();
        }
    }

    /// Has the row refused unless `condition` holds.
    #[inline(always)]
    pub fn require(&mut self, condition: bool) {
        self.is_sound &= condition;
    }

    #[inline(never)]
    fn field(&mut self, mut words: u32x4) -> u32x4 {
        let previous = self.previous[self.field % MAX_FIELDS];
        if self.end.is_some() {
            words = self.read_field(previous);
        } else {
            self.write_field(words, previous);
        }
        self.previous[self.field % MAX_FIELDS] = words;
        self.field += 1;
        words
    }

    // Which words differ cannot be foreseen, so neither of these branches on that.

    #[inline(always)]
    fn write_field(&mut self, words: u32x4, previous: u32x4) {
        let differing = !words.simd_eq(previous).to_bitmask() as usize & 0b1111;
        let (output, mut length) = (&mut self.room(FIELD)[..FIELD], 1);
        output[0] = differing as u8;
        for (lane, word) in words.to_array().into_iter().enumerate() {
            output[length..length + WORD].copy_from_slice(&word.to_le_bytes());
            length += WORD * (differing >> lane & 1);
        }
        self.at += length;
    }

    #[inline(always)]
    fn read_field(&mut self, previous: u32x4) -> u32x4 {
        let Some(input) = self.bytes.get(self.at..).and_then(<[u8]>::first_chunk::<FIELD>) else { return previous };
        let (differing, mut length, mut words) = (usize::from(input[0]), 1, [0; 4]);
        for (lane, word) in words.iter_mut().enumerate() {
            *word = bytemuck::pod_read_unaligned::<u32>(&input[length..length + WORD]).to_le();
            length += WORD * (differing >> lane & 1);
        }
        self.at += length;
        (u32x4::splat(differing as u32) & u32x4::from([1, 2, 4, 8])).simd_eq(u32x4::ZERO).select(previous, words.into())
    }

    /// At least `length` bytes to write to.
    #[inline(always)]
    fn room(&mut self, length: usize) -> &mut [u8] {
        if self.bytes.len() < self.at + length {
            self.bytes.resize(2 * (self.at + length), 0);
        }
        &mut self.bytes[self.at..]
    }
}
