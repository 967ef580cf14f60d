import { defineNode } from '@greenroom/engine';
import { z } from 'zod';
import { fileField, openFile } from '../files/file.js';
import { PDF_TIMEOUT_SECONDS, pdfJob } from './pdf-job.js';

export const readPdf = defineNode({
  type: 'read-pdf',
  description:
    'Gives the text of a PDF, whole and by page. A scanned page has none, and the log says so. ' +
    `It may take ${PDF_TIMEOUT_SECONDS} s, or the \`timeoutSeconds\` of the node.`,
  role: 'step',
  config: z.strictObject({ file: fileField }),
  exampleOutput: { text: 'Invoice 7\n\nTotal: 2250', pages: ['Invoice 7', 'Total: 2250'] },
  async run(call) {
    const { name, bytes } = await openFile(call.config.file, call);
    const pages = await pdfJob(name, { job: 'read', bytes }, call);
    const empty = pages.flatMap((text, at) => (text.trim() === '' ? at + 1 : []));
    if (empty.length > 0) call.log('warn', `${name} has no text on page ${empty.join(', ')}; it may be a scan`);
    return { output: { text: pages.join('\n\n'), pages } };
  },
});
