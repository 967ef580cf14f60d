import { Group } from '@mantine/core';
import { useClipboard } from '@mantine/hooks';
import { Check, Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from './icon-button';

export function CopyButton({ text, label = 'Copy' }: { text: () => string; label?: string }): ReactNode {
  const { copy, copied } = useClipboard();
  return <IconButton size="sm" icon={copied ? Check : Copy} label={label} onClick={() => copy(text())} />;
}

export function Copyable({ text, label }: { text: string; label: string }): ReactNode {
  return (
    <Group gap={6} wrap="nowrap">
      <span className="mono prose" style={{ userSelect: 'all' }}>
        {text}
      </span>
      <CopyButton text={() => text} label={`Copy ${label}`} />
    </Group>
  );
}
