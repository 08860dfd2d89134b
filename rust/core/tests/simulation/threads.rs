//! The same bits on any number of threads. `npm run test:races` runs this under ThreadSanitizer.

use std::sync::atomic::Ordering;
use std::thread;

use clatter_core::parallel::pool;
use clatter_core::world::{Freedom, JointSettings};

use crate::rig::*;

const STEPS: u32 = 12;

/// One island that is large enough to be shared, and many small ones, all on a moving kinematic floor. Every constraint
/// of a colour may have that floor, so none may write to it.
fn busy_world() -> Rig {
    let mut rig = Rig::new();
    let floor = rig.add(kinematic(cuboid(200.0, 2.0, 200.0), v(0.0, -1.0, 0.0)).moving(v(0.1, 0.0, 0.0)));
    let place = |index: u32, gap: f32| v(gap * (index % 20) as f32, 0.0, gap * (index / 20) as f32);
    let mut slab = Vec::new();
    for index in 0..400 {
        slab.push(rig.add(dynamic(cube(1.0), place(index, 0.999) + v(0.0, 0.5, 0.0))));
        rig.add(dynamic(ball(0.4), place(index, 0.999) + v(0.0, 1.4, 0.0)));
    }
    for (index, shape) in (0..300).zip(every_convex(0.5).into_iter().cycle()) {
        rig.add(dynamic(shape, place(index, 2.0) + v(-60.0, 0.4, 0.0)).moving(v(0.0, -(index as f32) / 10.0, 0.0)));
    }
    let mut level = JointSettings::default();
    level.axes[3].freedom = Freedom::Locked(0.0);
    // The floor is the base of half of these, and the moving end of the rest.
    for (index, &body) in slab.iter().enumerate() {
        let [base, moving] = if index % 2 == 0 { [floor, body] } else { [body, floor] };
        rig.add_joint(Some(base), moving, level);
    }
    rig
}

fn hash_on(thread_count: usize) -> u64 {
    let mut rig = busy_world();
    pool::set_thread_count(thread_count);
    thread::scope(|scope| {
        for number in 1..thread_count {
            scope.spawn(move || {
                while let Some(futex) = pool::serve(number) {
                    while futex.load(Ordering::SeqCst) == 1 {
                        thread::yield_now();
                    }
                }
            });
        }
        for _ in 0..STEPS {
            // This resets the governor, which would park helpers that a busy machine makes slow.
            pool::set_thread_count(thread_count);
            rig.run(1);
        }
        pool::set_thread_count(1);
    });
    rig.state_hash()
}

#[test]
fn any_number_of_threads_gives_the_same_bits() {
    let expected = hash_on(1);
    assert_eq!([2, 3].map(hash_on), [expected; 2]);
}
