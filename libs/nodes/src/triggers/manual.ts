import { defineNode, NodeError } from '@greenroom/engine';
import { isObject, objectOf, own, preview } from '@greenroom/workflow';
import { z } from 'zod';
import { attributesSchema, misfit } from './attributes.js';

export const manual = defineNode({
  type: 'manual',
  description:
    'Starts a run by hand, from the API or from a parent workflow. Its output is the input. ' +
    "`attributes` check an API call's `triggerInputs` and fill in their defaults; other keys pass through.",
  role: 'trigger',
  config: z.strictObject({
    attributes: attributesSchema.optional().meta({
      type: ['array', 'object'],
      description:
        'A list of `{name, type, required, default, options, label, description}`, or an object of them by name. ' +
        'Types: `string`, `number`, `integer`, `boolean`, `object`, `array`, `date`, `dropdown`, `any`',
    }),
  }),
  verbatim: ['attributes'],
  exampleOutput: { customer: 'Ada', plan: 'pro' },
  fromInputs(inputs = {}, { attributes = [] }) {
    if (attributes.length === 0) return inputs;
    if (!isObject(inputs)) throw new NodeError(`the inputs must be an object, not ${preview(inputs, 60)}`);

    const absent = attributes.filter(({ name }) => own(inputs, name) === undefined);
    const output = { ...inputs, ...objectOf(absent.map(({ name, default: fallback }) => [name, fallback])) };
    const faults = attributes.flatMap((attribute) => {
      const value = own(output, attribute.name);
      const fault = value === undefined ? attribute.required && 'is required' : misfit(value, attribute);
      return fault ? [`the input "${attribute.name}" ${fault}`] : [];
    });
    if (faults.length > 0) throw new NodeError(faults.join('; '));
    return output;
  },
});
