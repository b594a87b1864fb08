import { type Entry, harmless, notJudged } from '../entries';
import { turnsOff, turnsOn } from '../outcome';

const ROUTED = '{global,registry,minio,gitlab.*,gitlab.webservice.deployments.*}';

/** The settings of GitLab itself, and the ways to it. */
export const APPLICATION_CHANGES: readonly Entry[] = [
  harmless(`global.appConfig.{enable*,default*,initialDefaults,applicationSettingsCacheSeconds,usernameChangingEnabled,
    issueClosingPattern,*Timeout,maxRequestDurationSeconds,cron_jobs,contentSecurityPolicy,gravatar,extra,sentry,
    gitlab_docs,omniauth,ldap,duoAuth,oidcProvider,smartcard,kerberos,incomingEmail,serviceDeskEmail,
    microsoft_graph_mailer,actionCableAllowedOrigins}`),
  harmless('global.{time_zone,email,smtp,gitlab.license,certificates.customCAs,initialRootPassword,tracing}'),
  harmless('{global.pages.accessControl,gitlab.gitlab-pages.rateLimit*,gitlab.gitlab-shell.config}'),
  harmless('{global.webservice.workerTimeout,gitlab.*.{rack_attack,trusted_proxies}}'),
  harmless(
    '**.extraEnv.{{http,https,no}_proxy,{HTTP,HTTPS,NO}_PROXY,TZ,PGSSL{MODE,ROOTCERT},GITLAB_LOG_LEVEL}',
  ),

  notJudged(`${ROUTED}.ingress.tls.enabled`, turnsOff),
  harmless(`${ROUTED}.ingress.{annotations,class,tls,configureCertmanager,proxy*}`),
  harmless(`${ROUTED}.{ingress,gatewayRoute}.enabled`, turnsOn),
  harmless(`${ROUTED}.gatewayRoute.{annotations,timeouts}`),
];
