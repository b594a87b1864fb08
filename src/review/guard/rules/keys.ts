import { KUBECTL_IMAGE } from '../../../chart/components/shared-secrets';
import { scope } from '../../../chart/entries';
import { inValues } from '../../../chart/patterns';
import type { Facts } from '../../../model/facts';
import { KEY_FIELDS, titleOfKeys } from '../../../render/secrets/irreplaceable';
import { changed, type Finding } from '../finding';
import { LAST_HOME } from '../knowledge/secrets';
import type { Rule } from '../rule';

export function keyHomeRules(before: Facts, after: Facts): Finding[] {
  const lost = KEY_FIELDS.filter(
    (field) => before.keyHomes?.[field].length && after.keyHomes?.[field].length === 0,
  );
  if (lost.length === 0) return [];
  const { rule, harm, fix, fields } = LAST_HOME;
  return [
    {
      rule,
      fix,
      fields,
      severity: 'blocking',
      message: `${titleOfKeys(lost)} lose their last home: ${harm}`,
    },
  ];
}

const KEYS_IMAGE = {
  rule: 'rails-keys-image',
  what: 'the image of the Job that keeps the Rails keys',
  harm: "the chart reads them with this image's yq on every upgrade, and replaces them if that program is missing or is another",
  fix: "Use GitLab's own kubectl image, or a copy of it.",
  fields: [KUBECTL_IMAGE.repository.field, KUBECTL_IMAGE.tag.field],
};

/** A new instance has no `before`. Its first upgrade would do the harm, and that changes no image. */
export const keysImageRules = (
  before: Pick<Facts, 'keysImage'> | undefined,
  { keysImage }: Pick<Facts, 'keysImage'>,
): Finding[] => (keysImage === undefined ? [] : changed(KEYS_IMAGE, before?.keysImage, keysImage));

export const IRREPLACEABLE_KEYS: Rule = {
  blocks: {
    'rails-keys-image':
      "The Job that keeps the Rails keys gets [an image that is not GitLab's](secrets.md#the-kubectl-image), even on a new instance",
    'keys-home':
      'The Rails keys or the SSH host keys lose [their last home](secrets.md#the-rails-keys-and-ssh-host-keys) outside the cluster',
  },
  covers: [
    scope(
      inValues(KUBECTL_IMAGE.repository, KUBECTL_IMAGE.tag),
      ({ facts: [, after] }) => after.keysImage !== undefined,
    ),
  ],
  ofFacts: (before, after) => [...keyHomeRules(before, after), ...keysImageRules(before, after)],
};
