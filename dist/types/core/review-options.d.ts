import type { ModeUsed } from './context.js';
/** `AbortSignal`, spelled so that it compiles in a project that has neither Node's types nor the browser's. */
type Signal = typeof globalThis extends {
    AbortSignal: {
        prototype: infer Instance;
    };
} ? Instance : never;
/** What the library's `review` takes. Each option means what the command line's flag of that name does. */
export interface ReviewOptions {
    /** A folder in the repository. The default is the current one. */
    cwd?: string;
    /** The branch that the change goes into. With `base` or `head` alone, only commits are reviewed. */
    base?: string;
    head?: string;
    /** Review what the next commit would hold. */
    staged?: boolean;
    /** Review uncommitted work, staged or not. */
    workingTree?: boolean;
    /** Review only these files and folders, named from `cwd`. */
    paths?: readonly string[];
    provider?: string;
    model?: string;
    baseUrl?: string;
    /** The default is the provider's usual variable in `env`. */
    apiKey?: string;
    mode?: ModeUsed['asked'];
    effort?: string;
    /** Pay only for the patches that changed since the last review. The default is the config's `review.cache`. */
    cache?: boolean;
    /** Takes the place of `process.env`. */
    env?: Readonly<Record<string, string | undefined>>;
    /** Stops git and the model, and rejects the review with the signal's reason. */
    signal?: Signal;
    onProgress?(line: string): void;
}
export {};
