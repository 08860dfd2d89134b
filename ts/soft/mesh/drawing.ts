// Writes particles to the geometries of the meshes that they were made from.
import { Box3, BufferAttribute, Matrix4, Sphere, type Vector3 } from 'three';
import { worldMatrixOf } from '../../internal.js';
import { VertexSpace, type Drawing } from '../drawing.js';
import { boneMatrix, isSkinned } from '../frames.js';
import type { Cage } from '../model/cage.js';
import { claim } from './geometries.js';
import { Normals } from './normals.js';
import type { Part } from './read.js';

type Embedding = Pick<Cage, 'corners' | 'weights'>;

const _matrix = /* @__PURE__ */ new Matrix4();

class PartDrawing {
  private readonly part: Part;
  private readonly space = new VertexSpace();
  private readonly normals: Normals | undefined;
  /** A skinned mesh is given wholly to one bone, so that one matrix undoes its skinning. */
  private readonly bone: number;

  constructor(part: Part) {
    const { mesh, original, corners } = part;
    const geometry = claim(mesh);
    this.part = part;
    this.normals = original.hasAttribute('normal') ? new Normals(part) : undefined;
    this.bone = isSkinned(mesh) ? original.attributes.skinIndex.getX(corners[0]) : -1;
    if (this.bone < 0) return;
    const length = 4 * part.points.length;
    geometry.setAttribute('skinIndex', new BufferAttribute(new Uint16Array(length).fill(this.bone), 4));
    geometry.setAttribute(
      'skinWeight',
      new BufferAttribute(
        Float32Array.from({ length }, (_, at) => Number(at % 4 === 0)),
        4,
      ),
    );
  }

  draw(source: Float32Array, origin: Vector3, hasChanged: boolean): void {
    const { mesh, points } = this.part;
    const toWorld = isSkinned(mesh) ? boneMatrix(mesh, this.bone, _matrix) : worldMatrixOf(mesh);
    if (!(this.space.update(toWorld, origin) || hasChanged)) return;
    this.space.write(mesh, source, points);
    this.normals?.write(mesh.geometry);
    if (!isSkinned(mesh)) return;
    // Such a mesh has bounds of its own, which are those after skinning.
    const skinning = toWorld.premultiply(worldMatrixOf(mesh).clone().invert());
    mesh.boundingBox = (mesh.boundingBox ?? new Box3()).copy(mesh.geometry.boundingBox as Box3).applyMatrix4(skinning);
    mesh.boundingSphere = mesh.boundingBox.getBoundingSphere(mesh.boundingSphere ?? new Sphere());
  }
}

export class MeshDrawing implements Drawing {
  private readonly parts: readonly Part[];
  private readonly embedding: Embedding | undefined;
  private readonly carried: Float32Array;
  /** The geometries are left alone until they are first drawn, by when nothing can be refused. */
  private drawings: PartDrawing[] | undefined;

  /** Without an `embedding`, each point is a particle. */
  constructor(parts: readonly Part[], embedding?: Embedding) {
    this.parts = parts;
    this.embedding = embedding;
    this.carried = new Float32Array(((embedding?.weights.length ?? 0) / 4) * 3);
  }

  /** In a cage, a vertex stands for the corner that it is nearest. */
  painted(name: string): Set<number> | undefined {
    const { embedding } = this;
    const [painted, having] = [new Set<number>(), this.parts.filter(({ original }) => original.hasAttribute(name))];
    for (const { original, points } of having) {
      points.forEach((point, vertex) => {
        if (point < 0 || !(original.attributes[name].getX(vertex) > 0.5)) return;
        const weights = embedding?.weights.subarray(4 * point, 4 * point + 4);
        painted.add(
          embedding && weights ? embedding.corners[4 * point + weights.indexOf(Math.max(...weights))] : point,
        );
      });
    }
    return having.length > 0 ? painted : undefined;
  }

  draw(particles: Float32Array, origin: Vector3, hasChanged: boolean): void {
    const { embedding, carried } = this;
    const drawings = (this.drawings ??= this.parts.map((part) => new PartDrawing(part)));
    for (let point = 0; embedding && hasChanged && 3 * point < carried.length; point++) {
      let [x, y, z] = [0, 0, 0];
      for (let corner = 4 * point; corner < 4 * point + 4; corner++) {
        const at = 3 * embedding.corners[corner];
        x += particles[at] * embedding.weights[corner];
        y += particles[at + 1] * embedding.weights[corner];
        z += particles[at + 2] * embedding.weights[corner];
      }
      carried[3 * point] = x;
      carried[3 * point + 1] = y;
      carried[3 * point + 2] = z;
    }
    for (let index = 0; index < drawings.length; index++)
      drawings[index].draw(embedding ? carried : particles, origin, hasChanged);
  }
}
