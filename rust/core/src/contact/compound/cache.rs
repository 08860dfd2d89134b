//! The compound pairs' part of a world's [cache](crate::cache).

use super::{CompoundPair, Contacts, Displacement, ProxyId};
use crate::cache::{Checked, Invalid, Stream, require};
use crate::storage::{BodyId, CompoundPairId, ContactId, Id};

impl CompoundPair {
    fn vacant() -> Self {
        let (proxies, bodies, lag) = ([ProxyId::from_index(0); 2], Default::default(), [Displacement::ZERO; 2]);
        Self { proxies, bodies, slack: 0.0, is_stale: false, has_spares: false, is_live: false, lag }
    }

    #[inline(never)]
    fn transfer(&mut self, stream: &mut Stream) -> Checked {
        let Self { bodies: _, is_live: _, proxies, slack, is_stale, has_spares, lag: [first, second] } = self;
        let [a, b, ..] = stream.words([proxies[0].index() as u32, proxies[1].index() as u32, 0, 0]);
        *proxies = [a, b].map(|id| ProxyId::from_index(id as usize));
        stream.scalars([slack, &mut 0.0, &mut 0.0, &mut 0.0]);
        stream.flags(&mut [is_stale, has_spares]);
        stream.vectors(&mut [&mut first.linear, &mut first.angular, &mut second.linear, &mut second.angular]);
        stream.end_row()
    }
}

impl Contacts {
    /// Writes the compound pairs, each with its members.
    pub fn write_pairs(&self, stream: &mut Stream) -> Checked {
        let pairs = &self.compound_pairs;
        let ids = pairs.records.in_use();
        pairs.records.write_arrangement(&ids, stream);
        stream.words([ids.len() as u32, 0, 0, 0]);
        stream.end_row()?;
        let mut members = Vec::new();
        for id in ids {
            { pairs.records[id] }.transfer(stream)?;
            members.clear();
            pairs.members.of(id).for_each(|member| members.push(member));
            stream.write_list(&members);
        }
        stream.write_list(&pairs.stale);
        pairs.adjacency.write_order(stream);
        pairs.by_collider.write_order(stream);
        Ok(())
    }

    /// Reads them, once the contacts have been. `admit` makes a pair's proxies known to the world, and returns their bodies.
    pub fn read_pairs(
        &mut self,
        admit: &mut dyn FnMut([ProxyId; 2]) -> Checked<[BodyId; 2]>,
        stream: &mut Stream,
    ) -> Checked {
        self.compound_pairs.records.arrange(stream, CompoundPair::vacant())?;
        let [count, ..] = stream.words([0; 4]);
        stream.end_row()?;
        for _ in 0..count {
            let mut pair = CompoundPair::vacant();
            pair.transfer(stream)?;
            let bodies = admit(pair.proxies)?;
            let id = self.compound_pairs.insert(pair.proxies, bodies);
            self.compound_pairs.records[id] = CompoundPair { bodies, is_live: true, ..pair };
            for member in stream.read_list(self.records.slots().len())? {
                self.read_member(member, id)?;
            }
        }
        let pairs = &mut self.compound_pairs;
        pairs.stale = stream.read_list(pairs.records.slots().len())?;
        pairs.adjacency.read_order(stream)?;
        pairs.by_collider.read_order(stream)
    }

    fn read_member(&mut self, member: ContactId, id: CompoundPairId) -> Checked {
        let (contact, pair) = (&self.records[member], &self.compound_pairs.records[id]);
        let flip = contact.bodies.iter().position(|&body| body == pair.bodies[0]).ok_or(Invalid)?;
        let belongs = |side: usize| {
            let (proxy, collider) = (pair.proxies[side], contact.colliders[side ^ flip]);
            contact.bodies[side ^ flip] == pair.bodies[side] && (proxy.compound().is_some() || proxy == collider.into())
        };
        require(contact.pair.is_none() && belongs(0) && belongs(1))?;
        self.set_pair(member, Some(id));
        Ok(())
    }
}
