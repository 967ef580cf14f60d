import { configFaults, runNode } from '../../test/run.js';

const answer = (n) => runNode('human-feedback', {}, { answers: { n } });

test('the feedback is its output', async () => {
  expect((await answer({ feedback: 'fine', rating: 4 })).output).toEqual({ feedback: 'fine', rating: 4 });
});

test.each([{}, { rating: 6 }, 'fine'])('%j is no answer', async (given) => {
  expect((await answer(given)).error).toContain('does not fit');
});

test('an approver that could be nobody is refused before the run', () => {
  expect(configFaults('human-feedback', { approvers: ['Ada'] })).toEqual([
    expect.stringContaining('must be an email address'),
  ]);
});
