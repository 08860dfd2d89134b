//! Saving and restoring. One method serves both directions, so that they cannot disagree.

mod changes;
mod tape;
#[cfg(test)]
mod tests;

pub use changes::Changes;
pub use tape::{Buffer, Bytes, Direction, PAGE_SIZE, Page, Store, Tape};

/// Data that affects later steps, and so must be saved.
pub trait State {
    /// Writes itself to the tape, or reads itself back, as the tape's direction says.
    fn transfer(&mut self, tape: &mut Tape);
}

impl<T: Copy> State for Vec<T> {
    fn transfer(&mut self, tape: &mut Tape) {
        tape.list(self);
    }
}

/// Implements [`State`] for a struct. Each field is a `part` that is a state itself, a plain `value`, or `scratch`.
/// Leaving one out does not compile. `after` names a method that then brings scratch fields in line.
#[macro_export]
macro_rules! state {
    ($name:ty {
        parts: [$($part:ident),*]
        $(, values: [$($value:ident),*])?
        $(, scratch: [$($scratch:ident),*])?
        $(, after: $after:ident)?
    }) => {
        impl $crate::state::State for $name {
            fn transfer(&mut self, tape: &mut $crate::state::Tape) {
                let Self { $($part,)* $($($value,)*)? $($($scratch: _,)*)? } = self;
                $($crate::state::State::transfer($part, tape);)*
                $($(tape.value($value);)*)?
                $(self.$after(tape);)?
            }
        }
    };
}
