// What a program written against a release may rely on.
import { parseAllDocuments } from 'yaml';
import { Fleet, GitlabInstance } from '../..';
import { instance } from '../support/documents';
import { tempFleet } from '../support/folder';

const newFleet = () => new Fleet({ root: tempFleet({}) });
const specOf = (name) => instance({}, { name }).spec;
const valuesIn = (fleet) =>
  parseAllDocuments(fleet.synthYaml())
    .map((document) => document.toJS())
    .filter(({ kind }) => kind === 'HelmRelease')
    .map(({ spec }) => spec.values);

test('a subclass has members of its own', () => {
  const own = { names: [], kind: 'team', location: 'eu' };
  class Team extends GitlabInstance {
    constructor(scope, id) {
      super(scope, id, specOf(id));
      Object.assign(this, own);
    }
  }
  const fleet = newFleet();
  const team = new Team(fleet, 'red');
  expect(valuesIn(fleet)).toHaveLength(1);
  expect({ ...team }).toMatchObject(own);
  expect(team.releaseName).toBe('red');
});

test('an object of a class is taken as JSON takes it, and as it is at construction', () => {
  class Owner {
    team = '';
    describe = () => this.team;
  }
  const [fleet, owner] = [newFleet(), new Owner()];
  for (const name of ['blue', 'red']) {
    owner.team = name;
    const values = { owner, plain: { toJSON: () => owner.team } };
    new GitlabInstance(fleet, name, { ...specOf(name), helm: { values } });
  }
  expect(valuesIn(fleet).map(({ owner, plain }) => [owner, plain])).toEqual([
    [{ team: 'blue' }, 'blue'],
    [{ team: 'red' }, 'red'],
  ]);
});
