//! The narrow phase for compound pairs. When any member is due, the pair's manifolds are reduced again, and those that are
//! kept lose their ghost contacts with the seams between parts.

use std::ops::Range;

use super::part_clearance;
use crate::contact::evaluate::{ghost_candidate, renew};
use crate::contact::{Contact, Contacts, NarrowOutput, Outcome, Scene};
use crate::math::{max, min};
use crate::narrow::Slack;
use crate::parallel::{Shared, TaskPool};
use crate::solver::{Constraint, ConstraintSlot, Manifold};
use crate::storage::{CompoundPairId, ContactId, Id};
use crate::tolerance::Tolerance;

/// How many pairs a thread takes at a time, at least.
const PAIRS_PER_PART: usize = 16;

/// The most members of a pair that are kept. That leaves a body colours for its other neighbours.
const MOST_KEPT: usize = 12;

/// A contact of the pair in hand that has manifolds, or had.
pub struct Member {
    pub id: ContactId,
    /// A copy.
    pub contact: Contact,
    pub slack: Slack,
    /// Its manifolds, as a range of the output's.
    pub manifolds: Range<usize>,
    /// Whether those are new, and not copies.
    pub is_fresh: bool,
    /// Whether it bore a load in the last step.
    pub is_loaded: bool,
    pub is_kept: bool,
}

impl Contacts {
    /// Evaluates the members of `pairs` that are due, among the active contacts at `places`. Returns how many of `parts`
    /// hold output.
    #[expect(unsafe_code, reason = "each contact is a member of one pair, and each pair is listed once")]
    #[inline(never)]
    pub fn update_compound_pairs(
        &mut self,
        pairs: &mut [u64],
        places: Range<usize>,
        scene: Scene,
        parts: &mut Vec<NarrowOutput>,
        tasks: TaskPool,
    ) -> usize {
        let (records, graph) = (self.records.share(), self.manifolds.share());
        let (active, headers) = (Shared::new(&mut self.active.entries), self.compound_pairs.records.share());
        let (lists, by_collider) = (&self.compound_pairs.members, &self.compound_pairs.by_collider);
        let visit = |pair: CompoundPairId, output: &mut NarrowOutput| {
            // SAFETY: only this thread visits this pair, and so its members, their entries and their manifolds.
            let (header, contact_at, entry_at, manifold_at) = unsafe {
                (
                    headers.entry(pair.index()),
                    |id: ContactId| records.entry(id.index()),
                    |contact: &Contact| contact.place().map(|place| active.entry(place as usize)),
                    |slot: ConstraintSlot| (slot != ConstraintSlot::NONE).then(|| graph.entry(slot)),
                )
            };
            let [a, b] = header.bodies.map(|body| scene.bodies.paths[body].next);
            let (mut members, first) = (std::mem::take(&mut output.members), output.manifolds.len());
            let is_listed = |contact: &Contact| {
                contact.place().is_some_and(|place| places.contains(&(place as usize))) && contact.sensor().is_none()
            };
            let is_asleep = !header.bodies.iter().any(|&body| scene.bodies.is_awake(body));
            for id in lists.of(pair) {
                let contact = contact_at(id);
                let Some(entry) = is_listed(contact).then(|| entry_at(contact)).flatten() else { continue };
                let (is_fresh, is_spare) = (entry.slack.distance == Slack::STALE.distance, contact.is_spare);
                let start = output.manifolds.len();
                if is_fresh {
                    entry.slack = output.evaluate(id, contact, scene).slack;
                }
                let manifolds = start..output.manifolds.len();
                if is_fresh && is_asleep || contact.is_touching() || !manifolds.is_empty() {
                    let (contact, slack) = (Contact { is_spare, ..*contact }, entry.slack);
                    members.push(Member { id, contact, slack, manifolds, is_fresh, is_loaded: false, is_kept: false });
                }
            }
            if !members.iter().any(|member| member.is_fresh) {
                members.clear();
            }
            for Member { contact, manifolds, is_fresh, is_loaded, .. } in &mut members {
                let (mut slot, start) = (contact.first_manifold, output.manifolds.len());
                while let Some(old) = manifold_at(slot).filter(|_| !(*is_fresh && contact.is_spare)) {
                    (slot, *is_loaded) =
                        (old.next, *is_loaded || !contact.is_spare && old.impulses.element_sum() > 0.0);
                    if !*is_fresh {
                        // The copy inherits the impulses if it ever takes the original's place.
                        output.manifolds.push_mut(Manifold { next: ConstraintSlot::NONE, ..*old }).scale_impulses(0.0);
                        *manifolds = start..output.manifolds.len();
                    }
                }
            }
            output.choose_members(&mut members, a.against(b), scene);
            // A spare that has landed counts as pushing, which a sleeping contact must not begin to do.
            for Member { contact, is_kept, .. } in members.iter_mut().filter(|_| is_asleep) {
                let slop = scene.tolerance(contact.colliders).slop();
                let has_landed =
                    manifold_at(contact.first_manifold).is_some_and(|old| old.separations.min_element() < slop);
                *is_kept |= !(contact.is_spare && has_landed);
            }
            let outcome_count = output.outcomes.len();
            for Member { id, contact: before, slack, manifolds, is_fresh, is_kept, .. } in members.drain(..) {
                let (contact, fresh) = (contact_at(id), &mut output.manifolds[manifolds.clone()]);
                (contact.is_spare, contact.axis) = (!is_kept && !fresh.is_empty(), before.axis);
                header.has_spares |= contact.is_spare;
                if !is_fresh && contact.is_spare == before.is_spare {
                    continue;
                }
                if is_kept && by_collider.has_several(super::node_of(contact.colliders[1])) {
                    output.ghost_candidates.extend(ghost_candidate(id, contact, fresh, scene));
                }
                match entry_at(contact) {
                    Some(entry) if renew(contact, manifold_at(contact.first_manifold), fresh, scene.bodies) => {
                        entry.slack = slack
                    }
                    _ => output.outcomes.push(Outcome { id, slack, manifolds }),
                }
            }
            if output.outcomes.len() == outcome_count {
                output.manifolds.truncate(first);
            }
            output.members = members;
        };
        let used = tasks.scatter(pairs, PAIRS_PER_PART, parts, |_, pairs, output| {
            pairs.iter().for_each(|&pair| visit(CompoundPairId(pair as u32), output));
        });
        used.len()
    }
}

