import { CEILINGS, LIMITS, MIB, readLimits, setLimits, theLimit } from './limits.js';
import { parseTemplate } from './templates/parse.js';
import { renderTemplate } from './templates/render.js';
import { unfitValue } from './values/measure.js';

afterEach(() => setLimits(readLimits({})));

test('a variable sets its own limit, and an empty one sets none', () => {
  const limits = readLimits({ GREENROOM_MAX_FILE_MIB: '256', GREENROOM_MAX_NODES: '', GREENROOM_MAX_NESTING: '20' });
  expect(limits).toEqual({ ...LIMITS, fileBytes: CEILINGS.fileBytes, nesting: 20 });
});

test.each(['0', '-1', '33', '1.5', '1e1', '16MiB', ' '])('the value "%s" is refused, with the range', (text) => {
  expect(() => readLimits({ GREENROOM_MAX_VALUE_MIB: text, GREENROOM_MAX_NESTING: '19' })).toThrow(
    'GREENROOM_MAX_VALUE_MIB must be a whole number from 1 to 32; GREENROOM_MAX_NESTING must be a whole number from 20 to 500',
  );
});

test('a refusal gives the limit that is in force, and its variable', () => {
  setLimits(readLimits({ GREENROOM_MAX_VALUE_MIB: '2' }));
  expect(unfitValue('x'.repeat(2 * MIB))).toBe('is larger than the limit of 2 MiB (GREENROOM_MAX_VALUE_MIB)');
  expect(theLimit('valueBytes', 4)).toBe('the limit of 8 MiB (4 × GREENROOM_MAX_VALUE_MIB)');
});

test.each(['GREENROOM_MAX_TEMPLATE_MIB', 'GREENROOM_MAX_VALUE_MIB'])('a template is held to %s', (variable) => {
  const render = () => renderTemplate(parseTemplate('{{data}}{{data}}!'), { get: () => 'x'.repeat(MIB / 2) });
  expect(render()).toHaveLength(MIB + 1);
  setLimits(readLimits({ [variable]: '1' }));
  expect(render).toThrow(`a rendered template is larger than the limit of 1 MiB (${variable})`);
});
