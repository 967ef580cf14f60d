export const FILE_KINDS = ['workflow', 'test'] as const;
export type FileKind = (typeof FILE_KINDS)[number];

/** Where `greenroom init` puts a JSON Schema, from the folder that it is given. */
export function schemaPath(kind: FileKind): string {
  return `schemas/${kind}.schema.json`;
}

/** The comment by which an editor finds the schema of a YAML file in that folder. */
export function schemaComment(kind: FileKind): string {
  return `# yaml-language-server: $schema=./${schemaPath(kind)}\n`;
}
