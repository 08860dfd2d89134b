//! A rope's segments, which are solved all at once: their matrix is tridiagonal, so that takes linear time.
//!
//! A first solve finds the tensions. In the second, a slack segment is soft, and a particle is heavier by its geometric
//! stiffness (Tournier et al., "Stable Constrained Dynamics", 2015), without which a taut rope of light particles would zigzag.

use super::Soft;
use super::contact::Side;
use super::rigid::RigidCopies;
use crate::math::{DVec3, Vec3A, max};

/// A segment's least compliance, as a share of its inverse mass. A straight rope between two pins has no other way to give.
const LEAST_COMPLIANCE: f32 = 1e-5;

/// The compliance of a compressed segment, in the same terms.
const SLACK_COMPLIANCE: f32 = 2.0;

/// The mass that a particle gains, for each unit of its segments' tension over their length.
const GEOMETRIC_MASS: f32 = 1.0;

/// A particle, and the segment that leads on from it.
#[derive(Clone, Copy, Default)]
pub struct Link {
    direction: Vec3A,
    stretch: f32,
    inverse_mass: f32,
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
        links.clear();
        for index in 0..=last as u32 {
            let (direction, distance) = (particles.at(index + 1) - particles.at(index)).normalize_and_length();
            let inverse_mass = particles.inverse_mass(index);
            links.push(Link { direction, stretch: distance - length, inverse_mass, ..Link::default() });
        }
        for (place, hold) in holds.iter().enumerate() {
            if copies.list[hold.copy as usize].is_dynamic {
                links[hold.particle as usize].hold = place + 1;
            }
        }
        let anchor = |link: &Link| holds.get(link.hold.wrapping_sub(1)).map(|hold| copies.list[hold.copy as usize].at(hold.arm));
        let response = |link: &Link, push: Vec3A| anchor(link).map_or(push * link.inverse_mass, |anchor| anchor.response(push));
        let (compliance, scale) = (self.properties.compliance / (clock.h * clock.h), particles.rest[1].w);
        for round in 0..2 {
            let mut before = 0.0;
            for link in links.iter_mut().filter(|_| round > 0) {
                let tension = max(link.pull as f32, 0.0) + max(std::mem::replace(&mut before, link.pull as f32), 0.0);
                link.inverse_mass /= 1.0 + link.inverse_mass * GEOMETRIC_MASS * tension / length;
            }
            // The Thomas algorithm.
            let (mut coupling, mut previous) = (0.0, Link::default());
            for index in 0..last {
                let (link, next) = (links[index], &links[index + 1]);
                let (near, far) = (response(&link, link.direction), response(next, link.direction));
                let give = scale * if link.pull < 0.0 { SLACK_COMPLIANCE } else { LEAST_COMPLIANCE };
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
        }
        let mut behind = DVec3::ZERO;
        for (index, link) in (0..).zip(&*links) {
            let ahead = link.direction.as_dvec3() * link.pull;
            let push = (ahead - std::mem::replace(&mut behind, ahead)).as_vec3a();
            particles.shift(index, response(link, push));
            anchor(link).into_iter().for_each(|anchor| anchor.push(push, clock));
        }
    }
}
