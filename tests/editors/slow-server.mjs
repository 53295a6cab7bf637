// Runs the server as on a busy computer: a picked action takes some seconds. The rest is quick.
import { spawn } from "node:child_process";

const [server, ...args] = process.argv.slice(2);
const child = spawn(server, args, { stdio: ["pipe", "pipe", "inherit"] });
child.on("exit", (code) => process.exit(code ?? 1));
process.stdin.pipe(child.stdin);

const resolvedAction = /"result":\{.*"kind":"refactor"/;

let unread = Buffer.alloc(0);
child.stdout.on("data", (chunk) => {
  unread = Buffer.concat([unread, chunk]);
  for (;;) {
    const header = /^Content-Length: (\d+)\r\n\r\n/.exec(unread.toString("latin1", 0, 40));
    if (!header) return;
    const end = header[0].length + Number(header[1]);
    if (unread.length < end) return;
    const message = unread.subarray(0, end);
    unread = unread.subarray(end);
    if (resolvedAction.test(message.toString()))
      setTimeout(() => process.stdout.write(message), 8000);
    else process.stdout.write(message);
  }
});
