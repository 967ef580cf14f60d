import type { z } from 'zod';

export interface Shape {
  /** A function, so that a shape can hold itself, and costs nothing until it is asked for. */
  readonly accepts: () => z.ZodType;
  /** Needed by one that holds itself. */
  readonly name?: string;
  /** A template may stand for any value in it. */
  readonly templated?: boolean;
}

const shapes = new WeakMap<z.core.$ZodType, Shape>();

/** Says what a schema that checks by hand accepts, in terms that JSON Schema has. It changes no parse. */
export function shaped<Schema extends z.ZodType>(
  schema: Schema,
  accepts: Shape['accepts'],
  more: Omit<Shape, 'accepts'> = {},
): Schema {
  shapes.set(schema, { accepts, ...more });
  return schema;
}

/** A schema that was described or refined has the shape of the one that it came from. */
export function shapeOf(schema: z.core.$ZodType | undefined): Shape | undefined {
  return schema && (shapes.get(schema) ?? shapeOf(schema._zod.parent));
}
