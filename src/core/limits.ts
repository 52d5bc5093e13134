const MB = 1024 * 1024;

/** Past these a review is partial and says so; a larger config file is refused. */
export const LIMITS = {
  files: 20_000,
  changeBytes: 200 * MB,
  addedBytesPerFile: 2 * MB,
  configBytes: MB,
} as const;
