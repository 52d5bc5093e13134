import Sequencer from '@jest/test-sequencer';

/** Their files are short and their runs are long. */
const isEndToEnd = ({ path }) => /__tests__[\\/]apps[\\/]/.test(path);

/** In a fresh checkout Jest starts with the largest files, which can leave a slow one running alone at the end. */
export default class extends Sequencer {
  sort(tests) {
    return super.sort(tests).sort((a, b) => isEndToEnd(b) - isEndToEnd(a));
  }
}
