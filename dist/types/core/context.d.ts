import type { Finding } from './finding.js';
export declare const MODES: readonly ['diff', 'context', 'deep'];
export type Mode = (typeof MODES)[number];
export interface ModeUsed {
    asked: Mode;
    used: Mode;
    /** Why `used` differs from `asked`, or null. */
    reason: string | null;
}
/** Code from the head commit that is shown to the model beside the diff. Not yet redacted. */
export interface Excerpt {
    path: string;
    /** What its lines do, such as "mentions parseDate". */
    why: string;
    startLine: number;
    text: string;
}
/** Whether the prompt has a line of the head already. */
export type IsShown = (path: string, line: number) => boolean;
/** A read-only tool of deep mode. */
export interface Tool {
    name: string;
    description: string;
    /** JSON Schema of the arguments: every key required, an optional one nullable. */
    parameters: Record<string, unknown>;
    /** Its text may fill `room`, the bytes that the round's other calls leave, and so exceed the cap of one call. */
    usesRoom?: boolean;
    /** Never rejects for a bad argument. The text is not yet capped, redacted or fenced. */
    run(input: unknown, room?: number): Promise<{
        text: string;
        isError: boolean;
    }>;
}
/** Turns texts into vectors, in order. It redacts them and counts them in the budget; it rejects when it cannot. */
export type Embedder = (texts: readonly string[]) => Promise<number[][]>;
/** What can be seen beyond the diff. */
export interface CodeContext {
    mode: ModeUsed;
    /** Places that the change breaks, found without a model. */
    breakage: Finding[];
    /** The code around these changed files, most likely to break first, within the `context` budget. */
    excerptsFor(paths: readonly string[], isShown?: IsShown, title?: string): Promise<Excerpt[]>;
    /** Empty unless `mode.used` is deep. */
    tools: Tool[];
    /** The same tools in any mode, at the price of an index. Empty where there can be none. */
    openTools?(): Promise<Tool[]>;
}
