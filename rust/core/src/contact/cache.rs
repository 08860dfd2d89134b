//! The contacts' part of a world's [cache](crate::cache).

use std::num::NonZeroU32;

use bytemuck::cast;

use super::active::ActiveContact;
use super::{Contact, Contacts, GroundSide, InitialOverlap};
use crate::body::Bodies;
use crate::cache::{Checked, Invalid, Stream, require};
use crate::math::{Vec3A, Vec4};
use crate::narrow::{Axis, Slack};
use crate::solver::{Constraint, ConstraintSlot, Manifold};
use crate::storage::{BodyId, ColliderId, ContactId, Id};

/// Makes a contact's colliders known to the world, and returns their bodies and the one that is a sensor.
pub type Admit<'a> = &'a mut dyn FnMut([ColliderId; 2]) -> Checked<([BodyId; 2], Option<ColliderId>)>;

impl Contact {
    /// Transfers all that its colliders do not tell, with its `slack`. Its serial number is given from the `last` one.
    #[inline(never)]
    fn transfer(&mut self, slack: &mut Slack, last: &mut u32, stream: &mut Stream) -> Checked {
        let Self {
            bodies: _,
            pair: _,
            sensor: _,
            active_place: _,
            colliders: [ColliderId(a), ColliderId(b)],
            serial,
            axis,
            first_manifold: ConstraintSlot(first),
            is_passing,
            is_spare,
            is_new,
            ground_side,
            lift_share,
            overlap,
            reported,
        } = self;
        let flags = [*is_passing, *is_spare, *is_new, reported.is_some(), *reported == Some(true)];
        let flags = flags.into_iter().rev().fold(0, |bits, flag| bits << 1 | u8::from(flag));
        let bytes = u32::from_le_bytes([flags, *ground_side as u8, *lift_share, overlap.0]);
        let (step, bytes_read, distance, share);
        [*a, *b, step, *first] = stream.words([*a, *b, serial.wrapping_sub(*last), *first]);
        [bytes_read, distance, share, _] =
            stream.words([bytes, slack.distance.to_bits(), slack.translation_share.to_bits(), 0]);
        *last = last.wrapping_add(step);
        let [flags, side, lift, stalls] = bytes_read.to_le_bytes();
        (*serial, *lift_share, *overlap) = (*last, lift, InitialOverlap(stalls.min(InitialOverlap::TANGLED.0)));
        [*is_passing, *is_spare, *is_new] = [1, 2, 4].map(|bit| flags & bit != 0);
        *reported = (flags & 8 != 0).then_some(flags & 16 != 0);
        *ground_side = [GroundSide::Either, GroundSide::Buried, GroundSide::Beneath][usize::from(side.min(2))];
        *slack = Slack { distance: f32::from_bits(distance), translation_share: f32::from_bits(share) };
        let numbers: Vec4 = cast(stream.words(cast(axis.normal().extend(axis.gap()))));
        *axis = Axis::new(Vec3A::from_vec4(numbers), numbers.w);
        stream.require(axis.normal().length_squared() < 2.0 && !axis.gap().is_nan());
        stream.require(!slack.distance.is_nan() && !slack.translation_share.is_nan());
        stream.end_row()
    }

    fn vacant() -> Self {
        Self::new(Default::default(), Default::default(), 0, None, false)
    }
}

impl Contacts {
    /// Writes the contacts, oldest first, and then their active lists and their manifolds.
    pub fn write_cache(&self, stream: &mut Stream) -> Checked {
        let age = |id: ContactId| u64::from(self.records[id].serial.wrapping_sub(self.next_serial)) << 32;
        let mut keys: Vec<u64> = self.records.in_use().into_iter().map(|id| age(id) | u64::from(id.0)).collect();
        keys.sort_unstable();
        let ids: Vec<ContactId> = keys.into_iter().map(|key| ContactId(key as u32)).collect();
        self.records.write_arrangement(&ids, stream);
        stream.words([ids.len() as u32, self.next_serial, self.active.disorder as u32, self.sensing.disorder as u32]);
        stream.end_row()?;
        let mut lists = [&self.active, &self.sensing].map(|list| vec![0_u32; list.entries.len()]);
        let mut last = 0;
        for id in ids {
            let (mut contact, mut slack) = (self.records[id], Slack::STALE);
            if let Some(place) = contact.place() {
                let list = if contact.sensor.is_some() { &self.sensing } else { &self.active };
                slack = list.entries[place as usize].slack;
                lists[usize::from(contact.sensor.is_some())][place as usize] = id.0 + 1;
            }
            contact.transfer(&mut slack, &mut last, stream)?;
        }
        lists.iter().for_each(|list| stream.write_list(list));
        stream.write_list(&self.manifolds.group_lengths());
        for &(mut manifold) in self.manifolds.all() {
            let mut is_swapped = manifold.bodies != self.records[manifold.contact].bodies;
            manifold.transfer(&mut is_swapped, stream)?;
        }
        Ok(())
    }

