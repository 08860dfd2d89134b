//! Writing a world's [cache](crate::cache), and resuming from one.
//!
//! To resume, [`arrange`](World::arrange) an empty world, add the same bodies, exclusions and joints, then the colliders
//! of each body in turn, and last call [`resume`](World::resume).

use super::pairs::{PairFilter, Relation};
use super::{BodyDef, BodyId, ColliderId, JointId, World};
use crate::broad::{BroadPhase, ProxyId, key_of};
use crate::cache::{Checked, Invalid, Stream, require};
use crate::collider::Collider;
use crate::shape::Shape;
use crate::storage::sort_stably;

/// Gives the rotation and the velocity that are kept for a body outside its cache. The cache holds how its own differ.
pub type Shown<'a> = &'a dyn Fn(BodyId) -> BodyDef;

/// About what each takes. Making room at once saves copying the cache as it grows.
const BYTES_PER_BODY: usize = 200;
const BYTES_PER_CONTACT: usize = 48;
const BYTES_PER_MANIFOLD: usize = 150;

impl World {
    /// The cache of a world that has these `bodies`, unless it holds a number that has overflowed.
    pub fn write_cache(&mut self, bodies: &[BodyId], shown: Shown) -> Checked<Vec<u8>> {
        let (colliders, joints) = self.parts_of(bodies);
        let mut writer = Stream::writer(
            BYTES_PER_BODY * bodies.len()
                + BYTES_PER_CONTACT * self.contacts.records.count()
                + BYTES_PER_MANIFOLD * self.contacts.manifolds.count(),
        );
        let stream = &mut writer;
        self.bodies.records.write_arrangement(bodies, stream);
        self.colliders.write_arrangement(&colliders, stream);
        self.joints.write_arrangement(&joints, stream);

        stream.write_list(self.bodies.awake());
        for &id in bodies {
            self.bodies.write_row(id, &shown(id), self.settings.timestep, stream)?;
        }
        for proxy in self.proxies_of(bodies) {
            if let Some(body) = proxy.compound() {
                self.compounds.envelopes[body].transfer(stream);
            }
            self.broad.transfer_proxy(proxy, stream)?;
        }
        let mut serials: Vec<u32> = colliders.iter().map(|&id| self.colliders[id].serial).collect();
        serials.extend([self.next_serial, self.limited_islands]);
        stream.write_list(&serials);
        for list in [&self.islands.seeds, &self.overlaps.flagged, &self.overlaps.waiting] {
            stream.write_list(list);
        }
        stream.write_list(&[self.contacts.records.count() as u32]);
        self.contacts.write_cache(stream)?;
        self.contacts.write_pairs(stream)?;
        self.joints.write_cache(&joints, stream)?;
        self.write_events(stream)?;
        writer.finish()
    }

    /// Has what is added to an empty world take the slots that it had.
    pub fn arrange(&mut self, stream: &mut Stream) -> Checked {
        let removed = Collider { is_attached: false, ..Collider::new(BodyId(0), 0, Shape::Plane, Default::default()) };
        self.bodies.arrange(stream)?;
        self.colliders.arrange(stream, removed)?;
        self.joints.arrange(stream)
    }

    /// Reads the rest of a cache into a world that has been given these `bodies`. After a refusal, the world is fit only
    /// to be dropped.
    pub fn resume(&mut self, bodies: &[BodyId], shown: Shown, mut reader: Stream) -> Checked {
        let (colliders, joints) = self.parts_of(bodies);
        let stream = &mut reader;
        self.bodies.read_awake(stream)?;
        for &id in bodies {
            self.bodies.read_row(id, &shown(id), self.settings.timestep, stream)?;
        }
        self.resume_edits(bodies);
        for proxy in self.proxies_of(bodies) {
            if let Some(body) = proxy.compound() {
                self.compounds.envelopes[body] = self.compounds.envelopes[body].transfer(stream);
            }
            self.broad.resume_proxy(proxy, self.broad.transfer_proxy(proxy, stream)?);
        }
        let list: Vec<u32> = stream.read_list(usize::MAX)?;
        let (serials, &counts) = list.split_last_chunk().ok_or(Invalid)?;
        require(serials.len() == colliders.len())?;
        colliders.iter().zip(serials).for_each(|(&id, &serial)| self.colliders[id].serial = serial);
        [self.next_serial, self.limited_islands] = counts;
        sort_stably(&mut self.heightfields, &|&id| self.colliders[id].serial.into());
        for list in [&mut self.islands.seeds, &mut self.overlaps.flagged, &mut self.overlaps.waiting] {
            *list = stream.read_list(self.bodies.records.slots().len())?;
        }
        self.resume_contacts(stream)?;
        self.joints.read_cache(&joints, &self.bodies, stream)?;
        self.read_events(stream)?;
        reader.finish().map(drop)
    }

