import { GITALY, gitalyLayout, STORAGES } from '../../chart/components/gitaly';
import { Key } from '../../chart/key';
import { Reader } from '../../chart/reader';
import type { ReleaseFacts } from '../../model/facts';
import { getIn, textAt, textOf } from '../../model/json';

/** A volume has a size even where the values take the chart's away. */
export const sizeOf = (release: Reader, size: Key): string | undefined =>
  release.text(size) ?? textOf(release.byDefault(size));

export function gitalyFacts(release: Reader): ReleaseFacts['gitaly'] {
  const host = release.text(STORAGES.host);
  const { shards, virtual, external } = gitalyLayout(release);
  const praefect = virtual.length > 0;
  const hasVolumes = shards.length > 0 || praefect;
  const persistent = hasVolumes && release.isOn(GITALY.persistence.enabled);
  const size = persistent ? sizeOf(release, GITALY.persistence.size) : undefined;
  const storageClass = hasVolumes ? release.text(GITALY.persistence.storageClass) : undefined;
  const volumes = virtual.map((storage) => {
    const own = getIn(storage, 'persistence.enabled') ? getIn(storage, 'persistence') : undefined;
    const facts = {
      size: textAt(own, 'size') ?? size,
      class: textAt(own, 'storageClass') ?? storageClass,
      nodes: Number(textAt(storage, 'gitalyReplicas') ?? 1),
    };
    return [textAt(storage, 'name') ?? '', facts] as const;
  });
  return {
    praefect,
    storages: [
      ...shards,
      ...(host === undefined ? volumes.map(([name]) => `${name} (praefect)`) : []),
      ...external.map((storage) => `${storage.name} (at ${storage.host})`),
    ],
    size,
    class: storageClass,
    nameOverride: release.statedText(GITALY.nameOverride),
    virtualStorages: praefect ? Object.fromEntries(volumes) : undefined,
  };
}
