import fc from 'fast-check';
import { syntax as json } from '../files/json-syntax.js';
import { syntax as yaml } from '../files/yaml-syntax.js';
import { withCase } from './append-case.js';

test.each([
  [
    '# Top\ntests:\n- name: a # why\n\n# End\nworkflow:   "x"\n',
    '# Top\ntests:\n- name: a # why\n- name: b\n\n# End\nworkflow:   "x"\n',
  ],
  ['\ufefftests:\r\n    - { name: a }', '\ufefftests:\r\n    - { name: a }\r\n    - name: b\r\n'],
  ['tests: [] # none yet\nworkflow: x\n', 'tests: # none yet\n  - name: b\nworkflow: x\n'],
  ['tests: [{ name: a }] # one\n', 'tests: [{ name: a }, {"name":"b"}] # one\n'],
  ['{ tests: [], workflow: x }', '{ tests: [{"name":"b"}], workflow: x }'],
])('a case is added to %j without changing the rest', (before, after) => {
  expect(withCase(before, { name: 'b' }, false)).toBe(after);
});

test('JSON keeps its comments and its trailing comma', () => {
  expect(withCase('{"tests": [{"name": "a"}, // why\n]}', { n: 2n ** 64n }, true)).toBe(
    '{"tests": [{"name": "a"},\n    {\n      "n": 18446744073709551616\n    }, // why\n]}',
  );
});

test('any value reads back as it was', () => {
  const awkward = fc.constantFrom(
    '<<',
    '__proto__',
    '\0',
    '\ud800',
    'a\r\nb\n\n',
    ' 007',
    '1e3',
    '~',
    '\u2028\x85',
    '{{x}}',
  );
  const text = fc.oneof(awkward, fc.string({ unit: 'binary' }));
  const value = fc.dictionary(text, fc.oneof(text, fc.constant(2n ** 70n), fc.array(text)));
  fc.assert(
    fc.property(value, fc.boolean(), (testCase, isJson) => {
      const written = withCase(isJson ? '{"tests": []}' : 'tests:\n  - 1\n\nlive: false\n', testCase, isJson);
      expect(Object.entries((isJson ? json : yaml).parse(written).tests.at(-1))).toEqual(Object.entries(testCase));
    }),
    { seed: 4, numRuns: 300 },
  );
});
