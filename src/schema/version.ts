/** The numbers of a version such as `6.46.0`. A pre-release suffix is left out. */
export function versionNumbers(version: string): number[] {
  const numbers = [0];
  for (let at = version.startsWith("v") ? 1 : 0; at < version.length; at++) {
    const digit = version.charCodeAt(at) - 0x30;
    if (version[at] === ".") numbers.push(0);
    else if (digit >= 0 && digit <= 9) numbers.push((numbers.pop() as number) * 10 + digit);
    else break;
  }
  return numbers;
}

export function compareVersions(left: string, right: string): number {
  const a = versionNumbers(left);
  const b = versionNumbers(right);
  return (a[0] ?? 0) - (b[0] ?? 0) || (a[1] ?? 0) - (b[1] ?? 0) || (a[2] ?? 0) - (b[2] ?? 0);
}

const CLAUSE = /^\s*(~>|[<>!]=|[<>=]|)\s*(v?\d+(?:\.\d+)*(?:[-+~a-z][\w.~+-]*)?)\s*$/i;

/** Whether text has the form of a version constraint. */
export function isConstraint(text: string): boolean {
  return text.split(",").every((clause) => CLAUSE.test(clause));
}

function clauses(constraints: readonly string[]): { operator: string; bound: string }[] {
  return constraints
    .flatMap((constraint) => constraint.split(","))
    .map((clause) => CLAUSE.exec(clause))
    .flatMap((match) => (match ? [{ operator: match[1] as string, bound: match[2] as string }] : []));
}

/** Whether a version meets every one of Terraform's constraints, such as `>= 4.0, != 4.2.1` or `~> 5.1`. */
export function satisfies(version: string, constraints: readonly string[]): boolean {
  return clauses(constraints).every(({ operator, bound }) => {
    const order = compareVersions(version, bound);
    if (operator === "!=") return order !== 0;
    if (operator !== "~>")
      return order === 0 ? operator !== "<" && operator !== ">" : operator.startsWith(order < 0 ? "<" : ">");
    const numbers = versionNumbers(bound);
    const actual = versionNumbers(version);
    return order >= 0 && numbers.slice(0, Math.max(numbers.length - 1, 1)).every((number, at) => actual[at] === number);
  });
}

/** Whether some version with the same major as `version` meets the constraints. */
export function admitsMajor(version: string, constraints: readonly string[]): boolean {
  const [major] = versionNumbers(version);
  // If any version does, then so does the first of the major, a bound, or the one just above a bound.
  const near = clauses(constraints).flatMap(({ bound }) => {
    const [boundMajor, minor = 0, patch = 0] = versionNumbers(bound);
    return boundMajor === major ? [bound, `${major}.${minor}.${patch + 1}`] : [];
  });
  return [`${major}.0.0`, ...near].some((candidate) => satisfies(candidate, constraints));
}

const OPERATOR_ORDER = [">", ">=", "", "~>", "<=", "<", "!="];

/** Constraints as the engine writes them: in order, without repeats, and with three numbers unless fewer mean something else. */
export function normalizeConstraints(constraints: readonly string[]): string {
  const all = clauses(constraints).map(({ operator, bound }) => {
    const numbers = versionNumbers(bound);
    const length = operator === "~>" && numbers.length < 3 ? 2 : 3;
    const text = [...numbers, 0, 0].slice(0, length).join(".") + (/[-+].*/.exec(bound) ?? "");
    return { operator: operator === "=" ? "" : operator, text, length };
  });
  all.sort(
    (left, right) =>
      compareVersions(left.text, right.text) ||
      OPERATOR_ORDER.indexOf(left.operator) - OPERATOR_ORDER.indexOf(right.operator) ||
      right.length - left.length,
  );
  return [...new Set(all.map(({ operator, text }) => `${operator} ${text}`.trim()))].join(", ");
}
