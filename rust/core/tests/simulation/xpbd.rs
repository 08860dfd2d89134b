//! The simulation against closed forms and conservation laws, under XPBD.

use clatter_core::world::Method;

const METHOD: Method = Method::Xpbd;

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
