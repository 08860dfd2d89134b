//! The simulation against closed forms and conservation laws.

mod continuous;
mod dynamics;
mod events;
mod joints;
mod rig;
mod seams;
mod sleeping;
mod stacking;
