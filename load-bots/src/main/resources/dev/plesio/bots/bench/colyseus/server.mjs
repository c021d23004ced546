// A zone on Colyseus: node server.mjs tuned|idiomatic SIDE_M
// It checks each move, ticks at 20 Hz, and shows each player those within 50 m. It prints its port, and then the number
// of each player whose move it refuses. It ends when its standard input does.
import { Room, Server } from "@colyseus/core";
import { Encoder, StateView, schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";

const RADIUS_M = 50;
const MAX_SPEED = 5.05;
const ALLOWANCE_M = 0.5;
const TICK_MS = 50;
const TICKS_PER_SCAN = 5;
const MOVE = 0;

// Tuned, the state changes only at a turn, and clients extrapolate. Idiomatic, it has every position on every tick.
const tuned = process.argv[2] === "tuned";
const sideM = Number(process.argv[3]);
const columns = Math.ceil(sideM / RADIUS_M);

const coordinate = () => t.quantized({ min: -10, max: sideM + 10 });
const rate = () => t.quantized({ min: -8, max: 8 });
// The stamp is the low 16 bits of the time of the player's last turn, in milliseconds.
const Figure = schema(
  { x: coordinate(), y: coordinate(), ...(tuned && { vx: rate(), vy: rate() }), stamp: t.uint16() },
  "Figure",
);
const State = schema({ figures: t.map(Figure).view() }, "State");
Encoder.BUFFER_SIZE = 4 << 20;

const clamp = (index) => Math.max(0, Math.min(columns - 1, index));
const cellAt = (metres) => clamp(Math.trunc(metres / RADIUS_M));

class Player {
  view = new StateView();
  inSight = [];
  mark = 0;
  vx = 0;
  vy = 0;
  stamp = 0;
  turnedMs = performance.now();

  constructor(number, x, y) {
    this.number = number;
    this.x = this.startX = x;
    this.y = this.startY = y;
    this.figure = new Figure();
    Object.assign(this.figure, { x, y, stamp: 0 }, tuned && { vx: 0, vy: 0 });
  }

  /** Returns whether the move is legal. */
  turn([x, y, vx, vy, stamp]) {
    const nowMs = performance.now();
    const seconds = Math.min((stamp - this.stamp) & 0xffff, nowMs - this.turnedMs + 1000) / 1000;
    const distanceM = Math.hypot(x - this.startX, y - this.startY);
    if (!(Math.hypot(vx, vy) <= MAX_SPEED && distanceM <= MAX_SPEED * seconds + ALLOWANCE_M)) return false;
    this.startX = x;
    this.startY = y;
    this.vx = vx;
    this.vy = vy;
    this.turnedMs = nowMs;
    this.stamp = this.figure.stamp = stamp;
    if (tuned) {
      this.figure.x = x;
      this.figure.y = y;
      this.figure.vx = vx;
      this.figure.vy = vy;
    }
    return true;
  }

  advance(nowMs) {
    const seconds = (nowMs - this.turnedMs) / 1000;
    this.x = this.startX + this.vx * seconds;
    this.y = this.startY + this.vy * seconds;
    if (!tuned) {
      this.figure.x = this.x;
      this.figure.y = this.y;
    }
  }
}

class Zone extends Room {
  players = [];
  cells = Array.from({ length: columns * columns }, () => []);
  ticks = 0;
  marks = 0;

  onCreate() {
    this.state = new State();
    this.patchRate = TICK_MS;
    this.autoDispose = false;
    this.onMessage(MOVE, ({ userData: player }, move) => {
      if (!player.turn(move)) console.log(String(player.number));
    });
  }

  onJoin(client, { number, x, y }) {
    const player = new Player(number, x, y);
    this.state.figures.set(number.toString(36), player.figure);
    client.userData = player;
    client.view = player.view;
    this.players.push(player);
  }

  // With a timer of its own, a change would wait for the tick and then again for the patch.
  onBeforePatch() {
    const nowMs = performance.now();
    for (const cell of this.cells) cell.length = 0;
    for (const player of this.players) {
      player.advance(nowMs);
      this.cells[cellAt(player.y) * columns + cellAt(player.x)].push(player);
    }
    for (let i = ++this.ticks % TICKS_PER_SCAN; i < this.players.length; i += TICKS_PER_SCAN) {
      this.scan(this.players[i]);
    }
  }

  // Marks on the players tell who has come and who has gone, so no set is built.
  scan(viewer) {
    const seenBefore = ++this.marks;
    const seenNow = ++this.marks;
    for (const other of viewer.inSight) other.mark = seenBefore;
    const inSight = [];
    const column = cellAt(viewer.x);
    const row = cellAt(viewer.y);
    for (let y = clamp(row - 1), lastY = clamp(row + 1); y <= lastY; y++) {
      for (let x = clamp(column - 1), lastX = clamp(column + 1); x <= lastX; x++) {
        for (const other of this.cells[y * columns + x]) {
          const dx = other.x - viewer.x;
          const dy = other.y - viewer.y;
          if (dx * dx + dy * dy > RADIUS_M * RADIUS_M) continue;
          if (other.mark !== seenBefore) viewer.view.add(other.figure);
          other.mark = seenNow;
          inSight.push(other);
        }
      }
    }
    for (const other of viewer.inSight) {
      if (other.mark === seenBefore) viewer.view.remove(other.figure);
    }
    viewer.inSight = inSight;
  }
}

process.stdin.on("end", () => process.exit()).resume();
const transport = new WebSocketTransport({ pingInterval: 0 });
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define("zone", Zone);
await server.listen(0, "127.0.0.1", 4096);
console.log(String(transport.server.address().port));
