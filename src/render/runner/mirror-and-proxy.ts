import { RUNNER } from '../../chart/keys/runner';
import type { Draft } from '../../model/draft';
import { locatorOf } from '../../model/images';
import { proxyVariables } from '../../model/proxy';
import { PULL_SECRET } from '../../model/secret-needs';
import { directHosts } from '../proxy';
import { secretFiles, type Share } from './share';

const REPOSITORY = 'gitlab-org/gitlab-runner';

/** The executor gives each job's pod the logins in its own Docker configuration, in a Secret that no job mounts. */
export function pulling({ instance: { spec }, values }: Draft): Share {
  const { mirror, pullSecret } = spec.images ?? {};
  if (mirror !== undefined) {
    const registry = locatorOf(spec)(`registry.gitlab.com/${REPOSITORY}`).slice(0, -REPOSITORY.length - 1);
    values.set(RUNNER.image.registry, registry, 'images.mirror');
  }
  if (pullSecret === undefined) return {};
  const secret = secretFiles(pullSecret, { 'config.json': PULL_SECRET.keys[0] });
  return { mounts: [{ name: 'pull-secret', at: '/home/gitlab-runner/.docker', sources: [{ secret }] }] };
}

export function proxying(draft: Draft): Share {
  const { proxy } = draft.instance.spec;
  const variables = proxy && proxyVariables(proxy, directHosts(draft));
  if (!variables) return {};
  draft.values.set(RUNNER.extraEnv, variables, 'proxy.url', 'proxy.noProxy');
  // A job's variables are set by its script, where the kubelet fills in no reference.
  const plain = Object.entries(variables).map(
    ([name, value]) => [name, value.replace(/,\$\(\w+\)/, '')] as const,
  );
  return { environment: Object.fromEntries(plain) };
}
