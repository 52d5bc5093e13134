import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export default function createTestFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'ai-review-tests-'));
  process.env.TEST_FOLDER = folder;
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
}
