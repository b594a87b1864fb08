import { groupOf } from '../../src/model/resource';
import { CHARTS, ofKind, onChart, verified } from './charts';

const pluralOf = (kind) => kind.toLowerCase().replace(/s$/, 'se').replace(/y$/, 'ie') + 's';

describe.each(CHARTS)('chart %s, twice in one namespace under lockdown', (chart) => {
  const inTeam = (name) => ({
    ...onChart(chart, 'ha', { monitoring: { enabled: true } }, name),
    metadata: { name, namespace: 'team' },
  });
  let fleet;
  beforeAll(async () => {
    fleet = await verified({
      'fleet.yaml': { clusters: { default: { flux: { lockdown: true }, platform: 'openshift' } } },
      'instances/fleet.yaml': [inTeam('red'), inTeam('blue')],
    });
  });

  test('a release shares no name with the other, and with ours only that of the placeholder', () => {
    const idsOf = (objects) => new Set(objects.map(({ kind, metadata }) => `${kind} ${metadata.name}`));
    const taken = idsOf([...fleet.blue.objects, ...fleet.blue.ours, ...fleet.red.ours]);
    expect(fleet.red.objects.length).toBeGreaterThan(40);
    expect([...idsOf(fleet.red.objects)].filter((id) => taken.has(id))).toEqual([
      'ConfigMap red-gitlab-chart-info',
    ]);
  });

  test("the applying account may make each of the chart's objects, and has all that the chart's Roles grant", () => {
    const { objects, ours } = fleet.red;
    const { rules } = ofKind(ours, 'Role').find(({ metadata }) => metadata.name === 'gitlab-fleet-applier');
    const granted = ofKind(objects, 'Role').flatMap((role) => role.rules);
    const wanted = [
      ...objects.map((object) => [groupOf(object), pluralOf(object.kind), 'create']),
      ...granted.flatMap(({ apiGroups, resources, verbs }) =>
        apiGroups.flatMap((group) =>
          resources.flatMap((resource) => verbs.map((verb) => [group, resource, verb])),
        ),
      ),
    ];
    const isAllowed = ([group, resource, verb]) =>
      rules.some(
        ({ apiGroups, resources, verbs }) =>
          apiGroups.includes(group) &&
          verbs.includes(verb) &&
          (resources.includes(resource) || resources.includes('*')),
      );
    expect(granted).not.toEqual([]);
    expect(wanted.filter((request) => !isAllowed(request))).toEqual([]);
  });
});
