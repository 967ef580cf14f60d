import { Column, CreateDateColumn, Entity, PrimaryColumn } from 'typeorm';

/** A deployed version. It is never changed. */
@Entity('versions')
export class VersionEntity {
  @PrimaryColumn('uuid', { name: 'workflow_id' })
  workflowId!: string;

  @PrimaryColumn('int')
  version!: number;

  @Column('text')
  hash!: string;

  @Column('text', { name: 'bundle_json' })
  bundleJson!: string;

  @Column('text', { name: 'created_by', nullable: true })
  createdBy!: string | null;

  @CreateDateColumn({ name: 'created_at', type: 'timestamptz' })
  createdAt!: Date;
}
