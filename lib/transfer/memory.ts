/** Gives back the whole buffer under `bytes` now, as the collector lets them pile up. */
export function free({ buffer }: Uint8Array): void {
  if (!(buffer as ArrayBuffer).detached) (buffer as ArrayBuffer).transfer(0);
}
