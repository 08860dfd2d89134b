// Convex scenery acts alike as a mesh and as a hull. No set-up here topples, so a small difference stays small.
import { type BodyOptions, type Collider, ConvexCollider, MeshCollider } from 'clatter';
import { BoxGeometry, type BufferGeometry, CylinderGeometry, IcosahedronGeometry, Quaternion } from 'three';
import { times } from '../../scenes/math.js';
import type { Dice } from '../../scenes/random/dice.js';
import { breach } from '../../scenes/random/trials.js';
import { addBody, addStatic, anyTurn, anyYaw, type Experiment, figure, turn, vec } from '../lab.js';
import { collidersOf, makeProp, type Prop } from '../props.js';
import { bake } from '../triangles.js';

interface SetUp {
  solids: BufferGeometry[];
  prop: Prop;
  start: BodyOptions;
  seconds: number;
}

/** Moves a solid so that its highest point is at y = 0. */
function lowered(solid: BufferGeometry): BufferGeometry {
  solid.computeBoundingBox();
  return solid.translate(0, -solid.boundingBox!.max.y, 0);
}

/** A box that is let fall flat from just above y = 0. */
function laid(dice: Dice, x: number, z: number): Omit<SetUp, 'solids'> {
  const size = vec(x, dice.scale(0.03, 0.3), z);
  return {
    prop: makeProp(dice, 'box', size),
    start: { position: vec(0, size.y / 2 + dice.scale(0.002, 0.1)) },
    seconds: 2,
  };
}

const SET_UPS: Record<string, (dice: Dice) => SetUp> = {
  'across two logs'(dice) {
    const [span, radius, sides] = [dice.between(1, 4), dice.between(0.1, 0.4), dice.pick([5, 8, 16, 32])];
    const log = () => lowered(new CylinderGeometry(radius, radius, 2, sides).rotateY(dice.next()).rotateX(Math.PI / 2));
    return {
      solids: [-0.5, 0.5].map((side) => log().translate(side * span, 0, 0)),
      ...laid(dice, span + 1, dice.between(0.2, 1)),
    };
  },
  'on three rocks'(dice) {
    const spread = dice.between(0.8, 2);
    const solids = times(3, (n) =>
      lowered(new IcosahedronGeometry(dice.between(0.15, 0.4), dice.pick([0, 1, 2])).applyQuaternion(anyTurn(dice)))
        .translate(spread, 0, 0)
        .rotateY((2 * Math.PI * n) / 3),
    );
    return { solids, ...laid(dice, 2 * spread + 1, 2 * spread + 1) };
  },
  'on a stump'(dice) {
    const radius = dice.between(0.3, 1);
    const stump = new CylinderGeometry(radius, radius * dice.between(1, 1.5), 1, dice.pick([4, 7, 24]));
    return {
      solids: [lowered(stump).applyQuaternion(anyYaw(dice))],
      ...laid(dice, dice.scale(0.3, 3), dice.scale(0.3, 3)),
    };
  },
  'down a ramp'(dice) {
    // Friction holds on slopes up to about 0.54 rad, near which the outcome would be sensitive.
    const slope = dice.pick([dice.between(0.1, 0.4), dice.between(0.65, 0.8)]);
    const quaternion = new Quaternion().multiplyQuaternions(anyYaw(dice), turn(vec(0, 0, 1), slope));
    const cells = dice.pick([1, 5, 16]);
    const ramp = lowered(new BoxGeometry(16, 1, 16, cells, 1, cells)).applyQuaternion(quaternion);
    const kind = dice.pick(['box', 'bevelled', 'disc', 'ball'] as const);
    const size = vec(1, kind === 'ball' ? 1 : 0.25, 1).multiplyScalar(dice.scale(0.2, 2));
    const position = vec(0, size.y / 2).applyQuaternion(quaternion);
    return { solids: [ramp], prop: makeProp(dice, kind, size), start: { position, quaternion }, seconds: 1 };
  },
};

export const likeness: Experiment = (dice, lab) => {
  const [name, draw] = dice.pick(Object.entries(SET_UPS));
  const { solids, prop, start, seconds } = draw(dice);
  lab.note(`${prop.description} ${name}`);
  const play = (scenery: Collider[]) => {
    const world = lab.makeWorld();
    for (const collider of scenery) addStatic(world, collider);
    const body = addBody(world, collidersOf(prop), start);
    lab.run(world, seconds);
    return body;
  };
  const onMeshes = play(solids.map((solid) => new MeshCollider({ geometry: bake(dice, lab, solid) })));
  const onHulls = play(solids.map((solid) => ConvexCollider.fromGeometry(solid)));
  const apart = onMeshes.position.distanceTo(onHulls.position);
  const angle = prop.isRound ? 0 : onMeshes.quaternion.angleTo(onHulls.quaternion);
  if (apart < 0.01 && angle < 0.02) return undefined;
  return breach(
    'likeness',
    `on meshes it ends ${figure(apart)} m and ${figure(angle)} rad from where it does on hulls`,
  );
};
