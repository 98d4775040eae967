// What a cluster says of its kinds.
import { itemsAt, type Json, memberOf, membersOf, nodeAt, printDocument, stringAt } from "../../core/json/index.ts";
import { deriveRules, type Rules } from "../../typejson/index.ts";
import { type BaseContext, ProviderError, parseAnswer } from "../sdk/index.ts";
import { type HttpClient, isOk, statusError } from "../shared/index.ts";

/** A kind of custom resource in one version. */
export interface Kind {
  readonly apiVersion: string;
  readonly plural: string;
  readonly isNamespaced: boolean;
  /** The schema of `spec`, and the rules that it implies. */
  readonly schema: Json | undefined;
  readonly rules: Rules;
}

export class Cluster {
  readonly http: HttpClient;
  private readonly kinds = new Map<string, Promise<Kind | undefined>>();

  constructor(http: HttpClient) {
    this.http = http;
  }

  /** Gives `undefined` for a 404. */
  async get(path: string, context: BaseContext): Promise<Json | undefined> {
    const answer = await this.http.request({ method: "GET", path, isRead: true }, context);
    if (!isOk(answer) && answer.status !== 404) throw statusError(answer, context);
    return isOk(answer) ? parseAnswer(answer.text) : undefined;
  }

  /** Gives `undefined` if the cluster does not serve it, which may change at any time. */
  kind(apiVersion: string, name: string, context: BaseContext): Promise<Kind | undefined> {
    const key = `${apiVersion} ${name}`;
    let kind = this.kinds.get(key);
    if (!kind) {
      kind = this.discover(apiVersion, name, context);
      this.kinds.set(key, kind);
      const forget = (): unknown => this.kinds.delete(key);
      kind.then((found) => found ?? forget(), forget);
    }
    return kind;
  }

  /** The kind in this version or else in any other. An object outlives the version in which it was written. */
  async anyVersion(apiVersion: string, name: string, context: BaseContext): Promise<Kind | undefined> {
    const asked = await this.kind(apiVersion, name, context);
    for (const version of asked
      ? []
      : itemsAt(await this.get(`/apis/${apiVersion.split("/")[0]}`, context), "versions")) {
      const other = await this.kind(stringAt(version, "groupVersion") ?? "", name, context);
      if (other) return other;
    }
    return asked;
  }

  private async discover(apiVersion: string, name: string, context: BaseContext): Promise<Kind | undefined> {
    const resource = itemsAt(await this.get(`/apis/${apiVersion}`, context), "resources").find(
      (each) => stringAt(each, "kind") === name && !stringAt(each, "name")?.includes("/"),
    );
    const plural = stringAt(resource, "name");
    if (!plural) return undefined;
    const schema = nodeAt(await this.schemaOf(apiVersion, name, plural, context), ["properties", "spec"]);
    const { rules, diagnostics } = deriveRules(schema ? printDocument(schema) : "{}");
    if (!rules)
      throw new ProviderError(
        `Cannot use the schema of ${name}`,
        `${diagnostics[0]?.summary}. ${diagnostics[0]?.detail}`,
      );
    const namespaced = memberOf(resource, "namespaced");
    return { apiVersion, plural, isNamespaced: namespaced?.kind === "bool" && namespaced.value, schema, rules };
  }

  private async schemaOf(
    apiVersion: string,
    name: string,
    plural: string,
    context: BaseContext,
  ): Promise<Json | undefined> {
    const [group, version] = apiVersion.split("/");
    const path = `/apis/apiextensions.k8s.io/v1/customresourcedefinitions/${plural}.${group}`;
    const answer = await this.http.request({ method: "GET", path, isRead: true }, context);
    if (answer.status === 404)
      throw new ProviderError(
        "Not a custom resource",
        `The cluster has no CustomResourceDefinition for ${name}. Use the kubernetes provider for built-in kinds.`,
        ["kind"],
      );
    if (isOk(answer)) {
      const served = itemsAt(parseAnswer(answer.text), "spec", "versions").find(
        (each) => stringAt(each, "name") === version,
      );
      return nodeAt(served, ["schema", "openAPIV3Schema"]);
    }
    if (answer.status !== 403) throw statusError(answer, context);
    // Every user may read the published schemas, which follow the definitions after a moment.
    const published = membersOf(
      nodeAt(await this.get(`/openapi/v3/apis/${apiVersion}`, context), ["components", "schemas"]),
    );
    const isOurs = (each: Json): boolean => stringAt(each, "kind") === name && stringAt(each, "group") === group;
    return published.find(({ value }) => itemsAt(value, "x-kubernetes-group-version-kind").some(isOurs))?.value;
  }
}
