import * as THREE from 'three';

const SKY = 0xd3e6f5;
const NIGHT = 0x151c26;
const SUNLIGHT = 2.5;
const SKYLIGHT = 2.1;

/** A warm sun with soft shadows, the cool light of the sky, and a haze that hides the horizon. */
export class Daylight {
  readonly fog: THREE.Fog;
  private readonly sun = new THREE.DirectionalLight(0xfff0d8, SUNLIGHT);
  private readonly sky = new THREE.HemisphereLight(0xd6e6ff, 0xb9ab98, SKYLIGHT);
  private readonly towardSun: THREE.Vector3;

  /** `radius` is how far shadows are drawn, in metres. */
  constructor(scene: THREE.Scene, radius: number) {
    const { sun } = this;
    sun.castShadow = true;
    sun.shadow.camera = new THREE.OrthographicCamera(-radius, radius, radius, -radius, 0, 4 * radius);
    sun.shadow.mapSize.setScalar(2048);
    sun.shadow.normalBias = 0.002 * radius;
    sun.shadow.radius = 2;
    this.towardSun = new THREE.Vector3(-1, 1.35, 0.75).multiplyScalar(radius);
    this.centreOn(scene.position);
    scene.fog = this.fog = new THREE.Fog(SKY, 2 * radius, 5 * radius);
    scene.background = this.fog.color;
    scene.add(this.sky, sun, sun.target);
  }

  /** Moves the patch in which shadows are drawn. */
  centreOn(point: THREE.Vector3): void {
    this.sun.target.position.copy(point);
    this.sun.position.addVectors(point, this.towardSun);
  }

  /** Lets lines stand out from the scene. */
  dim(isDim: boolean): void {
    this.fog.color.set(isDim ? NIGHT : SKY);
    const share = isDim ? 0.15 : 1;
    this.sun.intensity = share * SUNLIGHT;
    this.sky.intensity = share * SKYLIGHT;
  }
}
