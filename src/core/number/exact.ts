/** `mantissa * 2 ** exponent`, rounded to `precision` bits. The mantissa is odd or zero. */
export interface BigFloat {
  readonly mantissa: bigint;
  readonly exponent: number;
  readonly precision: number;
}

/**
 * A Terraform number. A JavaScript number here is a safe integer, negative zero or an infinity,
 * and counts as having the full precision.
 */
export type Exact = number | BigFloat;

/** Terraform reads every written number into a binary float of this many bits. */
export const PRECISION = 512;

export function bitLength(value: bigint): number {
  const hex = (value < 0n ? -value : value).toString(16);
  return (hex.length - 1) * 4 + 32 - Math.clz32(Number.parseInt(hex.charAt(0), 16));
}

/** Rounds `mantissa * 2 ** exponent` to the nearest number of that precision, ties to even. */
export function round(mantissa: bigint, exponent: number, precision: number): Exact {
  if (mantissa === 0n) return precision === PRECISION ? 0 : { mantissa, exponent: 0, precision };
  let size = mantissa < 0n ? -mantissa : mantissa;
  const excess = Math.max(bitLength(size) - precision, 0);
  if (excess > 0) {
    const half = 1n << BigInt(excess - 1);
    const dropped = size & (half + half - 1n);
    size >>= BigInt(excess);
    if (dropped > half || (dropped === half && (size & 1n) === 1n)) size += 1n;
  }
  const zeros = bitLength(size & -size) - 1;
  size >>= BigInt(zeros);
  const scale = exponent + excess + zeros;
  const signed = mantissa < 0n ? -size : size;
  if (precision === PRECISION && scale >= 0 && bitLength(size) + scale <= 53) return Number(signed << BigInt(scale));
  return { mantissa: signed, exponent: scale, precision };
}

/** Rounds `numerator / denominator * 2 ** exponent`. The denominator is not zero. */
export function roundQuotient(numerator: bigint, denominator: bigint, exponent: number, precision: number): Exact {
  const shift = Math.max(precision + 2 + bitLength(denominator) - bitLength(numerator), 0);
  const scaled = numerator << BigInt(shift);
  const quotient = scaled / denominator;
  // One more bit records a remainder, so that a near tie is not taken for a tie.
  const sticky = scaled % denominator === 0n ? 0n : quotient < 0n ? -1n : 1n;
  return round(quotient * 2n + sticky, exponent - shift - 1, precision);
}

/** A finite number in the general form. Its mantissa may be even. */
export function widen(value: Exact): BigFloat {
  return typeof value === "number" ? { mantissa: BigInt(value), exponent: 0, precision: PRECISION } : value;
}

/** A count or an index that the engine makes itself. These have 64 bits, which shows in a quotient of two. */
export function fromIndex(index: number): Exact {
  return round(BigInt(index), 0, 64);
}

export function isInfinite(value: Exact): value is number {
  return typeof value === "number" && !Number.isFinite(value);
}

export function isInteger(value: Exact): boolean {
  return typeof value === "number" ? Number.isFinite(value) : value.exponent >= 0;
}

/** The number as a JavaScript integer, if it is one and fits exactly. */
export function toSafeInteger(value: Exact): number | undefined {
  const result = typeof value === "number" ? value : round(value.mantissa, value.exponent, PRECISION);
  return typeof result === "number" && Number.isFinite(result) ? result : undefined;
}

/** An integer that the engine stored as one. Within the safe range it counts as having the full precision. */
export function fromInteger(integer: number | bigint): Exact {
  return typeof integer === "number" ? integer : round(integer, 0, PRECISION);
}

/** A double as the engine reads it: with 53 bits, so that it prints with no more digits than that needs. */
export function fromDouble(double: number): Exact {
  if (Number.isSafeInteger(double) || !Number.isFinite(double)) return double;
  let [scaled, exponent] = [double, 0];
  for (; !Number.isInteger(scaled); exponent--) scaled *= 2;
  return round(BigInt(scaled), exponent, 53);
}

/** The inverse of `fromDouble`, for a number that it could have made. */
export function toDouble(value: Exact): number | undefined {
  if (typeof value === "number") return value;
  const isInRange = value.exponent >= -1074 && value.exponent + bitLength(value.mantissa) <= 1024;
  return value.precision === 53 && isInRange ? Number(value.mantissa) * 2 ** value.exponent : undefined;
}

/** An integer of any length that the engine makes itself, with as many bits as it needs and at least 64. */
export function fromWhole(whole: bigint): Exact {
  return round(whole, 0, Math.max(bitLength(whole), 64));
}
