import { setFlagsFromString } from 'node:v8';

const OPTIMISE_AFTER_BYTES_RUN = 2_000_000_000;

/**
 * V8 optimises WebAssembly almost as soon as it runs. For the parser, and for the HTTP parser behind `fetch`, that
 * keeps a core busy for longer than a review uses them, and the process cannot exit until it is done.
 * Call this as late as possible: those of Node's own modules that load after a flag has changed are compiled anew.
 */
export function postponeWasmOptimisation(): void {
  setFlagsFromString(`--wasm-tiering-budget=${OPTIMISE_AFTER_BYTES_RUN}`);
}
