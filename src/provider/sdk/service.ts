// The protocol's calls: each decodes its request, runs one operation and encodes the outcome.
import type { ServiceImpl } from "@connectrpc/connect";
import { encodeMsgpack, isWhollyKnown } from "../../core/value/index.ts";
import type { Packed, Provider as Protocol } from "../../generated/provider_pb.ts";
import { callFunction } from "./call-function.ts";
import type { DataSourceDefinition, FunctionDefinition, ProviderDefinition } from "./definitions.ts";
import { describeBlock, describeFunction } from "./describe.ts";
import type { Layout } from "./layout.ts";
import { type Finding, isSecret, Operation, type Session } from "./operation.ts";
import { type Attributes, attributeOf, attributesOf, fromAuthor, valuesOf } from "./plain.ts";
import { fillUnknowns, planFields, withWriteOnly } from "./plan-fields.ts";
import { ProviderError } from "./provider-error.ts";
import {
  applyResource,
  authorValues,
  bareDocuments,
  importResource,
  planResource,
  type Resource,
  readResource,
} from "./resource.ts";
import { leavesWhere } from "./secrets.ts";
import { moveState, upgradeState } from "./stored-state.ts";
import { unpackValue } from "./unpack.ts";
import { validateConfig } from "./validate.ts";

interface Part<Definition> {
  readonly definition: Definition;
  readonly layout: Layout;
}

/** All that an author defined. */
export interface Registry {
  readonly provider: Part<ProviderDefinition>;
  readonly resources: Map<string, Resource>;
  readonly dataSources: Map<string, Part<DataSourceDefinition>>;
  readonly functions: Map<string, FunctionDefinition>;
}

function pack({ type }: Layout, attributes: Attributes | undefined): { msgpack: Uint8Array } {
  return {
    msgpack: encodeMsgpack(attributes ? { kind: "object", entries: attributes } : { kind: "null", type }, type),
  };
}

function mapValues<From, To>(map: ReadonlyMap<string, From>, convert: (value: From) => To): Record<string, To> {
  return Object.fromEntries([...map].map(([name, value]) => [name, convert(value)]));
}

