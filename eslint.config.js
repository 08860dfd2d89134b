import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import { createNodeResolver, importX } from 'eslint-plugin-import-x';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** What each optional entry point may import from the rest of `ts`. Nothing else may import from them. */
const ENTRY_POINTS = {
  game: ['index.ts', 'internal.ts', 'wasm'],
  soft: ['index.ts', 'internal.ts', 'wasm'],
  scene: ['index.ts', 'internal.ts'],
  rows: ['index.ts', 'internal.ts'],
  concave: ['index.ts', 'internal.ts', 'wasm', 'colliders/record.ts', 'geometry/read.ts'],
  threads: ['input', 'wasm'],
  react: ['index.ts', 'game/index.ts', 'soft/index.ts'],
};

/** The lowest layers, and all that each may import from. */
const FOUNDATIONS = {
  input: ['errors.ts'],
  wasm: ['errors.ts', 'weak.ts', 'input'],
  engine: ['errors.ts', 'weak.ts', 'input', 'wasm'],
  live: ['errors.ts', 'input', 'engine'],
  geometry: ['errors.ts', 'input'],
};

const LAYERS = [
  ...Object.entries({ ...ENTRY_POINTS, ...FOUNDATIONS }).map(([folder, allowed]) => ({
    target: `ts/${folder}`,
    from: 'ts',
    except: [folder, ...allowed],
    message: `ts/${folder} may import only ${allowed.join(', ')}.`,
  })),
  {
    target: ['ts/*.ts', `ts/!(${Object.keys(ENTRY_POINTS).join('|')})/**`],
    from: Object.keys(ENTRY_POINTS).map((folder) => `ts/${folder}`),
    message: 'The main entry point does not depend on the optional ones.',
  },
];

export default defineConfig(
  globalIgnores(['**/dist', 'target', 'ts/wasm/generated']),
  js.configs.recommended,
  typescript.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: ['error', 'smart'],
      '@typescript-eslint/consistent-type-imports': 'error',
      '@typescript-eslint/no-explicit-any': 'error',
    },
  },
  {
    files: ['ts/**/*.ts'],
    extends: [typescript.configs.recommendedTypeCheckedOnly],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { 'import-x': importX },
    settings: {
      'import-x/extensions': ['.ts'],
      'import-x/parsers': { '@typescript-eslint/parser': ['.ts'] },
      'import-x/resolver-next': [createNodeResolver({ extensionAlias: { '.js': ['.ts', '.js'] } })],
    },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      'import-x/no-cycle': ['error', { ignoreExternal: true }],
      'import-x/no-restricted-paths': ['error', { basePath: import.meta.dirname, zones: LAYERS }],
      'import-x/no-mutable-exports': 'error',
    },
  },
  {
    files: ['ts/**/*.ts'],
    ignores: ['ts/weak.ts'],
    rules: {
      'no-restricted-globals': [
        'error',
        ...['WeakRef', 'FinalizationRegistry'].map((name) => ({
          name,
          message: 'Some hosts lack it. Use ts/weak.ts.',
        })),
      ],
    },
  },
  {
    files: ['ts/{engine,wasm}/*.ts'],
    rules: {
      'no-restricted-imports': ['error', { name: 'three', message: 'The engine layer knows nothing of three.' }],
    },
  },
);
