import * as THREE from 'three';

export interface Burst {
  count: number;
  colours: number[];
  /** In m/s, metres and seconds. */
  speed: number;
  size: number;
  life: number;
  /** In 1/s. Confetti needs a lot. */
  drag: number;
}

interface Particle {
  burst: Burst;
  colour: THREE.Color;
  position: THREE.Vector3;
  velocity: THREE.Vector3;
  spinAxis: THREE.Vector3;
  age: number;
}

const CAPACITY = 600;
const GRAVITY = 9.81;
const SPIN_RATE = 8;

const transform = new THREE.Object3D();

/** Sparks, spray and confetti. They are only drawn, and collide with nothing. */
export class Particles extends THREE.InstancedMesh {
  private particles: Particle[] = [];

  constructor() {
    super(new THREE.OctahedronGeometry().scale(1, 1, 0.4), new THREE.MeshBasicMaterial(), CAPACITY);
    this.frustumCulled = false;
    this.setColorAt(0, new THREE.Color());
  }

  emit(burst: Burst, origin: THREE.Vector3): void {
    for (let index = 0; index < burst.count && this.particles.length < CAPACITY; index++) {
      const velocity = new THREE.Vector3().randomDirection().multiplyScalar(0.6);
      velocity.y += 0.8;
      this.particles.push({
        burst,
        colour: new THREE.Color(burst.colours[index % burst.colours.length]),
        position: origin.clone(),
        velocity: velocity.multiplyScalar(burst.speed * THREE.MathUtils.randFloat(0.4, 1)),
        spinAxis: new THREE.Vector3().randomDirection(),
        age: 0,
      });
    }
  }

  update(dt: number): void {
    this.particles = this.particles.filter((particle) => (particle.age += dt) < particle.burst.life);
    for (const [index, { burst, colour, position, velocity, spinAxis, age }] of this.particles.entries()) {
      velocity.y -= GRAVITY * dt;
      position.addScaledVector(velocity.multiplyScalar(Math.exp(-burst.drag * dt)), dt);
      transform.position.copy(position);
      transform.quaternion.setFromAxisAngle(spinAxis, SPIN_RATE * age);
      transform.scale.setScalar(burst.size * (1 - (age / burst.life) ** 3));
      transform.updateMatrix();
      this.setMatrixAt(index, transform.matrix);
      this.setColorAt(index, colour);
    }
    this.count = this.particles.length;
    this.instanceMatrix.needsUpdate = this.instanceColor!.needsUpdate = true;
  }
}
