// Adds a component with a volume. Import it before the guard, which reads the list once.
import { COMPONENTS } from '../../src/chart/components';
import { exporter } from '../../src/chart/components/exporter';
import { keysAt, listed, plain } from '../../src/chart/key';

const HERON = keysAt('gitlab-heron', {
  install: listed(false),
  persistence: { size: listed('10Gi'), storageClass: plain },
});

COMPONENTS.push({
  ...exporter,
  title: 'Heron',
  values: HERON,
  isOn: (release) => release.isOn(HERON.install),
  metrics: [],
  volumes: [
    {
      holds: 'the nests',
      size: HERON.persistence.size,
      storageClass: HERON.persistence.storageClass,
      claims: () => [],
    },
  ],
});
