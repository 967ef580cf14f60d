import { dollars, duration, percent, tokens, words } from './format';

it('never shows what is unknown as 0', () => {
  expect([tokens({ input: 5, output: null }), dollars(null), duration(null), percent(null)]).toEqual([
    'Unknown',
    'Unknown',
    '—',
    '—',
  ]);
});

it('rounds no small cost to nothing, no near miss to 100%, and no duration to 60 s', () => {
  expect([dollars(0.000_042), percent(0.9999), percent(0.29)]).toEqual(['$0.000042', '99.9%', '29%']);
  expect([999.6, 59_990, 119_800, 7_199_000].map(duration)).toEqual(['1.00 s', '1 min 0 s', '2 min 0 s', '2 h 0 min']);
});

it('turns names into words', () => {
  expect(['tokenUrl', 'http-request', 'partial_success'].map(words)).toEqual([
    'Token URL',
    'HTTP request',
    'Partial success',
  ]);
});
