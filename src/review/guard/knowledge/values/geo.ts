// These go by the values of both sides, because the first release's facts say nothing of Geo.
import { geoRole } from '../../../../chart/keys/geo';
import { isHidden } from '../../../../model/hidden';
import { textAt } from '../../../../model/json';
import {
  blocks,
  type Entry,
  harmless,
  notJudged,
  ruled,
  type Test,
  under,
  warns,
} from '../../accounting/entries';
import { unknownIn } from '../concerns';

const changesRole: Test = ({ releases: [old, next] }) => geoRole(old) !== geoRole(next);

const becomesPrimary: Test = ({ releases: [old, next] }) => !geoRole(old) && geoRole(next) === 'primary';

const staysPrimary: Test = ({ releases }) => releases.every((side) => geoRole(side) === 'primary');

/** The chart reads these as text, and takes an empty one for unset. */
const meansTheSame =
  (byDefault?: string): Test =>
  ({ before, after }) =>
    (textAt({ before }, 'before') ?? byDefault) === (textAt({ after }, 'after') ?? byDefault);

const ENABLED = {
  rule: 'geo-enabled',
  harm: 'GitLab is a Geo primary only once its database says so',
  fix: 'With a Premium or Ultimate licence, run "gitlab-rake geo:set_primary_node" in the toolbox once this is deployed.',
  fields: ['geo.role'],
};

const ROLE = {
  rule: 'geo-role',
  harm: "that changes the instance's role in Geo. The databases do not follow by themselves, and two that take writes cannot be merged again",
  fix: 'Keep the role. In a failover, stop the old primary and promote the replica first, and then accept this: https://docs.gitlab.com/administration/geo/disaster_recovery/',
  fields: ['geo.role'],
};

const NODE_NAME = {
  rule: 'geo-node-name',
  harm: 'GitLab finds its part in Geo by this name, and replication stops while the database has another',
  fix: "Keep it, or change the name in the primary's Admin area as this is deployed.",
  fields: ['geo.nodeName'],
};

const TRACKING = {
  rule: 'geo-tracking-database',
  harm: 'the secondary would forget what it has replicated, and sync everything again',
  fix: 'Keep the old setting, or move the data to the new place first.',
  fields: ['geo.trackingDatabase'],
};

export const GEO: readonly Entry[] = [
  ...under('global.geo', [
    warns(ENABLED, '{enabled,role}', becomesPrimary),
    blocks(ROLE, '{enabled,role}', changesRole),
    harmless('{enabled,role}'),
    ruled('{nodeName,psql}', changesRole),
    harmless('nodeName', meansTheSame()),
    blocks(NODE_NAME, 'nodeName'),
    harmless('psql', staysPrimary),
    harmless('psql.port', meansTheSame('5432')),
    harmless('psql.database', meansTheSame('gitlabhq_geo_production')),
    harmless('psql.username', meansTheSame('gitlab_geo')),
    harmless('psql.password.key', meansTheSame('postgresql-password')),
    notJudged('psql.{host,port,database}', ({ before, after }) => [before, after].some(isHidden)),
    blocks(TRACKING, 'psql.{host,port,database}'),
    notJudged('{psql.{username,password,ssl},ingressClass,gatewayApi}'),
  ]),
  blocks(unknownIn('geo', 'what is replicated, and from where'), 'global.geo'),
];
