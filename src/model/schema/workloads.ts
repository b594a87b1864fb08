import { CronExpressionParser } from 'cron-parser';
import * as z from 'zod';
import { labels, labelValue, optional, qualifiedName } from './common';

const succeeds = (attempt: () => unknown): boolean => {
  try {
    attempt();
    return true;
  } catch {
    return false;
  }
};

// Kubernetes takes less than the parser does: no seconds, no `L`, `#` or `H`, and no 7 for Sunday.
const CRON_MACRO = /^@(yearly|annually|monthly|weekly|daily|hourly)$/;
const CRON_FIELDS = /^([-\d*?/,]+ +){3}([-\d*?/,]|[a-z]{3})+ +([-0-6*?/,]|[a-z]{3})+$/i;

const isSchedule = (schedule: string): boolean =>
  CRON_MACRO.test(schedule) ||
  (CRON_FIELDS.test(schedule) && succeeds(() => CronExpressionParser.parse(schedule)));

export const schedule = z
  .string()
  .refine(
    (value) => value === '' || isSchedule(value),
    'Give five cron fields, such as "0 2 * * *" for 02:00 every day. Sunday is 0.',
  );

/** Kubernetes, unlike Intl, minds the case of a zone's name and takes no offset. */
export const timeZone = z
  .string()
  .refine(
    (name) =>
      /^[A-Z][^/]*(\/[A-Z][^/]*)*$/.test(name) &&
      succeeds(() => Intl.DateTimeFormat('en', { timeZone: name })),
    'Give an IANA time zone such as Europe/Berlin.',
  );

const toleration = z
  .strictObject({
    key: optional(qualifiedName.or(z.literal('')), "The taint's key; every taint when left out."),
    operator: optional(z.enum(['Equal', 'Exists']), 'How the value is compared. Default: Equal.'),
    value: optional(labelValue, "The taint's value."),
    effect: optional(z.enum(['NoSchedule', 'PreferNoSchedule', 'NoExecute']), 'The effect. Default: any.'),
    tolerationSeconds: optional(z.int(), 'How long a pod stays after a NoExecute taint appears.'),
  })
  .refine(
    ({ key, operator, value }) => (operator === 'Exists' ? !value : Boolean(key)),
    'Give a key, or operator Exists with no value.',
  )
  .refine(
    ({ effect, tolerationSeconds }) => tolerationSeconds === undefined || effect === 'NoExecute',
    'Kubernetes takes tolerationSeconds only with the effect NoExecute.',
  );

export const placement = z.strictObject({
  nodeSelector: optional(labels, 'Labels that a node must have.'),
  tolerations: optional(z.array(toleration), 'Taints that the pods put up with.'),
});
