import * as THREE from 'three';
import type { Stage } from '../common/stage.js';
import type { Prop } from './scene.js';

const SLEEP = new THREE.Color(0x4a4f96);

/** Enough to tell at a glance, while each kind keeps a little of its colour. */
const STRENGTH = 0.85;

/** Draws each prop in a dusky violet for as long as it sleeps. */
export function tintSleepers(stage: Stage, props: Prop[]): void {
  const colors = props.map(({ mesh }) => mesh.material.color.clone());
  stage.onFrame(() =>
    props.forEach(({ mesh, body }, n) =>
      mesh.material.color.lerpColors(colors[n], SLEEP, body.isSleeping ? STRENGTH : 0),
    ),
  );
}
