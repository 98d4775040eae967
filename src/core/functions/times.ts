import { NUMBER, STRING } from "../value/index.ts";
import { type Builtin, counted, define, type Parameter, refuse, text, textOf } from "./define.ts";
import { impure } from "./encodings.ts";
import { formatInstant, formatOffset, type Instant, parseInstant, two, wallClock } from "./instant.ts";

const instant: Parameter<Instant> = {
  type: STRING,
  read: (value) => parseInstant(textOf(value)) ?? refuse("a timestamp is like 2026-01-02T15:04:05Z"),
};

const UNITS = new Map(Object.entries({ ns: 1, us: 1e3, µs: 1e3, μs: 1e3, ms: 1e6, s: 1e9, m: 6e10, h: 3.6e12 }));
const MONTHS = "January February March April May June July August September October November December".split(" ");
const DAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");

function nanosecondsOf(duration: string): bigint {
  const invalid = (): never => refuse('a duration is like "90s" or "-1h30m", and within 292 years');
  const body = duration.replace(/^[-+]/, "");
  const parts = [...body.matchAll(/(?=\.?\d)(\d*)(?:\.(\d*))?([^\d.]+)/gy)];
  if (body !== "0" && (body === "" || parts.map(([whole]) => whole).join("") !== body)) invalid();
  const size = parts.reduce(
    (sum, [, whole, fraction = "", unit = ""]) =>
      sum + (BigInt(`${whole}${fraction}`) * BigInt(UNITS.get(unit) ?? invalid())) / 10n ** BigInt(fraction.length),
    0n,
  );
  return size >= 2n ** 63n ? invalid() : duration.startsWith("-") ? -size : size;
}

function formatDate(format: string, time: Instant): string {
  const date = wallClock(time);
  const { offset } = time;
  const [year, month, weekday, hour] = [
    date.getUTCFullYear(),
    MONTHS[date.getUTCMonth()] ?? "",
    DAYS[date.getUTCDay()] ?? "",
    date.getUTCHours(),
  ];
  const numbers = {
    M: date.getUTCMonth() + 1,
    D: date.getUTCDate(),
    h: hour,
    H: hour % 12 || 12,
    m: date.getUTCMinutes(),
    s: date.getUTCSeconds(),
  };
  const fields = new Map([
    ...Object.entries(numbers).flatMap(([letter, number]) => [
      [letter, String(number)] as const,
      [letter + letter, two(number)] as const,
    ]),
    ...Object.entries({
      YYYY: String(year).padStart(4, "0"),
      YY: two(year % 100),
      MMMM: month,
      MMM: month.slice(0, 3),
      EEEE: weekday,
      EEE: weekday.slice(0, 3),
      AA: hour < 12 ? "AM" : "PM",
      aa: hour < 12 ? "am" : "pm",
      ZZZZZ: formatOffset(offset, ":"),
      ZZZZ: formatOffset(offset, ""),
      ZZZ: offset === 0 ? "UTC" : formatOffset(offset, ""),
      Z: offset === 0 ? "Z" : formatOffset(offset, ":"),
    }),
  ]);
  return format.replace(/''|'((?:[^']|'')*)'(?!')|'|([a-zA-Z])\2*/g, (whole, quoted: string | undefined) => {
    if (whole === "''") return "'";
    return (
      quoted?.replaceAll("''", "'") ??
      fields.get(whole) ??
      refuse("the format has letters that are no field, or an open quote")
    );
  });
}

export const TIMES: Readonly<Record<string, Builtin>> = {
  formatdate: define([text, instant], STRING, formatDate),
  plantimestamp: define([], STRING, () => impure("plantimestamp")),
  timeadd: define([instant, text], STRING, (start, duration) =>
    formatInstant({ ...start, nanoseconds: start.nanoseconds + nanosecondsOf(duration) }),
  ),
  timecmp: define([instant, instant], NUMBER, (left, right) =>
    counted(Math.sign(Number(left.nanoseconds - right.nanoseconds))),
  ),
  timestamp: define([], STRING, () => impure("timestamp")),
};
