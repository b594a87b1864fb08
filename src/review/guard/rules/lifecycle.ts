import { UPGRADE_CHECK } from '../../../chart/components/upgrade-check';
import { inValues } from '../../../chart/patterns';
import type { Facts } from '../../../model/facts';
import { OPERATORS } from '../../../render/operators/catalog';
import { FACTS_FILE } from '../../../render/output/tree';
import { changed, type Finding } from '../finding';
import type { Rule } from '../rule';

/** `successor` is a new instance that looks like this one under another name. */
export function removalRules(before: Facts, successor: string | undefined): Finding[] {
  if (before.retired) return [];
  const what = successor === undefined ? 'removed' : `renamed or moved to ${successor}`;
  return [
    {
      severity: 'blocking',
      rule: successor === undefined ? 'removed' : 'moved',
      change: successor,
      message: `the instance is ${what} without having been retired: its release is uninstalled, and no data follows it`,
      fix: 'Put it back under its cluster, namespace and name. To end it, merge "retired: true" first: "gitlab-fleet plan remove INSTANCE".',
      fields: [],
    },
    ...leftRunning(before),
  ];
}

export const unreadableRules = (problem: string): Finding[] => [
  {
    severity: 'blocking',
    rule: 'unreadable-facts',
    message: `the baseline's ${FACTS_FILE} ${problem}, so no change to the instance can be judged`,
    fix: 'Name a commit in which it is whole with --base, or compare the files in dist/ yourself.',
    fields: [],
  },
];

const leftRunning = ({ suspended }: Facts): Finding[] =>
  suspended
    ? [
        {
          severity: 'blocking',
          rule: 'left-running',
          message:
            'the release is suspended, so it would not be uninstalled, and would keep running unmanaged',
          fix: 'Remove "suspend" and let that be deployed first.',
          fields: ['retired'],
        },
      ]
    : [];

export function retirementRules(before: Facts, after: Facts): Finding[] {
  if (before.retired || !after.retired) return [];
  return [
    {
      severity: 'blocking',
      rule: 'retired',
      message: 'the instance is retired: GitLab is uninstalled, while its backends, volumes and Secrets stay',
      fix: 'Take a last backup first: "gitlab-fleet plan remove INSTANCE".',
      fields: ['retired'],
    },
    ...leftRunning(before),
  ];
}

const CHANGES_HANDS = {
  harm: 'the old owner may delete the release as the new one installs it',
  fix: 'Turn pruning off at the old owner first: "gitlab-fleet plan adopt INSTANCE".',
};

/** Who applies the instance, and who gives it its Secrets and operators. */
export function deliveryRules(before: Facts, after: Facts): Finding[] {
  const secrets = (key: 'provider' | 'store' | 'keyPrefix', rule: string, what: string, field: string) =>
    changed(
      {
        rule,
        what,
        harm: 'passwords and keys may be replaced by ones that the data does not know',
        fix: 'Put the present values in the new place first. "gitlab-fleet secrets list" names them.',
        fields: [field, 'secrets'],
      },
      before.secrets[key],
      after.secrets[key],
    );
  const source = [
    secrets('provider', 'secrets-provider', 'the secrets provider', 'secrets.provider'),
    secrets('store', 'secrets-store', 'the secret store', 'secrets.store.name'),
    secrets('keyPrefix', 'secrets-key-prefix', "the secret store's key prefix", 'secrets.store.keyPrefix'),
  ];
  const owners = ({ releaseOwners }: Facts) => releaseOwners?.join('+');
  const tool = [
    ...changed(
      { ...CHANGES_HANDS, rule: 'sync', what: 'the sync target', fields: ['cluster.sync'] },
      before.sync,
      after.sync,
    ),
    ...changed(
      { ...CHANGES_HANDS, rule: 'release-kind', what: 'the kind of release', fields: ['cluster.release'] },
      before.releaseKind,
      after.releaseKind,
    ),
  ];
  const owner = {
    ...CHANGES_HANDS,
    rule: 'release-owner',
    what: 'what applies the release',
    fields: ['patches'],
  };
  const isComparable =
    before.releaseOwners && after.releaseOwners && before.releaseName === after.releaseName;
  return [
    ...(tool.length === 0 && isComparable ? changed(owner, owners(before), owners(after)) : tool),
    // Another provider brings another store, and another store its own prefix.
    ...(source.find((findings) => findings.length > 0) ?? []),
    ...branchRules(before, after),
    ...operatorRules(before, after),
    ...installerRules(before, after),
  ];
}

