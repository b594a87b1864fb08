import { unaskedSwitches } from '../../chart/bundled';
import { API_VERSIONS, EDITION, LICENSE } from '../../chart/keys/gitlab';
import { Reader } from '../../chart/reader';
import type { Draft } from '../../model/draft';

/** The chart's backup CronJob adds 15 characters, and a CronJob's name has at most 52. */
const LONGEST_RELEASE_NAME = 37;

/** What every instance gets: its edition and licence, and nothing bundled. */
export function base(draft: Draft): void {
  const { instance, values, report } = draft;
  const { licenseSecret, helm } = instance.spec;
  const written = Reader.ofWritten(instance);
  for (const key of unaskedSwitches(written)) values.set(key, false);
  for (const key of API_VERSIONS) values.set(key, written.byDefault(key));
  values.copy(EDITION, 'edition');

  if (licenseSecret !== undefined) {
    values.set(LICENSE, { secret: licenseSecret, key: 'license' }, 'licenseSecret');
    draft.needUserSecret('licenseSecret', ['license'], 'the licence');
  }
  if (helm.releaseName.length > LONGEST_RELEASE_NAME) {
    report(
      'error',
      'helm.releaseName',
      `the release name ${helm.releaseName} is too long for the names that the chart derives from it`,
      `Shorten metadata.name to ${LONGEST_RELEASE_NAME} characters, or set a shorter helm.releaseName.`,
    );
  }
}
