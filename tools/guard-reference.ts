import { RULES } from '../src/review/guard/rules';

const INTRODUCTION = `<!-- Written by \`npm run generate\`. To change it, edit the rules in src/review/guard/rules/. -->

# The guard's rules

Every finding of [the guard](review.md) names one of these rules, and so does the id with which you
[accept](review.md#accepting-a-risk) it. In a rule's name, a word in angle brackets stands for the part concerned: for
example, \`<volume>-size\` appears as \`gitaly-size\`. The rules that begin with \`render-\` judge
[the rendered chart](render.md).

If an instance names its chart in \`helm.version\`, the guard works out GitLab's minor version from the chart's. It also
judges a version that is set by \`global.gitlabVersion\`, or by the tag of the migrations image.`;

const SECTIONS = {
  blocks: '## What blocks\n\n| Rule | It blocks when |',
  warns: `## What warns

A warning does not stop a run and needs no acceptance. Each one says what to do.

| Rule | It warns when |`,
  unguarded: `## What is unguarded

These findings say that the guard could not tell whether a change is safe. They do not stop a run, so a reviewer must
judge them. Any rule on a host, a bucket or a size is unguarded too, where the old or the new value is in a Secret or a
ConfigMap.

| Rule | It appears when |`,
};

/** The text of docs/guard-rules.md. */
export function guardReference(): string {
  const sections = Object.entries(SECTIONS).map(([section, head]) => {
    const rows = RULES.flatMap((rule) => Object.entries(rule[section as keyof typeof SECTIONS] ?? {})).map(
      ([ids, when]) => `| \`${ids.replaceAll(', ', '`, `')}\` | ${when} |`,
    );
    return [head, '| --- | --- |', ...[...new Set(rows)].sort()].join('\n');
  });
  return `${[INTRODUCTION, ...sections].join('\n\n')}\n`;
}
