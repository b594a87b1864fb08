import { KUBECTL_IMAGE } from '../../../chart/components/shared-secrets';
import type { Facts } from '../../../model/facts';
import { GIVE_KEYS_A_HOME, KEY_FIELDS, titleOfKeys } from '../../../render/secrets/irreplaceable';
import { changed, type Observation } from '../finding';

export const LAST_HOME = {
  rule: 'keys-home',
  harm: 'nothing outside the cluster would keep the keys, without which no backup can be restored whole',
  fix: GIVE_KEYS_A_HOME,
  fields: ['secrets.copyToStore', 'backup.recipient', 'backup.enabled', 'secrets'],
};

export function keyHomeRules(before: Facts, after: Facts): Observation[] {
  const lost = KEY_FIELDS.filter(
    (field) => before.keyHomes?.[field].length && after.keyHomes?.[field].length === 0,
  );
  if (lost.length === 0) return [];
  const { harm, ...concern } = LAST_HOME;
  return [
    { ...concern, severity: 'blocking', message: `${titleOfKeys(lost)} lose their last home: ${harm}` },
  ];
}

const KEYS_IMAGE = {
  rule: 'rails-keys-image',
  what: 'the image of the Job that keeps the Rails keys',
  harm: "the chart reads them with this image's yq on every upgrade, and replaces them if that program is missing or is another",
  fix: "Use GitLab's own kubectl image, or a copy of it.",
  fields: [KUBECTL_IMAGE.repository.field],
};

/** A new instance has no `before`. Its first upgrade would do the harm, and that changes no image. */
export const keysImageRules = (
  before: Pick<Facts, 'keysImage'> | undefined,
  { keysImage }: Pick<Facts, 'keysImage'>,
): Observation[] => (keysImage === undefined ? [] : changed(KEYS_IMAGE, before?.keysImage, keysImage));
