import * as THREE from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader, type GLTFLoaderPlugin, type GLTFParser } from 'three/addons/loaders/GLTFLoader.js';

/** The parts of a glTF document that are looked at here. */
interface Contents {
  buffers?: { uri?: string }[];
  textures?: { source?: number; extensions?: Record<string, unknown> }[];
  images?: { uri?: string }[];
  materials?: {
    alphaMode?: string;
    pbrMetallicRoughness?: { baseColorFactor?: unknown; baseColorTexture?: unknown };
  }[];
}

/** A reason that the visitor can act on, unlike most of the loader's own. */
class Refusal extends Error {}

/** Whether an address holds its own data, or names the loader's copy of an embedded image. */
const isEmbedded = (url: string): boolean => /^(data|blob):/i.test(url);

/** A white pixel. It stands for each image that is outside the file, and leaves a material its own colour. */
const BLANK =
  'data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg==';

/** Keeps the loader to what is inside the file, and to the colours, which are all that is drawn. */
function trim(parser: GLTFParser): GLTFLoaderPlugin {
  const { buffers = [], materials = [], textures = [], images = [] }: Contents = parser.json;
  if (buffers.some(({ uri }) => uri !== undefined && !isEmbedded(uri))) {
    throw new Refusal('Its data is in another file. Export it as a single .glb.');
  }
  parser.json.materials = materials.map(
    ({ alphaMode, pbrMetallicRoughness: { baseColorFactor, baseColorTexture } = {} }) => ({
      alphaMode,
      pbrMetallicRoughness: { baseColorFactor, baseColorTexture },
    }),
  );
  // KTX2 images need a transcoder, and the shape can do without them.
  for (const texture of textures) {
    if (!texture.extensions?.KHR_texture_basisu) continue;
    delete texture.extensions;
    texture.source ??= images.push({ uri: BLANK }) - 1;
  }
  return { name: 'trim' };
}

/** Reads a binary glTF file without fetching anything that it names. */
export async function readGlb(bytes: ArrayBuffer): Promise<THREE.Object3D> {
  const manager = new THREE.LoadingManager().setURLModifier((url) => (isEmbedded(url) ? url : BLANK));
  const loader = new GLTFLoader(manager).setMeshoptDecoder(MeshoptDecoder).register(trim);
  try {
    const { scene } = await loader.parseAsync(bytes, '');
    return scene ?? new THREE.Group();
  } catch (cause) {
    if (cause instanceof Refusal) throw cause;
    const isDraco = String(cause).includes('DRACOLoader');
    throw new Error(
      isDraco ? 'It is compressed with Draco. Export it without, or with meshopt.' : 'It is damaged, or is not glTF 2.',
      { cause },
    );
  }
}
