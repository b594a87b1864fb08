const PATHS = [
  // Neither a host's name, nor a key of pgBackRest, which has a hyphen.
  /global\.[a-zA-Z]\w*(?![\w-])/,
  /gitlab\.[a-z-]+\.(?![\w.-]*(com|io|org|rb|yml)\b)[a-zA-Z$]/,
  /(nginx-ingress|shared-secrets|gitlab-runner|gitlab-zoekt|upgradeCheck|minio|openbao)\.[a-zA-Z$]/,
  /(postgresql|redis|prometheus|certmanager)\.install\b|installCertmanager/,
  // The fields under `registry` have other names than these.
  /registry\.(enabled|storage|hpa|image|redis|service)\b/,
];

const CHART_PATH = new RegExp(
  `(?<![\\w./-])((helm\\.)?values\\.)?(${PATHS.map(({ source }) => source).join('|')})`,
);

/** A lint rule that keeps the paths of the chart's values in src/chart/. */
export const noChartPath = {
  meta: { schema: [] },
  create({ report }) {
    function check(node, text) {
      const [found] = CHART_PATH.exec(text) ?? [];
      if (found) report({ node, message: `"${found}" begins a chart path. Use its key from src/chart/.` });
    }
    return {
      Literal: (node) => typeof node.value === 'string' && check(node, node.value),
      TemplateLiteral: (node) => check(node, node.quasis.map(({ value }) => value.raw).join('$')),
    };
  },
};
