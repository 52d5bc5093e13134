import { addedTexts, type Change, pathBefore } from '../../core/change.js';
import { LIMITS } from '../../core/limits.js';
import { isPackCode, isTest } from '../../languages/path-kind.js';
import { isAutomation } from './ci.js';
import { type Edit, isComment, parentsOf, readEdits } from './edit.js';

/** The keys that say where a job runs, or under which such places are listed. */
const PLACE =
  /^\s*(?:- )?(?:matrix|include|services|container|runs-on|os|arch|targets?|toolchain|\w*image\w*|[\w.-]*versions?|env_?list|python|node(?:_js)?|go|ruby|rvm|php|jdk|rust) *[:=]/i;
/** How code asks which system or version it runs on. */
const TARGET = /target_os = "\w+"|(?<=version_info [<>]=? )\(\d+, \d+\)|(?<=PHP_VERSION_ID [<>]=? )\d+/g;

/**
 * Whether a skip's condition may be about a place that the change brings in, where no test ran before. Conditions ask
 * for features and call helpers, so their words do not tell which place they mean.
 */
export async function readNewPlaces(change: Change): Promise<(condition: string) => boolean> {
  const pipelines = await readEdits(
    change.files.filter(({ path }) => isAutomation(path) && !path.endsWith('.json')),
    change,
  );
  if (pipelines.some(runsInNewPlace)) return () => true;
  const targets = await findNewTargets(change);
  return (condition) => targets.some((target) => condition.includes(target));
}

/** A value that a pipeline's places gain, or have more often. */
function runsInNewPlace({ before, after, added, removed }: Edit): boolean {
  const valuesIn = (changed: Edit['added'], lines: Edit['after']) =>
    changed
      .filter(({ index, text }) => !isComment(text) && [text, ...parentsOf(lines, index)].some((at) => PLACE.test(at)))
      .flatMap(({ text }) => text.replace(/[\w-]+:(?!\S)| #.*/g, '').match(/\w[\w.-]*/g) ?? []);
  const [gained, lost] = [valuesIn(added, after), valuesIn(removed, before)];
  return gained.length > lost.length || gained.some((value) => !lost.includes(value));
}

/** Code is ported to systems and versions on which no pipeline runs, or gives up a feature there. */
async function findNewTargets({ files, before }: Change): Promise<string[]> {
  const naming = files.flatMap((file) => {
    const isPorted = isPackCode(file.path) && file.status !== 'added' && !isTest(file.path);
    const targets = isPorted ? addedTexts(file).join('\n').match(TARGET) : null;
    return targets ? [{ path: pathBefore(file), targets }] : [];
  });
  const earlier = await before?.read(
    naming.map(({ path }) => path),
    LIMITS.addedBytesPerFile,
  );
  return naming.flatMap(({ path, targets }) => targets.filter((name) => earlier?.get(path)?.includes(name) === false));
}