    /// Reads them into a world that has none. Linking them oldest first gives each body its contacts in their old order.
    pub fn read_cache(&mut self, bodies: &Bodies, admit: Admit, stream: &mut Stream) -> Checked {
        self.records.arrange(stream, Contact::vacant())?;
        let [count, next_serial, disorders @ ..] = stream.words([0; 4]);
        stream.end_row()?;
        let slots = self.records.slots().len();
        require(count as usize <= slots)?;
        self.adjacency.reserve(slots);
        let (mut slacks, mut last) = (vec![None; slots], 0);
        for _ in 0..count {
            let (mut contact, mut slack) = (Contact::vacant(), Slack::STALE);
            contact.transfer(&mut slack, &mut last, stream)?;
            let (ends, sensor) = admit(contact.colliders)?;
            (contact.bodies, contact.sensor) = (ends, sensor.map(|id| id == contact.colliders[1]));
            require(sensor.is_none() || !contact.is_touching())?;
            let id = self.records.insert(contact);
            self.adjacency.link(id, ends);
            slacks[id.index()] = Some(slack);
        }
        self.next_serial = next_serial;
        for (is_sensing, disorder) in [false, true].into_iter().zip(disorders) {
            self.read_list(is_sensing, disorder, &mut slacks, stream)?;
        }
        self.read_manifolds(bodies, stream)?;
        let mut unchained = self.manifolds.count();
        for id in self.records.in_use() {
            self.check_contact(id, bodies, &mut unchained)?;
        }
        require(unchained == 0)
    }

    /// Reads an active list, in which each entry is one more than a contact's id, or 0 for a vacancy. It takes each
    /// contact's slack, which is then missing if the contact is listed again.
    fn read_list(
        &mut self,
        is_sensing: bool,
        disorder: u32,
        slacks: &mut [Option<Slack>],
        stream: &mut Stream,
    ) -> Checked {
        let list = if is_sensing { &mut self.sensing } else { &mut self.active };
        let entries: Vec<u32> = stream.read_list(slacks.len() + 1)?;
        list.entries.reserve(entries.len());
        for (place, entry) in (0..).zip(entries) {
            let id = ContactId(entry.saturating_sub(1));
            let slack = slacks.get_mut(id.index()).ok_or(Invalid)?;
            let contact = &mut self.records[id];
            list.entries.push(ActiveContact { contact: id, bodies: contact.bodies, slack: Slack::STALE });
            if entry == 0 {
                list.vacate(place);
                continue;
            }
            list.entries[place as usize].slack = slack.take().ok_or(Invalid)?;
            require(contact.sensor.is_some() == is_sensing)?;
            contact.active_place = NonZeroU32::new(place + 1);
        }
        list.disorder = disorder as usize;
        Ok(())
    }

    fn read_manifolds(&mut self, bodies: &Bodies, stream: &mut Stream) -> Checked {
        for (group, length) in stream.read_list::<u32>(usize::MAX)?.into_iter().enumerate() {
            for _ in 0..length {
                let (mut manifold, mut is_swapped) = (Manifold::EMPTY, false);
                manifold.transfer(&mut is_swapped, stream)?;
                let contact = self.records.table().get(manifold.contact).ok_or(Invalid)?;
                require(contact.is_touching())?;
                manifold.bodies = [is_swapped, !is_swapped].map(|side| contact.bodies[usize::from(side)]);
                let [first, second] = manifold.bodies.map(|body| &bodies.records[body]);
                // An edit to a body's type leaves its manifolds as they were, until the next step replaces them.
                let is_stale = group == 0 && self.is_stale(contact);
                require(is_stale || second.is_dynamic() && manifold.partner == first.properties.body_type)?;
                let is_lingering = first.is_lingering || second.is_lingering;
                require(group == 0 || !contact.is_spare && manifold.is_solvable(bodies, is_lingering))?;
                self.manifolds.insert_into(group, manifold)?;
            }
        }
        Ok(())
    }

    /// Whether a contact is evaluated before its manifolds are next used.
    fn is_stale(&self, contact: &Contact) -> bool {
        contact.place().is_none_or(|place| self.active.entries[place as usize].slack.distance < 0.0)
    }

    /// Checks that a contact is active if it must be, and that its chain has only its own manifolds, all dormant or all not.
    /// They are taken off the count of those that are `unchained`, which a cycle would use up.
    fn check_contact(&self, id: ContactId, bodies: &Bodies, unchained: &mut usize) -> Checked {
        let contact = &self.records[id];
        let mut slot = contact.first_manifold;
        require(contact.is_active() || slot.is_dormant() && !contact.bodies.iter().any(|&body| bodies.is_awake(body)))?;
        while slot != ConstraintSlot::NONE {
            let manifold = self.manifolds.get(slot).ok_or(Invalid)?;
            *unchained = unchained.checked_sub(1).ok_or(Invalid)?;
            let is_alike = slot.is_dormant() == contact.first_manifold.is_dormant();
            require(manifold.contact == id && is_alike)?;
            slot = manifold.next;
        }
        Ok(())
    }
}
