import { Text } from '@mantine/core';
import { modals } from '@mantine/modals';

/** Asks before something that cannot be taken back. */
export function confirm(title: string, consequence: string, verb: string, onConfirm: () => void): void {
  modals.openConfirmModal({
    title: <span className="prose">{title}</span>,
    children: <Text size="sm">{consequence}</Text>,
    labels: { confirm: verb, cancel: 'Cancel' },
    confirmProps: { color: 'red' },
    onConfirm,
  });
}
