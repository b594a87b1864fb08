import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

export const TOKEN = 'comment-token';

const BOT = { id: 7, login: 'github-actions[bot]' };
export const PERSON = { id: 8, login: 'someone' };

const LIST = /^\/(repos\/ops\/fleet\/issues\/12\/comments|api\/v4\/projects\/3\/merge_requests\/12\/notes)$/;
const UPDATE =
  /^(?:PATCH \/repos\/ops\/fleet\/issues\/comments|PUT \/api\/v4\/projects\/3\/merge_requests\/12\/notes)\/(\d+)$/;

const REQUESTS = /^\/(?:repos\/ops\/fleet\/pulls|api\/v4\/projects\/3\/merge_requests)(?:\/(\d+))?$/;
const STATUS = /^POST \/repos\/ops\/fleet\/statuses\/(\w{40})$/;

/** The branches that a query or a new request names, in either forge's words. */
const endsOf = ({ head, base, source_branch, target_branch }) => ({
  branch: head?.replace(/^ops:/, '') ?? source_branch,
  target: base ?? target_branch,
});

/** Lists, opens and edits requests. Each is number 12, so that the comments are those of the latest. */
function answerAbout(requests, { method, isGitlab, number, fields }) {
  const shown = isGitlab ? { iid: 12, source_project_id: 3, target_project_id: 3 } : { number: 12 };
  const text = fields[isGitlab ? 'description' : 'body'];
  const { branch, target } = endsOf(fields);
  const same = requests.filter((each) => each.branch === branch && each.target === target);
  const open = same.filter((each) => each.open);
  if (method === 'GET') {
    const ofFork = isGitlab ? [{ iid: 13, source_project_id: 4, target_project_id: 3 }] : [];
    const listed = fields.state === (isGitlab ? 'opened' : 'open') ? open : same;
    return [200, [...ofFork, ...listed.map(() => shown)]];
  }
  if (method === 'POST') {
    if (open.length > 0 || !fields.title) return [422, { message: 'Validation Failed' }];
    requests.push({ open: true, branch, target, text });
    return [201, shown];
  }
  if (method !== (isGitlab ? 'PUT' : 'PATCH') || number !== '12') return [404, { message: 'Not Found' }];
  const closes = isGitlab ? fields.state_event === 'close' : fields.state === 'closed';
  Object.assign(requests.at(-1), closes ? { open: false } : { text });
  return [200, shown];
}

/** The APIs of GitHub and of GitLab for requests, comments and statuses, on loopback, for ops/fleet (project 3). */
export async function mockForge() {
  const [comments, requests, statuses] = [[], [], []];
  const add = (by, body) => comments.push({ id: 100 + comments.length, user: by, author: by, body });

  async function answer(request) {
    const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1');
    const route = `${request.method} ${pathname}`;
    if (request.headers.authorization !== `Bearer ${TOKEN}`) return [401, { message: 'Bad credentials' }];
    if (route === 'GET /api/v4/user') return [200, BOT];
    if (REQUESTS.test(pathname)) {
      const { method } = request;
      const fields = method === 'GET' ? Object.fromEntries(searchParams) : await json(request);
      const [, number] = REQUESTS.exec(pathname);
      return answerAbout(requests, { method, isGitlab: pathname.startsWith('/api'), number, fields });
    }
    if (STATUS.test(route)) {
      statuses.push({ commit: STATUS.exec(route)[1], ...(await json(request)) });
      return [201, statuses.at(-1)];
    }
    if (LIST.test(pathname) && request.method === 'GET') {
      const size = Math.min(100, Number(searchParams.get('per_page') ?? 20));
      const page = Number(searchParams.get('page') ?? 1);
      return [200, comments.slice((page - 1) * size, page * size)];
    }
    if (LIST.test(pathname) && request.method === 'POST') {
      add(BOT, (await json(request)).body);
      return [201, comments.at(-1)];
    }
    const comment = comments.find(({ id }) => String(id) === UPDATE.exec(route)?.[1]);
    if (!comment) return [404, { message: 'Not Found' }];
    comment.body = (await json(request)).body;
    return [200, comment];
  }

  const server = createServer(async (request, response) => {
    const [status, body] = await answer(request);
    response.writeHead(status).end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  server.unref();
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    add,
    requests,
    statuses,
    bodies: () => comments.map(({ body }) => body),
  };
}
