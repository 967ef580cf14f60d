import { Button, Group, List, Modal, SimpleGrid, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Section } from '../ui/page';
import { changesBetween } from './changes';
import { useDraft } from './draft-store';

export function ConflictDialog({ onOverwrite }: { onOverwrite: () => void }): ReactNode {
  const { conflict, base, document, resolve } = useDraft();
  if (!conflict) return null;
  return (
    <Modal opened size="lg" title="Someone else saved this workflow" onClose={() => resolve('undecided')}>
      <Stack>
        <Text size="sm">Your edits are not saved. If you load theirs, Undo brings yours back.</Text>
        <SimpleGrid cols={2}>
          {Object.entries({ They: conflict.document, You: document }).map(([who, theirs]) => (
            <Section key={who} title={who}>
              <List size="sm" mah={240} className="scroll">
                {changesBetween(base.document, theirs).map((change) => (
                  <List.Item key={change}>{change}</List.Item>
                ))}
              </List>
            </Section>
          ))}
        </SimpleGrid>
        <Group justify="flex-end" gap="xs">
          <Button
            variant="light"
            color="red"
            onClick={() => {
              resolve('mine');
              onOverwrite();
            }}
          >
            Overwrite theirs
          </Button>
          <Button onClick={() => resolve('theirs')}>Load theirs</Button>
        </Group>
      </Stack>
    </Modal>
  );
}
