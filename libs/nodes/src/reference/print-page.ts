import { catalog } from '../catalog.js';
import { referencePage } from './page.js';

process.stdout.write(referencePage(catalog));
