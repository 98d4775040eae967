import { canonicalDecimal } from "../core/number/index.ts";

const DECIMAL_SUFFIXES: Readonly<Record<string, number>> = {
  n: -9,
  u: -6,
  m: -3,
  "": 0,
  k: 3,
  M: 6,
  G: 9,
  T: 12,
  P: 15,
  E: 18,
};

/** An account's id stands for its root ARN. Only in one partition, or the roots of two partitions would be equal too. */
function awsPrincipal(partition: string): (text: string) => string {
  return (text) => (/^\d{12}$/.test(text) ? `arn:${partition}:iam::${text}:root` : text);
}

/** A Kubernetes quantity as a plain decimal: `500m` is `0.5`, and `1Ki` is `1024`. */
function quantity(text: string): string {
  const match = /^([+-]?)(?=\.?\d)(\d{0,30})(?:\.(\d{0,30}))?(?:([KMGTPE])i|[eE]([+-]?\d{1,3})|([numkMGTPE]?))$/.exec(
    text,
  );
  if (!match) return text;
  const [, sign, whole, fraction = "", binary, power, suffix = ""] = match;
  const digits = BigInt(`${sign}${whole}${fraction}`) * 1024n ** BigInt(binary ? "KMGTPE".indexOf(binary) + 1 : 0);
  return canonicalDecimal(`${digits}e${Number(power ?? DECIMAL_SUFFIXES[suffix]) - fraction.length}`);
}

/** The built-in normalisers for strings. Each leaves alone what it does not recognise. */
export const FORMATS = {
  "aws-principal": awsPrincipal("aws"),
  "aws-cn-principal": awsPrincipal("aws-cn"),
  "aws-us-gov-principal": awsPrincipal("aws-us-gov"),
  "kubernetes-quantity": quantity,
} as const;

export type Format = keyof typeof FORMATS;
