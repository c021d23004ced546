// The probes for Colyseus, on its own client library: node probes.mjs URL
// Each line of input is JSON: {number, x, y} joins, and {number, move} turns. Each line of output is a probe's number
// and one of: entered, closed, lost OTHER, saw OTHER STAMP NANOSECONDS. It ends when its input does.
import { createInterface } from "node:readline";
import { Callbacks, Client } from "@colyseus/sdk";

const MOVE = 0;
const rooms = new Map();
let unsent = "";

// Lines carry their own time, so they can wait for one write.
function tell(...words) {
  if (unsent === "") {
    setTimeout(() => {
      process.stdout.write(unsent);
      unsent = "";
    }, 10);
  }
  unsent += `${words.join(" ")}\n`;
}

async function join(options) {
  const { number } = options;
  const room = await new Client(process.argv[2]).joinOrCreate("zone", options);
  rooms.set(number, room);
  room.reconnection.enabled = false;
  room.onLeave(() => tell(number, "closed"));
  const callbacks = Callbacks.get(room);
  callbacks.onAdd("figures", (figure, key) => {
    const other = Number.parseInt(key, 36);
    const saw = (stamp) => tell(number, "saw", other, stamp ?? 0, process.hrtime.bigint());
    saw(figure.stamp);
    callbacks.listen(figure, "stamp", saw, false);
  });
  callbacks.onRemove("figures", (_, key) => tell(number, "lost", Number.parseInt(key, 36)));
  tell(number, "entered");
}

for await (const line of createInterface({ input: process.stdin })) {
  const order = JSON.parse(line);
  if (order.move) {
    rooms.get(order.number).send(MOVE, order.move);
  } else {
    join(order).catch(() => tell(order.number, "closed"));
  }
}
process.exit();
