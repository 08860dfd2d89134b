import type { ScenePhysics } from 'clatter/scene';
import * as THREE from 'three';
import { find } from './nodes.js';

const { smoothstep, pingpong } = THREE.MathUtils;

/** In seconds. The ferry's wait is at each berth. */
const CROSSING_TIME = 2.2;
const WAITING_TIME = 1.2;
const LOWERING_TIME = 3;
const RAISED_ANGLE = -1.1;

/** The ferry and the drawbridge. They are kinematic, so their bodies follow the objects that are posed here. */
export class Machines {
  private readonly ferry: THREE.Object3D;
  private readonly bridge: THREE.Object3D;
  private readonly berths: [THREE.Vector3, THREE.Vector3];

  constructor(
    level: THREE.Object3D,
    private readonly physics: ScenePhysics,
  ) {
    this.ferry = find(level, 'ferry');
    this.bridge = find(level, 'bridge');
    this.berths = [this.ferry.position.clone(), find(level, 'berth').position];
  }

  /** Poses them as they are at a time, given when the switch was pressed. */
  pose(time: number, switchTime = Infinity): void {
    const phase = pingpong(time, CROSSING_TIME + WAITING_TIME) - WAITING_TIME / 2;
    this.ferry.position.lerpVectors(...this.berths, smoothstep(phase, 0, CROSSING_TIME));
    this.bridge.rotation.x = RAISED_ANGLE * (1 - smoothstep(time - switchTime, 0, LOWERING_TIME));
  }

  /** Teleports them to their first poses. To sweep there in one step would throw whatever is in the way. */
  reset(): void {
    this.pose(0);
    for (const object of [this.ferry, this.bridge]) this.physics.updateObject(object);
  }
}
