// Numbers in the forms of printf, rounded exactly and with ties to even.
import { printNumber } from "./decimal.ts";
import { type Exact, isInfinite, round, widen } from "./exact.ts";

/** The number is `0.DIGITS * 10 ** point`. Zero has no digits. */
interface Digits {
  readonly digits: string;
  readonly point: number;
}

function trimmed(text: string, point: number): Digits {
  const digits = text.replace(/^0+/, "");
  let end = digits.length;
  while (digits[end - 1] === "0") end--;
  return { digits: digits.slice(0, end), point: end === 0 ? 0 : point - (text.length - digits.length) };
}

function digitsOf(value: Exact, isShortest: boolean): Digits {
  if (isShortest) {
    const [whole = "", fraction = ""] = printNumber(value).replace("-", "").split(".");
    return trimmed(whole + fraction, whole.length);
  }
  const { mantissa, exponent } = widen(value);
  const text = (
    (mantissa < 0n ? -mantissa : mantissa) *
    (exponent < 0 ? 5n : 2n) ** BigInt(Math.abs(exponent))
  ).toString();
  return trimmed(text, text.length + Math.min(exponent, 0));
}

function rounded(number: Digits, count: number): Digits {
  const { digits, point } = number;
  if (count >= digits.length) return number;
  const kept = BigInt(digits.slice(0, Math.max(count, 0)) || "0");
  const rest = count < 0 ? "0" : digits.slice(count);
  const text = String(rest > "5" || (rest === "5" && kept % 2n === 1n) ? kept + 1n : kept);
  return trimmed(text, point + text.length - count);
}

function fixed({ digits, point }: Digits, places: number): string {
  const whole = point > 0 ? digits.slice(0, point).padEnd(point, "0") : "0";
  const fraction = ("0".repeat(Math.max(-point, 0)) + digits.slice(Math.max(point, 0)))
    .padEnd(places, "0")
    .slice(0, places);
  return places > 0 ? `${whole}.${fraction}` : whole;
}

function scientific({ digits, point }: Digits, places: number): string {
  const power = digits ? point - 1 : 0;
  return `${fixed({ digits, point: 1 }, places)}e${power < 0 ? "-" : "+"}${String(Math.abs(power)).padStart(2, "0")}`;
}

/** Without a precision, `g` has the fewest digits that identify the number, and the others have six places. */
export function formatNumber(value: Exact, verb: "e" | "f" | "g", precision?: number): string {
  if (isInfinite(value)) return printNumber(value);
  const sign = (typeof value === "number" ? value < 0 || Object.is(value, -0) : value.mantissa < 0n) ? "-" : "";
  const all = digitsOf(value, verb === "g" && precision === undefined);
  const places = precision ?? 6;
  if (verb === "e") return sign + scientific(rounded(all, places + 1), places);
  if (verb === "f") return sign + fixed(rounded(all, all.point + places), places);
  const number = precision === undefined ? all : rounded(all, Math.max(precision, 1));
  const { digits, point } = number;
  const isLong = point - 1 >= Math.max(places, 1) || point - 1 < -4;
  return sign + (isLong ? scientific(number, digits.length - 1) : fixed(number, Math.max(digits.length - point, 0)));
}

/** The whole part of a finite number, and whether that is all of it. */
export function wholePart(value: Exact): { whole: bigint; isExact: boolean } {
  const { mantissa, exponent } = widen(value);
  if (exponent >= 0) return { whole: mantissa << BigInt(exponent), isExact: true };
  const unit = 1n << BigInt(-exponent);
  return { whole: mantissa / unit, isExact: mantissa % unit === 0n };
}

/** An integer with the precision of the number that it was made from. */
export function withPrecisionOf(whole: bigint, model: Exact): Exact {
  return round(whole, 0, widen(model).precision);
}
