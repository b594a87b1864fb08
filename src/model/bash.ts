/** Bash as it is written, but for `\${`, which stands for Bash's own `${`. */
export const bash = ({ raw }: TemplateStringsArray, ...parts: readonly string[]): string =>
  String.raw({ raw: raw.map((text) => text.replaceAll('\\${', '${')) }, ...parts).trimStart();
