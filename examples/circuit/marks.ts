// The marks that skidding tyres leave.
import type { Plugin } from 'clatter';
import type { RaycastVehicle } from 'clatter/game';
import * as THREE from 'three';
import { surfaceOf } from './road.js';

const MOST_MARKS = 3000;
const RUBBER = new THREE.Color(0x15171b);
const MUD = new THREE.Color(0x4d3b22);

export class SkidMarks implements Plugin {
  readonly name = 'skid-marks';
  readonly mesh = new THREE.InstancedMesh(
    new THREE.PlaneGeometry(0.28, 1).rotateX(-Math.PI / 2).translate(0, 0.015, 0.5),
    new THREE.MeshBasicMaterial({ transparent: true, opacity: 0.45, depthWrite: false }),
    MOST_MARKS,
  );
  private made = 0;
  /** Where each wheel touched in the step before. */
  private readonly points: THREE.Vector3[];
  private readonly pen = new THREE.Object3D();

  constructor(private readonly car: RaycastVehicle) {
    this.points = car.wheels.map(() => new THREE.Vector3());
    this.mesh.setColorAt(0, RUBBER);
    this.mesh.count = 0;
    this.mesh.frustumCulled = false;
  }

  afterStep(): void {
    const { mesh, pen } = this;
    this.car.wheels.forEach(({ point, normal, isSkidding, materialIndex }, index) => {
      const length = point.distanceTo(this.points[index]);
      if (isSkidding && length > 0 && length < 1.5) {
        pen.position.copy(this.points[index]);
        pen.up.copy(normal);
        pen.lookAt(point);
        pen.scale.z = length;
        pen.updateMatrix();
        mesh.setMatrixAt(this.made % MOST_MARKS, pen.matrix);
        mesh.setColorAt(this.made % MOST_MARKS, surfaceOf(materialIndex) === 'grass' ? MUD : RUBBER);
        mesh.count = Math.min(++this.made, MOST_MARKS);
        mesh.instanceMatrix.needsUpdate = mesh.instanceColor!.needsUpdate = true;
      }
      this.points[index].copy(point);
    });
  }
}
