//! Contacts of softs with themselves and with each other: particles against elements, and segments against segments.
//!
//! A particle is kept on the side that it is on. Nothing undoes a tangle.

use super::Soft;
use super::contact::{Grip, Point, Side, SoftPoint};
use super::detection::{Plane, Planes};
use super::obstacles::mixed_friction;
use super::rigid::Clock;
use crate::math::{Aabb, Vec3A, max, min};
use crate::narrow::{nearest_on_triangle, nearest_points};
use crate::shape::Triangle;
use crate::world::World;

/// Parts of one soft that are within this many spacings at rest do not collide.
const NEIGHBOURHOOD: f32 = 2.0;

/// The widest margin within one soft, in spacings. Its parts mostly move together.
const SELF_MARGIN: f32 = 0.7;

/// A particle is tried against no more triangles than this, so that a crushed soft does not take quadratic time.
const MAX_CANDIDATES: u32 = 256;

/// One soft is a load on another if its particles are this many times heavier.
const LOAD_RATIO: f32 = 4.0;

/// The share of the thickness by which an overlap is undone each time that contacts are found.
const RECOVERY: f32 = 0.05;

/// What rises above a plane by less than this share of the thickness is hidden by it.
const FLUSH: f32 = 0.2;

pub struct Pair {
    /// Toward the first.
    normal: Vec3A,
    softs: [usize; 2],
    points: [Point; 2],
    /// The first point must be this far along the normal from the second, each in its own frame.
    offset: f32,
    grip: Grip,
}

impl Soft {
    /// Whether the two are near each other, and may collide.
    pub(super) fn is_near(&self, world: &World, other: &Self) -> bool {
        let reach =
            self.properties.thickness + other.properties.thickness + self.contacts.margin + other.contacts.margin;
        let bounds = self.surface.mesh.bounds().grown(reach).placed_at(self.origin - other.origin);
        (self.properties.has_soft_contacts && other.properties.has_soft_contacts)
            && (self.body == other.body || self.may_meet(world, other.collider))
            && bounds.overlaps(other.surface.mesh.bounds())
    }
}

/// Finds the contacts of the particles of the soft at the first place with the elements of that at the second.
#[inline(never)]
pub fn find_pairs(world: &World, softs: &[Soft], places: [usize; 2], pairs: &mut Vec<Pair>) {
    let [own, other] = [&softs[places[0]], &softs[places[1]]];
    let (thickness, between) =
        (own.properties.thickness + other.properties.thickness, (own.origin - other.origin).as_vec3a());
    let most = if places[0] == places[1] { SELF_MARGIN * own.properties.spacing } else { f32::INFINITY };
    let reach = thickness + min(own.contacts.margin + other.contacts.margin, most);
    let [own_material, material] = [own, other].map(|soft| &world.colliders[soft.collider].properties.material);
    let friction = mixed_friction(own_material, material, material.friction);
    let ([here, there], rest) = ([&own.particles.detected, &other.particles.detected], &own.particles.rest);
    let near = NEIGHBOURHOOD * own.properties.spacing + thickness;
    for index in 0..here.len() {
        let next = if own.surface.is_chain && other.surface.is_chain { (index + 1).min(here.len() - 1) } else { index };
        let (span, mut planes) = ([here[index] + between, here[next] + between], Planes::default());
        other.surface.for_each_element(Aabb::of_points(span).grown(reach), MAX_CANDIDATES, &mut |source| {
            let corners = other.surface.elements[source as usize].map(|corner| corner as usize);
            let is_neighbour = |&corner: &usize| Vec3A::from_vec4(rest[corner] - rest[index]).length() < near;
            if places[0] == places[1] && corners.iter().any(is_neighbour) {
                return;
            }
            let vertices = corners.map(|corner| there[corner]);
            // What a nearer plane hides needs no distance.
            let hides = |plane: &Plane| vertices.iter().all(|&vertex| plane.normal.dot(vertex - plane.point) <= 0.0);
            if planes.0.iter().any(hides) {
                return;
            }
            let [start, point] = if other.surface.is_chain {
                nearest_points(span, [vertices[0], vertices[1]])
            } else {
                [span[0], nearest_on_triangle(&Triangle { vertices, index: 0 }, span[0])]
            };
            let (normal, distance) = (start - point).normalize_and_length();
            if distance > 0.0 && distance < reach {
                planes.insert(Plane { normal, point, distance, mover: 0, source }, FLUSH * thickness);
            }
        });
        for &Plane { normal, point, distance, source, .. } in &planes.0 {
            let points = [
                Point::on([index as u32, next as u32, next as u32], here, point + normal * distance - between),
                Point::on(other.surface.elements[source as usize], there, point),
            ];
            let offset = min(thickness, distance + RECOVERY * thickness) - normal.dot(between);
            let stuck = points[0].blend(|index| here[index as usize]) - points[1].blend(|index| there[index as usize]);
            pairs.push(Pair { normal, softs: places, points, offset, grip: Grip { stuck, friction } });
        }
    }
}

#[inline(never)]
pub fn solve_pairs(softs: &mut [Soft], pairs: &mut [Pair], clock: &Clock) {
    for &mut Pair { normal, softs: places, ref points, offset, ref mut grip } in pairs {
        let [a, b] = [&softs[places[0]], &softs[places[1]]];
        let apart = points[0].blend(|index| a.particles.at(index)) - points[1].blend(|index| b.particles.at(index));
        let depth = offset - normal.dot(apart);
        if depth <= 0.0 {
            grip.stuck = apart;
        } else {
            let first = SoftPoint::new(&points[0], &a.particles, !a.is_sleeping());
            let second = SoftPoint::new(&points[1], &b.particles, !b.is_sleeping());
            grip.resolve(&first, &second, (normal, depth), apart, clock);
            let mobilities = [first.mobility(normal), second.mobility(normal)];
            let light = usize::from(mobilities[1] > mobilities[0]);
            if places[0] != places[1] && mobilities[light] > LOAD_RATIO * mobilities[1 - light] {
                let strain = &mut softs[places[light]].pace.strain;
                *strain = max(*strain, depth);
            }
        }
    }
}
