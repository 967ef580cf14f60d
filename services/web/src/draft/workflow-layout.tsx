import { useQuery } from '@tanstack/react-query';
import { useEffect, useState, type ReactNode } from 'react';
import { Outlet } from 'react-router';
import { ResultsDrawer } from '../tests/results-drawer';
import { Loaded } from '../ui/states';
import { useRouteParam, useUrlState } from '../ui/url-state';
import { createDraftStore, DraftContext, draftKey } from './draft-store';
import { LeaveGuard } from './leave-guard';
import { readDraft, type StoredDraft } from './stored-draft';
import { WorkflowHeader } from './workflow-header';

export function WorkflowLayout(): ReactNode {
  const id = useRouteParam('workflowId');
  const query = useQuery({ queryKey: draftKey(id), queryFn: ({ signal }) => readDraft(id, signal), gcTime: 0 });
  return <Loaded query={query}>{(stored) => <OpenWorkflow key={id} id={id} stored={stored} />}</Loaded>;
}

function OpenWorkflow({ id, stored }: { id: string; stored: StoredDraft }): ReactNode {
  const [store] = useState(() => createDraftStore(id, stored));
  // A dialog edits a copy of the document, which would overwrite unseen whatever was taken up meanwhile.
  const [{ dialog }] = useUrlState<'dialog'>();
  useEffect(() => {
    if (!dialog) store.getState().follow(stored);
  }, [store, stored, dialog]);
  return (
    <DraftContext value={store}>
      <WorkflowHeader />
      <Outlet />
      <ResultsDrawer />
      <LeaveGuard />
    </DraftContext>
  );
}
