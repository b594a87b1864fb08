import type { Claim } from '../model/claims';
import { jobsNamespaceOf } from '../model/instance';
import { operatorClaims } from './operators/mirror-and-proxy';
import { toYaml } from './output/yaml';
import type { Rendered } from './render';
import { runnerClaims } from './runner/claims';
import { copyClaims } from './secrets/push';

const RELEASE_NAME = 'helm.releaseName';

/** The objects, Secrets and release name that an instance takes up in its cluster. */
export function objectClaims({ instance, resources, secrets, facts }: Rendered): Claim[] {
  const inNamespace = `${instance.cluster.name}/${instance.namespace}`;
  const field = instance.spec.patches ? 'patches' : [];
  const jobs = jobsNamespaceOf(instance);
  const objects = resources.map((resource): Claim => {
    const { manifest, placement, ciphertext, createOnly, own, isNamedAfterRelease } = resource;
    const shared = placement === 'namespace' || ciphertext !== undefined || createOnly;
    const isOfJobs = (manifest.metadata.namespace ?? manifest.metadata.name) === jobs;
    return {
      what: `the ${manifest.kind} ${manifest.metadata.name}`,
      scope: `${instance.cluster.name}/${manifest.metadata.namespace ?? ''}`,
      sharedAs: shared ? toYaml(manifest) : undefined,
      field: own
        ? ['objects', own.key]
        : isOfJobs
          ? 'runner.namespace'
          : isNamedAfterRelease
            ? RELEASE_NAME
            : field,
      fix: own
        ? "Give it another name, with {name} in it where instances share a profile. To change one of gitlab-fleet's objects, use patches."
        : shared
          ? 'Instances in one namespace share it, so they must patch it alike.'
          : 'Rename one of the instances.',
    };
  });
  const { store = '', keyPrefix = '', provider } = facts.secrets;
  const supplier = provider === 'sops' ? provider : store && `${provider} ${store} ${keyPrefix}`;
  const named = secrets.map((need): Claim => ({
    what: `the Secret ${need.name}`,
    scope: `${inNamespace} contents`,
    sharedAs: need.madeBy !== 'user' ? undefined : need.delivered ? supplier : '',
    field: need.field,
    fix: 'The two would overwrite each other. Give your Secret another name.',
  }));
  const release: Claim = {
    what: `the release name ${facts.releaseName}`,
    scope: inNamespace,
    field: RELEASE_NAME,
    fix: 'Give each instance in a namespace its own.',
  };
  const network: Claim = {
    what: `the namespace ${instance.namespace}`,
    scope: `${instance.cluster.name} policies`,
    sharedAs: String(facts.networkPolicy),
    field: 'networkPolicy',
    fix: 'The default deny of one would cut off the other. Set networkPolicy.enabled on both, or on neither.',
  };
  return [
    ...runnerClaims(instance, facts),
    // A field reports only its first conflict, so this stands for the objects that are named after the release.
    release,
    ...objects,
    ...named,
    network,
    ...operatorClaims(instance, facts),
    ...copyClaims(resources),
  ];
}
