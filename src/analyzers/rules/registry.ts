import { bidiControl } from './bidi-control.js';
import { brokenCall } from './broken-call.js';
import { brokenImport } from './broken-import.js';
import { conflictMarker } from './conflict-marker.js';
import { debugOutput } from './debug-output.js';
import { emptyCatch } from './empty-catch.js';
import { focusedTest } from './focused-test.js';
import { insecureUrl } from './insecure-url.js';
import { invalidConfig } from './invalid-config.js';
import { noEval } from './no-eval.js';
import { noInnerHtml } from './no-inner-html.js';
import { orphanedKey } from './orphaned-key.js';
import type { RuleDoc, ScanningRule } from './rule.js';
import { secret } from './secret.js';
import { shellInjection } from './shell-injection.js';
import { sqlConcat } from './sql-concat.js';
import { tlsVerificationOff } from './tls-verification-off.js';
import { unresolvedTodo } from './unresolved-todo.js';
import { unsafeDeserialization } from './unsafe-deserialization.js';
import { weakenedCheck } from './weakened-check.js';
import { workflowInjection } from './workflow-injection.js';

/** The rules that judge one file's text or syntax tree at a time. */
export const SCANNING_RULES: readonly ScanningRule[] = [
  noEval,
  sqlConcat,
  shellInjection,
  tlsVerificationOff,
  unsafeDeserialization,
  workflowInjection,
  bidiControl,
  conflictMarker,
  focusedTest,
  noInnerHtml,
  emptyCatch,
  insecureUrl,
  debugOutput,
  unresolvedTodo,
];

/** Every built-in rule. */
export const RULES: readonly RuleDoc[] = [
  secret,
  invalidConfig,
  ...SCANNING_RULES,
  weakenedCheck,
  brokenImport,
  brokenCall,
  orphanedKey,
];
