import { BUCKETS } from '../../../../chart/buckets';
import { blocks, type Entry, harmless, notJudged, ruled, turnsOn, warns } from '../../accounting/entries';
import { unknownIn } from '../concerns';

const CLASSES = `global.appConfig.{lfs,artifacts,uploads,packages,externalDiffs,terraformState,ciSecureFiles,
  dependencyProxy,agentPlanContent,ciCatalogBundles}`;

const OFF = {
  rule: 'storage-off',
  harm: 'GitLab would no longer find the files of this kind that it has stored',
  fix: 'Leave it on, or have GitLab move those files back first.',
};

const REDIRECTS = {
  rule: 'registry-redirect',
  harm: 'clients then fetch layers from object storage itself, and a pull fails for one that cannot reach it',
  fix: 'Make sure that runners and nodes can reach it and trust its certificate, or set registry.redirect to false.',
  fields: ['registry.redirect'],
};

export const OBJECT_STORAGE: readonly Entry[] = [
  ruled(
    `{${Object.values(BUCKETS)
      .map(({ name }) => name.path)
      .join(',')}}`,
  ),
  ruled('{global.appConfig.object_store.connection,registry.storage}.{secret,key}'),
  ruled(
    'global.appConfig.object_store.enabled',
    ({ facts: [before] }) => before.storageConnection !== undefined,
  ),
  ruled('global.minio.enabled', ({ after }) => after !== true),
  ruled('minio.persistence.{enabled,size,storageClass}'),
  harmless(`{${CLASSES},global.pages.objectStore}.enabled`, turnsOn),
  blocks(OFF, `{${CLASSES},global.pages.objectStore}.enabled`),
  warns(
    REDIRECTS,
    'registry.storage.redirect.disable',
    ({ before, after }) => before === true && after === false,
  ),
  harmless('{global.{appConfig.*,pages.objectStore}.proxy_download,registry.{storage,minio}.redirect}'),
  notJudged(
    '{global.appConfig.externalDiffs.when,global.minio.credentials,minio.{image,init,ingress,service*,*ecurityContext}}',
  ),
  blocks(
    unknownIn('storage', 'where files are stored'),
    `{${CLASSES},global.appConfig.{object_store,backups,*.{bucket,connection}},global.pages.{objectStore,localStore},
      registry.{storage,minio},global.minio,minio,gitlab.*.minio}`,
  ),
];
