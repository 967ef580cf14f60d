import { parseTemplate, renderTemplate, scopeOf } from '@greenroom/workflow';
import fc from 'fast-check';
import { urlEscape } from './url-escape.js';

const render = (source, v) =>
  renderTemplate(
    parseTemplate(source),
    scopeOf({ v, base: 'https://api.test/v1', origin: 'http://localhost:81' }),
    urlEscape(),
  );

test.each([
  ['https://api.test/{{v}}/x', 'a/b?c#d', 'https://api.test/a%2Fb%3Fc%23d/x'],
  ['{{base}}/users/{{v}}?q={{v}}', 'a&b=c d', 'https://api.test/v1/users/a%26b%3Dc%20d?q=a%26b%3Dc%20d'],
  ['{{base}}/{{urlencode v}}', 'a b', 'https://api.test/v1/a%20b'],
  ['{{base}}/{{default (urlencode v) "-"}}', 'a b', 'https://api.test/v1/a%20b'],
  ['{{base}}/{{v}}', '%2e%2e', 'https://api.test/v1/%252e%252e'],
  ['{{base}}?path=/{{v}}', '..', 'https://api.test/v1?path=/..'],
  ['{{origin}}{{v}}', '/next?page=2', 'http://localhost:81/next?page=2'],
  ['https://{{v}}.api.test/', 'eu-1', 'https://eu-1.api.test/'],
  ['https://api.{{v}}.test/', 'eu-1', 'https://api.eu-1.test/'],
  ['http://localhost:{{v}}/', 81, 'http://localhost:81/'],
  ['https://me:{{urlencode v}}@api.test/', 'p@ss/', 'https://me:p%40ss%2F@api.test/'],
  ['{{v}}', 'https://api.test/a?b=c', 'https://api.test/a?b=c'],
])('%s with %j', (source, value, url) => {
  expect(render(source, value)).toBe(url);
});

test.each([
  ['{{base}}/users/{{v}}/posts', '..'],
  ['{{base}}/users/{{urlencode v}}', '..'],
  ['{{base}}/users/.{{v}}', '.'],
  ['{{base}}/users/{{v}}.{{v}}', ''],
  ['https://{{v}}.api.test/', 'other.test/'],
  ['https://{{v}}.api.test/', 'other.test#'],
  ['https://api.test{{v}}', '.other.test'],
  ['https://api.test{{v}}', ':81'],
  ['{{origin}}{{v}}', '@other.test'],
])('%s refuses %j', (source, value) => {
  expect(() => render(source, value)).toThrow(/^url: the value/);
});

test('any other text arrives as one segment and one parameter', () => {
  const text = fc.string({ unit: fc.constantFrom(...'./\\?#&=%2e@: \t\né') }).filter((value) => !/^\.\.?$/.test(value));
  const property = fc.property(text, (value) => {
    const url = new URL(render('{{base}}/{{v}}/end?q={{v}}', value));
    expect(url.pathname.split('/').map(decodeURIComponent)).toEqual(['', 'v1', value, 'end']);
    expect([...url.searchParams]).toEqual([['q', value]]);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
