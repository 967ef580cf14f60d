import { pathToFileURL } from 'node:url';
import { fromRoot, setUp } from './set-up.js';

setUp().then(() => {
  // In this very process, so that signals and the exit status need no go-between.
  const greenroom = fromRoot('libs/cli/bin/greenroom.js');
  process.argv.splice(1, 1, greenroom, 'serve', '--examples', 'examples');
  return import(pathToFileURL(greenroom).href);
});
