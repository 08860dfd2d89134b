//! How many threads a step should use. The leader must wait for any item that a helper has begun, so a helper that the
//! system keeps descheduling costs more than it saves, and is parked for a while.

/// What a step with a stall adds to the stall score. Any other step subtracts 1.
const STALL_PENALTY: u32 = 4;
/// The stall score at which helpers are parked.
const PARKING_SCORE: u32 = 10;
/// After so many steps with no further parking, one parked helper is used again. The wait is short at first, as a core is
/// often taken only briefly, by the host's compiler or garbage collector. It doubles with each parking.
const COOLDOWNS: [u32; 2] = [8, 256];

pub struct Governor {
    parked: usize,
    stall_score: u32,
    cooldown: u32,
    /// The length of the cooldown. It wears off while nothing is parked.
    backoff: u32,
}

impl Governor {
    pub const NEW: Self = Self { parked: 0, stall_score: 0, cooldown: 0, backoff: 0 };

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
            let backoff = (2 * self.backoff).clamp(COOLDOWNS[0], COOLDOWNS[1]);
            *self = Self { parked: self.parked + (used / 2).max(1), stall_score: 0, cooldown: backoff, backoff };
        } else if self.parked == 0 {
            self.backoff = self.backoff.saturating_sub(u32::from(!has_stalled));
        } else if self.cooldown == 0 {
            (self.parked, self.cooldown) = (self.parked - 1, self.backoff);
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
        assert_eq!(run(&mut governor, 7 * COOLDOWNS[1], |_, _| false), 8);
    }

    #[test]
    fn soon_recovers_from_a_burst_of_stalls() {
        assert_eq!(run(&mut { Governor::NEW }, 50, |step, _| step < 3), 8);
    }

    #[test]
    fn seldom_retries_a_core_that_stays_busy() {
        let stalls = std::cell::Cell::new(0);
        run(&mut { Governor::NEW }, 10_000, |_, used| {
            stalls.set(stalls.get() + u32::from(used > 1));
            used > 1
        });
        assert!(stalls.get() < 200, "{} steps stalled", stalls.get());
    }
}
