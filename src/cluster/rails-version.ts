import { isHidden, withHidden } from '../model/hidden';
import { listAt, textAt } from '../model/json';
import type { Manifest } from '../model/resource';
import { gitlabMinorOf } from '../model/versions';
import type { Subject } from '../plans/subject';

/** The components that run Rails for good. Each names its container after itself, or as its `app` label. */
const RAILS = ['webservice', 'sidekiq', 'toolbox'];

const tagOf = (image = ''): string | undefined => /^[^@]*:([^:/@]+)(?:@|$)/.exec(image)?.[1];

/** As the chart picks it. Under `helm.version` only the minor is known. */
function wantedOf({ rendered, facts }: Subject, component: string): string {
  const values = withHidden(rendered.release);
  const stated = [`gitlab.${component}.image.tag`, 'global.gitlabVersion'].map((path) =>
    textAt(values, path),
  );
  return stated.find(Boolean) ?? facts.gitlab ?? gitlabMinorOf(facts.chart);
}

/** A tag may go on with a patch, a digest or a suffix such as `-fips`. */
function fits(tag: string, wanted: string): boolean {
  const [live, start] = [tag.replace(/^v/, ''), wanted.replace(/^v|@.*/g, '')];
  return live.startsWith(start) && !/^\d/.test(live.slice(start.length));
}

/** A release stays ready when somebody rolls a workload back, or sets its image, by hand. */
export function otherVersionIn(workload: Manifest, subject: Subject): string | undefined {
  const component = RAILS.find((each) => workload.metadata.labels?.app === subject.app(each));
  if (component === undefined) return undefined;
  const container = listAt(workload, 'spec.template.spec.containers').find((each) =>
    [component, subject.app(component)].includes(textAt(each, 'name') ?? ''),
  );
  const [tag, wanted] = [tagOf(textAt(container, 'image')), wantedOf(subject, component)];
  if (isHidden(wanted) || (tag !== undefined && fits(tag, wanted))) return undefined;
  return `it runs ${tag ?? 'an image with no tag'}, and git has ${wanted}`;
}