function branchRules({ branch: from }: Facts, { branch: to }: Facts): Finding[] {
  if (from === undefined || to === undefined) return [];
  const watched = {
    rule: 'source-branch',
    what: 'the branch that the cluster syncs',
    harm: 'that branch may hold an older version, or lack the instance',
    fix: 'Make sure that dist/ is the same on both branches before the cluster follows the new one.',
    fields: ['cluster.source'],
  };
  // Most likely this only spells out the default branch, or ceases to.
  const namesDefault = [from, to].includes('HEAD') && [from, to].some((name) => /^(main|master)$/.test(name));
  return changed(watched, from, to, namesDefault ? 'warning' : 'blocking');
}

const operatorRules = ({ operators: before }: Facts, { operators: after, cluster }: Facts): Finding[] =>
  OPERATORS.filter(
    ({ name }) =>
      before?.installed.includes(name) && after?.needed.includes(name) && !after.installed.includes(name),
  ).map(({ name, title }) => ({
    severity: 'blocking',
    rule: 'operator-dropped',
    change: name,
    message: `the fleet no longer installs the operator ${name} (${title}), which the instance still needs`,
    fix: `Keep clusters.${cluster}.operators as it was, or have the cluster get that operator by other means first.`,
    fields: ['cluster.operators'],
  }));

const installerOf = ({ operators }: Facts, name: string) =>
  operators?.byOlm?.includes(name) ? 'olm' : 'helm';

const installerRules = (before: Facts, after: Facts): Finding[] =>
  OPERATORS.filter(({ name }) =>
    [before, after].every(({ operators }) => operators?.installed.includes(name)),
  ).flatMap(({ name }) =>
    changed(
      {
        rule: `operator-installer-${name}`,
        what: `what installs the operator ${name}`,
        harm: 'the old installation may stay, and two operators would then manage the same objects',
        fix: 'Remove the old one as this is deployed, but never its CRDs: deleting those deletes the data.',
        fields: ['cluster.operators'],
      },
      installerOf(before, name),
      installerOf(after, name),
    ),
  );

export const RETIREMENT: Rule = {
  blocks: {
    retired: 'An instance is retired',
    'removed, moved': 'An instance is removed, renamed or moved, and was not already retired in the baseline',
    'left-running': 'A suspended instance is retired or removed, so its GitLab would keep running',
    'unreadable-facts': 'The baseline has the instance, but its facts are missing or damaged',
  },
  ofFacts: retirementRules,
};

const APPLIERS = '{Kustomization,Application,AppProject}';

export const DELIVERY: Rule = {
  blocks: {
    'secrets-provider, secrets-store, secrets-key-prefix':
      'Secrets would come from another provider, store or key prefix',
    'sync, release-kind, release-owner':
      'The release would be applied by another tool, another kind of object or an object of another name',
    'source-branch': 'The cluster would read another branch',
    'operator-dropped':
      'The fleet stops installing an operator that an instance still needs, even a retired instance',
    'operator-installer-<name>':
      'An operator that Helm installed would be installed by OLM, or the other way round',
  },
  warns: { 'source-branch': '`source.branch` changes from unset to `main` or `master`, or back' },
  explains: {
    'sync, release-kind': [
      APPLIERS,
      '{HelmRelease,GitLab}',
      '*.metadata.annotations',
      inValues(UPGRADE_CHECK),
    ],
    'release-owner, release-name': [
      '{HelmRelease,GitLab}.metadata.name',
      `${APPLIERS}.metadata.namespace`,
      '{AppProject.spec.destinations,Application.spec.destination.namespace}',
    ],
    'source-branch': ['Application.spec.source.targetRevision'],
    'operator-installer-<name>': ['Application.spec.{source,destination,ignoreDifferences}', 'AppProject'],
    'secrets-provider': [
      '{Secret,ExternalSecret,PushSecret,SecretStore,Password}',
      'Application.spec.{source.plugin,ignoreDifferences}',
    ],
    'secrets-store, secrets-key-prefix': [
      'ExternalSecret.spec.{secretStoreRef,dataFrom}',
      'PushSecret.spec.{secretStoreRefs,data}',
    ],
  },
  ofFacts: deliveryRules,
};