    fn resume_contacts(&mut self, stream: &mut Stream) -> Checked {
        let count: u32 = *stream.read_list(stream.remaining())?.first().ok_or(Invalid)?;
        self.broad.reserve_pairs(count as usize);
        let scene = self.settings.scene(&self.bodies, &self.colliders, &self.compounds);
        let (filter, broad) =
            (PairFilter { scene, exclusions: &self.exclusions, joints: &self.joints }, &mut self.broad);
        let mut members = 0;
        let mut admit = |pair| {
            let (bodies, sensor) = admit_colliders(pair, &filter, broad)?;
            members += usize::from(bodies.iter().any(|&body| scene.bodies.records[body].is_compound));
            Ok((bodies, sensor))
        };
        self.contacts.read_cache(scene.bodies, &mut admit, stream)?;
        self.contacts.read_pairs(&mut |pair| admit_proxies(pair, &filter, broad), stream)?;
        require(
            self.contacts.records.table().as_slice().iter().filter(|contact| contact.pair.is_some()).count() == members,
        )
    }

    /// The colliders of `bodies`, and all the joints, in the order in which they are added again.
    #[inline(never)]
    fn parts_of(&self, bodies: &[BodyId]) -> (Vec<ColliderId>, Vec<JointId>) {
        let (mut colliders, mut joints) = (Vec::new(), Vec::new());
        bodies.iter().for_each(|&body| self.colliders_of(body).for_each(|id| colliders.push(id)));
        self.joints_in_order(None).for_each(|id| joints.push(id));
        (colliders, joints)
    }

    #[inline(never)]
    fn proxies_of(&mut self, bodies: &[BodyId]) -> Vec<ProxyId> {
        let mut proxies = Vec::new();
        bodies.iter().for_each(|&body| self.for_each_proxy(body, &mut |_, proxy| proxies.push(proxy)));
        proxies
    }
}

/// Has the broad phase remember two colliders that may have a contact, and returns their bodies and their sensor.
fn admit_colliders(
    pair: [ColliderId; 2],
    filter: &PairFilter,
    broad: &mut BroadPhase,
) -> Checked<([BodyId; 2], Option<ColliderId>)> {
    let scene = filter.scene;
    require(pair.iter().all(|&id| scene.colliders.table().get(id).is_some_and(|collider| collider.is_attached)))?;
    let relation = filter.relation(pair).ok_or(Invalid)?;
    require(scene.precedence(pair[0]) >= scene.precedence(pair[1]) && !broad.remembers(key_of(pair)))?;
    broad.remember(key_of(pair));
    let sensor = if let Relation::Sensing(sensor) = relation { Some(sensor) } else { None };
    Ok((pair.map(|id| scene.colliders[id].body), sensor))
}

/// The same for the proxies of a compound pair.
fn admit_proxies(pair: [ProxyId; 2], filter: &PairFilter, broad: &mut BroadPhase) -> Checked<[BodyId; 2]> {
    require(pair.iter().all(|&id| broad.holds(id)) && pair.iter().any(|id| id.compound().is_some()))?;
    let bodies = pair.map(|id| filter.scene.proxy_body(id));
    require(bodies[0] != bodies[1] && !broad.remembers(key_of(pair)))?;
    broad.remember(key_of(pair));
    Ok(bodies)
}
