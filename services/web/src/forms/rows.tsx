import { Button, Group } from '@mantine/core';
import { Plus, X } from 'lucide-react';
import { use, type ReactNode } from 'react';
import { IconButton } from '../ui/icon-button';
import { FormRulesContext } from './form-rules';

export function RemovableRow({
  label,
  onRemove,
  children,
}: {
  label: string;
  onRemove: () => void;
  children: ReactNode;
}): ReactNode {
  const { readOnly } = use(FormRulesContext);
  return (
    <Group gap={4} wrap="nowrap" align="flex-start">
      {children}
      {!readOnly && <IconButton icon={X} size="sm" mt={4} label={`Remove ${label}`} onClick={onRemove} />}
    </Group>
  );
}

export function AddButton({
  label,
  text = 'Add',
  onClick,
}: {
  label: string;
  text?: string;
  onClick: () => void;
}): ReactNode {
  if (use(FormRulesContext).readOnly) return null;
  return (
    <Button
      variant="subtle"
      size="compact-xs"
      w="fit-content"
      leftSection={<Plus size={13} />}
      aria-label={`${text} to ${label}`}
      onClick={onClick}
    >
      {text}
    </Button>
  );
}
