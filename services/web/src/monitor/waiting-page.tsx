import { Anchor } from '@mantine/core';
import { Inbox } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useGet } from '../api/queries';
import { PAGE_SIZE, Pager } from '../ui/data-table';
import { Card, Page } from '../ui/page';
import { Empty, Loaded } from '../ui/states';
import { pageIn, runPath, useUrlState } from '../ui/url-state';
import { keyOfWait, WaitForm } from '../waiting/wait-form';

export function WaitingPage(): ReactNode {
  const [url, setUrl] = useUrlState<'page'>();
  const page = pageIn(url.page);
  const query = useGet('/waits', { query: { page, pageSize: PAGE_SIZE } }, { refetchInterval: 3_000 });
  return (
    <Loaded query={query}>
      {({ items, total }) => (
        <Page width={680}>
          {total === 0 && (
            <Empty
              icon={Inbox}
              title="Nothing waits for you"
              hint="Approvals and questions that you may answer are listed here."
            />
          )}
          {items.map((wait) => (
            <Card
              key={keyOfWait(wait)}
              title={wait.workflowName}
              actions={
                <Anchor component={Link} to={runPath(wait.executionId)}>
                  Open the run
                </Anchor>
              }
            >
              <div style={{ padding: 12 }}>
                <WaitForm wait={wait} />
              </div>
            </Card>
          ))}
          <Pager page={page} total={total} onChange={(next) => setUrl({ page: next })} />
        </Page>
      )}
    </Loaded>
  );
}
