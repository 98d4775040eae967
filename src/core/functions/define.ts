// Functions as data: their parameters, and what the call does with null, unknown and sensitive arguments.
import type { Evaluation } from "../hcl/index.ts";
import { type Exact, fromIndex, toSafeInteger } from "../number/index.ts";
import {
  BOOL,
  convertValue,
  DYNAMIC,
  innerValues,
  NUMBER,
  STRING,
  stringValue,
  type Type,
  type Value,
} from "../value/index.ts";

export type EngineName = "terraform" | "opentofu";

/** What functions need of the system. Paths are as the configuration wrote them. */
export interface Host {
  /** Gives `undefined` if there is no such file. This and the next two throw an `Abort` for a path that is not allowed. */
  readFile(path: string): Uint8Array | undefined;
  kindOf(path: string): "file" | "other" | undefined;
  /** The files below a directory, to some depth, as relative paths with slashes. */
  listFiles(directory: string, depth: number): string[];
  absolutePath(path: string): string;
  readonly home: string;
  digest(algorithm: "md5" | "sha1" | "sha256" | "sha512", bytes: Uint8Array): Uint8Array;
  hasEncoding(encoding: string): boolean;
  /** These give `undefined` where they fail. */
  decryptRsa(bytes: Uint8Array, key: string): Uint8Array | undefined;
  gunzip(bytes: Uint8Array): Uint8Array | undefined;
  encodeText(text: string, encoding: string): Uint8Array | undefined;
  decodeText(bytes: Uint8Array, encoding: string): string | undefined;
}

export interface CallContext {
  readonly host: Host;
  readonly run: Evaluation;
  /** Renders a template's text with some variables. */
  render(text: string, variables: Value, isFile: boolean): Value;
}

/** A function's refusal of its arguments. The message never quotes them. */
export class CallError extends Error {}

export function refuse(message: string): never {
  throw new CallError(message);
}

/** A refusal where the engine may give a result: a limit or a gap of ours. `try` and `can` do not excuse it. */
export class GapError extends CallError {}

export function giveUp(message: string): never {
  throw new GapError(message);
}

export interface Parameter<T = unknown> {
  readonly type: Type;
  readonly takesNull?: boolean;
  /** By default, any unknown part makes the result unknown. With `within`, only the whole does. */
  readonly takesUnknown?: "within" | "whole";
  /** By default, any mark in it goes to the result. With `within`, only its own does. With `whole`, the function sees to it. */
  readonly takesMarks?: "within" | "whole";
  read(value: Value): T;
}

export interface Builtin {
  readonly parameters: readonly Parameter[];
  readonly rest?: Parameter | undefined;
  readonly returns: Type;
  run(context: CallContext, args: readonly unknown[]): Value | string | boolean;
}

export function valued(type: Type = DYNAMIC, traits: Omit<Parameter, "type" | "read"> = {}): Parameter<Value> {
  return { type, ...traits, read: (value) => value };
}

export function textOf(value: Value): string {
  return value.kind === "string" ? value.value : refuse("a string is required, and not null");
}

export function exactOf(value: Value): Exact {
  return value.kind === "number" ? value.value : refuse("a number is required, and not null");
}

export function listOf(element: Type): Type {
  return { kind: "list", element };
}

export const text: Parameter<string> = { type: STRING, read: textOf };
export const exact: Parameter<Exact> = { type: NUMBER, read: exactOf };
export const integer: Parameter<number> = {
  type: NUMBER,
  read: (value) => toSafeInteger(exactOf(value)) ?? refuse("a whole number is required"),
};
export const texts: Parameter<string[]> = { type: listOf(STRING), read: (value) => innerValues(value).map(textOf) };
export const bools: Parameter<Value> = valued(listOf(BOOL), { takesUnknown: "within" });
export const anything: Parameter<Value> = valued();
/** A collection that is only rearranged, so that its parts stay as they are. */
export const rearranged: Parameter<Value> = valued(DYNAMIC, { takesUnknown: "within", takesMarks: "within" });

type Read<Parameters extends readonly Parameter[]> = {
  [At in keyof Parameters]: Parameters[At] extends Parameter<infer T> ? T : never;
};

export function define<const Parameters extends readonly Parameter[]>(
  parameters: Parameters,
  returns: Type,
  run: (...args: [...Read<Parameters>, CallContext]) => Value | string | boolean,
): Builtin {
  return {
    parameters,
    returns,
    run: (context, args) => run(...([...args, context] as unknown as [...Read<Parameters>, CallContext])),
  };
}

/** A function with any number of last arguments, which it gets as one list. */
export function variadic<const Parameters extends readonly Parameter[], Rest>(
  parameters: Parameters,
  rest: Parameter<Rest>,
  returns: Type,
  run: (...args: [...Read<Parameters>, Rest[], CallContext]) => Value | string | boolean,
): Builtin {
  const { length } = parameters;
  return {
    parameters,
    rest,
    returns,
    run: (context, args) =>
      run(
        ...([...args.slice(0, length), args.slice(length), context] as unknown as [
          ...Read<Parameters>,
          Rest[],
          CallContext,
        ]),
      ),
  };
}

export function converted(value: Value, type: Type): Value {
  const result = convertValue(value, type);
  return result.kind === "mismatch" ? (result.isPastLimit ? giveUp : refuse)(result.message) : result;
}

export function counted(count: number): Value {
  return { kind: "number", value: fromIndex(count) };
}

export function stringList(all: readonly string[]): Value {
  return { kind: "list", element: STRING, items: all.map(stringValue) };
}
