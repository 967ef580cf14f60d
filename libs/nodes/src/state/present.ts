import type { Json, JsonObject, NodeType } from '@greenroom/workflow';
import { planIn } from './agent-plan.js';
import { skillsIn } from './agent-skills.js';
import { conversationIn } from './memory.js';

const VIEWS = {
  messages: conversationIn,
  plan: planIn,
  skills: skillsIn,
  values: (values: JsonObject): Json => ({ values }),
};

/** A store's values as people read them. */
export function presentState(keeps: NonNullable<NodeType['keeps']>, values: JsonObject): Json {
  return VIEWS[keeps](values);
}
