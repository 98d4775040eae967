import { MAX_DIGITS, printNumber } from "./decimal.ts";
import { bitLength, type Exact, isInfinite, isInteger, PRECISION, round, roundQuotient, widen } from "./exact.ts";

// Each operation gives `undefined` where the result is not a number, such as 0 / 0.

const MAX_EXPONENT = MAX_DIGITS * 4;

/** Zeros and infinities keep their value and all else becomes ±1, so that doubles settle the special cases. */
function unit(value: Exact): number {
  if (typeof value === "number") return Number.isFinite(value) ? Math.sign(value) : value;
  return value.mantissa < 0n ? -1 : value.mantissa > 0n ? 1 : 0;
}

function defined(value: Exact): Exact | undefined {
  if (typeof value === "number") return Number.isNaN(value) ? undefined : value;
  return Math.abs(value.exponent) > MAX_EXPONENT ? undefined : value;
}

function aligned(left: Exact, right: Exact): [bigint, bigint, number] {
  const a = widen(left);
  const b = widen(right);
  const exponent = Math.min(a.exponent, b.exponent);
  return [a.mantissa << BigInt(a.exponent - exponent), b.mantissa << BigInt(b.exponent - exponent), exponent];
}

function precisionOf(left: Exact, right: Exact): number {
  return Math.max(
    typeof left === "number" ? PRECISION : left.precision,
    typeof right === "number" ? PRECISION : right.precision,
  );
}

export function negate(value: Exact): Exact {
  if (typeof value === "number") return -value;
  return value.mantissa === 0n ? -0 : { ...value, mantissa: -value.mantissa };
}

export function add(left: Exact, right: Exact): Exact | undefined {
  if (typeof left === "number" && typeof right === "number" && Number.isSafeInteger(left + right)) return left + right;
  if (isInfinite(left) || isInfinite(right)) return defined(unit(left) + unit(right));
  const [a, b, exponent] = aligned(left, right);
  return defined(round(a + b, exponent, precisionOf(left, right)));
}

export function subtract(left: Exact, right: Exact): Exact | undefined {
  return add(left, typeof right === "number" ? -right : { ...right, mantissa: -right.mantissa });
}

export function multiply(left: Exact, right: Exact): Exact | undefined {
  if (typeof left === "number" && typeof right === "number" && Number.isSafeInteger(left * right)) return left * right;
  const special = unit(left) * unit(right);
  if (Math.abs(special) !== 1 && !Object.is(special, 0)) return defined(special);
  const a = widen(left);
  const b = widen(right);
  const product = a.mantissa * b.mantissa;
  // A product of narrow numbers grows as wide as it needs, up to the full precision.
  const precision = Math.max(precisionOf(left, right), Math.min(bitLength(product), PRECISION));
  return defined(round(product, a.exponent + b.exponent, precision));
}

export function divide(left: Exact, right: Exact): Exact | undefined {
  const special = unit(left) / unit(right);
  if (Object.is(special, 0)) return round(0n, 0, precisionOf(left, right));
  if (Math.abs(special) !== 1) return defined(special);
  const a = widen(left);
  const b = widen(right);
  return defined(roundQuotient(a.mantissa, b.mantissa, a.exponent - b.exponent, precisionOf(left, right)));
}

/** The remainder with the sign of `left`. The engine rounds at each step, and `x % 0` is `x`. */
export function modulo(left: Exact, right: Exact): Exact | undefined {
  if (isInfinite(left) || isInfinite(right)) return undefined;
  if (unit(right) === 0) return left;
  if (typeof left === "number" && typeof right === "number") return left === 0 ? 0 : (left % right) + 0;
  const quotient = divide(left, right);
  if (quotient === undefined) return undefined;
  const { precision } = widen(left);
  const [scaled, one] = aligned(quotient, 1);
  const whole = widen(round(scaled / one, 0, precision));
  const divisor = widen(right);
  const [a, b, exponent] = aligned(
    left,
    round(whole.mantissa * divisor.mantissa, whole.exponent + divisor.exponent, precision),
  );
  return round(a - b, exponent, precision);
}

/** Negative, zero or positive as `left` is less than, equal to or greater than `right`. */
export function compareNumbers(left: Exact, right: Exact): number {
  if (typeof left === "number" && typeof right === "number") return left < right ? -1 : left > right ? 1 : 0;
  if (isInfinite(left) || isInfinite(right)) return Math.sign(unit(left) - unit(right));
  const [a, b] = aligned(left, right);
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Terraform's `==`: fractions of different precision are equal when they print the same. */
export function equalNumbers(left: Exact, right: Exact): boolean {
  if (isInteger(left) || isInteger(right)) return compareNumbers(left, right) === 0;
  return printNumber(left) === printNumber(right);
}
