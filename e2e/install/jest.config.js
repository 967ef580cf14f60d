import { fileURLToPath } from 'node:url';
import { project } from '../../jest.config.js';

if (!process.env.INSTALLED) throw new Error('Set INSTALLED to a folder that .ci/installs has filled.');

export default {
  ...project,
  rootDir: fileURLToPath(new URL('../..', import.meta.url)),
  testMatch: ['<rootDir>/e2e/install/*.test.ts'],
  testTimeout: 200_000,
  verbose: true,
};
