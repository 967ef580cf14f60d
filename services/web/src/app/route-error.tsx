import { Button } from '@mantine/core';
import { Compass } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useRouteError } from 'react-router';
import { Empty, Failure } from '../ui/states';

export function RouteError(): ReactNode {
  const error = useRouteError();
  return (
    <Failure error={error instanceof Error ? error : new Error('the page failed')} retry={() => location.reload()} />
  );
}

export function NotFound(): ReactNode {
  return (
    <Empty icon={Compass} title="There is no page at this address">
      <Button component={Link} to="/workflows" variant="default">
        Go to workflows
      </Button>
    </Empty>
  );
}
