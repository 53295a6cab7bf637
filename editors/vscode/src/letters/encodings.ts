// Encodings go by VS Code's names here, such as `windows1250`. The server takes web labels.

import { isAscii } from "node:buffer";
import * as vscode from "vscode";

export const utf8 = "utf8";

/** The one encoding that saves all 256 bytes as it read them, whatever letters they stand for. */
export const byteKeeping = "iso88591";

/** Those of the games' languages. */
export const codePages = ["windows1252", "windows1250", "windows1251"];

/** What VS Code shows for a byte that it could not read. Saving then loses that byte. */
export const lostLetter = "\ufffd";

export const nonAsciiRun = /[^\0-\x7f]+/g;

export function fromLabel(label: string): string | undefined {
  try {
    return new TextDecoder(label).encoding.replace(/[-_]/g, "").replace("ibm866", "cp866");
  } catch {
    return undefined;
  }
}

export function toLabel(encoding: string): string | undefined {
  const label = encoding.replace(/^windows/, "windows-").replace(/^cp866$/, "ibm866");
  return fromLabel(label) ? label : undefined;
}

/** VS Code obeys a byte-order mark, whatever the settings say. */
export function hasByteOrderMark(bytes: Buffer): boolean {
  return /^(efbbbf|fffe|feff)/.test(bytes.toString("hex", 0, 3));
}

export async function keepsEveryByte(bytes: Buffer, encoding: string): Promise<boolean> {
  if (isAscii(bytes)) return true;
  try {
    const text = await vscode.workspace.decode(bytes, { encoding });
    return bytes.equals(await vscode.workspace.encode(text, { encoding }));
  } catch {
    // VS Code refuses to decode what looks like no text.
    return false;
  }
}

const lettersByEncoding = new Map<string, Thenable<string>>();

/** The letter that each byte stands for in a code page, from 0 to 255. */
export async function lettersOf(encoding: string): Promise<string> {
  const bytes = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
  // With a 0 among the bytes, VS Code would take them for no text.
  const upperHalf =
    lettersByEncoding.get(encoding) ?? vscode.workspace.decode(bytes.subarray(128), { encoding });
  lettersByEncoding.set(encoding, upperHalf);
  return bytes.toString("latin1", 0, 128) + (await upperHalf);
}

/** `edited` with each misread run of letters put right, or nothing if one of them is gone. */
export function withLettersOf(
  wellRead: string,
  misread: string,
  edited: string,
): string | undefined {
  const wrong = misread.match(nonAsciiRun) ?? [];
  const right = wellRead.match(nonAsciiRun) ?? [];
  let next = 0;
  const text = edited.replace(nonAsciiRun, (run) => {
    if (run !== wrong[next]) return run;
    next += 1;
    return right[next - 1] ?? run;
  });
  return next === wrong.length && next === right.length ? text : undefined;
}
