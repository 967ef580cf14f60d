import type { ConnectionDocument } from '@greenroom/connections';
import type { Fault } from '@greenroom/engine';
import { CONFIG, Database, Log } from '@greenroom/platform';
import { decodeAs, encode } from '@greenroom/workflow';
import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import type { RegistryConfig } from '../registry.config.js';
import { Cipher } from './cipher.js';
import { ConnectionEntity } from './connection.entity.js';

export type Sealed = Pick<ConnectionEntity, 'name' | 'sealed'>;

/** Encrypts connections under `GREENROOM_SECRET_KEY`, each bound to its name. */
@Injectable()
export class Vault implements OnModuleInit {
  private readonly cipher: Cipher;
  private readonly previous: Cipher | undefined;

  constructor(
    private readonly database: Database,
    private readonly log: Log,
    @Inject(CONFIG) { GREENROOM_SECRET_KEY: key, GREENROOM_PREVIOUS_SECRET_KEY: previous }: RegistryConfig,
  ) {
    this.cipher = new Cipher(key);
    this.previous = previous === undefined ? undefined : new Cipher(previous);
  }

  seal(document: ConnectionDocument): Buffer {
    return this.cipher.seal(document.name, encode(document));
  }

  open({ name, sealed }: Sealed): ConnectionDocument | Fault {
    const text = this.cipher.open(name, sealed);
    if (text !== undefined) return decodeAs<ConnectionDocument>(text);
    return {
      fault:
        `the connection "${name}" cannot be decrypted: GREENROOM_SECRET_KEY is not the key that it was saved under. ` +
        'Give that key as GREENROOM_PREVIOUS_SECRET_KEY, or save its secrets again',
    };
  }

  /** Rotates the key. A wrong one does not stop the service, since most workflows need no connection. */
  async onModuleInit(): Promise<void> {
    for (const connection of await this.database.orm.manager.find(ConnectionEntity)) {
      const { id, name, sealed } = connection;
      const opened = this.open(connection);
      if (!('fault' in opened)) continue;
      const text = this.previous?.open(name, sealed);
      if (text === undefined) {
        this.log.error('a connection is unusable', new Error(opened.fault));
      } else {
        // Comparing the old bytes leaves alone what another replica has saved meanwhile.
        const rotate = 'update registry.connections set sealed = $3 where id = $1 and sealed = $2';
        await this.database.query(rotate, [id, sealed, this.cipher.seal(name, text)]);
      }
    }
  }
}
