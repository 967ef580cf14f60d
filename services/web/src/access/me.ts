import { createContext, use } from 'react';
import type { Reply } from '../api/client';
import type { Role } from '../api/types';

type Me = Reply<'GET /me'>;

/** From the least to the most. */
export const ROLES: readonly Role[] = ['viewer', 'editor', 'admin'];

export const MeContext = createContext<Me | undefined>(undefined);

export function useMe(): Me {
  const me = use(MeContext);
  if (!me) throw new Error('nobody is signed in');
  return me;
}

export function useHasRole(least: Role): boolean {
  return ROLES.indexOf(useMe().role) >= ROLES.indexOf(least);
}
