import { Metrics } from './metrics.js';

const ours = async () => (await Metrics.exposition()).split('\n').filter((line) => /^(# TYPE )?greenroom_/.test(line));

test('services that share a process and a metric are told apart by a label, for as long as they are mounted', async () => {
  const unmount = ['a', 'b'].map((service, index) => {
    const metrics = new Metrics(service);
    metrics.counter('runs_total', 'Runs', ['status']).inc({ status: 'failed' }, index + 1);
    return metrics.mount();
  });
  expect(await ours()).toEqual([
    '# TYPE greenroom_runs_total counter',
    'greenroom_runs_total{status="failed",service="a"} 1',
    'greenroom_runs_total{status="failed",service="b"} 2',
  ]);
  for (const undo of unmount) undo();
  expect(await ours()).toEqual([]);
});

test('a gauge is read at each scrape, and one that cannot be read shows no value', async () => {
  const metrics = new Metrics('a');
  const readings = [async () => [[{}, 7]], () => Promise.reject(new Error('down'))];
  metrics.gauge('pending', 'Pending', [], () => readings.shift()());
  const unmount = metrics.mount();
  expect([(await ours()).slice(1), (await ours()).slice(1)]).toEqual([['greenroom_pending{service="a"} 7'], []]);
  unmount();
});
