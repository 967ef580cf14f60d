import { TextInput, type TextInputProps } from '@mantine/core';
import { Search } from 'lucide-react';
import type { ReactNode } from 'react';

interface Props extends Omit<TextInputProps, 'onChange'> {
  readonly label: string;
  readonly onChange: (text: string) => void;
}

export function SearchInput({ label, onChange, ...rest }: Props): ReactNode {
  return (
    <TextInput
      type="search"
      aria-label={label}
      placeholder={label}
      leftSection={<Search size={14} />}
      onChange={({ target }) => onChange(target.value)}
      {...rest}
    />
  );
}
