//! Why geometry cannot be used.

/// What is wrong with some geometry, with the counts that a message about it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShapeError {
    /// There are no points or samples, or no triangle has any area.
    Empty,
    /// A coordinate is NaN, or too large to calculate with in 32 bits.
    NonFinite,
    /// It encloses no volume.
    Flat,
    /// The surface has holes.
    Open {
        /// How many edges have a triangle on one side only.
        boundary_edges: u32,
    },
    /// Some triangles face the other way from their neighbours.
    MixedWinding {
        /// How many edges lie between triangles that disagree.
        edges: u32,
    },
    /// The surface is closed, but its faces point inward.
    InsideOut,
    /// A triangle names a vertex that does not exist.
    IndexOutOfRange {
        /// The first such index.
        index: u32,
        /// How many vertices there are.
        vertex_count: u32,
    },
    /// A grid has a size that is not positive, or a number of samples that does not match its rows and columns.
    InvalidGrid,
    /// There are more triangles or cells than the limit.
    TooLarge {
        /// How many there are.
        count: u64,
        /// How many there may be.
        limit: u64,
    },
}

/// The largest coordinate that a shape may have, in metres. Products of three still fit in 32 bits.
const MAX_COORDINATE: f64 = 1e12;

impl ShapeError {
    /// Refuses a `count` beyond `limit`.
    pub(super) fn check_count(count: u64, limit: usize) -> Result<(), Self> {
        let limit = limit as u64;
        if count > limit { Err(Self::TooLarge { count, limit }) } else { Ok(()) }
    }

    /// Refuses coordinates that cannot be calculated with.
    pub(super) fn check_finite(coordinates: impl IntoIterator<Item = f64>) -> Result<(), Self> {
        coordinates.into_iter().all(|value| value.abs() <= MAX_COORDINATE).then_some(()).ok_or(Self::NonFinite)
    }
}