impl NarrowOutput {
    /// Decides which members are kept, for bodies that are predicted to move against each other by `motion`.
    #[inline(never)]
    fn choose_members(&mut self, members: &mut [Member], motion: f32, scene: Scene) {
        // Bodies that started inside each other are parted by all of their contacts.
        if members.iter().any(|member| member.contact.overlap.exists()) {
            return members.iter_mut().for_each(|member| member.is_kept = true);
        }
        if members.len() < 2 {
            // A surface may touch a seam with only one of its parts.
            for index in 0..members.len() {
                members[index].is_kept = true;
                if members[index].is_fresh && scene.colliders[members[index].contact.colliders[0]].shape.has_triangles()
                {
                    self.remove_seam_ghosts(members, index, 1, scene);
                }
            }
            return;
        }
        let margins = members.iter().map(|member| scene.tolerance(member.contact.colliders).margin);
        let (margin, bodies) = (margins.fold(f32::INFINITY, min), members[0].contact.bodies);
        // An impact may turn that motion any way.
        let motion = part_clearance(Tolerance { margin }) + motion;
        let [a, b] = bodies.map(|body| scene.bodies.records[body].swing_radius + margin);
        // A ball has no swing radius, but its contacts lie around it.
        let radius = max(min(a, b), scene.colliders[members[0].contact.colliders[1]].outer_radius);
        self.reduction.start(bodies[1], motion, radius, Tolerance { margin });
        for (index, member) in members.iter().enumerate() {
            self.manifolds[member.manifolds.clone()].iter().for_each(|manifold| self.reduction.offer(index, manifold));
        }
        let mut kept_count = 0;
        // Among many members, the first choice closes most points, which makes the rest quick.
        if members.len() > MOST_KEPT {
            self.reduction
                .next()
                .into_iter()
                .flatten()
                .for_each(|index| kept_count += self.keep(members, index, scene));
        }
        // Those that bear a load stay, for the sake of their warm start.
        if members.iter().filter(|member| member.is_loaded).count() < MOST_KEPT {
            for index in 0..members.len() {
                if members[index].is_loaded && kept_count < MOST_KEPT {
                    kept_count += self.keep(members, index, scene);
                }
            }
        }
        while kept_count < MOST_KEPT
            && let Some(needed) = self.reduction.next()
        {
            needed.into_iter().for_each(|index| kept_count += self.keep(members, index, scene));
        }
    }

    /// Keeps a member, and returns 1 if that gives the solver another contact.
    #[inline(never)]
    fn keep(&mut self, members: &mut [Member], index: usize, scene: Scene) -> usize {
        if std::mem::replace(&mut members[index].is_kept, true) {
            return 0;
        }
        if members[index].is_fresh || members[index].contact.is_spare {
            (0..2).for_each(|side| self.remove_seam_ghosts(members, index, side, scene));
        }
        let manifolds = &self.manifolds[members[index].manifolds.clone()];
        self.reduction.keep(index, manifolds);
        usize::from(!manifolds.is_empty())
    }
}
