//! What a world holds, and what its last step cost.

use clatter_core::state::{State, Tape};
use clatter_core::world::{Stage, Stats};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::RawWorld;
use crate::plain::to_object;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_name = performance)]
    static PERFORMANCE: web_sys::Performance;
}

/// Reading the clock leaves garbage in JavaScript. So once the times have gone unread for this many steps, only one step
/// in as many is timed.
const ATTENTION: u32 = 300;

#[inline(never)]
fn now() -> f64 {
    PERFORMANCE.with(web_sys::Performance::now)
}

/// Work that is done right before and after a step.
#[derive(Clone, Copy)]
pub enum Extension {
    Characters,
    Vehicles,
    Soft,
}

/// Times the stages of a step.
#[derive(Default)]
pub struct Stopwatch {
    /// When the step began, and when each stage ended, in milliseconds.
    moments: [f64; Stage::Finish as usize + 2],
    /// What each [`Extension`] took in the last step that was timed, and what each has taken before the next.
    extensions: [[f64; 3]; 2],
    steps_unread: u32,
    is_running: bool,
}

impl Stopwatch {
    pub fn start(&mut self) {
        self.is_running = self.times_next();
        self.steps_unread = if self.steps_unread == 2 * ATTENTION { ATTENTION } else { self.steps_unread + 1 };
        if self.is_running {
            self.extensions = [self.extensions[1], [0.0; 3]];
        }
        self.note(0);
    }

    fn times_next(&self) -> bool {
        self.steps_unread < ATTENTION || self.steps_unread == 2 * ATTENTION
    }

    /// The time, for what an extension does before a step or else after it, or zero if that step is not timed.
    #[inline(never)]
    pub fn extension_clock(&self, is_before: bool) -> f64 {
        if if is_before { self.times_next() } else { self.is_running } { now() } else { 0.0 }
    }

    /// Counts what it has done since that clock's `start`.
    pub fn add(&mut self, extension: Extension, is_before: bool, start: f64) {
        self.extensions[usize::from(is_before)][extension as usize] += self.extension_clock(is_before) - start;
    }

    pub fn lap(&mut self, finished: Stage) {
        self.note(finished as usize + 1);
    }

    #[inline(never)]
    fn note(&mut self, moment: usize) {
        if self.is_running {
            self.moments[moment] = now();
        }
    }

    fn read(&mut self) -> StepTimes {
        self.steps_unread = 0;
        let stages = std::array::from_fn(|stage| self.moments[stage + 1] - self.moments[stage]);
        let [broad_phase, narrow_phase, solver, continuous, finish] = stages;
        let [characters, vehicles, soft] = self.extensions[0];
        StepTimes {
            total: stages.iter().sum::<f64>() + characters + vehicles + soft,
            characters,
            vehicles,
            soft,
            broad_phase,
            narrow_phase,
            solver,
            continuous,
            finish,
        }
    }
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct StepTimes {
    total: f64,
    characters: f64,
    vehicles: f64,
    soft: f64,
    broad_phase: f64,
    narrow_phase: f64,
    solver: f64,
    continuous: f64,
    finish: f64,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct WorldStats {
    bodies: u32,
    awake_bodies: u32,
    colliders: u32,
    joints: u32,
    pairs: u32,
    manifolds: u32,
    limited_islands: u32,
    bytes: u32,
    time: StepTimes,
}

#[wasm_bindgen]
impl RawWorld {
    /// A `WorldStats`.
    #[wasm_bindgen(unchecked_return_type = "unknown")]
    pub fn stats(&mut self) -> JsValue {
        let (bytes, time) = (Tape::measure(|tape| self.transfer(tape)) as u32, self.stopwatch.read());
        let Stats { bodies, awake_bodies, colliders, joints, pairs, manifolds, limited_islands } =
            self.current().stats();
        to_object(&WorldStats {
            bodies,
            awake_bodies,
            colliders,
            joints,
            pairs,
            manifolds,
            limited_islands,
            bytes,
            time,
        })
    }
}

/// The `WorldStats` of a world that has been disposed of.
#[wasm_bindgen(js_name = emptyStats, unchecked_return_type = "unknown")]
pub fn empty_stats() -> JsValue {
    to_object(&WorldStats::default())
}
