// Creating an object so that, whatever goes wrong, it is either recorded or the user is told that it may exist.
import { unescape as decodeStep } from "node:querystring";
import { parseDocument } from "../../core/json/index.ts";
import { type Config, type Context, ProviderError, parseAnswer } from "../sdk/index.ts";
import { type Answer, isUncertain } from "../shared/index.ts";
import { Endpoint, type Found } from "./endpoint.ts";
import type { OBJECT } from "./schema.ts";
import type { Api } from "./settings.ts";

type Planned = Config<typeof OBJECT>;

const ADVICE = "The request was not repeated. Look for the object on the server, and import it if it is there.";

export async function createObject(
  planned: Planned,
  context: Context<Api>,
  track: (id: string) => void,
): Promise<Found> {
  const { writeReturnsObject, createReturnsObject } = context.client;
  const endpoint = new Endpoint(planned, context);
  // Once the object may exist, an interrupt must not stop the search for it.
  const finder = new Endpoint(planned, { ...context, signal: new AbortController().signal });
  const known = planned.object_id || endpoint.idIn(parseAnswer(planned.data.text));
  if (!known && writeReturnsObject === false && !createReturnsObject) {
    const detail = `data has nothing at "${endpoint.idAttribute}", and write_returns_object is false. Give the id in data or as object_id.`;
    throw new ProviderError("The object would have no id", detail, ["data"]);
  }
  // Only an object that was not there before can be taken for ours after a failure.
  const isFindable = known !== undefined || !finder.findsById;
  const isNew =
    isFindable &&
    (await endpoint.read(known ?? "").then(
      (found) => !found,
      () => false,
    ));
  let answer: Answer;
  try {
    answer = await endpoint.write("create", known ?? "", planned.data.text);
  } catch (thrown) {
    if (!isUncertain(thrown)) throw thrown;
    const found = isNew ? await finder.read(known ?? "").catch(() => undefined) : undefined;
    if (!found)
      throw new ProviderError(thrown.summary, `${thrown.detail}\n\nThe object may have been created. ${ADVICE}`);
    context.warn(
      "The create failed, and the object exists",
      `${thrown.message}\n\nThe server did not have it before, so it is now managed.`,
    );
    return found;
  }
  const { document } = parseDocument(answer.text);
  const id = known ?? endpoint.idIn(document) ?? idInLocation(answer);
  if (id) track(id);
  if (id && document && (writeReturnsObject || createReturnsObject)) return { id, text: answer.text, document };
  if (!id && endpoint.findsById) {
    const lack = document ? `has nothing at "${endpoint.idAttribute}". Set id_attribute` : "is not JSON";
    throw new ProviderError(
      "The object was created, and its id is unknown",
      `The answer to ${answer.label} ${lack}. ${ADVICE}`,
    );
  }
  const found = await finder.read(id ?? "");
  if (found) return found;
  throw new ProviderError(
    "The object was created, and cannot be read",
    `The server does not find it. Check read_path and id_attribute.${id ? "" : ` ${ADVICE}`}`,
  );
}

/** A 201 names what it created in this header. */
function idInLocation({ status, headers: { location } }: Answer): string | undefined {
  const step =
    status === 201 && typeof location === "string"
      ? /([^/]+)\/?$/.exec(location.replace(/[?#].*/s, ""))?.[1]
      : undefined;
  return step && decodeStep(step);
}
