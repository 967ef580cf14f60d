import { workflowOf } from './run.js';

export const MODEL = { connection: 'remote', model: 'm' };

export const agent = (id = 'agent', config = {}, more = {}) => ({
  id,
  type: 'react-agent',
  config: { ...MODEL, task: 'help', ...config },
  ...more,
});

export const doubler = (id = 'double', tool = {}) => ({
  id,
  type: 'set-fields',
  tool: { parameters: { type: 'object', properties: { n: { type: 'number' } }, required: ['n'] }, ...tool },
  config: { fields: { n: '{{mul data.n 2}}' } },
});

/** `attachments` reads 'tool>agent memory>agent.memory'; the connector is `tools` unless it is named. */
export function team(nodes, attachments, flow = `t>${nodes[0].id}`) {
  const document = workflowOf(nodes, flow);
  for (const [from, to, connector = 'tools'] of attachments.split(' ').map((edge) => edge.split(/[>.]/))) {
    if (from) document.edges.push({ from, to, connector });
  }
  return document;
}

/** A mock in which the model calls tools, each given as [name, arguments]. */
export const calls = (...wanted) => ({
  reply: { toolCalls: wanted.map(([name, given = {}]) => ({ name, arguments: given })) },
});

/** Each span as `TYPE name`, indented by its depth. */
export function treeOf(spans, parent = null, depth = 0) {
  return spans
    .filter(({ parent_span_id }) => parent_span_id === parent)
    .flatMap(({ id, span_type, name }) => [
      `${'  '.repeat(depth)}${span_type} ${name}`,
      ...treeOf(spans, id, depth + 1),
    ]);
}

export const promptsOf = ({ spans }) =>
  spans.filter(({ span_type }) => span_type === 'LLM').map(({ inputs }) => inputs.messages);
