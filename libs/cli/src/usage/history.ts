import type { Command } from 'commander';

export function declareHistory(program: Command): void {
  void program;
}
