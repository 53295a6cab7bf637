// What to tell the user of something that was thrown.

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
