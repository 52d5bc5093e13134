import type { Node } from 'web-tree-sitter';
import { callTaking } from '../../languages/calls.js';
import { anyOf, textBefore, textFrom } from '../../languages/matches.js';
import { is, stringAt } from '../../languages/nodes.js';
import type { Site } from '../../languages/pack.js';
import { isTestOrExample } from '../../languages/path-kind.js';
import { examplesIn, languageTitles, type TreeRule } from './rule.js';

const PRIVATE_HOST =
  /(127|10|0|169\.254|192\.168|172\.(1[6-9]|2\d|3[01]))\.\d|[\w.-]{1,200}\.(local|localhost|localdomain|internal|svc|test|invalid|lan)\b(?![.-]\w)/;
/** Hosts whose URLs name a vocabulary or a licence, and are not fetched. */
const NAMING_HOST =
  /(www\.)?(w3\.org|json-schema\.org|schemas?\.|specs?\.|xmlns\.|ns\.|xml\.|purl\.org|java\.sun\.com|javax\.xml|apache\.org\/(xml|licenses)|opengis\.net|sitemaps\.org|ogp\.me|hl7\.org|docs\.oasis-open\.org)/;
/** A string that starts with the URL of a host with a dot in its name. */
const PLAIN_URL = new RegExp(
  `://(?<=["'\`](http|ws|ftp)://)(?!${anyOf([PRIVATE_HOST, NAMING_HOST]).source})[\\w-]{1,63}\\.[\\w-]`,
  'g',
);
const NAMES_SOMETHING =
  /xmlns|namespace|schema|doctype|\bns\b|_ns\b|[a-z]NS\b|\.(dtd|xsd)\b|\/(ns|xml|dtds?)\/|:\/\/[^\s'"]{1,200}#\w/i;
const COMPARES =
  /^((str_)?starts?_?with|str(i?pos|_replace)|include\?|g?sub|HasPrefix|TrimPrefix|includes|contains|equals|indexOf|replace|[gs]et(Feature|Property))/i;

/** A docstring, or a Python string with Markdown in it, such as a help text. */
function isProse({ parent, text }: Node): boolean {
  return is(parent, 'statement') || (/^\w?("{3}|'{3})/.test(text) && text.includes('`'));
}

/** A link in markup or a sample in a help text, rather than a string that starts with the URL. */
const isWithinText = ({ leaf, match }: Site) => match.index - (stringAt(leaf)?.startIndex ?? 0) > '"http'.length;

export const insecureUrl: TreeRule = {
  id: 'insecure-url',
  severity: 'minor',
  title: 'A URL to a public host is not encrypted',
  rationale: 'Anyone on the network path can read or alter what is sent and received.',
  advice: 'Use `https://`, or `wss://` for a WebSocket.',
  languages: languageTitles(),
  appliesTo: (path) => !isTestOrExample(path),
  reach: 0,
  dangerIn: ({ holdsPages }) => ({ candidates: PLAIN_URL, isSafe: holdsPages ? isWithinText : undefined }),
  check({ leaf, file, match }) {
    const literal = stringAt(leaf);
    if (!literal || isProse(literal) || COMPARES.test(callTaking(literal)?.name ?? '')) return undefined;
    const [before, rest] = [textBefore(file.text, match), textFrom(file.text, match)];
    if (NAMES_SOMETHING.test(before + rest) || /[=!]=\s*.\w+$/.test(before)) return undefined;
    return { lines: [match.line], code: rest.split(/["'`\s]/, 1)[0] ?? rest };
  },
  examples: {
    fires: [
      ...examplesIn('src/api.js', "await fetch('http://api.example.com/orders');"),
      ...examplesIn('app/api.py', 'requests.get(f"http://api.example.com/orders/{number}")'),
      ...examplesIn('api/client.go', 'const endpoint = "http://api.example.com"'),
      ...examplesIn('src/Api.java', 'class Api { String feed = "ws://feed.example.com"; }'),
    ],
    silent: [
      ...examplesIn(
        'src/api.js',
        "const local = ['http://localhost:3000', 'http://127.0.0.1', 'http://db:5432', 'http://api.default.svc'];",
        "document.createElementNS('http://www.w3.org/2000/svg', 'svg');",
        "const spec = 'http://example.com/profile#enclosure';",
        "const identity = 'http://specs.openid.net/auth/2.0/identifier_select';",
        '// See "http://example.com/spec".',
        "if (link.startsWith('http://example.com')) upgrade(link);",
      ),
      ...examplesIn(
        'app/api.py',
        'def get(url):\n    """Fetch a URL such as "http://example.com"."""',
        'path = Doc("""In `http://example.com/items`, the path is `/items`.""")',
      ),
    ],
  },
};
