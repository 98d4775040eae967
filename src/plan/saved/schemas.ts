import {
  adviseOnSchema,
  type Catalog,
  type FoundSchema,
  findSchema,
  type LockFile,
  parseAddress,
  pullCommand,
  type Requirement,
  requirementOn,
  type SchemaKind,
  type VersionedSchema,
} from "../../config/schema/index.ts";
import { type Diagnostic, error, locatePath, warning } from "../../core/diagnostics/index.ts";
import type { Value } from "../../core/value/index.ts";

/** The schemas for one plan. It remembers each provider whose schema is missing or may not be the one that made the plan. */
export class PlanSchemas {
  readonly catalog: Catalog;
  readonly lock: LockFile | undefined;
  private readonly found = new Map<string, FoundSchema | undefined>();
  /** Instances come sorted by type, so the next look-up is usually the same. */
  private readonly latest = new Map<
    SchemaKind,
    { provider: string; type: string; schema?: VersionedSchema | undefined }
  >();
  private readonly doubts = new Map<string, string>();

  constructor(catalog: Catalog, lock?: LockFile) {
    this.catalog = catalog;
    this.lock = lock;
  }

  /** `provider` is the whole address. */
  find(provider: string, kind: SchemaKind, type: string): VersionedSchema | undefined {
    const latest = this.latest.get(kind);
    if (latest?.type === type && latest.provider === provider) return latest.schema;
    const schema = this.providerSchema(provider)?.schema.get(kind, type);
    this.latest.set(kind, { provider, type, schema });
    return schema;
  }

  /** As `find`, for a schema on which the output depends. */
  use(provider: string, kind: SchemaKind, type: string): VersionedSchema | undefined {
    const found = this.providerSchema(provider);
    const schema = this.find(provider, kind, type);
    if (!found) this.doubt(provider, "there is no schema");
    else if (found.borrowedFrom) this.doubt(provider, `the schema is that of ${found.borrowedFrom} ${found.version}`);
    else if (!found.isExact) this.doubt(provider, `the schema is of version ${found.version}`);
    else if (!schema) this.doubt(provider, `the schema has no ${type}`);
    return schema;
  }

  /** Notes a value with an attribute that its schema lacks. */
  verify(provider: string, schema: VersionedSchema | undefined, value: Value): void {
    if (!schema || value.kind !== "object") return;
    const { attributes, blocks } = schema.block;
    for (const name of value.entries.keys())
      if (!attributes.has(name) && !blocks.has(name)) this.doubt(provider, `the schema has no attribute ${name}`);
  }

  isDoubted(provider: string): boolean {
    return this.doubts.has(provider);
  }

  /** One diagnostic for all of them. */
  describeDoubts(name: string, isStrict: boolean): Diagnostic[] {
    if (this.doubts.size === 0) return [];
    const causes = [...this.doubts].map(([provider, cause]) => {
      const requirement = this.requirement(provider);
      const found = this.providerSchema(provider);
      const advice = requirement && adviseOnSchema(this.catalog, requirement, found);
      const atHand = advice && !found ? ` ${advice.atHand}` : "";
      return `For ${provider}${advice?.wanted ? ` ${advice.wanted}` : ""}, ${cause}.${atHand}`;
    });
    const pullable = [...this.doubts.keys()].flatMap((provider) =>
      this.providerSchema(provider)?.isExact ? [] : (this.requirement(provider) ?? []),
    );
    const others = 'pass --schema, or read the output of "terraform show -json".';
    const remedy = pullable.length > 0 ? `Run "${pullCommand(pullable)}", add --pull, ${others}` : `Either ${others}`;
    const detail = `${causes.join(" ")} Some secrets may be unmarked, and some numbers written as strings. ${remedy}`;
    return [
      (isStrict ? error : warning)(
        "plan/schema",
        "The plan's provider schemas are not all at hand",
        detail,
        locatePath(name),
      ),
    ];
  }

  private doubt(provider: string, cause: string): void {
    if (!this.doubts.has(provider)) this.doubts.set(provider, cause);
  }

  private requirement(provider: string): Requirement | undefined {
    const address = parseAddress(provider);
    return address === undefined ? undefined : requirementOn(address, { lock: this.lock });
  }

  private providerSchema(provider: string): FoundSchema | undefined {
    if (!this.found.has(provider)) {
      const requirement = this.requirement(provider);
      this.found.set(provider, requirement && findSchema(this.catalog, requirement));
    }
    return this.found.get(provider);
  }
}
