import { NodeError } from '@greenroom/engine';
import { decode, encode, narrowInteger, type Json } from '@greenroom/workflow';
import pg from 'pg';

type Read = (text: string) => Json;
type Nested = string | null | Nested[];

const asIs: Read = (text) => text;
const integer: Read = (text) => narrowInteger(BigInt(text));
/** JSON has no NaN or Infinity. */
const float: Read = (text) => (Number.isFinite(Number(text)) ? Number(text) : text);
/** As text, since a Date would lose the microseconds, and read a time without a zone in the worker's own. */
const time: Read = (text) =>
  text
    .replace(/^([\d-]+) (?=\d)/, '$1T')
    .replace(/(:[\d.]+[+-]\d\d)$/, '$1:00')
    .replace(/\+00:00$/, 'Z');

/** The ids, from `pg_type`, of each type and of its array. */
const TYPES: Record<string, [id: number, arrayId: number, read: Read]> = {
  bool: [16, 1000, (text) => text === 't'],
  int2: [21, 1005, integer],
  int4: [23, 1007, integer],
  int8: [20, 1016, integer],
  oid: [26, 1028, integer],
  float4: [700, 1021, float],
  float8: [701, 1022, float],
  json: [114, 199, decode],
  jsonb: [3802, 3807, decode],
  timestamp: [1114, 1115, time],
  timestamptz: [1184, 1185, time],
  text: [25, 1009, asIs],
  name: [19, 1003, asIs],
  bpchar: [1042, 1014, asIs],
  varchar: [1043, 1015, asIs],
  numeric: [1700, 1231, asIs],
  uuid: [2950, 2951, asIs],
  date: [1082, 1182, asIs],
  time: [1083, 1183, asIs],
  interval: [1186, 1187, asIs],
  bytea: [17, 1001, asIs],
  inet: [869, 1041, asIs],
};

const TEXT_ARRAY = 1009;
const splitArray = (pg.types.getTypeParser as (id: number) => (text: string) => Nested)(TEXT_ARRAY);

const READERS = new Map(
  Object.values(TYPES).flatMap(([id, arrayId, read]): [number, Read][] => {
    const each = (part: Nested): Json => (Array.isArray(part) ? part.map(each) : part === null ? null : read(part));
    return [
      [id, read],
      [arrayId, (text) => each(splitArray(text))],
    ];
  }),
);

/** Reads columns exactly, where the driver's own readers would round. */
export const exactTypes: pg.CustomTypesConfig = { getTypeParser: (id: number): Read => READERS.get(id) ?? asIs };

export function parameterOf(value: Json): Nested {
  if (value === null) return null;
  if (Array.isArray(value)) return value.map(parameterOf);
  if (typeof value !== 'string') return encode(value);
  if (!/[\0\p{Surrogate}]/u.test(value)) return value;
  throw new NodeError('a parameter holds a NUL or half a surrogate pair, which PostgreSQL cannot store', {
    permanent: true,
  });
}
