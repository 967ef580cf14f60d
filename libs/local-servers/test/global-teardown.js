export default function globalTeardown() {
  return globalThis.withdrawSharedServers();
}
