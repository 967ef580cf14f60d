import { isObject, own, type Json } from '@greenroom/workflow/values';
import { Button, Stack, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { api } from '../api/client';
import { useAction } from '../api/queries';
import type { Wait } from '../api/types';
import { Field, Fields } from '../forms/field';
import { FormRulesContext, type FormRules } from '../forms/form-rules';
import type { Schema } from '../forms/schema';
import { When } from '../ui/data-table';
import { Form, Submit } from '../ui/form';
import { words } from '../ui/format';
import { ValueView } from '../values/value-view';

const RULES: FormRules = { languageAt: (at) => (at.join() === 'data' ? 'json' : undefined) };

export function keyOfWait({ executionId, task, attempt }: Wait): string {
  return `${executionId} ${task} ${attempt}`;
}

/** A question, with the form that its schema calls for. */
export function WaitForm({ wait }: { wait: Wait }): ReactNode {
  const { executionId: id, task, nodeType, message, data, approvers, since, deadline } = wait;
  const schema = (isObject(wait.schema) ? wait.schema : {}) as Schema;
  const isDecision = nodeType !== 'wait-for-input' && own(schema.properties, 'approved') !== undefined;
  const editsData = isDecision && own(schema.properties, 'data') !== undefined;
  const [value, setValue] = useState<Json | undefined>(editsData && data !== undefined ? { data } : undefined);
  const fields = isObject(value) ? value : {};
  const answer = useAction(
    (given: Json) => api('POST /executions/{id}/answers', { id, body: { nodeId: task, answer: given } }),
    { showsError: true },
  );

  return (
    <FormRulesContext value={RULES}>
      <Form
        onSubmit={() =>
          answer.mutate(isDecision ? { ...fields, approved: true } : schema.properties ? fields : (value ?? null))
        }
      >
        <Stack gap={2}>
          <Text fw={600} className="prose">
            {message ?? words(nodeType)}
          </Text>
          <Text size="sm" c="dimmed" className="prose">
            <span className="mono">{task}</span> · asked <When time={since} />
            {deadline && (
              <>
                {' '}
                · expires <When time={deadline} />
              </>
            )}
            {approvers && ` · for ${approvers.join(', ')}`}
          </Text>
        </Stack>
        {data !== undefined && !editsData && <ValueView value={data} />}
        {schema.properties ? (
          <Fields
            schema={schema}
            value={fields}
            onChange={setValue}
            keys={Object.keys(schema.properties).filter((key) => !isDecision || key !== 'approved')}
          />
        ) : (
          <Field label="Answer" schema={schema} at={[]} value={value} onChange={setValue} required />
        )}
        <Submit label={isDecision ? 'Approve' : 'Answer'} action={answer}>
          {isDecision && (
            <Button
              variant="light"
              color="red"
              disabled={answer.isPending}
              onClick={() => answer.mutate({ ...fields, approved: false })}
            >
              Reject
            </Button>
          )}
        </Submit>
      </Form>
    </FormRulesContext>
  );
}
