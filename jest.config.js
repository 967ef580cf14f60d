import { readFileSync } from 'node:fs';

const { jsc } = JSON.parse(readFileSync(new URL('.swcrc', import.meta.url), 'utf8'));

/** Tests in these folders get PostgreSQL and NATS, which start only if one of them is to run. */
const needServers = ['services', 'e2e', 'libs/platform', 'libs/runs', 'libs/serve', 'libs/local-servers'];

const project = {
  roots: ['libs', 'services', 'e2e', 'scripts'],
  modulePathIgnorePatterns: ['<rootDir>/(libs|services)/[^/]+/dist'],
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.ts$': ['@swc/jest', { swcrc: false, jsc }] },
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
  testEnvironmentOptions: { customExportConditions: ['greenroom-source', 'node'] },
};

export default {
  testTimeout: 60_000,
  projects: [
    {
      ...project,
      displayName: 'unit',
      testMatch: ['**/*.test.ts'],
      testPathIgnorePatterns: ['/node_modules/', ...needServers.map((folder) => `<rootDir>/${folder}/`)],
    },
    {
      ...project,
      displayName: 'servers',
      testMatch: needServers.map((folder) => `<rootDir>/${folder}/**/*.test.ts`),
      globalSetup: '<rootDir>/libs/local-servers/test/global-setup.js',
      globalTeardown: '<rootDir>/libs/local-servers/test/global-teardown.js',
    },
  ],
};
