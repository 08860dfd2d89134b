//! Characters. JavaScript keeps their records, and lends those that are to move for the length of one step.
//!
//! These are free functions, whose bindings a bundler can drop.

use clatter_core::character::{Build, Character, Characters, Hit, Rejections};
use clatter_core::storage::TrackedTable;
use clatter_core::world::{BodyId, ColliderId, World};
use wasm_bindgen::prelude::*;

use super::RawWorld;
use super::stats::Extension;
use crate::layout::{CharacterRecord, Field, HitRecord};
use crate::mailbox::{Record, address_of};
use crate::records::face_fields;

type CharacterCells = Record<{ CharacterRecord::Length as usize }>;

/// The characters of one step.
#[derive(Default)]
pub struct CharacterBatch {
    records: Vec<CharacterCells>,
    /// In order, a character's index and the two slots of each collider that its filter has rejected.
    rejections: Vec<[u32; 3]>,
    characters: Characters,
}

impl CharacterCells {
    /// A negative slot stands for none.
    fn body(&self, field: impl Field) -> Option<BodyId> {
        Some(self.number(field)).filter(|&slot| slot >= 0.0).map(|slot| BodyId(slot as u32))
    }

    fn read_into(&self, character: &mut Character) {
        let ground = CharacterRecord::Ground.offset();
        character.body = BodyId(self.integer(CharacterRecord::Body));
        let [height, radius, crouch_height, step_height, mass, push_force, slope_cosine, slope_sine] =
            self.numbers(CharacterRecord::Build).map(|number| number as f32);
        character.build =
            Build { height, radius, crouch_height, step_height, mass, push_force, slope_cosine, slope_sine };
        character.up = self.vector(CharacterRecord::Up);
        character.wish = self.vector(CharacterRecord::Wish);
        character.wants_to_crouch = self.flag(CharacterRecord::WantsToCrouch);
        character.is_crouching = self.flag(CharacterRecord::IsCrouching);
        character.momentum = self.vector(CharacterRecord::Momentum);
        character.is_thrown = self.flag(CharacterRecord::IsThrown);
        character.ground_velocity = self.vector(CharacterRecord::GroundVelocity);
        character.rise = self.float(CharacterRecord::Rise);
        character.platform = self.body(CharacterRecord::Platform);
        character.foothold = self.point(CharacterRecord::Foothold);
        character.expected = self.point(CharacterRecord::Expected);
        character.intent = self.vector(CharacterRecord::Intent);
        character.stretch = self.float(CharacterRecord::Stretch);
        // A move finds its ground afresh, and needs no collider for the one that it starts on.
        character.ground = self.body(ground + HitRecord::Collider.offset()).map(|body| Hit {
            body,
            point: self.point(ground + HitRecord::Point.offset()),
            normal: self.vector(ground + HitRecord::Normal.offset()),
            ..Hit::default()
        });
        character.hits.clear();
    }

    fn write(&mut self, character: &Character, world: &World, definitions: &TrackedTable<ColliderId, u32>) {
        self.put(CharacterRecord::Momentum, character.momentum.to_array())
            .put(CharacterRecord::IsThrown, [character.is_thrown])
            .put(CharacterRecord::GroundVelocity, character.ground_velocity.to_array())
            .put(CharacterRecord::Rise, [character.rise])
            .put(CharacterRecord::Platform, [character.platform.map_or(-1.0, |body| body.0.into())])
            .put(CharacterRecord::Foothold, character.foothold.to_array())
            .put(CharacterRecord::Expected, character.expected.to_array())
            .put(CharacterRecord::Intent, character.intent.to_array())
            .put(CharacterRecord::Stretch, [character.stretch])
            .put(CharacterRecord::Position, world.pose(character.body).position.to_array())
            .put(CharacterRecord::Velocity, world.velocity(character.body).linear.to_array())
            .put(CharacterRecord::HitCount, [character.hits.len() as u32])
            .put(CharacterRecord::Ground.offset() + HitRecord::Collider.offset(), [-1.0]);
        let places = (CharacterRecord::Ground.offset()..).step_by(HitRecord::Length.offset());
        for (at, hit) in places.zip([character.ground.as_ref()].into_iter().chain(character.hits.iter().map(Some))) {
            let Some(hit) = hit else { continue };
            self.put(at + HitRecord::Collider.offset(), [hit.body.0, definitions[hit.collider]])
                .put(at + HitRecord::Point.offset(), hit.point.to_array())
                .put(at + HitRecord::Normal.offset(), hit.normal.to_array())
                .put(at + HitRecord::Face.offset(), face_fields(hit.face(world)));
        }
    }
}

