export function procedure(_link: unknown, _request: unknown, _hooks: unknown): Promise<void> {
  return Promise.resolve();
}
