import { availableParallelism } from 'node:os';

export default {
  testMatch: ['<rootDir>/__tests__/**/*.test.ts'],
  modulePathIgnorePatterns: ['<rootDir>/dist/', '<rootDir>/.cache/'],
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.ts$': ['@swc/jest', { jsc: { parser: { syntax: 'typescript' }, target: 'es2022' } }] },
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
  testEnvironment: '<rootDir>/__tests__/support/jest/environment.js',
  resolver: '<rootDir>/__tests__/support/jest/resolver.cjs',
  testSequencer: '<rootDir>/__tests__/support/jest/sequencer.js',
  coverageProvider: 'v8',
  globalSetup: '<rootDir>/__tests__/support/global-setup.js',
  // Many tests wait for another process or sit through a retry, so one worker more than there are cores keeps them busy.
  maxWorkers: availableParallelism() + 1,
  // Jest never frees a test file's modules, and the larger a process is, the longer it takes to start git.
  workerIdleMemoryLimit: '400MB',
  testTimeout: 120_000,
};
