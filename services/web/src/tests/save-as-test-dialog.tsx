import { Modal, Text, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { useAction } from '../api/queries';
import type { StoredTestCase } from '../api/types';
import { Form, Submit, textsOf } from '../ui/form';

interface Props {
  readonly opened: boolean;
  readonly hint: string;
  readonly defaultName: string;
  readonly record: (name: string | undefined) => Promise<StoredTestCase>;
  readonly onClose: () => void;
}

/** Asks for a name, records a case, and opens it. */
export function SaveAsTestDialog({ opened, hint, defaultName, record, onClose }: Props): ReactNode {
  const navigate = useNavigate();
  const save = useAction(
    async (name: string | undefined) => {
      const { id, processId } = await record(name);
      await navigate(`/workflows/${processId}/tests?case=${id}`);
    },
    { showsError: true },
  );
  return (
    <Modal opened={opened} title="Save as test" onClose={onClose}>
      <Form onSubmit={(form) => save.mutate(textsOf(form).name)}>
        <Text size="sm" c="dimmed">
          {hint}
        </Text>
        <TextInput name="name" label="Name" required defaultValue={defaultName} data-autofocus />
        <Submit label="Save the test" action={save} onCancel={onClose} />
      </Form>
    </Modal>
  );
}
