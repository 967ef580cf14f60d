import { fileURLToPath } from 'node:url';
import { project } from '../../jest.config.js';

export default {
  ...project,
  rootDir: fileURLToPath(new URL('../..', import.meta.url)),
  testMatch: ['<rootDir>/e2e/install/*.test.ts'],
  // An install from git installs and builds a whole checkout.
  testTimeout: 600_000,
  verbose: true,
};
