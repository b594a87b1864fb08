import { BUCKET_CLASSES } from '../../model/schema/object-storage';
import { BUCKETS, isNewerBucket } from '../buckets';
import { ahead, blocks, type Test } from '../entries';
import { turnsOff } from '../outcome';

// The facts take the chart's default for what is not inline. Beside a file of values, that is only a guess.

const OVER_A_FILE = {
  rule: 'values-file-override',
  when: 'A host, bucket, volume or other place of data is stated inline or dropped, beside a file of values that may set it too',
  harm: 'an inline value beats the files in helm.valuesFrom, which may place the data elsewhere or leave it to the chart',
  fix: 'Compare it with what "helm get values" prints. Accept this if both are the same, or once the data is moved.',
};

/** The scratch bucket holds nothing, and an upgrade names the newer ones before they are used. */
const BUCKET_PATHS = BUCKET_CLASSES.filter((name) => name !== 'tmp' && !isNewerBucket(name)).map(
  (name) => BUCKETS[name].name.path,
);

const PLACES_OF_DATA = [
  '{global.psql{,.main,.ci},gitlab.*.psql}.{host,port,database}',
  'registry.database.{name,host}',
  'global.redis.{,queues.,sharedState.,traceChunks.}{host,port,database,sentinels}',
  '{global.appConfig.object_store.connection,registry.storage}.{secret,key}',
  ...BUCKET_PATHS,
  '{gitlab.gitaly,minio,postgresql.primary,redis.master}.persistence.{enabled,size,storageClass}',
  '{global,gitlab}.gitaly.{enabled,host,external,internal.names,nameOverride}',
  'global.praefect.{enabled,replaceInternalGitaly,virtualStorages,psql.{host,dbName}}',
  'global.railsSecrets.secret',
];

const wasInFile: Test = ({ before, facts }) => before === undefined && facts[0].valuesFiles !== undefined;
const goesToFile: Test = ({ after, facts }) => after === undefined && facts[1].valuesFiles !== undefined;

export const VALUES_FILE_CHANGES = ahead(
  blocks(OVER_A_FILE, `{${PLACES_OF_DATA.join(',')}}`, (found) => wasInFile(found) || goesToFile(found)),
  blocks(
    OVER_A_FILE,
    '{{global.minio,registry.database}.enabled,{postgresql,redis}.install}',
    (found) => wasInFile(found) && turnsOff(found),
  ),
);
