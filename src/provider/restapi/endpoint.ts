// The requests for one object, as its arguments describe them.
import { type Json, nodeAt, printGoJson } from "../../core/json/index.ts";
import { canonicalDecimal } from "../../core/number/index.ts";
import { type Context, ProviderError, parseAnswer } from "../sdk/index.ts";
import { type Answer, isOk, statusError } from "../shared/index.ts";
import { applyPatch } from "./json-patch.ts";
import type { Api, Verb } from "./settings.ts";

type Text = string | null | undefined;

export interface Search {
  readonly search_key: string;
  readonly search_value: string;
  readonly results_key?: Text;
  readonly query_string?: Text;
  readonly search_data?: Text;
  readonly search_patch?: Text;
}

export type Arguments = {
  readonly [Name in `${Verb}_${"path" | "method"}` | "query_string" | "id_attribute" | "read_data"]?: Text;
} & {
  readonly path: string;
  readonly read_search?: Search | null;
  /** Slashes and percent signs in the id stay as they are. */
  readonly raw_id?: boolean | null;
  readonly debug?: boolean | null;
};

/** An object as the server gave it. */
export interface Found {
  readonly id: string;
  readonly text: string;
  readonly document: Json;
}

/** The string, number or boolean that keys joined by slashes lead to. */
function scalarAt(document: Json | undefined, path: string): string | undefined {
  const node = nodeAt(document, path.split("/").filter(Boolean));
  return node?.kind === "number"
    ? canonicalDecimal(node.text)
    : node && "value" in node
      ? String(node.value)
      : undefined;
}

function withQuery(path: string, query: Text): string {
  return query ? `${path}${path.includes("?") ? "&" : "?"}${query}` : path;
}

export function isGone({ status }: Answer): boolean {
  return status === 404 || status === 410;
}

export class Endpoint {
  private readonly api: Api;
  private readonly given: Arguments;
  private readonly context: Context<Api>;

  constructor(given: Arguments, context: Context<Api>) {
    this.api = context.client;
    this.given = given;
    this.context = context;
  }

  get idAttribute(): string {
    return this.given.id_attribute || this.api.idAttribute;
  }

  idIn(document: Json | undefined): string | undefined {
    const node = nodeAt(document, this.idAttribute.split("/").filter(Boolean));
    // A long integer is an id digit for digit.
    return (
      (node?.kind === "number" && /^\d+$/.test(node.text) ? node.text : scalarAt(document, this.idAttribute)) ||
      undefined
    );
  }

  /** Gives the answer, whatever its status. */
  async send(verb: Verb, id: string, body: Text): Promise<Answer> {
    const { path, query_string: query } = this.given;
    const usual = verb === "create" || path.includes("{id}") ? path : path.replace(/(?=\?)|$/, "/{id}");
    const template = withQuery(this.given[`${verb}_path`] || usual, query);
    if (/^\.\.?$/.test(id))
      throw new ProviderError("Invalid id", "In a URL, an id of dots would name the object's parent.");
    const escaped = encodeURIComponent(id.toWellFormed());
    const step = this.given.raw_id ? escaped.replace(/%2F|%25(?=[\da-f]{2})|%3A|%40/gi, decodeURIComponent) : escaped;
    return this.request(this.given[`${verb}_method`] || this.api.methods[verb], template, step, body, verb === "read");
  }

  /** Gives the answer if it is a success, and throws otherwise. */
  async write(verb: Verb, id: string, body: Text): Promise<Answer> {
    const answer = await this.send(verb, id, body);
    if (!isOk(answer)) throw statusError(answer, this.context);
    return answer;
  }

  /** Whether it takes its id to find an object. */
  get findsById(): boolean {
    return this.given.read_search?.search_value.includes("{id}") ?? true;
  }

  /** Gives `undefined` if the object is gone. */
  async read(id: string): Promise<Found | undefined> {
    const { read_search: search, query_string: query, path, read_data: body } = this.given;
    if (search?.search_key && search.search_value) {
      const queries = [search.query_string, query].filter(Boolean).join("&");
      return this.search(path, {
        ...search,
        query_string: queries,
        search_value: search.search_value.replaceAll("{id}", () => id),
      });
    }
    const answer = this.checked(await this.send("read", id, body));
    const text = answer?.text.trim() ? answer.text : "{}";
    return answer && { id, text, document: parseAnswer(text) };
  }

  async search(path: string, search: Search): Promise<Found | undefined> {
    const {
      search_key: key,
      search_value: wanted,
      results_key: within,
      search_data: body,
      search_patch: patch,
    } = search;
    const answer = this.checked(
      await this.request(this.api.methods.read, withQuery(path, search.query_string), "", body, true),
    );
    if (!answer) return undefined;
    const results = nodeAt(parseAnswer(answer.text), within?.split("/").filter(Boolean) ?? []);
    if (results?.kind !== "array")
      throw new ProviderError(
        "The search gave no list",
        `${answer.label}: results_key must lead to the list of results.`,
      );
    const record = results.items.find((item) => scalarAt(item, key) === wanted);
    // A mistaken key must not make an object seem gone.
    if (!record && results.items.length > 0 && results.items.every((item) => scalarAt(item, key) === undefined))
      throw new ProviderError(
        "No result has the search key",
        `${answer.label}: search_key must lead to a string or a number.`,
      );
    if (!record) return undefined;
    const id = this.idIn(record);
    if (!id)
      throw new ProviderError(
        "The object that was found has no id",
        `It has nothing at "${this.idAttribute}". Set id_attribute.`,
      );
    const document = patch ? applyPatch(record, parseAnswer(patch)) : record;
    return { id, text: printGoJson(document), document };
  }

  private checked(answer: Answer): Answer | undefined {
    if (!isOk(answer) && !isGone(answer)) throw statusError(answer, this.context);
    return isOk(answer) ? answer : undefined;
  }

  private async request(method: string, template: string, id: string, body: Text, isRead: boolean): Promise<Answer> {
    const { http, xssiPrefix, isLogged } = this.api;
    const [path, shown] = [template.replaceAll("{id}", () => id), template.replace(/\?.*/s, "")];
    const answer = await http.request(
      { method, path, shown, body: body || undefined, isRead, isLogged: isLogged || this.given.debug === true },
      this.context,
    );
    return answer.text.startsWith(xssiPrefix) ? { ...answer, text: answer.text.slice(xssiPrefix.length) } : answer;
  }
}
