import { COMPONENTS } from '../chart/components';
import { Key } from '../chart/key';
import { GITLAB_VERSION } from '../chart/keys/gitlab';
import { isHidden } from '../model/hidden';
import { listAt, textAt } from '../model/json';
import type { Manifest } from '../model/resource';
import { gitlabMinorOf } from '../model/versions';
import type { Subject } from '../plans/subject';

const tagOf = (image = ''): string | undefined => /^[^@]*:([^:/@]+)(?:@|$)/.exec(image)?.[1];

/** As the chart picks it. Under `helm.version` only the minor is known. */
function wantedOf({ reader, facts }: Subject, tag: Key): string {
  return reader.text(tag) ?? reader.text(GITLAB_VERSION) ?? facts.gitlab ?? gitlabMinorOf(facts.chart);
}

/** A tag may go on with a patch, a digest or a suffix such as `-fips`. */
function fits(tag: string, wanted: string): boolean {
  const [live, start] = [tag.replace(/^v/, ''), wanted.replace(/^v|@.*/g, '')];
  return live.startsWith(start) && !/^\d/.test(live.slice(start.length));
}

/** A release stays ready when somebody rolls a workload back, or sets its image, by hand. */
export function otherVersionIn(workload: Manifest, subject: Subject): string | undefined {
  const app = workload.metadata.labels?.app;
  const component = COMPONENTS.find((each) => each.app(subject.reader) === app);
  if (!component?.railsTag) return undefined;
  const container = listAt(workload, 'spec.template.spec.containers').find((each) =>
    [component.values.segments.at(-1), app].includes(textAt(each, 'name') ?? ''),
  );
  const [tag, wanted] = [tagOf(textAt(container, 'image')), wantedOf(subject, component.railsTag)];
  if (isHidden(wanted) || (tag !== undefined && fits(tag, wanted))) return undefined;
  return `it runs ${tag ?? 'an image with no tag'}, and git has ${wanted}`;
}
