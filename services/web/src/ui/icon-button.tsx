import { ActionIcon, Menu, Tooltip, type ActionIconProps } from '@mantine/core';
import { Ellipsis, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

interface Props extends ActionIconProps {
  readonly icon: LucideIcon;
  readonly label: string;
  readonly keys?: string;
  readonly onClick: () => void;
}

export function IconButton({ icon: Icon, label, keys, ...rest }: Props): ReactNode {
  return (
    <Tooltip label={keys ? `${label} (${keys})` : label}>
      <ActionIcon
        variant="subtle"
        color="gray"
        c={rest.disabled ? 'var(--line-strong)' : 'dimmed'}
        bg={rest.disabled ? 'none' : undefined}
        aria-label={label}
        {...rest}
      >
        <Icon size={rest.size === 'sm' ? 14 : 16} />
      </ActionIcon>
    </Tooltip>
  );
}

export function MoreMenu({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <Menu>
      <Menu.Target>
        <ActionIcon variant="subtle" color="gray" c="dimmed" aria-label={label}>
          <Ellipsis size={16} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown miw={170}>{children}</Menu.Dropdown>
    </Menu>
  );
}
