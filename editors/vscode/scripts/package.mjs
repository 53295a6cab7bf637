// Builds a .vsix with the server inside, for this machine unless told otherwise:
//   npm run package [-- --platform win32-x64 --server path/to/combat-ls.exe --out FILE]
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { parseArgs } from "node:util";

import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const extension = path.resolve(import.meta.dirname, "..");
const repository = path.resolve(extension, "../..");
const host = `${process.platform}-${process.arch}`;

const { values: options } = parseArgs({
  options: {
    platform: { type: "string", default: host },
    server: { type: "string" },
    out: { type: "string", default: "combat-ls.vsix" },
  },
});
const serverName = options.platform.startsWith("win32") ? "combat-ls.exe" : "combat-ls";

function buildServer() {
  if (options.platform !== host) {
    console.error(
      `error: name a server for ${options.platform} with --server, or use scripts/release`,
    );
    process.exit(2);
  }
  execFileSync("cargo", ["build", "--release", "--locked"], { cwd: repository, stdio: "inherit" });
  return path.resolve(repository, process.env.CARGO_TARGET_DIR ?? "target", "release", serverName);
}

const server = options.server ?? buildServer();
// A fresh folder, so that nothing of another platform's build can slip in.
const stage = fs.mkdtempSync(path.join(tmpdir(), "combat-ls-vsix-"));
try {
  const files = ["README.md", "languages", "syntaxes", "webview/report.js", "webview/report.css"];
  for (const name of files) {
    fs.cpSync(path.join(extension, name), path.join(stage, name), { recursive: true });
  }
  const manifest = JSON.parse(fs.readFileSync(path.join(extension, "package.json"), "utf8"));
  manifest.files = [...files, "LICENSE.txt", "out", "server"];
  fs.writeFileSync(path.join(stage, "package.json"), JSON.stringify(manifest, null, 2));

  const licences = ["LICENSE-MIT", "LICENSE-APACHE"].map((name) =>
    fs.readFileSync(path.join(repository, name), "utf8"),
  );
  fs.writeFileSync(path.join(stage, "LICENSE.txt"), licences.join("\n"));
  fs.cpSync(server, path.join(stage, "server", serverName), { dereference: true });

  await build({
    entryPoints: [path.join(extension, "src/extension.ts")],
    outfile: path.join(stage, "out/extension.js"),
    bundle: true,
    minify: true,
    platform: "node",
    target: "node20",
    external: ["vscode"],
  });
  await createVSIX({
    cwd: stage,
    packagePath: path.resolve(options.out),
    target: options.platform,
    dependencies: false,
    allowMissingRepository: true,
  });
} finally {
  fs.rmSync(stage, { recursive: true, force: true });
}
