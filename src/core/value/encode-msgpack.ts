import { type Exact, printNumber, toDouble, toSafeInteger } from "../number/index.ts";
import { DYNAMIC, encodeType, type Type } from "./type.ts";
import { memberType } from "./typed-parts.ts";
import { typeOf, type Value } from "./value.ts";

const UTF8 = new TextEncoder();

/** Writes a value of a type in the engine's MessagePack encoding. */
export function encodeMsgpack(value: Value, type: Type): Uint8Array {
  const writer = new Writer();
  writer.value(value, type);
  return writer.bytes.subarray(0, writer.at);
}

class Writer {
  bytes = new Uint8Array(1024);
  at = 0;
  private view = new DataView(this.bytes.buffer);

  value(value: Value, declared: Type): void {
    const type = declared.kind === "dynamic" ? typeOf(value) : declared;
    if (declared.kind === "dynamic" && type.kind !== "dynamic") {
      this.head(0x92);
      this.text(0xc6, JSON.stringify(encodeType(type)));
    }
    if ("items" in value) {
      this.head(0xdd, value.items.length);
      for (const [index, item] of value.items.entries()) this.value(item, memberType(type, index) ?? DYNAMIC);
    } else if ("entries" in value) {
      this.head(0xdf, value.entries.size);
      for (const [key, inner] of value.entries) {
        this.text(0xdb, key);
        this.value(inner, memberType(type, key) ?? DYNAMIC);
      }
    } else if (value.kind === "string") this.text(0xdb, value.value);
    else if (value.kind === "number") this.number(value.value);
    else if (value.kind === "bool") this.head(value.value ? 0xc3 : 0xc2);
    else for (const byte of value.kind === "null" ? [0xc0] : [0xd4, 0, 0]) this.head(byte);
  }

  private number(number: Exact): void {
    const [integer, double] = [toSafeInteger(number), toDouble(number)];
    if (integer !== undefined && !Object.is(integer, -0)) {
      this.head(0xd3);
      this.view.setBigInt64(this.at, BigInt(integer));
    } else if (double !== undefined) {
      this.head(0xcb);
      this.view.setFloat64(this.at, double);
    } else {
      this.text(0xdb, printNumber(number));
      return;
    }
    this.at += 8;
  }

  /** Writes a code, and a length of four bytes if there is one. It leaves room for eight more bytes, or for `room`. */
  private head(code: number, length?: number, room: number = 8): void {
    if (this.at + 5 + room > this.bytes.length) {
      const larger = new Uint8Array(this.bytes.length * 2 + room);
      larger.set(this.bytes);
      this.bytes = larger;
      this.view = new DataView(larger.buffer);
    }
    this.bytes[this.at++] = code;
    if (length === undefined) return;
    this.view.setUint32(this.at, length);
    this.at += 4;
  }

  private text(code: number, text: string): void {
    this.head(code, 0, text.length * 3);
    const { written } = UTF8.encodeInto(text, this.bytes.subarray(this.at));
    this.view.setUint32(this.at - 4, written);
    this.at += written;
  }
}
