import ipaddr from "ipaddr.js";
import { isInfinite, wholePart } from "../number/index.ts";
import { BOOL, NUMBER, STRING } from "../value/index.ts";
import {
  type Builtin,
  define,
  exactOf,
  giveUp,
  integer,
  listOf,
  type Parameter,
  refuse,
  stringList,
  text,
  textOf,
  variadic,
} from "./define.ts";

interface Network {
  readonly start: bigint;
  readonly length: number;
  /** 32 or 128. */
  readonly bits: number;
}

/** The library also takes octal and short forms. To the engine, an address has four decimal numbers, with any leading zeros. */
function bytesOf(address: string): number[] | undefined {
  const parts = /^\d+(?:\.\d+){3}$/.test(address) ? address.split(".").map(Number) : undefined;
  if (parts) return parts.every((part) => part < 256) ? parts : undefined;
  const parsed = !address.includes("%") && ipaddr.IPv6.isValid(address) ? ipaddr.IPv6.parse(address) : undefined;
  return parsed?.isIPv4MappedAddress()
    ? giveUp("the engine miscounts in an IPv4 address that is written as IPv6")
    : parsed?.toByteArray();
}

function parseNetwork(written: string): Network {
  const [, address = "", digits] = /^([^/]*)\/(\d+)$/.exec(written) ?? [];
  const [bytes = [], length] = [bytesOf(address), Number(digits)];
  const bits = bytes.length * 8;
  if (!(bits > 0 && length <= bits)) refuse("a prefix is like 10.0.0.0/16");
  const free = BigInt(bits - length);
  return { start: (bytes.reduce((sum, byte) => (sum << 8n) + BigInt(byte), 0n) >> free) << free, length, bits };
}

function printAddress(address: bigint, bits: number): string {
  const parsed = ipaddr.fromByteArray(
    Array.from({ length: bits / 8 }, (_, at) => Number((address >> BigInt(bits - 8 - at * 8)) & 255n)),
  );
  return parsed instanceof ipaddr.IPv6
    ? parsed.isIPv4MappedAddress()
      ? parsed.toIPv4Address().toString()
      : parsed.toRFC5952String()
    : parsed.toString();
}

function sizeOf({ length, bits }: Pick<Network, "length" | "bits">): bigint {
  return 1n << BigInt(bits - length);
}

function narrowed({ length, bits }: Network, more: number): Pick<Network, "length" | "bits"> {
  return length + more > bits || more < 0
    ? refuse("the address has no room for that many bits")
    : { length: length + more, bits };
}

const network: Parameter<Network> = { type: STRING, read: (value) => parseNetwork(textOf(value)) };

const whole: Parameter<bigint> = {
  type: NUMBER,
  read(value) {
    const part = isInfinite(exactOf(value)) ? undefined : wholePart(exactOf(value));
    return part?.isExact ? part.whole : refuse("a whole number is required");
  },
};

export const NETWORKS: Readonly<Record<string, Builtin>> = {
  cidrhost: define([network, whole], STRING, (net, number) => {
    const place = number < 0n ? sizeOf(net) + number : number;
    return place < 0n || place >= sizeOf(net)
      ? refuse("the prefix has no such host")
      : printAddress(net.start + place, net.bits);
  }),
  cidrnetmask: define([network], STRING, (net) =>
    net.bits === 32 ? printAddress(2n ** 32n - sizeOf(net), 32) : refuse("only IPv4 has netmasks"),
  ),
  cidrsubnet: define([network, integer, whole], STRING, (net, more, number) => {
    const subnet = narrowed(net, more);
    if (number < 0n) giveUp("the engine miscounts with a negative subnet number");
    if (number >= 1n << BigInt(more)) refuse("that many bits do not hold the subnet's number");
    return `${printAddress(net.start + number * sizeOf(subnet), net.bits)}/${subnet.length}`;
  }),
  cidrsubnets: variadic([network], integer, listOf(STRING), (net, all) => {
    if (net.start === 0n && all.length > 0) refuse("the engine finds no room in a prefix that starts at zero");
    let next = net.start;
    return stringList(
      all.map((more) => {
        const subnet = narrowed(net, more < 1 || more > 32 ? refuse("each subnet takes from 1 to 32 bits") : more);
        const start = ((next + sizeOf(subnet) - 1n) / sizeOf(subnet)) * sizeOf(subnet);
        next = start + sizeOf(subnet);
        return next > net.start + sizeOf(net)
          ? refuse("the prefix has no room for them all")
          : `${printAddress(start, net.bits)}/${subnet.length}`;
      }),
    );
  }),
};

export const TOFU_NETWORKS: Readonly<Record<string, Builtin>> = {
  cidrcontains: define([network, text], BOOL, (outer, written) => {
    const inner = parseNetwork(written.includes("/") ? written : `${written}/${written.includes(":") ? 128 : 32}`);
    if (inner.bits !== outer.bits) refuse("one is IPv4 and the other IPv6");
    return inner.start >= outer.start && inner.start + sizeOf(inner) <= outer.start + sizeOf(outer);
  }),
};
