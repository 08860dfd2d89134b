//! How many threads a step should use. The leader must wait for any item that a helper has begun, so a helper that the
//! system keeps descheduling costs more than it saves, and is parked for a while.

/// What a step with a stall adds to the stall score. Any other step subtracts 1.
const STALL_PENALTY: u32 = 4;
/// The stall score at which helpers are parked.
const PARKING_SCORE: u32 = 10;
/// After this many steps with no further parking, one parked helper is used again.
const COOLDOWN: u32 = 120;

pub struct Governor {
    parked: usize,
    stall_score: u32,
    cooldown: u32,
}

impl Governor {
    pub const NEW: Self = Self { parked: 0, stall_score: 0, cooldown: 0 };

    /// How many of `thread_count` threads to use, the leader included.
    pub fn allow(&self, thread_count: usize) -> usize {
        thread_count.saturating_sub(self.parked).max(1)
    }

    /// Records a step that was allowed `used` threads.
    pub fn record_step(&mut self, used: usize, has_stalled: bool) {
        self.stall_score =
            if has_stalled { self.stall_score + STALL_PENALTY } else { self.stall_score.saturating_sub(1) };
        self.cooldown = self.cooldown.saturating_sub(1);
        if self.stall_score >= PARKING_SCORE {
            *self = Self { parked: self.parked + (used / 2).max(1), stall_score: 0, cooldown: COOLDOWN };
        } else if self.cooldown == 0 && self.parked > 0 {
            (self.parked, self.cooldown) = (self.parked - 1, COOLDOWN);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(governor: &mut Governor, steps: u32, stalls: impl Fn(u32, usize) -> bool) -> usize {
        for step in 0..steps {
            let used = governor.allow(8);
            governor.record_step(used, stalls(step, used));
        }
        governor.allow(8)
    }

    #[test]
    fn overlooks_a_rare_stall() {
        assert_eq!(run(&mut { Governor::NEW }, 1000, |step, _| step % 10 == 0), 8);
    }

    #[test]
    fn settles_on_the_cores_that_are_free_and_takes_more_when_it_can() {
        let mut governor = Governor::NEW;
        assert_eq!(run(&mut governor, 20, |_, used| used > 2), 2);
        assert_eq!(run(&mut governor, 7 * COOLDOWN, |_, _| false), 8);
    }
}
