const { proxyLocalActivities } = require('@temporalio/workflow');

// Local activities are Temporal's fastest steps that are still recorded.
const { add1 } = proxyLocalActivities({ startToCloseTimeout: '30s' });

exports.chain10 = async ({ n }) => {
  for (let step = 0; step < 10; step += 1) n = await add1(n);
  return { n };
};
