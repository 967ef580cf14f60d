import type { UseQueryResult } from '@tanstack/react-query';
import { useGet } from '../api/queries';
import type { Schema } from '../forms/schema';

/** The schema of a workflow, for the forms of its settings and of what all nodes share. */
export function useDocumentSchema(): UseQueryResult<Schema> {
  return useGet('/workflow-schema', {}, { staleTime: 'static' });
}
