import {
  add,
  compareNumbers,
  type Exact,
  fromDouble,
  fromIndex,
  fromWhole,
  isInfinite,
  negate,
  printNumber,
  wholePart,
  withPrecisionOf,
} from "../number/index.ts";
import { NUMBER, numberValue, type Value } from "../value/index.ts";
import {
  anything,
  type Builtin,
  converted,
  counted,
  define,
  exact,
  exactOf,
  giveUp,
  integer,
  listOf,
  type Parameter,
  refuse,
  variadic,
} from "./define.ts";

/** The engine's own limit. */
const MAX_RANGE = 1024;
const MAX_PARSED_DIGITS = 5000;

const double: Parameter<number> = {
  type: NUMBER,
  read(value) {
    const number = exactOf(value);
    const result = isInfinite(number) ? number : Number(printNumber(number));
    return Number.isFinite(result) || isInfinite(number) ? result : refuse("the number is too large for a double");
  },
};

function doubleValue(result: number): Value {
  return Number.isNaN(result) ? refuse("the result is not a number") : numberValue(fromDouble(result));
}

/** The engine takes the whole part of the exponent by repeated squaring, which rounds otherwise than `Math.pow`. */
function power(base: number, exponent: number): number {
  const direct = base === 1 ? 1 : base ** exponent;
  if (!Number.isFinite(direct) || direct === 0 || !(Math.abs(exponent) < 2 ** 53)) return direct;
  if (Math.abs(exponent) === 0.5) return exponent > 0 ? Math.sqrt(base) : 1 / Math.sqrt(base);
  const size = Math.abs(exponent);
  const whole = size % 1 > 0.5 ? Math.ceil(size) : Math.floor(size);
  let result = size === whole ? 1 : Math.exp((size - whole) * Math.log(base));
  for (let [rest, square] = [whole, base]; rest > 0; rest = Math.floor(rest / 2), square *= square)
    if (rest % 2 === 1) result *= square;
  return Number.isFinite(result) && result !== 0 ? (exponent < 0 ? 1 / result : result) : direct;
}

function rounding(direction: 1 | -1): Builtin {
  return define([exact], NUMBER, (value) => {
    if (isInfinite(value)) return numberValue(value);
    const { whole, isExact } = wholePart(value);
    return numberValue(
      withPrecisionOf(!isExact && compareNumbers(value, 0) === direction ? whole + BigInt(direction) : whole, value),
    );
  });
}

function extreme(direction: 1 | -1): Builtin {
  return variadic([], exact, NUMBER, ([first, ...rest]) =>
    numberValue(
      rest.reduce(
        (best, each) => (compareNumbers(each, best) === direction ? each : best),
        first ?? refuse("it takes at least 1"),
      ),
    ),
  );
}

function range(args: readonly Exact[]): Value {
  const [first, second, third] = args;
  if (first === undefined || args.length > 3) return refuse("it takes 1, 2 or 3");
  const [start, end] = second === undefined ? [fromIndex(0), first] : [first, second];
  const step = third ?? fromIndex(compareNumbers(end, start) < 0 ? -1 : 1);
  const direction = compareNumbers(step, 0) < 0 ? -1 : 1;
  if (compareNumbers(end, start) === -direction) refuse("the step leads away from the end");
  const items: Value[] = [];
  for (let at = start; compareNumbers(end, at) === direction; at = add(at, step) ?? refuse("the step is not usable"))
    if (items.push(numberValue(at)) > MAX_RANGE) refuse(`it would give more than ${MAX_RANGE} numbers`);
  return { kind: "list", element: NUMBER, items };
}

const DIGITS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

export const NUMBERS: Readonly<Record<string, Builtin>> = {
  abs: define([exact], NUMBER, (value) =>
    numberValue(compareNumbers(value, 0) < 0 || Object.is(value, -0) ? negate(value) : value),
  ),
  ceil: rounding(1),
  floor: rounding(-1),
  log: define([double, double], NUMBER, (value, base) => doubleValue(Math.log(value) / Math.log(base))),
  max: extreme(1),
  min: extreme(-1),
  parseint: define([anything, integer], NUMBER, (given, base) => {
    if (given.kind !== "string") return refuse("a string is required");
    if (base < 2 || base > 62) refuse("the base is from 2 to 62");
    const digits = [...(base > 36 ? given.value : given.value.toLowerCase()).replace(/^[+-]/, "")].map((char) =>
      DIGITS.indexOf(char),
    );
    if (digits.length === 0 || digits.some((digit) => digit < 0 || digit >= base))
      refuse("the string is no integer in that base");
    if (digits.length > MAX_PARSED_DIGITS) giveUp(`it has more than ${MAX_PARSED_DIGITS} digits`);
    const size = digits.reduce((sum, digit) => sum * BigInt(base) + BigInt(digit), 0n);
    return numberValue(fromWhole(given.value.startsWith("-") ? -size : size));
  }),
  pow: define([double, double], NUMBER, (base, exponent) => doubleValue(power(base, exponent))),
  range: variadic([], exact, listOf(NUMBER), range),
  signum: define([integer], NUMBER, (value) => counted(Math.sign(value) + 0)),
  sum: define([anything], NUMBER, (list) => {
    const [first, ...rest] =
      "items" in list
        ? list.items.map((item) => exactOf(converted(item, NUMBER)))
        : refuse("a list, a tuple or a set is required");
    return numberValue(
      rest.reduce(
        (sum, each) => add(sum, each) ?? refuse("the sum is not a number"),
        first ?? refuse("the list is empty"),
      ),
    );
  }),
};
