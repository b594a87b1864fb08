import type { CostlyDefault } from '../../chart/costly-default';

const MAJOR: CostlyDefault = {
  fields: ['postgres.version'],
  is: 'what the toolbox can dump',
  cost(facts) {
    const [from, to] = facts.map(({ stores }) => Number(stores?.postgres?.version));
    if (!from || !to || from <= to) return undefined;
    return {
      harm: `PostgreSQL goes from ${from} to ${to}, which cannot start on its data`,
      keep: { 'postgres.version': from },
      rules: ['postgres-major'],
      isFatal: true,
    };
  },
};

const TUNING: CostlyDefault = {
  fields: ['postgres.tuned'],
  is: 'by its memory',
  cost: (_, at) =>
    at('*.spec.**.parameters.shared_buffers').some(({ before }) => before === undefined)
      ? { harm: 'PostgreSQL restarts with larger buffers', keep: { 'postgres.tuned': false } }
      : undefined,
};

/** Those of a managed PostgreSQL under any operator. */
export const POSTGRES_DEFAULTS = [MAJOR, TUNING];
