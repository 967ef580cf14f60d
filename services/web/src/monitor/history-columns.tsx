import { Anchor, Badge, Group, Progress } from '@mantine/core';
import { Link } from 'react-router';
import type { ExecutionSummary } from '../api/types';
import type { Column } from '../ui/data-table';
import { dateTime, duration, words } from '../ui/format';
import { COLORS, StatusBadge, toneOf } from '../ui/status';
import { runPath } from '../ui/url-state';

export function stageOf({ kind, version }: Pick<ExecutionSummary, 'kind' | 'version'>): string {
  return version === null ? words(kind) : `${words(kind)} v${version}`;
}

export const HISTORY_COLUMNS: Column<ExecutionSummary>[] = [
  {
    title: 'Started',
    cell: ({ id, startedAt, createdAt }) => (
      <Anchor component={Link} to={runPath(id)} className="clip" fw={500}>
        {dateTime(startedAt ?? createdAt)}
      </Anchor>
    ),
  },
  {
    title: 'Workflow',
    cell: ({ workflowName }) => (
      <div className="clip" style={{ maxWidth: 200 }}>
        {workflowName}
      </div>
    ),
  },
  {
    title: 'Status',
    cell: ({ status, error, pendingReason }) => (
      <Group gap={8} wrap="nowrap">
        <StatusBadge status={status} />
        <span className="clip dimmed" style={{ maxWidth: 200 }} title={error ?? undefined}>
          {error ?? pendingReason}
        </span>
      </Group>
    ),
  },
  {
    title: 'Trigger',
    cell: ({ trigger, triggerType, startedBy }) => (
      <span className="clip" title={[trigger, startedBy].filter(Boolean).join(', by ')}>
        {words(triggerType)}
      </span>
    ),
  },
  { title: 'Stage', cell: (run) => <Badge color="gray">{stageOf(run)}</Badge> },
  {
    title: 'Progress',
    cell: ({ status, progress: { done, total } }) => (
      <Group gap={8} wrap="nowrap">
        <Progress
          w={56}
          size={5}
          aria-label="Progress"
          color={COLORS[toneOf(status)]}
          value={(100 * done) / Math.max(1, total)}
        />
        <span className="dimmed numeric">
          {done}/{total}
        </span>
      </Group>
    ),
  },
  { title: 'Duration', numeric: true, cell: ({ durationMs }) => duration(durationMs) },
];
