/** A moment, and the offset in which it was written. */
export interface Instant {
  /** Since 1970. */
  readonly nanoseconds: bigint;
  /** Minutes east of UTC. */
  readonly offset: number;
}

/** From year, month, day, hour, minute and second, if there is such a time. `zone` is `Z` or like `+05:30`. */
export function instantOf(
  [year = 0, month = 1, day = 1, hour = 0, minute = 0, second = 0]: readonly number[],
  fraction: bigint,
  zone: string,
): Instant | undefined {
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  const [hours = 0, minutes = 0] = zone.slice(1).split(":").map(Number);
  if (date.getUTCMonth() !== month - 1 || Math.max(hour, hours) > 23 || Math.max(minute, second, minutes) > 59)
    return undefined;
  const offset = (zone.startsWith("-") ? -1 : 1) * (hours * 60 + minutes);
  return { nanoseconds: BigInt(date.setUTCHours(hour, minute - offset, second)) * 1_000_000n + fraction, offset };
}

export function parseInstant(text: string): Instant | undefined {
  const match = /^(\d{4})-(\d\d)-(\d\d)T(\d\d):(\d\d):(\d\d)(?:\.(\d+))?(Z|[+-]\d\d:\d\d)$/.exec(text);
  return match
    ? instantOf(match.slice(1, 7).map(Number), BigInt((match[7] ?? "").slice(0, 9).padEnd(9, "0")), match[8] as string)
    : undefined;
}

/** A date whose UTC fields are those of the instant's own zone. */
export function wallClock({ nanoseconds, offset }: Instant): Date {
  const seconds = nanoseconds / 1_000_000_000n - (nanoseconds % 1_000_000_000n < 0n ? 1n : 0n);
  return new Date(Number(seconds) * 1000 + offset * 60_000);
}

export function two(number: number): string {
  return String(number).padStart(2, "0");
}

export function formatOffset(offset: number, separator: string): string {
  return `${offset < 0 ? "-" : "+"}${two(Math.floor(Math.abs(offset) / 60))}${separator}${two(Math.abs(offset) % 60)}`;
}

/** RFC 3339, in whole seconds. */
export function formatInstant(instant: Instant): string {
  const text = wallClock(instant)
    .toISOString()
    .slice(0, -5)
    .replace(/^\+0*|^(-)00/, "$1");
  return text + (instant.offset === 0 ? "Z" : formatOffset(instant.offset, ":"));
}
