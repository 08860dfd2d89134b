// Files laid out as Blender's exporter lays them out: named nodes, 32-bit transforms, one primitive for each material.
import { Document, NodeIO, type Mesh, type Node } from '@gltf-transform/core';
import { EXTMeshGPUInstancing, KHRMeshQuantization } from '@gltf-transform/extensions';
import { BoxGeometry, type BufferGeometry, type Vector3Tuple, type Vector4Tuple } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { setUp } from './support.js';

interface NodeOptions {
  mesh?: Mesh;
  at?: Vector3Tuple;
  rotation?: Vector4Tuple;
  scale?: Vector3Tuple;
  extras?: Record<string, unknown>;
  parent?: Node;
}

export class Level {
  readonly document = new Document();
  private readonly buffer = this.document.createBuffer();
  readonly scene = this.document.createScene('Scene');

  mesh(geometry: BufferGeometry, materials = 1) {
    const { array } = geometry.toNonIndexed().attributes.position;
    const mesh = this.document.createMesh('Cube.001');
    const share = array.length / materials;
    for (let index = 0; index < materials; index++) {
      const part = Float32Array.from(array.slice(index * share, (index + 1) * share));
      const position = this.document.createAccessor().setType('VEC3').setArray(part).setBuffer(this.buffer);
      const material = this.document.createMaterial(`Material.00${index}`);
      mesh.addPrimitive(this.document.createPrimitive().setAttribute('POSITION', position).setMaterial(material));
    }
    return mesh;
  }

  /** Blender's cube is 2 m. */
  cube(materials = 1) {
    return this.mesh(new BoxGeometry(2, 2, 2), materials);
  }

  node(
    name: string,
    { mesh, at = [0, 0, 0], rotation = [0, 0, 0, 1], scale = [1, 1, 1], extras, parent }: NodeOptions,
  ) {
    const node = this.document.createNode(name).setTranslation(at).setScale(scale);
    node.setRotation(rotation.map(Math.fround) as Vector4Tuple).setMesh(mesh ?? null);
    (parent ?? this.scene).addChild(node.setExtras(extras ?? {}));
    return node;
  }

  /** Has a node's mesh drawn at each of some places. */
  instance(node: Node, places: Vector3Tuple[]) {
    const array = Float32Array.from(places.flat());
    const translations = this.document.createAccessor().setType('VEC3').setArray(array).setBuffer(this.buffer);
    const instances = this.document.createExtension(EXTMeshGPUInstancing).createInstancedMesh();
    node.setExtension('EXT_mesh_gpu_instancing', instances.setAttribute('TRANSLATION', translations));
  }

  floor() {
    this.node('Floor', { mesh: this.cube(), at: [0, -1, 0], scale: [50, 1, 50], extras: SCENERY });
  }

  async load() {
    const bytes = await new NodeIO()
      .registerExtensions([KHRMeshQuantization, EXTMeshGPUInstancing])
      .writeBinary(this.document);
    return (await new GLTFLoader().parseAsync(bytes.slice().buffer, '')).scene;
  }

  async start() {
    const scene = await this.load();
    const stage = setUp();
    stage.physics.addScene(scene);
    const named = (name: string) => scene.getObjectByName(name)!;
    return { ...stage, scene, named, bodyNamed: (name: string) => stage.world.bodyOf(named(name))! };
  }
}

export const SCENERY = { collision: '{"type": "mesh"}', rigidbody: '{"type": "static"}' };
export const PROP = { collision: { type: 'mesh', convexHull: 1 }, rigidbody: { type: 'dynamic' } };
