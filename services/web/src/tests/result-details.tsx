import { isObject, type Json, type JsonObject } from '@greenroom/workflow/values';
import { SimpleGrid, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useGet } from '../api/queries';
import type { TestRun } from '../api/types';
import { DataTable } from '../ui/data-table';
import { brief, counted, percent } from '../ui/format';
import { Section } from '../ui/page';
import { ErrorNote } from '../ui/states';
import { StatusBadge } from '../ui/status';
import { ValueView } from '../values/value-view';

const verdict = {
  title: 'Result',
  width: 90,
  cell: ({ passed }: { passed: boolean }) => <StatusBadge status={passed ? 'passed' : 'failed'} />,
};
const code = (text: string): ReactNode => <span className="mono prose">{text}</span>;

/** Why a test ended as it did: each expectation beside what came. */
export function ResultDetails({ run }: { run: TestRun }): ReactNode {
  const {
    testCaseId,
    validationResults,
    assertionResults,
    metricScores = [],
    actualOutput,
    realCalls,
    notes = [],
    startedAt,
  } = run;
  const stored = useGet('/test-cases/{id}', { id: testCaseId ?? '' }, { enabled: testCaseId !== null }).data;
  // A case that was edited since is no longer what this run was held to.
  const expected = stored && stored.updatedAt <= startedAt ? stored.expectedOutput : undefined;
  const others = validationResults.errors.filter(
    ({ location: [key] }) => key !== 'assertions' || assertionResults.length === 0 || run.status === 'error',
  );

  return (
    <Stack gap="sm" pl={34} pr="md" pb="md" pt={4}>
      <ErrorNote error={others.map(({ message }) => message).join('\n')} />
      {assertionResults.length > 0 && (
        <div className="card">
          <DataTable
            rows={assertionResults}
            columns={[
              verdict,
              { title: 'Assertion', cell: ({ assertion }) => code(wordsOf(assertion)) },
              { title: 'Expected', cell: ({ assertion }) => 'value' in assertion && code(brief(assertion.value, 400)) },
              { title: 'Actual', cell: ({ assertion, actual }) => 'path' in assertion && code(brief(actual, 400)) },
            ]}
          />
        </div>
      )}
      {metricScores.length > 0 && (
        <div className="card">
          <DataTable
            rows={metricScores}
            columns={[
              verdict,
              { title: 'Metric', cell: ({ label, metric }) => label ?? metric },
              {
                title: 'Expected',
                cell: ({ direction, threshold }) =>
                  `${direction === 'lower-is-better' ? 'At most' : 'At least'} ${percent(threshold)}`,
              },
              { title: 'Actual', cell: ({ score }) => percent(score) },
              { title: 'Reason', width: '50%', cell: ({ reason }) => reason },
            ]}
          />
        </div>
      )}
      <SimpleGrid cols={expected === undefined ? 1 : 2}>
        {expected !== undefined && (
          <Section title="Expected output">
            <ValueView value={expected} />
          </Section>
        )}
        <Section title="Actual output">
          <ValueView value={actualOutput} />
        </Section>
      </SimpleGrid>
      {[...realCalls.map(({ nodeId, count }) => `${nodeId} made ${counted(count, 'real call')}.`), ...notes].map(
        (note) => (
          <Text key={note} size="sm" c="dimmed">
            {note}
          </Text>
        ),
      )}
    </Stack>
  );
}

function wordsOf(check: Json): string {
  const { path, operator }: JsonObject = isObject(check) ? check : {};
  return typeof path === 'string' && typeof operator === 'string' ? `${path} ${operator}` : brief(check, 400);
}
