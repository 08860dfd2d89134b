//! The simulation against closed forms and conservation laws, under the soft step.

use clatter_core::world::Method;

const METHOD: Method = Method::SoftStep;

mod continuous;
mod dynamics;
mod events;
mod joints;
mod rig;
mod seams;
mod sleeping;
mod stacking;
mod strain;
mod threads;
