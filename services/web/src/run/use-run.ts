import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useEffect, useMemo } from 'react';
import { api } from '../api/client';
import { EVERYTHING, queryClient, useGet } from '../api/queries';
import type { Execution, Span } from '../api/types';
import { streamsOf } from './heard';
import { isInProgress, type Run } from './run';
import { useEvents } from './use-events';

/** Events prompt a read sooner. This catches what has none, such as the reason why a run is pending. */
const POLL_MS = 2_000;
/** A longer trace is read again only that often. */
const FEW_SPANS = 500;

/** Follows a run, if there is one, until it ends. */
export function useRun(
  id: string | undefined,
  sessionId?: string,
): {
  run?: Run;
  query: UseQueryResult<Execution>;
  spansQuery: UseQueryResult<Span[]>;
} {
  const query = useGet(
    '/executions/{id}',
    { id: id ?? '' },
    {
      enabled: id !== undefined,
      refetchInterval: ({ state }) => (state.data && isInProgress(state.data) ? POLL_MS : false),
    },
  );
  const execution = query.data;
  const isLive = execution !== undefined && isInProgress(execution);

  const spansQuery = useQuery({
    queryKey: ['spans', id],
    queryFn: ({ signal }) => allSpans(id ?? '', signal),
    enabled: execution !== undefined,
    structuralSharing: false,
    refetchOnWindowFocus: false,
    refetchInterval: ({ state }) => isLive && Math.max(POLL_MS, state.data?.length ?? 0),
  });
  const spans = spansQuery.data;

  // Spans that were read before the run ended are not its last.
  const isBehind = spans !== undefined && !isLive && (spans[0]?.status ?? 'running') === 'running';
  useEffect(() => {
    if (isBehind) void queryClient.invalidateQueries({ queryKey: ['spans', id] });
  }, [id, isBehind]);

  const { lines, calls } = useEvents(execution?.id, isLive, () => {
    if (!isLive) return;
    void query.refetch({ cancelRefetch: false });
    if ((spans?.length ?? 0) < FEW_SPANS) void spansQuery.refetch({ cancelRefetch: false });
  });
  const streams = useMemo(() => streamsOf(calls), [calls]);
  const { error, refetch } = spansQuery;
  const run = useMemo(() => {
    const spansFailure = error ? { error, retry: () => void refetch() } : undefined;
    return execution && { execution, spans, spansFailure, sessionId, lines, streams };
  }, [execution, spans, error, refetch, sessionId, lines, streams]);
  return { run, query, spansQuery };
}

async function allSpans(id: string, signal: AbortSignal): Promise<Span[]> {
  let spans: Span[] = [];
  for (let page = 1; ; page += 1) {
    const { items, total } = await api('GET /executions/{id}/spans', { id, query: { ...EVERYTHING, page }, signal });
    spans = spans.concat(items);
    if (items.length === 0 || spans.length >= total) return spans;
  }
}
