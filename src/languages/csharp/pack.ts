import { reopenBlockComment } from '../fragment.js';
import type { Language } from '../pack.js';
import { dangers } from './dangers.js';
import { examples } from './examples.js';
import { syntax } from './syntax.js';

const grammar = { name: 'csharp', wasm: 'tree-sitter-c-sharp/tree-sitter-c_sharp.wasm' };

export const csharp: Language = {
  name: 'csharp',
  files: [{ title: 'C#', grammar, path: /\.csx?$/i }],
  paths: { test: /[a-z](Tests?|IT)\.cs$|\.(Unit|Integration|Functional)?Tests(\.\w+)?\//, manifest: /\.csproj$/ },
  syntax,
  lineComment: '//',
  longQuote: /"/g,
  endsLineAtReturn: true,
  mendFragment: reopenBlockComment,
  dangers,
  examples,
};
