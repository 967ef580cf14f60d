// Copies what the image holds into a new folder: the built services, the packages that they load, and a file for each
// command, so that `node gateway` starts the gateway. Build first.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';

const ROOT = realpathSync(join(import.meta.dirname, '../..'));
const NEVER_LOADED = /\.(map|[cm]?ts|md|tsbuildinfo)$/;

const target = process.argv[2];
if (!target || (existsSync(target) && readdirSync(target).length > 0)) {
  console.error('Usage: node deploy/image/assemble.js NEW_FOLDER');
  process.exit(2);
}

const inTarget = (path) => resolve(target, relative(ROOT, path));
const isWorkspace = (folder) => !relative(ROOT, folder).includes('node_modules');

function link(path, destination) {
  mkdirSync(dirname(path), { recursive: true });
  if (!existsSync(path)) symlinkSync(relative(dirname(path), destination), path);
}

/** Where Node finds the package from that folder. */
function locate(name, from) {
  const folder = join(from, 'node_modules', name);
  if (existsSync(folder)) return folder;
  return from === ROOT ? undefined : locate(name, dirname(from));
}

function dependenciesOf(folder) {
  // A web app's are in its bundle.
  if (isWorkspace(folder) && existsSync(join(folder, 'dist/index.html'))) return [];
  const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const { dependencies, optionalDependencies = {}, peerDependencies, peerDependenciesMeta = {} } = manifest;
  const peers = Object.keys(peerDependencies ?? {}).filter((name) => !peerDependenciesMeta[name]?.optional);
  return [...Object.keys(dependencies ?? {}), ...peers]
    .filter((name) => !(name in optionalDependencies) && !name.startsWith('@types/'))
    .map((name) => {
      const found = locate(name, folder);
      if (!found) throw new Error(`${manifest.name} needs ${name}, which is not installed`);
      return found;
    });
}

function copy(folder) {
  const isWanted = (name) =>
    isWorkspace(folder) ? name === 'package.json' || name === 'dist' : name !== 'node_modules';
  const filter = (path) => !NEVER_LOADED.test(path) || /^licen[cs]e/i.test(basename(path));
  for (const name of readdirSync(folder).filter(isWanted))
    cpSync(join(folder, name), inTarget(join(folder, name)), { recursive: true, filter });

  const main = join(folder, 'dist/main.js');
  if (isWorkspace(folder) && existsSync(main)) link(resolve(target, `${basename(folder)}.js`), inTarget(main));
}

const packages = new Set(readdirSync(join(ROOT, 'services')).map((name) => join(ROOT, 'services', name)));
const installed = new Set();
for (const folder of packages) {
  copy(folder);
  for (const dependency of dependenciesOf(folder)) {
    installed.add(dependency);
    packages.add(realpathSync(dependency));
  }
}
for (const path of installed) link(inTarget(path), inTarget(realpathSync(path)));

for (const name of ['ready.js', 'secrets.js']) cpSync(join(import.meta.dirname, name), resolve(target, name));
for (const name of ['package.json', 'LICENSE']) cpSync(join(ROOT, name), resolve(target, name));
