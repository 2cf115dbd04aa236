/** A member's vault on the server. */

import { callAs, type Member } from "../account/member";
import { ApiError } from "../api/http";
import type { Records } from "../library/records";
import { fromBase64, toBase64 } from "./base64";
import { openVault, sealVault } from "./format";

export interface Version {
  version: number;
  savedAt: Date;
}

export class RemoteVault {
  /** The newest version that this page has seen, and its records unless they could not be read. */
  private seen: { tag: string; records?: Records } | null = null;

  constructor(private readonly member: Member) {}

  /** The records that the server holds. Throws `Unreadable` if they cannot be decrypted. */
  async pull(): Promise<Records> {
    const known = this.seen;
    let response: Response;
    try {
      response = await this.call("GET", "vault/", { headers: known?.records ? { "If-None-Match": known.tag } : {} });
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 404)) throw error;
      this.seen = null;
      return new Map();
    }
    if (response.status === 304 && known?.records) return known.records;
    this.seen = { tag: response.headers.get("ETag") ?? "" };
    return (this.seen.records = await this.open(response));
  }

  /** Writes the next version. False if another device has written since the last pull. */
  async push(records: Records): Promise<boolean> {
    const json = { blob: toBase64(await sealVault(this.member.key, records)) };
    const headers: Record<string, string> = this.seen ? { "If-Match": this.seen.tag } : { "If-None-Match": "*" };
    try {
      const response = await this.call("PUT", "vault/", { json, headers });
      this.seen = { tag: response.headers.get("ETag") ?? "", records };
      return true;
    } catch (error) {
      if (error instanceof ApiError && error.status === 412) return false;
      throw error;
    }
  }

  /** Newest first. */
  async versions(): Promise<Version[]> {
    const rows = (await (await this.call("GET", "vault/versions/")).json()) as { version: number; saved_at: string }[];
    return rows.map((row) => ({ version: row.version, savedAt: new Date(row.saved_at) }));
  }

  async read(version: number): Promise<Records> {
    return this.open(await this.call("GET", `vault/versions/${version}/`));
  }

  private async open(response: Response): Promise<Records> {
    const { blob } = (await response.json()) as { blob: string };
    return openVault(this.member.key, fromBase64(blob));
  }

  private call(method: string, path: string, options?: Parameters<typeof callAs>[3]): Promise<Response> {
    return callAs(this.member.account.id, method, path, options);
  }
}
