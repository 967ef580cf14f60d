import { dirname } from 'node:path';
import { chooseTrigger, compile, type Execution, type LogLine } from '@greenroom/engine';
import { catalog } from '@greenroom/nodes';
import { encode, MIB, sizeOf } from '@greenroom/workflow';
import type { Backend } from '../backend/backend.js';
import { EXIT, Unusable, type ExitStatus } from '../exit.js';
import { WorkflowFiles } from '../files/workflow-files.js';
import { interruptibly } from '../interruption.js';
import { printJson } from '../output/json.js';
import { printProblems } from '../output/problems.js';
import { printSpanTree } from '../output/span-tree.js';
import { stderr, stdout, type Terminal } from '../output/terminal.js';
import { Answers } from '../running/answers.js';
import { withFiles } from '../running/input-files.js';
import { readValue } from '../running/read-value.js';
import { WrittenFiles } from '../running/written-files.js';

export interface RunOptions {
  readonly input: string;
  readonly file?: readonly string[];
  readonly trigger?: string;
  readonly answer?: readonly string[];
  readonly filesDir?: string;
  readonly json?: boolean;
}

export async function run(path: string, options: RunOptions, backend: Backend): Promise<ExitStatus> {
  const given = await readValue('--input', options.input);
  const workflow = await new WorkflowFiles().load(path);
  const validation = await backend.validate(workflow.bundle);
  printProblems(stderr, workflow, validation.problems);
  if (!validation.valid) {
    if (options.json) await printJson(validation);
    return EXIT.failure;
  }

  const program = compile(workflow.bundle, catalog);
  const trigger = chooseTrigger(program, options.trigger);
  if ('fault' in trigger) throw new Unusable([`--trigger: ${trigger.fault}`]);
  const answers = await Answers.parse(options.answer ?? [], program);
  const input = await withFiles(given, options.file ?? [], backend);
  const files = new WrittenFiles(options.filesDir);
  const notes = options.json ? stderr : stdout;

  const record = await interruptibly((signal) =>
    backend.run(
      workflow.bundle,
      { trigger: trigger.id, input },
      {
        signal,
        onLog: (line) => printLog(notes, line),
        saveFile: (file, bytes) => files.save(file, bytes),
        ask: (question) => answers.answer(question),
      },
      dirname(path),
    ),
  );

  const { execution } = record;
  if (options.json) await printJson(execution);
  else printSpanTree(stdout, record);
  for (const written of files.paths) notes.print(['bold', 'Wrote '], written);
  if (!options.json) await printOutput(execution);
  if (execution.error !== null) stderr.printBlock([['red', `${execution.status}: `]], execution.error);
  return execution.status === 'completed' ? EXIT.success : EXIT.failure;
}

/** What `console` wrote, and why the run is taking a while. The tree has the rest. */
function printLog(out: Terminal, { event, level, nodeId = '', message }: LogLine): void {
  const style = level === 'error' ? 'red' : level === 'warn' ? 'yellow' : 'dim';
  if (event === 'log') out.printBlock([[style, `[${level}] ${nodeId}: `]], message);
  else if (event === 'node.waiting' || event === 'node.retrying') out.print([style, message]);
}

async function printOutput({ output }: Execution): Promise<void> {
  stdout.print(['bold', 'Output:']);
  if (sizeOf(output) > MIB) await printJson(output);
  else stdout.printBlock([], encode(output, 2));
}
