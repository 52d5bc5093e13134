export default {
  testMatch: ['<rootDir>/__tests__/**/*.test.ts'],
  modulePathIgnorePatterns: ['<rootDir>/dist/', '<rootDir>/.cache/'],
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.ts$': ['@swc/jest', { jsc: { parser: { syntax: 'typescript' }, target: 'es2022' } }] },
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
  testEnvironment: '<rootDir>/__tests__/support/jest/environment.js',
  coverageProvider: 'v8',
  globalSetup: '<rootDir>/__tests__/support/global-setup.js',
  // The end-to-end tests mostly wait for other processes.
  maxWorkers: '100%',
  testTimeout: 120_000,
};
