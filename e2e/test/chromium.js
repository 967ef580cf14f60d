import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

/** The browser that `CHROMIUM` names, or else one on the PATH. None is ever downloaded. */
export function launchChromium(args = []) {
  const candidates = NAMES.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  const executablePath = process.env.CHROMIUM || candidates.find((path) => existsSync(path));
  if (!executablePath) throw new Error('install Chromium, or set CHROMIUM to the path of one');
  return chromium.launch({ executablePath, args });
}
