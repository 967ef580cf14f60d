import type { EvaluationPlugin, Keyword, ValidationContext } from '@hyperjump/json-schema/experimental';
import type { JsonNode } from '@hyperjump/json-schema/instance/experimental';
import type { Violation } from '../violation.js';
import { Instance } from './instance.js';
import { word, type Breach } from './wording.js';

interface Context extends ValidationContext {
  breaches?: Breach[];
  /** In a keyword's context, its name. */
  keyword?: string;
}

/** Gathers the keywords that fail. One that only hands parts to subschemas, as `properties` does, is not among them. */
export class ViolationCollector implements EvaluationPlugin<Context> {
  private outermost: Context | undefined;

  violations(): Violation[] {
    return (this.outermost?.breaches ?? []).map(word);
  }

  beforeKeyword([, url]: [string, string, unknown], _instance: JsonNode, context: Context): void {
    context.keyword = url.slice(url.lastIndexOf('/') + 1);
  }

  afterKeyword(
    [, , given]: [string, string, unknown],
    instance: JsonNode,
    { keyword = '', breaches: causes = [] }: Context,
    valid: boolean,
    schemaContext: Context,
    { simpleApplicator }: Keyword<unknown>,
  ): void {
    if (valid) return;
    const breaches = (schemaContext.breaches ??= []);
    if (simpleApplicator) for (const cause of causes) breaches.push(cause);
    else breaches.push({ keyword, given, instance: Instance.from(instance), causes });
  }

  afterSchema(url: string, instance: JsonNode, context: Context): void {
    this.outermost = context;
    if (context.ast[url] !== false) return;
    const { keyword = 'false' } = context;
    (context.breaches ??= []).push({ keyword, given: undefined, instance: Instance.from(instance), causes: [] });
  }
}
