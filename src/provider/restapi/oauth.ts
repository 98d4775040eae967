import { memberOf, parseDocument, stringAt } from "../../core/json/index.ts";
import { type BaseContext, ProviderError } from "../sdk/index.ts";
import { type Answer, type Credentials, type HttpClient, isOk, statusError } from "../shared/index.ts";

export interface TokenSource {
  readonly http: HttpClient;
  readonly path: string;
  readonly id: string;
  readonly secret: string;
  readonly parameters: Readonly<Record<string, string>>;
}

/** Types of token that are known not to work as a bearer's. Servers give bearer tokens under many other names. */
const NOT_BEARER = /^(?:mac|dpop|pop|n_a)$/i;

/** As RFC 7617 has it. Either part may be empty. */
export function basicAuthorization(username: string, password: string): string {
  if (username.includes(":") || /(?=\p{ASCII})\p{Cc}/u.test(username + password))
    throw new ProviderError(
      "Invalid provider configuration",
      "Basic authentication allows no colon in the username, and no line break or other control character in it or the password.",
    );
  return `Basic ${Buffer.from(`${username}:${password}`).toString("base64")}`;
}

function formEncoded(text: string): string {
  return new URLSearchParams([["", text]]).toString().slice(1);
}

/** Whether a failure may come from how the client named itself, and is not about the server's load or the scope. */
function mayWantBody(answer: Answer): boolean {
  if (isOk(answer) || answer.status === 429 || answer.status === 503) return false;
  return stringAt(parseDocument(answer.text).document, "error") !== "invalid_scope";
}

/** The client credentials grant of RFC 6749. Some servers want the client's secret in the header, and others in the body. */
export async function fetchToken(
  { http, path, id, secret, parameters }: TokenSource,
  context: BaseContext,
): Promise<Credentials> {
  const ask = (more: Record<string, string>, authorization?: string): Promise<Answer> => {
    const body = new URLSearchParams({ grant_type: "client_credentials", ...parameters, ...more }).toString();
    return http.request(
      { method: "POST", path, body, authorization, contentType: "application/x-www-form-urlencoded", isRead: true },
      context,
    );
  };
  const basic = basicAuthorization(formEncoded(id), formEncoded(secret));
  context.addSecret(basic.slice("Basic ".length));
  let answer = await ask({}, basic);
  if (mayWantBody(answer)) answer = await ask({ client_id: id, client_secret: secret });
  if (!isOk(answer)) throw new ProviderError("Cannot get an OAuth token", statusError(answer, context).message);
  const { document } = parseDocument(answer.text);
  const token = stringAt(document, "access_token") ?? new URLSearchParams(answer.text).get("access_token");
  if (!token) throw new ProviderError("Cannot get an OAuth token", "The answer has no access_token.");
  context.addSecret(token);
  const type = stringAt(document, "token_type") ?? "";
  if (NOT_BEARER.test(type))
    throw new ProviderError("Cannot use the OAuth token", `Its type is ${type}, and only bearer tokens are supported.`);
  const life = memberOf(document, "expires_in");
  const seconds = Number(life?.kind === "number" ? life.text : stringAt(life));
  return { authorization: `Bearer ${token}`, expires: seconds > 0 ? Date.now() + seconds * 1000 : undefined };
}
