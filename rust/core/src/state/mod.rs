//! Saving and restoring. One method serves both directions, so that they cannot disagree.

mod tape;

pub use tape::{Buffer, Direction, PAGE_SIZE, Page, PageStore, Tape};

/// Data that affects later steps, and so must be saved.
pub trait State {
    /// Writes itself to the tape, or reads itself back, as the tape's direction says.
    fn transfer(&mut self, tape: &mut Tape);
}

/// An entry of a table that is not plain data, and so is transferred by itself.
pub trait CustomState {
    /// An entry to read into.
    fn blank() -> Self;
    /// See [`State::transfer`].
    fn transfer(&mut self, tape: &mut Tape);
}

impl<T: Copy> State for Vec<T> {
    fn transfer(&mut self, tape: &mut Tape) {
        tape.list(self);
    }
}

impl<T: State, const N: usize> State for [T; N] {
    fn transfer(&mut self, tape: &mut Tape) {
        self.iter_mut().for_each(|part| part.transfer(tape));
    }
}

/// Implements [`State`] for a struct. Each field is a `part` that is a state itself, a table of [`CustomState`] entries,
/// a plain `value`, or `scratch`. Leaving one out does not compile.
#[macro_export]
macro_rules! state {
    ($name:ty {
        parts: [$($part:ident),*]
        $(, custom: [$($table:ident),*])?
        $(, values: [$($value:ident),*])?
        $(, scratch: [$($scratch:ident),*])?
    }) => {
        impl $crate::state::State for $name {
            fn transfer(&mut self, tape: &mut $crate::state::Tape) {
                let Self { $($part,)* $($($table,)*)? $($($value,)*)? $($($scratch: _,)*)? } = self;
                $($crate::state::State::transfer($part, tape);)*
                $($($table.transfer_each(tape);)*)?
                $($(tape.value($value);)*)?
            }
        }
    };
}
