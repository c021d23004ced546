// A real nginx, for the tests of the pages behind a proxy.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";

/** A test that needs it is skipped if this is undefined. `./plesio test` says so, and fails in CI. */
export const NGINX = [...(process.env.PATH ?? "").split(delimiter), "/usr/sbin"]
  .map((folder) => join(folder, "nginx"))
  .find((file) => existsSync(file));

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** The proxy configuration that docs/operating.md recommends. */
const location = ([path, target]: [string, string]) => `
    location ${path} {
      proxy_pass ${target}/;
      proxy_http_version 1.1;
      proxy_set_header Host $http_host;
      proxy_set_header Upgrade $http_upgrade;
      proxy_set_header Connection $http_connection;
      proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
    }`;

const configuration = (port: number, targets: Record<string, string>) => `
daemon off;
master_process off;
pid nginx.pid;
error_log stderr notice;
events {}
http {
  access_log off;
  ${["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((use) => `${use}_temp_path ${use};`).join(" ")}
  server {
    listen 127.0.0.1:${port};
    location / { return 404; }
    ${Object.entries(targets).map(location).join("")}
  }
}`;

/**
 * Serves each target under a path, and nothing else.
 * @param targets such as `{ "/game/": "http://127.0.0.1:7777" }`
 */
export async function startNginx(targets: Record<string, string>) {
  if (NGINX === undefined) throw new Error("there is no nginx (on Debian: apt install nginx)");
  const folder = mkdtempSync(join(tmpdir(), "plesio-nginx-"));
  const port = await freePort();
  writeFileSync(join(folder, "nginx.conf"), configuration(port, targets));
  const child = spawn(NGINX, ["-p", folder, "-c", "nginx.conf", "-e", "stderr"], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  const exited = once(child, "exit").then(() => rmSync(folder, { recursive: true, force: true }));
  const said: string[] = [];
  await new Promise<void>((resolve, reject) => {
    createInterface(child.stderr)
      .on("line", (line) => {
        said.push(line);
        // It says this once it has its port.
        if (line.includes("event method")) resolve();
      })
      .on("close", () => reject(new Error(`nginx ended before it was ready:\n${said.join("\n")}`)));
  });
  return {
    /** Without a slash at its end. */
    url: `http://127.0.0.1:${port}`,
    async end() {
      child.kill();
      await exited;
    },
  };
}
