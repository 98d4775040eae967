import {
  CONDITION,
  freeArguments,
  keyword,
  LITERAL_BOOL,
  LITERAL_STRING,
  LITERAL_VALUE,
  providerBlock,
  providerMap,
  REFERENCES,
  REQUIRED_REFERENCE,
  TEMPLATE,
  variableBlock,
} from "./language-common.ts";
import { type ArgumentRule, type BlockRule, type BodyRule, block, body, NEVER, type Since, single } from "./rules.ts";

function overrideDuring(since: Since): { override_during: ArgumentRule | false } {
  return { override_during: since(11, NEVER) && keyword("plan", "apply") };
}

function mockValues(since: Since): ArgumentRule {
  return { ...(since(0, NEVER) ? TEMPLATE : LITERAL_VALUE), dependsOnEngine: true };
}

function override(since: Since, values: "values" | "outputs"): BlockRule {
  return block(0, body({ target: REQUIRED_REFERENCE, [values]: mockValues(since), ...overrideDuring(since) }));
}

function mockBlocks(since: Since): Record<string, BlockRule> {
  const mock = block(1, body({ defaults: mockValues(since), ...overrideDuring(since) }));
  return {
    mock_resource: mock,
    mock_data: mock,
    override_resource: override(since, "values"),
    override_data: override(since, "values"),
  };
}

/** The top level of a `.tfmock.hcl` file. */
export function mockFile(since: Since): BodyRule {
  return body({}, mockBlocks(since));
}

/** The top level of a `.tftest.hcl` or `.tofutest.hcl` file. */
export function testFile(since: Since): BodyRule {
  const hasMocks = since(7, 8);
  const shared = {
    variables: single(freeArguments(TEMPLATE)),
    override_resource: hasMocks && override(since, "values"),
    override_data: hasMocks && override(since, "values"),
    override_module: hasMocks && override(since, "outputs"),
  };
  const parallel = since(12, NEVER) && LITERAL_BOOL;
  const run = body(
    {
      command: keyword("plan", "apply"),
      expect_failures: REFERENCES,
      providers: providerMap(since),
      state_key: since(11, NEVER) && LITERAL_STRING,
      parallel,
    },
    {
      ...shared,
      assert: CONDITION,
      module: single(body({ source: { ...LITERAL_STRING, required: true }, version: LITERAL_STRING })),
      plan_options: single(
        body({
          mode: keyword("normal", "refresh-only"),
          refresh: LITERAL_BOOL,
          replace: REFERENCES,
          target: REFERENCES,
        }),
      ),
    },
  );
  const mockArguments = {
    alias: LITERAL_STRING,
    source: since(7, NEVER) && LITERAL_STRING,
    for_each: since(NEVER, 11) && TEMPLATE,
    ...overrideDuring(since),
  };
  return body(
    {},
    {
      ...shared,
      test: since(12, NEVER) && single(body({ parallel })),
      variable: since(13, NEVER) && variableBlock(since),
      provider: providerBlock(since),
      mock_provider: hasMocks && block(1, body(mockArguments, mockBlocks(since))),
      run: block(1, run, { isOrdered: true, isNamed: true }),
    },
  );
}
