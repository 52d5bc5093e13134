// Jest loads this file once in each worker, outside the sandbox that every test file gets.
import { execFile } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import vm from 'node:vm';
import { TestEnvironment } from 'jest-environment-node';
import { runWarm } from './warm-pool.js';

export default class extends TestEnvironment {
  constructor(...settings) {
    // Jest's sandbox passes every use of a global, such as `Map`, through a proxy. An ordinary global object is faster.
    const { createContext } = vm;
    if (vm.constants?.DONT_CONTEXTIFY) vm.createContext = () => createContext(vm.constants.DONT_CONTEXTIFY);
    super(...settings);
    vm.createContext = createContext;

    this.folder = mkdtempSync(join(process.env.TEST_FOLDER, 'file-'));
    this.global.process.env.TEST_FOLDER = this.folder;
    this.global.jestWorker = {
      require: createRequire(import.meta.url),
      runWarm: process.env.COLD_START ? undefined : runWarm,
    };
  }

  /** Files that are removed while they are young never reach the disk. What stays is removed when the run ends. */
  async teardown() {
    await super.teardown();
    await new Promise((resolve) => execFile('rm', ['-rf', this.folder], resolve));
  }
}
