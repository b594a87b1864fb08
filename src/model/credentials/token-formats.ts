// The tokens and webhooks of other services, by secretlint's rules. Its engine is asynchronous, but the rules are not.
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';

/** These read files, obey comments in the text, or take a variable in an address for a password. */
const UNFIT = /-(gcp|filter-comments|basicauth|database-connection-string)$/;

/** Each format has such a run. Few other texts do, and those need not wait for the rules. */
const LONG_RUN = /[A-Za-z\d]{16}/;

/** Where each token starts and ends. */
export function tokensIn(content: string): (readonly [number, number])[] {
  if (!LONG_RUN.test(content)) return [];
  const ranges: (readonly [number, number])[] = [];
  const context: SecretLintRuleContext = {
    sharedOptions: {},
    createTranslator: () => (messageId) => ({ message: '', messageId: String(messageId), data: undefined }),
    report: ({ range }) => void ranges.push(range),
    ignore: () => undefined,
  };
  for (const rule of rules.filter(({ meta }) => !UNFIT.test(meta.id)))
    void rule.create(context, {}).file?.({ content } as SecretLintSourceCode);
  return ranges;
}
