//! A world's *cache*, as bytes: all that a step remembers besides what the world is, such as contacts, impulses and the
//! order of lists. With it, a world that is built again goes on to the same bits.
//!
//! The bytes may come from anyone. So no link, index or count is taken from them as it stands: the reader rebuilds each
//! structure by the edits that the engine itself makes, and refuses whatever the engine could not have left.
//! The layout is that of one build, and may change with any other.

mod stream;
#[cfg(test)]
mod tests;

pub use stream::Stream;

/// Bytes that describe no world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Invalid;

/// The outcome of reading bytes.
pub type Checked<T = ()> = Result<T, Invalid>;

/// Refuses the bytes unless `condition` holds.
#[inline(always)]
pub fn require(condition: bool) -> Checked {
    if condition { Ok(()) } else { Err(Invalid) }
}
