import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import type { Backend } from './backend/backend.js';
import type { RunOptions } from './commands/run.js';
import type { TestOptions } from './commands/test.js';
import type { ValidateOptions } from './commands/validate.js';
import { EXIT, Unusable, type ExitStatus } from './exit.js';
import { printable, stderr } from './output/terminal.js';

// Each command is imported when it is chosen, so that none pays for what another needs.

const { version } = createRequire(import.meta.url)('../package.json') as { version: string };
const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

const program = new Command('greenroom')
  .description('Workflows that can be tested like code')
  .version(version)
  .showHelpAfterError('(add --help to see the usage)')
  .configureOutput({ outputError: (text, write) => write(text.split('\n').map(printable).join('\n')) })
  .exitOverride();

program
  .command('validate')
  .description('find every problem in a workflow')
  .argument('<file>', 'a workflow file')
  .option('--json', 'print {valid, problems}')
  .action(async (file: string, options: ValidateOptions) => {
    const { validate } = await import('./commands/validate.js');
    await onBackend((backend) => validate(file, options, backend));
  });

program
  .command('run')
  .description('run a workflow once, and print its spans, logs and output')
  .argument('<file>', 'a workflow file')
  .option('--input <json>', "the trigger's output, or @FILE to read it from a JSON or YAML file", '{}')
  .option('--trigger <id>', 'the trigger that fires, if there are several')
  .option('--answer <node=json>', 'what to say at an approval or input; repeat it for more', collect)
  .option('--files-dir <dir>', 'where written files go (default: a new folder in .greenroom/files)')
  .option('--json', 'print the execution')
  .action(async (file: string, options: RunOptions) => {
    const { run } = await import('./commands/run.js');
    await onBackend((backend) => run(file, options, backend));
  });

program
  .command('test')
  .description('run test files, and print their results and coverage')
  .argument('[paths...]', 'test files, or folders to search for them', ['.'])
  .option('--tag <tag>', 'run only the cases with this tag; repeat it to add others', collect)
  .option('--sealed', 'let no node reach outside, whatever the cases say')
  .option('--junit <file>', 'also write the results as JUnit XML')
  .option('--json', 'print the report')
  .action(async (paths: string[], options: TestOptions) => {
    const { test } = await import('./commands/test.js');
    await onBackend((backend) => test(paths, options, backend));
  });

async function onBackend(command: (backend: Backend) => Promise<ExitStatus>): Promise<void> {
  const { OfflineBackend } = await import('./backend/offline-backend.js');
  const backend = new OfflineBackend();
  try {
    process.exitCode = await command(backend);
  } finally {
    await backend.close();
  }
}

function complain(error: unknown): void {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.success : EXIT.unusable;
    return;
  }
  const cause = error instanceof Error ? error.message : String(error);
  for (const line of error instanceof Unusable ? error.lines : [`greenroom: ${cause}`]) stderr.print(line);
  process.exitCode = EXIT.unusable;
}

process.on('uncaughtException', (error) => {
  complain(error);
  process.exit();
});
await program.parseAsync().catch(complain);
