import { isObject, type Json } from '@greenroom/workflow/values';
import { Stack, TextInput } from '@mantine/core';
import { use, useState, type ComponentType, type ReactNode } from 'react';
import { FormRulesContext, type ControlProps } from './form-rules';
import { AddButton, RemovableRow } from './rows';
import { unlessEmpty } from './schema';
import { ValueControl } from './text-controls';

interface Props extends ControlProps {
  readonly entry?: ComponentType<ControlProps>;
}

/** An object whose keys the user names. */
export function MapControl({ label, at, value, onChange, entry: Entry = ValueControl }: Props): ReactNode {
  const entries = Object.entries(isObject(value) ? value : {});
  const keys = entries.map(([key]) => key);
  const set = (next: [string, Json][]): void => onChange(unlessEmpty(Object.fromEntries(next)));
  let fresh = 'name';
  for (let number = 2; keys.includes(fresh); number += 1) fresh = `name${number}`;

  return (
    <Stack gap={4}>
      {entries.map(([key, part], row) => (
        <RemovableRow key={row} label={key} onRemove={() => set(entries.toSpliced(row, 1))}>
          <KeyInput
            key={key}
            label={`${label} ${row + 1} name`}
            name={key}
            taken={keys}
            onRename={(name) => set(entries.with(row, [name, part]))}
          />
          <div className="fill">
            <Entry
              label={`${label} ${row + 1} value`}
              schema={{}}
              at={[...at, key]}
              value={part === '' ? undefined : part}
              onChange={(next) => set(entries.with(row, [key, next === undefined ? '' : next]))}
            />
          </div>
        </RemovableRow>
      ))}
      <AddButton label={label} onClick={() => set([...entries, [fresh, '']])} />
    </Stack>
  );
}

/** Renames when it is left, since a name on the way to another may be taken. */
function KeyInput({
  label,
  name,
  taken,
  onRename,
}: {
  label: string;
  name: string;
  taken: string[];
  onRename: (name: string) => void;
}): ReactNode {
  const [text, setText] = useState(name);
  const isUsable = text !== '' && !taken.includes(text);
  return (
    <TextInput
      w="34%"
      aria-label={label}
      classNames={{ input: 'mono' }}
      value={text}
      error={text !== name && !isUsable}
      readOnly={use(FormRulesContext).readOnly}
      onChange={({ target }) => setText(target.value)}
      onBlur={() => (isUsable ? onRename(text) : setText(name))}
    />
  );
}
