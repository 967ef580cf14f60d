import p3, { type JSONPathQuery } from 'json-p3';
import { LIMITS } from '../limits.js';
import { deepEqual, isNumber, isObject, narrowInteger, type Json } from '../values/json.js';
import { compileRegex } from './regex.js';

// json-p3 with four corrections: its filters skip BigInts, it refuses `0.5`, its patterns backtrack,
// and its `length()` counts UTF-16 units where RFC 9535 counts characters.

const { FunctionExpressionType: Kind, JSONPathEnvironment, JSONPathNodeList, Nothing, TokenKind, jsonpath } = p3;
const { expressions, selectors } = jsonpath;
type Expression = p3.jsonpath.expressions.FilterExpression;

const environment = new JSONPathEnvironment({ maxRecursionDepth: 4 * LIMITS.nesting });

for (const [name, method] of [
  ['match', 'testExact'],
  ['search', 'test'],
] as const) {
  environment.functionRegister.set(name, {
    argTypes: [Kind.ValueType, Kind.ValueType],
    returnType: Kind.LogicalType,
    call(text: unknown, pattern: unknown): boolean {
      if (typeof text !== 'string' || typeof pattern !== 'string') return false;
      try {
        return compileRegex(fromIRegexp(pattern))[method](text);
      } catch {
        return false; // RFC 9535 2.4.6: an invalid pattern matches nothing.
      }
    },
  });
}

environment.functionRegister.set('length', {
  argTypes: [Kind.ValueType],
  returnType: Kind.ValueType,
  call(value: unknown): unknown {
    if (typeof value === 'string') return Array.from(value).length;
    if (Array.isArray(value)) return value.length;
    return isObject(value) ? Object.keys(value).length : Nothing;
  },
});

interface Parser {
  tokenMap: Map<string, (stream: { current: p3.Token }) => Expression>;
}
(environment as unknown as { parser: Parser }).parser.tokenMap.set(TokenKind.NUMBER, ({ current: token }) => {
  if (!/^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/.test(token.value)) {
    throw new p3.JSONPathSyntaxError(`invalid number '${token.value}'`, token);
  }
  const value = /^-?\d+$/.test(token.value) ? narrowInteger(BigInt(token.value)) : Number(token.value);
  return new expressions.NumberLiteral(token, value as number);
});

export function compileQuery(text: string): JSONPathQuery {
  const query = environment.compile(text);
  correctQuery(query);
  return query;
}

/** In an I-Regexp (RFC 9485) a dot is anything but CR or LF. */
function fromIRegexp(pattern: string): string {
  return pattern.replace(/\\.|\[(?:\\.|[^\]\\])*\]?|\./gs, (token) => (token === '.' ? '[^\\n\\r]' : token));
}

function correctQuery(query: JSONPathQuery): void {
  for (const selector of query.segments.flatMap((segment) => segment.selectors)) {
    if (selector instanceof selectors.FilterSelector) correctExpression(selector.expression);
  }
}

function correctExpression(node: Expression): void {
  if (node instanceof expressions.LogicalExpression) correctExpression(node.expression);
  else if (node instanceof expressions.PrefixExpression) correctExpression(node.right);
  else if (node instanceof expressions.FunctionExtension) node.args.forEach(correctExpression);
  else if (node instanceof expressions.FilterQuery) correctQuery(node.path);
  else if (node instanceof expressions.InfixExpression) {
    correctExpression(node.left);
    correctExpression(node.right);
    if (node.logical) return;
    node.evaluate = (context) =>
      compare(operand(node.left.evaluate(context)), node.operator, operand(node.right.evaluate(context)));
  }
}

function operand(value: unknown): Json | undefined {
  if (value instanceof JSONPathNodeList) return value.nodes[0]?.value as Json | undefined;
  return value === Nothing ? undefined : (value as Json);
}

function compare(left: Json | undefined, operator: string, right: Json | undefined): boolean {
  if (operator === '!=') return !deepEqual(left, right);
  if (operator.endsWith('=') && deepEqual(left, right)) return true;
  const ordered = (isNumber(left) && isNumber(right)) || (typeof left === 'string' && typeof right === 'string');
  if (!ordered || operator === '==') return false;
  return operator.startsWith('<') ? left < right : left > right;
}
