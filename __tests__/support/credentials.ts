// Credentials that look real and open nothing. They are assembled at run time, so that no scanner finds one in this
// repository. The same seed gives the same value.
import { createHash } from 'node:crypto';

const DIGITS = '0123456789';
const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
const LETTERS = UPPER + UPPER.toLowerCase();
const ALPHANUMERIC = LETTERS + DIGITS;
const BASE64 = `${ALPHANUMERIC}+/`;
export const HEX = `${DIGITS}abcdef`;

export function randomText(length: number, seed: string | number = 0, alphabet = ALPHANUMERIC): string {
  const bytes = createHash('shake256', { outputLength: length }).update(`${length}:${seed}`).digest();
  return Array.from(bytes, (byte) => alphabet[byte % alphabet.length]).join('');
}

const base64url = (value: object) => Buffer.from(JSON.stringify(value)).toString('base64url');

/** Each of these is found on its own, anywhere in a line. The key is the finding's rule without `secret/`. */
export const fakeTokens = {
  '1password': (seed = 0) => `ops_${btoa(JSON.stringify({ key: randomText(120, seed) }))}`,
  anthropic: (seed = 0) => `sk-ant-api03-${randomText(93, seed)}AA`,
  aws: (seed = 0) => `AKIA${randomText(16, seed, `${UPPER}234567`)}`,
  azure: (seed = 0) => `${randomText(3, seed)}8Q~${randomText(34, seed)}`,
  databricks: (seed = 0) => `dapi${randomText(32, seed, HEX)}`,
  digitalocean: (seed = 0) => `dop_v1_${randomText(64, seed, HEX)}`,
  docker: (seed = 0) => `dckr_pat_${randomText(27, seed)}`,
  figma: (seed = 0) => `figd_${randomText(40, seed)}`,
  github: (seed = 0) => `ghp_${randomText(36, seed)}`,
  gitlab: (seed = 0) => `glpat-${randomText(20, seed)}`,
  google: (seed = 0) => `AIzaSy${randomText(33, seed)}`,
  grafana: (seed = 0) => `glsa_${randomText(32, seed)}_${randomText(8, seed, HEX)}`,
  groq: (seed = 0) => `gsk_${randomText(52, seed)}`,
  'hashicorp-vault': (seed = 0) => `hvs.${randomText(95, seed)}`,
  huggingface: (seed = 0) => `hf_${randomText(34, seed, LETTERS)}`,
  jwt: (seed = 0) => [base64url({ alg: 'HS256' }), base64url({ sub: `u${seed}` }), randomText(43, seed)].join('.'),
  linear: (seed = 0) => `lin_api_${randomText(40, seed)}`,
  notion: (seed = 0) => `ntn_${randomText(11, seed, DIGITS)}${randomText(35, seed)}`,
  npm: (seed = 0) => `npm_${randomText(36, seed)}`,
  openai: (seed = 0) => `sk-proj-${randomText(74, seed)}T3BlbkFJ${randomText(74, seed + 1)}`,
  pypi: (seed = 0) => `pypi-AgEIcHlwaS5vcmc${randomText(120, seed)}`,
  sendgrid: (seed = 0) => `SG.${randomText(22, seed)}.${randomText(43, seed)}`,
  shopify: (seed = 0) => `shpat_${randomText(32, seed, HEX)}`,
  slack: (seed = 0) => `xoxb-${randomText(12, seed, DIGITS)}-${randomText(13, seed, DIGITS)}-${randomText(24, seed)}`,
  stripe: (seed = 0) => `sk_live_${randomText(24, seed)}`,
  telegram: (seed = 0) => `${randomText(10, seed, DIGITS)}:AA${randomText(33, seed)}`,
  twilio: (seed = 0) => `SK${randomText(32, seed, HEX)}`,
  vercel: (seed = 0) => `vcp_${randomText(56, seed)}`,
};

/** Found only where it is assigned to a name such as `password`, or is part of a URL. */
export const fakePassword = (seed = 0) => `${randomText(8, seed)}7k${randomText(9, seed)}`;

export const fakeAwsSecret = (seed = 0) => randomText(40, seed, BASE64);

/** The lines of a PEM file: header, 25 lines of body, footer. */
export function fakePrivateKey(seed = 0, label = 'RSA PRIVATE KEY'): string[] {
  const body = `MIIE${randomText(24 * 64 + 18, seed, BASE64)}==`.match(/.{1,64}/g) ?? [];
  return [`-----BEGIN ${label}-----`, ...body, `-----END ${label}-----`];
}
