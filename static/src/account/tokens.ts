/** The member's API tokens. */

import { memberCall } from "./session";

export interface Token {
  prefix: string;
  created_at: string;
}

export async function listTokens(): Promise<Token[]> {
  return (await memberCall("GET", "tokens/")).json() as Promise<Token[]>;
}

/** The only time that the whole token can be read. */
export async function createToken(): Promise<string> {
  return ((await (await memberCall("POST", "tokens/")).json()) as { token: string }).token;
}

export async function revokeToken(prefix: string): Promise<void> {
  await memberCall("DELETE", `tokens/${prefix}/`);
}
