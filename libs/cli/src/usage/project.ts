import type { Command } from 'commander';

export function declareProject(program: Command): void {
  void program;
}
