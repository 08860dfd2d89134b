//! The outside of the format: a header, and the parts that it vouches for.

use serde::{Deserialize, Serialize};
use serde_bytes::Bytes;
use twox_hash::XxHash64;

use crate::layout::Refusal;

const MAGIC: [u8; 4] = *b"CLTR";
const VERSION: u32 = 1;

/// The most bytes that the length of a part or a list takes.
const VARINT: usize = 5;

#[derive(Serialize, Deserialize)]
pub struct File<'a> {
    /// [`Tables`](super::Tables), in postcard.
    pub tables: &'a Bytes,
    /// The build that can read the cache.
    pub build: &'a Bytes,
    pub cache: &'a Bytes,
    /// The details, in JSON, and then the arrays that those describe. TypeScript writes and reads them.
    #[serde(borrow)]
    pub parts: Vec<&'a Bytes>,
}

#[inline(never)]
pub fn hash(seed: u64, bytes: &[u8]) -> u64 {
    XxHash64::oneshot(seed, bytes)
}

impl<'a> File<'a> {
    /// The length of the magic, the version and the checksum.
    pub const HEADER: usize = 16;

    /// This build's name.
    pub const BUILD: &'static [u8] = env!("CLATTER_BUILD").as_bytes();

    pub fn to_bytes(&self) -> Vec<u8> {
        let parts = [self.tables, self.build, self.cache].into_iter().chain(self.parts.iter().copied());
        let mut bytes = vec![0; parts.fold(Self::HEADER + VARINT, |sum, part| sum + VARINT + part.len())];
        let (header, rest) = bytes.split_at_mut(Self::HEADER);
        let contents = postcard::to_slice(self, rest).expect("there is room for the longest varints");
        header[..4].copy_from_slice(&MAGIC);
        header[4..8].copy_from_slice(&VERSION.to_le_bytes());
        header[8..].copy_from_slice(&hash(0, contents).to_le_bytes());
        let length = Self::HEADER + contents.len();
        bytes.truncate(length);
        bytes
    }

    /// Refuses bytes whose header is not that of this version, or does not vouch for the rest.
    pub fn check(bytes: &[u8]) -> Result<(), Refusal> {
        if !bytes.starts_with(&MAGIC) {
            return Err(Refusal::NoWorld);
        }
        let (header, contents) = bytes.split_first_chunk::<{ File::HEADER }>().ok_or(Refusal::Damaged)?;
        match bytemuck::pod_read_unaligned::<u32>(&header[4..8]).to_le() {
            VERSION if header[8..] == hash(0, contents).to_le_bytes() => Ok(()),
            ..=VERSION => Err(Refusal::Damaged),
            _ => Err(Refusal::LaterVersion),
        }
    }

    /// The parts of bytes that have been [checked](Self::check).
    #[inline(never)]
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, Refusal> {
        match postcard::take_from_bytes(&bytes[Self::HEADER..]) {
            Ok((file, [])) => Ok(file),
            _ => Err(Refusal::Malformed),
        }
    }
}
