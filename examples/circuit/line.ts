// The centre line of the circuit, laid out piece by piece.
import * as THREE from 'three';

export type Piece = 'straight' | 'turn' | 'jump' | 'loop';

export interface Station {
  position: THREE.Vector3;
  /** The unit vector along the road. */
  forward: THREE.Vector3;
  /** The unit vector toward its left edge. */
  across: THREE.Vector3;
  up: THREE.Vector3;
  piece: Piece;
  /** Whether a car can start again from here, and make what comes next. */
  isCheckpoint: boolean;
}

const UP = new THREE.Vector3(0, 1, 0);
const LOOP_LENGTH = 56;
/** How much tighter the loop is at its top than on average. Its gentle entry spares the springs. */
const LOOP_TAPER = 0.6;
/** The angle between the loop's plane and the road, which carries the way out past the way in. */
const LOOP_SKEW = 0.27;
/** The lengths of the jump's ramp, its table and its landing, and its height. */
const JUMP = { ramp: 16, table: 12, landing: 32, height: 1.6 };

const stations: Station[] = [];
const position = new THREE.Vector3();
const heading = new THREE.Vector3(0, 0, 1);

function mark(piece: Piece, more: Partial<Station> = {}): void {
  const [forward, across] = [heading.clone(), UP.clone().cross(heading)];
  stations.push({ position: position.clone(), forward, across, up: UP, piece, isCheckpoint: false, ...more });
}

function straight(length: number, isCheckpoint = false): void {
  const count = Math.ceil(length / 4);
  for (let step = 0; step < count; step++) {
    mark('straight', { isCheckpoint: isCheckpoint && step === 0 });
    position.addScaledVector(heading, length / count);
  }
}

/** A positive angle turns left. */
function turn(degrees: number, radius: number): void {
  const angle = THREE.MathUtils.degToRad(degrees);
  const count = Math.ceil(Math.abs(angle * radius) / 1.2);
  for (let step = 0; step < count; step++) {
    mark('turn');
    heading.applyAxisAngle(UP, angle / count / 2);
    position.addScaledVector(heading, 2 * radius * Math.sin(Math.abs(angle) / count / 2));
    heading.applyAxisAngle(UP, angle / count / 2);
  }
}

function jump(): void {
  const { ramp, table, landing, height } = JUMP;
  for (let at = 0; at < ramp + table + landing; at += 2) {
    const share = at < ramp ? (at / ramp) ** 1.5 : 1 - THREE.MathUtils.smoothstep(at - ramp - table, 0, landing);
    mark('jump', { position: position.clone().setY(share * height) });
    position.addScaledVector(heading, 2);
  }
}

/** The road is a straight line on a rolled-up sheet, so a car that does not steer stays on it. */
function loop(): void {
  const ahead = heading.clone().applyAxisAngle(UP, -LOOP_SKEW);
  const across = UP.clone().cross(ahead);
  const count = 120;
  const tangentAt = (step: number) => {
    const phase = (2 * Math.PI * step) / count;
    return heading.clone().applyAxisAngle(across, LOOP_TAPER * Math.sin(phase) - phase);
  };
  for (let step = 0; step < count; step++) {
    const forward = tangentAt(step);
    mark('loop', { forward, across, up: forward.clone().cross(across).normalize() });
    position.addScaledVector(tangentAt(step + 0.5), LOOP_LENGTH / count);
  }
  position.y = 0;
}

straight(80, true);
loop();
straight(40, true);
turn(90, 30);
straight(20);
turn(90, 24);
straight(40, true);
jump();
straight(36, true);
turn(-60, 20);
turn(150, 18);
straight(8, true);
turn(-45, 24);
turn(45, 24);
// The last two pieces close the circuit.
const LAST_RADIUS = 22;
straight(position.x - LAST_RADIUS);
turn(90, LAST_RADIUS);
straight(-position.z);

export const line: readonly Station[] = stations;

/** The station of some index, counted round and round the circuit. */
export const stationAt = (index: number): Station => line[THREE.MathUtils.euclideanModulo(index, line.length)];

/** The station some metres along the road from another, or back if they are negative. */
export function stationFrom(index: number, metres: number): Station {
  const way = Math.sign(metres);
  for (let left = Math.abs(metres); left > 0; index += way) {
    left -= stationAt(index).position.distanceTo(stationAt(index + way).position);
  }
  return stationAt(index);
}
