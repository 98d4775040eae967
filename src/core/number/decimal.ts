import { bitLength, type Exact, PRECISION, round, roundQuotient, widen } from "./exact.ts";

/** Numbers past `1e±10000`, or with more digits than that, are not computed with. */
export const MAX_DIGITS = 10_000;

const SMALL_INTEGER = /^-?\d{1,15}$/;
// Besides what HCL and JSON allow, a string converts with a plus sign, a bare point or a binary exponent.
const DECIMAL = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:([eEpP])([+-]?\d+))?$/;

/** Reads a number as Terraform does. Gives `undefined` for other text and past `MAX_DIGITS`. */
export function parseNumber(text: string): Exact | undefined {
  if (SMALL_INTEGER.test(text)) return Number(text);
  if (/^[+-]?[Ii]nf$/.test(text)) return text.startsWith("-") ? -Infinity : Infinity;
  const match = text.length <= MAX_DIGITS ? DECIMAL.exec(text) : null;
  if (!match) return undefined;
  const [, sign, whole = "", fraction = "", marker = "e", power = "0"] = match;
  const digits = BigInt(`${sign}${whole}${fraction}`);
  if (digits === 0n) return sign === "-" ? -0 : 0;
  if (Math.abs(Number(power)) > MAX_DIGITS) return undefined;
  const twos = Number(power) - fraction.length;
  const fives = marker.toLowerCase() === "p" ? -fraction.length : twos;
  if (fives >= 0) return round(digits * 5n ** BigInt(fives), twos, PRECISION);
  return roundQuotient(digits, 5n ** BigInt(-fives), twos, PRECISION);
}

/** Whether text that `parseNumber` did not read is a number all the same. */
export function isDecimal(text: string): boolean {
  return DECIMAL.test(text);
}

/** The text that Terraform gives a number: the fewest digits that identify it, with no exponent. */
export function printNumber(value: Exact): string {
  if (typeof value === "number") {
    if (!Number.isFinite(value)) return value > 0 ? "+Inf" : "-Inf";
    return Object.is(value, -0) ? "-0" : String(value);
  }
  if (value.mantissa === 0n) return "0";
  const sign = value.mantissa < 0n ? "-" : "";
  const { digits, places } = shortestDigits(value);
  if (places === 0) return sign + digits;
  const padded = digits.padStart(places + 1, "0");
  let end = padded.length;
  const point = end - places;
  while (end > point && padded[end - 1] === "0") end--;
  return sign + padded.slice(0, point) + (end > point ? `.${padded.slice(point, end)}` : "");
}

/** The roundest decimal within half a unit of the last binary place, as `digits / 10 ** places`. */
function shortestDigits(value: Exact): { digits: string; places: number } {
  const { mantissa, exponent, precision } = widen(value);
  const size = mantissa < 0n ? -mantissa : mantissa;
  const shift = precision + 1 - bitLength(size);
  const scale = exponent - shift;
  const halfUnit = scale >= 0 ? 1n << BigInt(scale) : 5n ** BigInt(-scale);
  const exact = (size << BigInt(shift)) * halfUnit;
  // A tie reads back as the even neighbour, so the bounds belong to an even mantissa.
  const reach = shift > 1 ? halfUnit : halfUnit - 1n;
  let step = 10n ** BigInt(exact.toString().length - 1);
  for (; ; step /= 10n) {
    const below = exact % step;
    const above = step - below;
    if (below > reach && above > reach) continue;
    const isOdd = ((exact / step) & 1n) === 1n;
    const up = above <= reach && (below > reach || above < below || (above === below && isOdd));
    return { digits: (up ? exact + above : exact - below).toString(), places: Math.max(-scale, 0) };
  }
}

/** Up to this many zeros are written out before an exponent takes their place. */
const MAX_ZEROS = 20;
const PLAIN_DECIMAL = /^(?:-?[1-9]\d{0,20}|0|-?(?:[1-9]\d*\.\d*|0\.0{0,19}(?:[1-9]\d*)?)[1-9])$/;

/** One spelling for all spellings of a decimal number, found without rounding: `1.50` and `15e-1` give `1.5`. It is valid JSON. */
export function canonicalDecimal(text: string): string {
  if (text.length < 40 && PLAIN_DECIMAL.test(text)) return text;
  const [, sign, whole = "", fraction = "", , power = "0"] = DECIMAL.exec(text) ?? [];
  const padded = (whole + fraction).replace(/^0+/, "");
  let end = padded.length;
  while (padded[end - 1] === "0") end--;
  const digits = padded.slice(0, end);
  const minus = sign === "-" ? "-" : "";
  if (end === 0) return `${minus}0`;
  // The value is `digits` times ten to this power.
  const exponent = BigInt(power) + BigInt(padded.length - end - fraction.length);
  const point = Number(exponent) + end;
  if (point - end > MAX_ZEROS || -point > MAX_ZEROS)
    return `${minus}${digits.charAt(0)}${end > 1 ? "." : ""}${digits.slice(1)}e${exponent + BigInt(end - 1)}`;
  if (point >= end) return minus + digits.padEnd(point, "0");
  return point > 0
    ? `${minus}${digits.slice(0, point)}.${digits.slice(point)}`
    : `${minus}0.${"0".repeat(-point)}${digits}`;
}

/** The number that Terraform reads from a decimal, if it holds it well enough to print the same value again. */
export function parseExactly(text: string): Exact | undefined {
  const value = parseNumber(text);
  return value !== undefined && canonicalDecimal(printNumber(value)) === canonicalDecimal(text) ? value : undefined;
}
