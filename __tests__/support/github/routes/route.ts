import type { Json } from '../openapi.js';
import type { Caller, World } from '../world.js';

export interface Call {
  world: World;
  caller: Caller | undefined;
  /** From the path and the query. */
  params: Record<string, string>;
  body: Json;
  /** The page of a list that was asked for. It sets the Link header. */
  page<Item>(items: Item[]): Item[];
}

/** Handlers by their OpenAPI operation id. */
export type Routes = Record<string, (call: Call) => [status: number, body?: Json]>;
