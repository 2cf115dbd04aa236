import { call, type CallOptions } from "../api/http";

export interface Account {
  /** Random, and never reused: browser storage is keyed by it. */
  id: string;
  name: string;
  isStaff: boolean;
  researchConsent: boolean;
}

/** A signed-in account, with the key to its vault. */
export interface Member {
  account: Account;
  key: CryptoKey;
}

/** A call that the server refuses with 401 if the cookie, which all tabs share, is by now somebody else's. */
export function callAs(accountId: string, method: string, path: string, options: CallOptions = {}): Promise<Response> {
  return call(method, path, { ...options, headers: { ...options.headers, "X-Account": accountId } });
}