export function createService(
  { provider, resources, dataSources, functions }: Registry,
  session: Session,
): ServiceImpl<typeof Protocol> {
  /** Runs one operation on a part. `unpack` decodes a value of the part's type, and keeps its secrets out of messages. */
  async function operate<P extends Part<unknown>, Response extends object>(
    part: P | undefined,
    work: (
      part: P,
      operation: Operation,
      unpack: (packed: Packed | undefined) => Attributes | undefined,
    ) => Promise<Response> | Response,
    otherwise?: Partial<Response>,
  ): Promise<Partial<Response> & { diagnostics: Finding[] }> {
    const operation = new Operation(session, part?.layout);
    const response = await operation.attempt(() => {
      if (!part) throw new ProviderError("Unknown type", "This provider has no such resource or data source.");
      return work(part, operation, (packed) => {
        const attributes = attributesOf(unpackValue(packed, part.layout.type));
        operation.see(attributes);
        return attributes;
      });
    });
    const outcome: Partial<Response> = response ?? otherwise ?? {};
    return { ...outcome, diagnostics: operation.findings };
  }

  function validate(
    part: Part<Pick<ProviderDefinition, "validate"> & { deprecated?: string }> | undefined,
    packed: Packed | undefined,
    allowsWriteOnly: boolean,
  ): Promise<{ diagnostics: Finding[] }> {
    return operate(part, async ({ definition, layout }, operation, unpack) => {
      const config = unpack(packed) ?? new Map();
      if (definition.deprecated !== undefined) operation.warn("Deprecated", definition.deprecated);
      validateConfig(layout, config, operation, allowsWriteOnly);
      if (operation.hasErrors || !definition.validate) return {};
      const values = authorValues(layout, withDefaults(layout, config), bareDocuments(layout, operation), true);
      await definition.validate(values, operation.context({}));
      return {};
    });
  }

  const described = (part: Part<{ description?: string; deprecated?: string; version?: number }>): object => ({
    version: BigInt(part.definition.version ?? 0),
    block: describeBlock(part.layout.fields, part.definition.description, part.definition.deprecated),
  });

  return {
    getProviderSchema: () => ({
      provider: described(provider),
      resources: mapValues(resources, described),
      dataSources: mapValues(dataSources, described),
      functions: mapValues(functions, describeFunction),
      capabilities: { getProviderSchemaOptional: true, moveResourceState: true },
    }),
    getFunctions: () => ({ functions: mapValues(functions, describeFunction) }),
    callFunction: (request) => callFunction(functions.get(request.name), request.arguments, new Operation(session)),

    validateProviderConfig: ({ config }) => validate(provider, config, false),
    validateDataResourceConfig: ({ typeName, config }) => validate(dataSources.get(typeName), config, false),
    validateResourceConfig: ({ typeName, config, capabilities }) =>
      validate(resources.get(typeName), config, capabilities?.writeOnlyAttributesAllowed === true),

    configureProvider: (request) =>
      operate(provider, async ({ definition, layout }, operation, unpack) => {
        const config = withDefaults(layout, unpack(request.config) ?? new Map());
        // In debug mode one process serves one run after another.
        if (session.stop.signal.aborted) session.stop = new AbortController();
        session.configured = undefined;
        for (const secret of leavesWhere(layout.fields, config, isSecret)) session.secrets.add(secret);
        if ([...config.values()].every(isWhollyKnown))
          session.configured = {
            client: await definition.configure?.(valuesOf(layout.fields, config), operation.context({})),
          };
        return {};
      }),

    upgradeResourceState: ({ typeName, state, version }) =>
      operate(resources.get(typeName), (resource) => ({
        state: pack(resource.layout, upgradeState(resource, state?.json ?? new Uint8Array(), Number(version))),
      })),

    moveResourceState: ({ typeName, state, sourceProvider, sourceType, sourceVersion }) =>
      operate(resources.get(typeName), (resource) => ({
        state: pack(
          resource.layout,
          moveState(resource, state?.json ?? new Uint8Array(), sourceProvider, sourceType, Number(sourceVersion)),
        ),
      })),

    readResource: (request) =>
      operate(resources.get(request.typeName), async (resource, operation, unpack) => {
        operation.readNotes(request.private);
        const prior = unpack(request.state);
        return {
          state: pack(resource.layout, prior && (await readResource(resource, prior, operation))),
          private: operation.writeNotes(),
        };
      }),

    planResourceChange: (request) =>
      operate(resources.get(request.typeName), async (resource, operation, unpack) => {
        operation.readNotes(request.private);
        const config = unpack(request.config);
        const { planned, replaced = [] } = config
          ? await planResource(resource, config, unpack(request.prior), operation)
          : {};
        return {
          state: pack(resource.layout, planned),
          requiresReplace: replaced.map((path) => operation.steps(path)),
          private: operation.writeNotes(),
        };
      }),

    applyResourceChange: (request) =>
      operate(
        resources.get(request.typeName),
        async (resource, operation, unpack) => {
          operation.readNotes(request.private);
          const given = {
            config: unpack(request.config),
            prior: unpack(request.prior),
            planned: unpack(request.planned),
          };
          return {
            state: pack(resource.layout, await applyResource(resource, given, operation)),
            private: operation.writeNotes(),
          };
        },
        { ...(request.prior && { state: request.prior }), private: request.private },
      ),

    importResourceState: ({ typeName, id }) =>
      operate(resources.get(typeName), async (resource, operation) => ({
        resources: [
          {
            typeName,
            state: pack(resource.layout, await importResource(resource, id, operation)),
            private: operation.writeNotes(),
          },
        ],
      })),

    readDataSource: (request) =>
      operate(dataSources.get(request.typeName), async ({ definition, layout }, operation, unpack) => {
        const planned = planFields(layout.fields, unpack(request.config), undefined, true);
        const result = await definition.read(valuesOf(layout.fields, planned), operation.context({}));
        for (const [name, field] of Object.entries(layout.fields)) {
          const value = attributeOf(planned, name);
          if (!isWhollyKnown(value))
            planned.set(name, fillUnknowns(field, value, fromAuthor(field, result[name], [name])));
        }
        return { state: pack(layout, planned) };
      }),

    stopProvider: () => {
      session.stop.abort();
      return {};
    },
  };
}

function withDefaults({ fields }: Layout, config: Attributes): Attributes {
  const planned = planFields(fields, config, config, false);
  for (const [name, field] of Object.entries(fields))
    planned.set(name, withWriteOnly(field, attributeOf(planned, name), config.get(name)));
  return planned;
}
