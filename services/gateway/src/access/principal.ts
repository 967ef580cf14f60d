import { z } from 'zod';

/** Each role may do all that those before it may. */
export const roleSchema = z.enum(['viewer', 'editor', 'admin']);
export type Role = z.output<typeof roleSchema>;

/** Who a request is from. */
export interface Principal {
  /** What runs, deploys and answers are attributed to. */
  readonly name: string;
  readonly role: Role;
}

export function hasRole({ role }: Principal, least: Role): boolean {
  return roleSchema.options.indexOf(role) >= roleSchema.options.indexOf(least);
}
