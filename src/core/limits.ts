const MB = 1024 * 1024;

/** Past these a review is partial and says so; a larger config file is refused. */
export const LIMITS = {
  files: 20_000,
  commits: 1000,
  changeBytes: 200 * MB,
  changeLines: 4_000_000,
  addedBytesPerFile: 2 * MB,
  /** A larger file is not compared at all. */
  fileBytes: 50 * MB,
  configBytes: MB,
} as const;

export function inMegabytes(bytes: number): string {
  return `${bytes / MB} MB`;
}
