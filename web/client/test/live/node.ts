import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const LAUNCHER = fileURLToPath(new URL("../../../../plesio", import.meta.url));

const SETTINGS = [
  "game=arena",
  "world.size=512",
  "world.free-spawn=true",
  "sync.challenge-interval=1s",
  "game-settings.fizzle-chance=0",
  "gateway.port=0",
  "admin.port=0",
  "cluster.port=0",
  // A busy machine must not look like a failed node.
  "cluster.allowed-pause=30s",
];

export interface NodeAddresses {
  play_url: string;
  admin_url: string;
  cluster_address: string;
}

/** Runs `./plesio server` on free ports. As a child it ends with this process, however that ends. */
export async function startNode(data: string, ...settings: string[]) {
  const child = spawn(LAUNCHER, ["server", "--json", "--child", `--scratch=${data}`], {
    env: { ...process.env, JAVA_OPTS: "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC" },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  child.stdin.write(`${JSON.stringify([...SETTINGS, `store.data=${data}`, ...settings])}\n`);
  for await (const line of createInterface(child.stdout)) {
    return {
      addresses: JSON.parse(line) as NodeAddresses,
      pid: child.pid,
      /** Stops it gracefully, as Ctrl-C would. */
      async leave() {
        child.stdin.write("leave\n");
        await exited;
      },
      /** Makes it hang, with its sockets open. */
      freeze() {
        child.kill("SIGSTOP");
      },
      /** Crashes it, as `kill -9` would. */
      async kill() {
        child.kill("SIGKILL");
        await exited;
      },
      /** Ends it at once, and removes the store. */
      async end() {
        child.stdin.end();
        await exited;
      },
    };
  }
  throw new Error("the node ended before it was ready");
}
