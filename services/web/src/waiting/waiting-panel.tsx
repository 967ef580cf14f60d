import { Stack, Text } from '@mantine/core';
import { Hourglass } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Wait } from '../api/types';
import { count } from '../ui/format';
import { keyOfWait, WaitForm } from './wait-form';

const SHOWN = 20;

export function WaitingPanel({ waits = [] }: { waits?: readonly Wait[] }): ReactNode {
  if (waits.length === 0) return null;
  return (
    <aside className="side-panel" aria-label="Waiting for you" style={{ width: 340 }}>
      <div className="bar">
        <Hourglass size={15} color="var(--warn)" />
        <b>Waiting for you</b>
      </div>
      <Stack className="fill scroll" p="md" gap="xl">
        {waits.slice(0, SHOWN).map((wait) => (
          <WaitForm key={keyOfWait(wait)} wait={wait} />
        ))}
        {waits.length > SHOWN && (
          <Text size="sm" c="dimmed">
            {count(waits.length - SHOWN)} more come after these.
          </Text>
        )}
      </Stack>
    </aside>
  );
}
