import { compile, runInMemory } from '@greenroom/engine';
import { catalog, createIo } from '@greenroom/nodes';
import { bundleOf, decode, encode, validate } from '@greenroom/workflow';
import { draft, node } from '../../workflow/test/drafts.js';
import { prepareCase, scoreCase, testCaseSchema, unjudged } from '../src/index.js';

export { catalog, node };

const io = {
  ...createIo(),
  saveFile: async () => {},
  http: async () => ({ status: 200, headers: {}, body: new Uint8Array() }),
};

export const set = (id, fields = {}) => node(id, 'set-fields', { fields });
export const http = (id, more?) => node(id, 'http-request', { url: 'http://never-called.invalid/' }, more);
export const check = (path, operator, value?) => ({ path, operator, value });

/** `chains` reads `t>a>b c.true>d`, where `t` is a manual trigger. */
export const flow = (chains, ...nodes) => draft(chains, node('t', 'manual'), ...nodes);

/** A workflow whose output is its input. */
export const echo = flow('t>out', node('out', 'exit', { output: '{{data}}' }));

/** Runs a case, and scores the run as a server would: after it has been stored as text. */
export async function judge(document, fields = {}) {
  expect(validate(bundleOf(document), catalog)).toMatchObject({ valid: true });
  const testCase = testCaseSchema.parse({ name: 'case', ...fields });
  const program = compile(bundleOf(document), catalog);
  const prepared = await prepareCase(testCase, program, catalog);
  const record =
    'faults' in prepared ? undefined : await runInMemory({ kind: 'test', program, ...prepared }, { catalog, io });
  const verdict = record ? await scoreCase(testCase, decode(encode(record))) : unjudged(prepared.faults);
  const { errors } = verdict.validationResults;
  return { ...verdict, ran: record !== undefined, errors, messages: errors.map(({ message }) => message) };
}
