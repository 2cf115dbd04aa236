/** Calls to the site's own API. */

export class ApiError extends Error {
  constructor(
    /** The HTTP status, or 0 when the server could not be reached. */
    readonly status: number,
    message: string,
    /** The answer's JSON: messages by field. */
    readonly body: unknown = null,
  ) {
    super(message);
  }
}

export interface CallOptions {
  json?: unknown;
  body?: BodyInit;
  headers?: Record<string, string>;
}

function firstMessage(body: unknown): string | undefined {
  if (typeof body === "string") return body;
  if (body && typeof body === "object") return Object.values(body).map(firstMessage).find(Boolean);
  return undefined;
}

/** `path` is relative to `/api/v1/`, or absolute. Anything but success or 304 throws an `ApiError`. */
export async function call(method: string, path: string, options: CallOptions = {}): Promise<Response> {
  const headers = { ...options.headers };
  if (method !== "GET") headers["X-CSRFToken"] = /(?:^|; )csrftoken=([^;]+)/.exec(document.cookie)?.[1] ?? "";
  if (options.json !== undefined) headers["Content-Type"] = "application/json";
  const body = options.json === undefined ? options.body : JSON.stringify(options.json);
  const response = await fetch(path.startsWith("/") ? path : `/api/v1/${path}`, { method, headers, body }).catch(() => {
    throw new ApiError(0, "The server cannot be reached. Check your connection.");
  });
  if (response.ok || response.status === 304) return response;
  const answer: unknown = await response.json().catch(() => null);
  throw new ApiError(response.status, firstMessage(answer) ?? `The server answered ${response.status}.`, answer);
}

export async function getJson<T>(path: string): Promise<T> {
  return (await call("GET", path)).json() as Promise<T>;
}
