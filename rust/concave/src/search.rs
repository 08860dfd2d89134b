//! Ranks the cuts of a part.

use crate::conflicts::Conflicts;
use crate::hull::Hull;
use crate::math::{Plane, max, ranking};
use crate::model::Model;
use crate::part::Part;
use crate::planes::{Candidate, candidates};
use crate::samples::{Samples, Set};

struct Cut {
    candidate: Candidate,
    above: Set,
}

/// The best few planes to cut a part by, the best first.
pub fn best_cuts(model: &Model, part: &Part, hull: &Hull, tolerance: f64) -> Vec<Plane> {
    let samples = Samples::new(part, hull);
    if samples.points.len() < 2 {
        return Vec::new();
    }
    let conflicts = Conflicts::new(model, &samples, tolerance);
    let (all, noise) = (samples.all(), model.mesh.noise);
    let mut cuts: Vec<Cut> = Vec::new();
    for candidate in candidates(model, &samples, &conflicts) {
        let plane = candidate.plane;
        let above =
            samples.above(plane, noise, |point| model.solid.contains(point - model.probe() * plane.normal, 0.0));
        if above != 0 && above != all && !cuts.iter().any(|cut| cut.above == above || cut.above == all ^ above) {
            cuts.push(Cut { candidate, above });
        }
    }
    let total = f64::from(conflicts.between(all, all) / 2);
    let pairs = f64::from(all.count_ones() * all.count_ones() / 2);
    let mut finishing = Vec::new();
    let costs: Vec<f64> = cuts
        .iter()
        .map(|cut| {
            let severed = f64::from(conflicts.between(cut.above, all ^ cut.above));
            let friends = f64::from(cut.above.count_ones() * (all ^ cut.above).count_ones()) - severed;
            if severed >= 0.97 * total {
                finishing.push(cut);
            }
            (friends + 0.1 * (pairs - total)) / (severed + 0.5) * if cut.candidate.follows_mesh { 0.9 } else { 1.0 }
        })
        .collect();
    if !finishing.is_empty() {
        let depths: Vec<f64> = finishing
            .iter()
            .map(|cut| {
                max(conflicts.deepest(cut.above), conflicts.deepest(all ^ cut.above))
                    * if cut.candidate.follows_mesh { 0.9 } else { 1.0 }
            })
            .collect();
        return ranking(&depths).into_iter().take(3.0 as usize).map(|index| finishing[index].candidate.plane).collect();
    }
    ranking(&costs).into_iter().take(1).map(|index| cuts[index].candidate.plane).collect()
}
