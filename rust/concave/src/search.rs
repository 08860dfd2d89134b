//! Ranks the cuts of a part.
//!
//! No one cut of a ring or a cup lessens its error much, so the error is no guide. A good cut severs many conflicts and
//! parts few samples that could have shared a hull, which leads it through narrow places and across walls.

use crate::conflicts::Conflicts;
use crate::hull::Hull;
use crate::math::{Plane, max, ranking};
use crate::model::Model;
use crate::part::Part;
use crate::planes::{Candidate, Origin, candidates};
use crate::samples::{Samples, Set};

/// A cut that severs this share of the conflicts may be the last that the part needs.
const LAST_CUT: f64 = 0.9;

/// Added to what a last cut leaves, as a share of the resolution, so that the bonuses decide among good ones.
const LEAST_DEPTH: f64 = 0.3;

/// A cut that follows the mesh counts as this much better.
const MESH_BONUS: f64 = 1.3;

/// Likewise one that carries on a neighbour's cut.
const NEIGHBOR_BONUS: f64 = 3.0;

/// A cut along a face counts as better by this, times the face's share of the samples. Such cuts leave no error.
const FACE_BONUS: f64 = 6.0;

/// Added to the share of compatible pairs that a cut parts. Without it, the best cut would shave off a corner.
const BALANCE: f64 = 0.5;

/// A cut is wasteful unless its share of the conflicts is this many times its share of the compatible pairs.
const BETTER_THAN_CHANCE: f64 = 1.15;

/// The factor on the cost of a wasteful cut.
const WASTE: f64 = 4.0;

struct Cut {
    plane: Plane,
    sides: [Set; 2],
    bonus: f64,
}

/// The candidates that divide the samples, and of those that divide them alike the one with the best bonus.
fn distinct_cuts(model: &Model, samples: &Samples, candidates: Vec<Candidate>) -> Vec<Cut> {
    let mut cuts: Vec<Cut> = Vec::new();
    for Candidate { plane, origin } in candidates {
        let Some((sides, level)) = samples.divide(model, plane) else { continue };
        let bonus = match origin {
            Origin::Neighbor => NEIGHBOR_BONUS,
            Origin::Mesh => MESH_BONUS,
            Origin::Free => 1.0,
        };
        let cut = Cut { plane, sides, bonus: bonus + FACE_BONUS * level };
        match cuts.iter_mut().find(|other| other.sides.contains(&sides[0])) {
            Some(other) if other.bonus < cut.bonus => *other = cut,
            Some(_) => {}
            None => cuts.push(cut),
        }
    }
    cuts
}

/// The planes that a part could be cut by, the best first.
pub fn ranked_cuts(model: &Model, part: &Part, hull: &Hull, earlier: &[Plane]) -> Vec<Plane> {
    let samples = Samples::new(part, hull);
    if samples.points.len() < 2 {
        return Vec::new();
    }
    let conflicts = Conflicts::new(model, &samples);
    let cuts = distinct_cuts(model, &samples, candidates(model, &samples, &conflicts, earlier));
    let total = f64::from(conflicts.count());
    let compatible = (samples.points.len() * samples.points.len() / 2) as f64 - total;
    // Cuts that may be the last have the only negative costs, and so come first.
    let cost = |&Cut { sides: [below, above], bonus, .. }: &Cut| {
        let count = f64::from(conflicts.between(below, above));
        let severed = count / max(total, 1.0);
        if severed >= LAST_CUT {
            return -bonus / (max(conflicts.deepest(below), conflicts.deepest(above)) + LEAST_DEPTH * model.resolution);
        }
        let parted = (f64::from(below.count_ones() * above.count_ones()) - count) / compatible;
        // A cut that is no better than chance, such as one that slices a plate into layers, has equal shares of both.
        let waste = if severed < BETTER_THAN_CHANCE * parted { WASTE } else { 1.0 };
        waste * (parted + BALANCE) / (bonus * (severed + 1e-6))
    };
    let costs: Vec<f64> = cuts.iter().map(cost).collect();
    ranking(&costs).into_iter().map(|index| cuts[index].plane).collect()
}
