//! A rope's segments, which are solved all at once: their matrix is tridiagonal, so that takes linear time.
//!
//! A taut rope of light particles would zigzag. So once a solve has found the tensions, it is repeated with each particle
//! heavier by its geometric stiffness (Tournier et al., "Stable Constrained Dynamics", 2015), and with the slack segments soft.

use super::contact::Side;
use super::rigid::RigidCopies;
use super::{Particles, Soft};
use crate::math::{DVec3, Vec3A, max, min};

/// A segment's least compliance, as a share of its inverse mass. A straight rope between two pins has no other way to give.
const LEAST_COMPLIANCE: f32 = 3e-6;

/// The share of its earlier stretch that a rope with no compliance takes up in a substep. All of it would jerk its load.
const RECOVERY: f32 = 0.25;

/// The compliance of a compressed segment, in the same terms.
const SLACK_COMPLIANCE: f32 = 2.0;

/// The mass that a particle gains, for each unit of its segments' tension over their length.
const GEOMETRIC_MASS: f32 = 2.0;

/// The solves go on while some particle would gain more than this share of the mass that it had, up to so many.
const SETTLED_GAIN: f32 = 0.2;
const MAX_ROUNDS: usize = 12;

/// A particle, and the segment that leads on from it.
#[derive(Clone, Copy, Default)]
pub struct Link {
    direction: Vec3A,
    stretch: f32,
    inverse_mass: f32,
    is_slack: bool,
    /// One more than the place of the hold that ties the particle to a body, or zero.
    hold: usize,
    /// The tension, times the square of the substep.
    pull: f64,
    /// How that depends on the next segment's, after elimination.
    factor: f64,
}

impl Soft {
    #[inline(never)]
    pub(super) fn solve_chain(&mut self, copies: &RigidCopies) {
        let (particles, holds, links, clock) = (&self.particles, &self.holds, &mut self.links, &self.pace.clock);
        let (last, length) = (particles.rest.len() - 1, (particles.rest[1] - particles.rest[0]).truncate().length());
        let spared = if self.properties.compliance == 0.0 { 1.0 - RECOVERY } else { 0.0 };
        links.clear();
        for index in 0..=last as u32 {
            let (direction, distance) = (particles.at(index + 1) - particles.at(index)).normalize_and_length();
            let inverse_mass = if particles.inverse_mass(index) > 0.0 { particles.rest[index as usize].w } else { 0.0 };
            particles.set_inverse_mass(index, inverse_mass);
            let old = particles.before((index + 1).min(last as u32), clock.h).distance(particles.before(index, clock.h)) - length;
            links.push(Link { direction, stretch: distance - length - spared * max(old, 0.0), inverse_mass, ..Link::default() });
        }
        for (place, hold) in holds.iter().enumerate() {
            if copies.list[hold.copy as usize].is_dynamic {
                links[hold.particle as usize].hold = place + 1;
            }
        }
        let anchor =
            |link: &Link| holds.get(link.hold.wrapping_sub(1)).map(|hold| copies.list[hold.copy as usize].at(hold.arm));
        let response =
            |link: &Link, push: Vec3A| anchor(link).map_or(push * link.inverse_mass, |anchor| anchor.response(push));
        let (compliance, scale) = (self.properties.compliance / (clock.h * clock.h), particles.rest[1].w);
        for round in 1..=MAX_ROUNDS {
            // The Thomas algorithm.
            let (mut coupling, mut previous) = (0.0, Link::default());
            for index in 0..last {
                let (link, next) = (links[index], &links[index + 1]);
                let (near, far) = (response(&link, link.direction), response(next, link.direction));
                let give = scale * if link.is_slack { SLACK_COMPLIANCE } else { LEAST_COMPLIANCE };
                // The terms cancel almost wholly along a straight rope, so their rounding must agree.
                let dot = |a: Vec3A, b: Vec3A| a.as_dvec3().dot(b.as_dvec3());
                let diagonal = dot(near, link.direction) + dot(far, link.direction) + f64::from(max(compliance, give));
                let (pivot, onward) = (diagonal - coupling * previous.factor, dot(far, next.direction));
                let pull = (f64::from(link.stretch) + coupling * previous.pull) / pivot;
                (previous, coupling) = (Link { pull, factor: onward / pivot, ..link }, onward);
                links[index] = previous;
            }
            for index in (0..last).rev() {
                links[index].pull += links[index].factor * links[index + 1].pull;
            }
            if round == MAX_ROUNDS || !adapt(links, particles, length, round == 1) {
                break;
            }
        }
        let mut behind = DVec3::ZERO;
        for (index, link) in (0..).zip(&*links) {
            let ahead = link.direction.as_dvec3() * link.pull;
            let push = (ahead - std::mem::replace(&mut behind, ahead)).as_vec3a();
            particles.shift(index, response(link, push));
            // Its contacts must pass on the same force that moved it.
            particles.set_inverse_mass(index, link.inverse_mass);
            anchor(link).into_iter().for_each(|anchor| anchor.push(push, clock));
        }
    }
}

/// Suits the masses to the tensions that have been found, and the slackness too if they are the first. Says whether that calls
/// for another solve. If it does not, the masses stay those that the tensions were found with.
#[inline(never)]
fn adapt(links: &mut [Link], particles: &Particles, length: f32, is_first: bool) -> bool {
    let suited = |links: &[Link], index: usize| {
        let tension = |index: usize| links.get(index).map_or(0.0, |link| max(link.pull as f32, 0.0));
        let own = particles.inverse_mass(index as u32);
        own / (1.0 + own * GEOMETRIC_MASS * (tension(index.wrapping_sub(1)) + tension(index)) / length)
    };
    // A segment that is too long must not be let go, whatever its neighbours do.
    let is_slack = |link: &Link| link.stretch < 0.0 && if is_first { link.pull < 0.0 } else { link.is_slack };
    let is_unsuited = |index: usize| {
        let link = &links[index];
        suited(links, index) * (1.0 + SETTLED_GAIN) < link.inverse_mass || is_slack(link) != link.is_slack
    };
    if !(0..links.len()).any(is_unsuited) {
        return false;
    }
    for index in 0..links.len() {
        (links[index].inverse_mass, links[index].is_slack) =
            (min(suited(links, index), links[index].inverse_mass), is_slack(&links[index]));
    }
    true
}
