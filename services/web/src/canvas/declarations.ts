import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useMemo } from 'react';
import { api } from '../api/client';
import type { NodeOutline, NodeType, WorkflowNode } from '../api/types';

export type Catalog = ReadonlyMap<string, NodeType>;
export type Outlines = ReadonlyMap<string, NodeOutline>;

export function useCatalog(): UseQueryResult<Catalog> {
  return useQuery({
    queryKey: ['catalog'],
    queryFn: async () => new Map((await api('GET /node-types', {})).items.map((type) => [type.type, type])),
    staleTime: 'static',
  });
}

/** The ports and attributes that follow from the nodes' configs. The last ones stay while new ones are asked for. */
export function useOutlines(
  nodes: readonly WorkflowNode[],
  catalog: Catalog,
): { outlines: Outlines; isReady: boolean } {
  const asked = nodes
    .filter(({ type }) => type === 'manual' || catalog.get(type)?.branches)
    .map(({ id, type, config }) => ({ id, type, config }));
  const { data, isPending } = useQuery({
    queryKey: ['outlines', asked],
    queryFn: async () =>
      asked.length > 0 ? (await api('POST /node-types/outline', { body: { nodes: asked } })).items : [],
    staleTime: 'static',
    gcTime: 30_000,
    placeholderData: keepPreviousData,
  });
  return {
    outlines: useMemo(() => new Map(data?.map((outline) => [outline.id, outline])), [data]),
    isReady: !isPending,
  };
}
