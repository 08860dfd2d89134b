//! Greedy graph colouring. No two constraints of one colour share a dynamic body, so they can be solved side by side.

use crate::cache::{Checked, require};
use crate::state;
use crate::storage::{BodyId, TrackedTable};

/// A set of constraints that are solved together. Colours are solved in ascending order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color(pub u8);

impl Color {
    /// How many colours there are.
    pub const COUNT: usize = 64;
    /// For constraints whose bodies have no colour left. These may share bodies, so each is solved alone.
    pub const OVERFLOW: Self = Self(0);
    /// Constraints with a static or kinematic body take the colours from here up. They are solved last, so they take
    /// priority.
    const FIRST_FIXED: u8 = 40;

    /// Whether the first body of these constraints is static or kinematic.
    fn is_fixed(self) -> bool {
        self.0 >= Self::FIRST_FIXED
    }
}

/// The colours that each body's constraints use.
#[derive(Clone, Default)]
pub struct Coloring {
    used: TrackedTable<BodyId, u64>,
}

state!(Coloring { parts: [used] });

impl Coloring {
    /// Picks a colour for a constraint whose second body is dynamic.
    pub fn claim(&mut self, [a, b]: [BodyId; 2], a_is_dynamic: bool) -> Color {
        let free = self.free_colors([a, b], a_is_dynamic);
        let color = if free == 0 { Color::OVERFLOW } else { Color(free.trailing_zeros() as u8) };
        self.toggle([a, b], color);
        color
    }

    /// Claims the colour that a world's cache names, unless [`claim`](Self::claim) could not have picked it.
    pub fn reclaim(&mut self, bodies: [BodyId; 2], a_is_dynamic: bool, color: Color) -> Checked {
        require(self.free_colors(bodies, a_is_dynamic) >> color.0 & 1 != 0 || color == Color::OVERFLOW)?;
        self.toggle(bodies, color);
        Ok(())
    }

    #[inline]
    fn free_colors(&mut self, [a, b]: [BodyId; 2], a_is_dynamic: bool) -> u64 {
        self.used.reach(a.max(b), 0);
        let fixed_colors = u64::MAX << Color::FIRST_FIXED;
        let allowed = if a_is_dynamic { !(fixed_colors | 1 | self.used[a]) } else { fixed_colors };
        allowed & !self.used[b]
    }

    /// Whether a body is known to have a constraint with another dynamic one.
    pub fn has_mutual(&self, body: BodyId) -> bool {
        self.used.get(body).is_some_and(|used| used & !(u64::MAX << Color::FIRST_FIXED | 1) != 0)
    }

    /// Whether a body is known to have just one constraint with something that is not dynamic.
    pub fn has_one_fixed(&self, body: BodyId) -> bool {
        self.used.get(body).is_some_and(|used| (used >> Color::FIRST_FIXED).is_power_of_two())
    }

    /// Gives back a colour that was claimed for these bodies.
    pub fn release(&mut self, bodies: [BodyId; 2], color: Color) {
        debug_assert!(
            color == Color::OVERFLOW || self.used[bodies[1]] & 1 << color.0 != 0,
            "{color:?} was not claimed"
        );
        self.toggle(bodies, color);
    }

    fn toggle(&mut self, [a, b]: [BodyId; 2], color: Color) {
        self.used[b] ^= 1 << color.0;
        if !color.is_fixed() {
            self.used[a] ^= 1 << color.0;
        }
    }
}