impl RawWorld {
    /// Reads the characters' records, and does some `work` with them.
    fn with_characters(&mut self, work: fn(&mut Characters, &mut World, Rejections)) {
        let (CharacterBatch { records, rejections, characters }, definitions) =
            (&mut self.characters, &self.definitions.of);
        characters.list.resize_with(records.len(), Character::default);
        records.iter().zip(&mut characters.list).for_each(|(record, character)| record.read_into(character));
        work(characters, &mut self.world, &|index, body, collider| {
            !rejections.is_empty() && {
                let own = &rejections[rejections.partition_point(|&[owner, ..]| (owner as usize) < index)..];
                let mut own = own.iter().take_while(|&&[owner, ..]| owner as usize == index);
                own.any(|&[_, slots @ ..]| slots == [body.0, definitions[collider]])
            }
        });
    }

    fn write_characters(&mut self) {
        let CharacterBatch { records, characters, .. } = &mut self.characters;
        for (record, character) in records.iter_mut().zip(&characters.list) {
            record.write(character, &self.world, &self.definitions.of);
        }
    }
}

/// Makes room for so many `CharacterRecord`s, and returns where.
#[wasm_bindgen(js_name = charactersAddress)]
pub fn characters_address(raw: &mut RawWorld, count: usize) -> usize {
    raw.characters.rejections.clear();
    raw.characters.records.resize(count, Record::blank());
    address_of(&raw.characters.records)
}

/// Makes a collider no obstacle to one of those. They must come in the order of their indices.
#[wasm_bindgen(js_name = rejectForCharacter)]
pub fn reject_for_character(raw: &mut RawWorld, index: u32, body: u32, definition: u32) {
    raw.characters.rejections.push([index, body, definition]);
}

/// Sets them going for the step that must follow. Of their records, it writes only whether they crouch.
#[wasm_bindgen(js_name = startCharacters)]
pub fn start_characters(raw: &mut RawWorld) {
    let start = raw.stopwatch.extension_clock(true);
    raw.current();
    raw.with_characters(Characters::start_step);
    let CharacterBatch { records, characters, .. } = &mut raw.characters;
    for (record, character) in records.iter_mut().zip(&characters.list) {
        record.put(CharacterRecord::IsCrouching, [character.is_crouching]);
        raw.bodies.write_motion(character.body, raw.world.pose(character.body), character.velocity);
    }
    raw.stopwatch.add(Extension::Characters, true, start);
}

/// After that step, lets them give way to blows, and writes their records.
#[wasm_bindgen(js_name = finishCharacters)]
pub fn finish_characters(raw: &mut RawWorld) {
    let start = raw.stopwatch.extension_clock(false);
    raw.characters.characters.finish_step(&mut raw.world, &mut |world, body| {
        raw.bodies.write_motion(body, world.pose(body), world.velocity(body));
    });
    raw.write_characters();
    raw.stopwatch.add(Extension::Characters, false, start);
}

/// Stands them on the ground that they touch, and writes their records.
#[wasm_bindgen(js_name = groundCharacters)]
pub fn ground_characters(raw: &mut RawWorld) {
    raw.current();
    raw.with_characters(Characters::find_ground);
    raw.write_characters();
}
