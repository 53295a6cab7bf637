// Runs the server as on a busy computer: a picked action waits for the signal SIGUSR2. The rest is quick.
// What happens is written to the file `log`, a line each: "listed", or "holding" and this process.
import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";

const [log, server, ...args] = process.argv.slice(2);
const child = spawn(server, args, { stdio: ["pipe", "pipe", "inherit"] });
child.on("exit", (code) => process.exit(code ?? 1));
process.stdin.pipe(child.stdin);
process.stdin.on("data", (chunk) => {
  if (chunk.includes('"textDocument/codeAction"')) appendFileSync(log, "listed\n");
});

const resolvedAction = /"result":\{.*"kind":"refactor"/;

function pass(message) {
  if (resolvedAction.test(message.toString())) {
    process.once("SIGUSR2", () => process.stdout.write(message));
    return appendFileSync(log, `holding ${process.pid}\n`);
  }
  process.stdout.write(message);
}

let unread = Buffer.alloc(0);
child.stdout.on("data", (chunk) => {
  unread = Buffer.concat([unread, chunk]);
  for (;;) {
    const header = /^Content-Length: (\d+)\r\n\r\n/.exec(unread.toString("latin1", 0, 40));
    if (!header) return;
    const end = header[0].length + Number(header[1]);
    if (unread.length < end) return;
    pass(unread.subarray(0, end));
    unread = unread.subarray(end);
  }
});
