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

export function majorOf(version: string): number {
  return versionNumbers(version)[0] ?? 0;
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

/** The same for a `module` block's version, where `~> 5` has no upper bound. */
export function satisfiesCall(version: string, constraint: string): boolean {
  return clauses([constraint]).every(({ operator, bound }) =>
    satisfies(version, [`${operator === "~>" && versionNumbers(bound).length === 1 ? ">=" : operator} ${bound}`]),
  );
}

/** Each bound and the version just above it. If any version meets the constraints, so does one of these or the lowest. */
function nearBounds(constraints: readonly string[]): string[] {
  return clauses(constraints).flatMap(({ bound }) => {
    const [major, minor = 0, patch = 0] = versionNumbers(bound);
    return [bound, `${major}.${minor}.${patch + 1}`];
  });
}

/** Whether some version with the same major as `version` meets the constraints. */
export function admitsMajor(version: string, constraints: readonly string[]): boolean {
  const major = majorOf(version);
  return [`${major}.0.0`, ...nearBounds(constraints)].some(
    (candidate) => majorOf(candidate) === major && satisfies(candidate, constraints),
  );
}

/** Whether any version at all meets the constraints. */
export function isSatisfiable(constraints: readonly string[]): boolean {
  return ["0.0.0", ...nearBounds(constraints)].some((candidate) => satisfies(candidate, constraints));
}

/** Whether one of the constraints names this version and allows no other. */
export function isPinnedTo(version: string, constraints: readonly string[]): boolean {
  return clauses(constraints).some(({ operator, bound }) => (operator === "" || operator === "=") && bound === version);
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
