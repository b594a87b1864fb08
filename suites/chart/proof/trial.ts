// Tries each change on the product and on a real API server, and records what both say.
import { withValue } from '../../../src/model/json';
import { memoized } from '../../../src/model/memoized';
import { render } from '../../../src/render/render';
import { readPart } from '../../../src/repo/charts/files';
import { blocks } from '../../../src/review/guard/verdict';
import { reportText } from '../../../src/review/report/text';
import { inputOf } from '../../../src/verify/input';
import { parseObjects } from '../../../src/verify/objects';
import { Renderer } from '../../../src/verify/renderer';
import { against, built } from '../../../test/review/compare';
import { tempFolder } from '../../../test/support/folder';
import { attempt } from '../../../test/support/synth';
import { judged, onChart } from '../charts';
import { harmOf, isHook, objectsOf } from './harm';
import { singleChanges } from './single-changes';

const charts = process.env.GITLAB_FLEET_CHARTS;
const AT_ONCE = 2;

const inputIn = ({ members }) => inputOf(render(members[0].instance));

const withSortedKeys = (_, value) =>
  value?.constructor?.name === 'Object' ? Object.fromEntries(Object.entries(value).sort()) : value;

/** The product and the test ask for the same renders. Each is made once, and each object's text is parsed once. */
function sharedRenderer() {
  const renderer = new Renderer(tempFolder(), { charts });
  const renderAnew = renderer.render.bind(renderer);
  const [renderOnce, parseOnce] = [memoized((text) => renderAnew(JSON.parse(text))), memoized(parseObjects)];
  jest
    .spyOn(Renderer.prototype, 'render')
    .mockImplementation((input) => renderOnce(JSON.stringify(input, withSortedKeys)));
  jest.spyOn(Renderer.prototype, 'objectsOf').mockImplementation(async (input) => {
    const rendering = await renderer.render(input);
    return {
      ...rendering,
      objects: (rendering.stream ?? '').split(/^(?=---\n# Source: )/m).flatMap(parseOnce),
    };
  });
  return renderer;
}

/** What the product says of going from one fleet to another, without the renders and with them. */
async function verdictsOn(before, after) {
  const { plain, risks } = await judged(before, after);
  return {
    isRiskless: /no risks found/i.test(reportText(plain, false)),
    blocksPlain: plain.risks.some(blocks),
    blocksRendered: risks.some(blocks),
    // That a change was not judged is no finding of its harm.
    findings: risks.filter(({ severity }) => severity !== 'unguarded').map(({ id }) => id),
  };
}

/** Installs one release of the chart in `server`, and gives the outcome of each change that is drawn for it. */
export async function tryChanges(server, chart, lot) {
  const renderer = sharedRenderer();
  const name = `v${chart.split('.')[0]}`;
  const documentWith = (values) => onChart(chart, 'ha', { helm: { values } }, name);
  const before = built([documentWith({})]);
  const usual = await renderer.render(inputIn(before));
  const installed = objectsOf(usual.stream);
  await server.install(
    installed.filter((object) => !isHook(object)),
    name,
  );

  const fleetWith = ({ path, value }) => attempt([documentWith(withValue({}, path, value))]);

  function isBlocked(change) {
    const after = fleetWith(change);
    return after.errors.length === 0 && against(before.files, after).risks.some(blocks);
  }

  async function outcomeOf(change) {
    const after = fleetWith(change);
    if (after.errors.length > 0) return { outcome: 'refused by synthesis', detail: after.errors[0] };
    const [{ stream }, verdicts] = [await renderer.render(inputIn(after)), await verdictsOn(before, after)];
    if (stream === undefined) return { outcome: 'refused by the chart', ...verdicts };
    return { ...(await harmOf(server, name, installed, objectsOf(stream))), ...verdicts };
  }

  const parts = (await usual.chart.open()).parts.map(readPart);
  const all = singleChanges(parts, parseObjects(usual.stream), inputIn(before).values);
  // The guard needs no render, so it can be asked about every change, and none that it blocks escapes the count.
  const waiting = all.filter((change) => change.lot === lot || change.isLikelyToHarm || isBlocked(change));
  const results = [];
  const work = async () => {
    for (let change = waiting.shift(); change; change = waiting.shift())
      results.push({ ...change, ...(await outcomeOf(change)) });
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  jest.restoreAllMocks();
  return { total: all.length, results };
}
