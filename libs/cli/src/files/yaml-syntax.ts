import { LIMITS, type Location } from '@greenroom/workflow';
import { Composer, isAlias, isMap, isNode, isScalar, isSeq, Lexer, Parser, type CST, type Document } from 'yaml';
import { SyntaxFault, TOO_DEEP, type Syntax } from './syntax.js';
import { keyOf, YamlValues } from './yaml-values.js';

/** The parser keeps some hundreds of bytes for each, so a file's size alone does not bound its memory. */
const TOKENS = 3_000_000;

/** YAML 1.2 with merge keys. It has JSON's types only, so a date is a string. */
export const syntax: Syntax = {
  parse: (text) => new YamlValues().convert(compose(text).contents),

  locator(text) {
    const document = compose(text);
    return (location) => offsetOf(location, document);
  },
};

function compose(text: string): Document.Parsed {
  // Duplicate keys are found while converting: the library's own check takes quadratic time.
  const composer = new Composer({ schema: 'core', resolveKnownTags: false, intAsBigInt: true, uniqueKeys: false });
  const [document, another] = composer.compose(tokensOf(text), true, text.length);
  if (!document || another) throw new SyntaxFault('a file must hold one YAML document', another?.range[0] ?? 0);
  const [fault] = [...document.errors, ...document.warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED')];
  if (fault) throw new SyntaxFault(fault.message, fault.pos[0]);
  return document;
}

function* tokensOf(text: string): Generator<CST.Token> {
  const parser = new Parser();
  let count = 0;
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    // The stack also holds the document and a scalar.
    if (parser.stack.length > LIMITS.nesting + 2) throw new SyntaxFault(TOO_DEEP, parser.offset);
    if ((count += 1) > TOKENS) {
      throw new SyntaxFault(`more than the limit of ${TOKENS} YAML tokens; write it as JSON`, parser.offset);
    }
  }
  yield* parser.end();
}

function offsetOf(location: Location, document: Document.Parsed): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range[0] ?? 0;
  for (const key of location) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node) ? node.items.find((it) => isScalar(it.key) && keyOf(it.key) === String(key)) : undefined;
    node = isSeq(node) ? node.items[Number(key)] : pair?.value;
    const start = pair?.key ?? node;
    if (!isNode(start)) break;
    offset = start.range?.[0] ?? offset;
  }
  return offset;
}
