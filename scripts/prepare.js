import { setUp } from './set-up.js';

// An install from git runs no `prepack`, so the package is built here. npm also runs this after a plain `npm ci`, which
// should not wait for a build; it sets this variable only when the checkout is being packed or installed as a package.
if (process.env.npm_package_resolved) setUp();
