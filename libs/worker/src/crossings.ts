import type { Ports } from '@greenroom/engine';
import type { Link } from './wire/link.js';

/** The dot paths of the functions in `Holder` that fit `Shape`. */
type PathsTo<Shape, Holder, Depth extends unknown[] = []> = Depth['length'] extends 3
  ? never
  : {
      [Key in keyof Holder & string]-?: NonNullable<Holder[Key]> extends Shape
        ? Key
        : `${Key}.${PathsTo<Shape, NonNullable<Holder[Key]>, [...Depth, Key]>}`;
    }[keyof Holder & string];

/**
 * The ports that a worker reaches through its executor. A `call` is awaited, and a `tell` is not.
 * Arguments and results may hold JSON, bytes and Maps.
 */
const CROSSINGS = {
  'journal.append': 'call',
  connections: 'call',
  state: 'call',
  live: 'tell',
  'io.knowledge.add': 'call',
  'io.knowledge.search': 'call',
  'io.saveFile': 'call',
  'io.readFile': 'call',
} as const satisfies Partial<Record<PathsTo<(...args: never[]) => unknown, Ports>, 'call' | 'tell'>>;

type Holder = Record<string, unknown>;

/** In a worker: its own ports, and the crossings for the run with that number. */
export function withRemotePorts(local: object, link: Link, run: number): Ports {
  const put = (holder: Holder | undefined, [key = '', ...rest]: string[], port: unknown): Holder => ({
    ...holder,
    [key]: rest.length > 0 ? put(holder?.[key] as Holder | undefined, rest, port) : port,
  });
  return Object.entries(CROSSINGS).reduce(
    (ports, [path, how]) => put(ports, path.split('.'), (...args: unknown[]) => link[how](path, [run, ...args])),
    local as Holder,
  ) as unknown as Ports;
}

/** In an executor: serves a worker's call. */
export function callPort(ports: Ports, path: string, args: unknown[]): unknown {
  if (!Object.hasOwn(CROSSINGS, path)) throw new Error(`a worker cannot call ${path}`);
  const keys = path.split('.');
  const method = keys.pop() ?? '';
  const holder = keys.reduce((outer, key) => outer[key] as Holder, ports as unknown as Holder);
  return Reflect.apply(holder[method] as () => unknown, holder, args);
}
