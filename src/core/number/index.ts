export { add, compareNumbers, divide, equalNumbers, modulo, multiply, negate, subtract } from "./arithmetic.ts";
export { canonicalDecimal, isDecimal, MAX_DIGITS, parseExactly, parseNumber, printNumber } from "./decimal.ts";
export {
  type Exact,
  fromDouble,
  fromIndex,
  fromInteger,
  fromWhole,
  isInfinite,
  toDouble,
  toSafeInteger,
} from "./exact.ts";
export { formatNumber, wholePart, withPrecisionOf } from "./format.ts";
