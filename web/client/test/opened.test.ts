import { expect, test } from "vitest";
import { admit } from "./fake-server.js";
import { Rig } from "./rig.js";

test("an opened inventory is told once for each change, and when it closes", () => {
  const rig = new Rig();
  admit(rig);
  const heard: (bigint | undefined)[] = [];
  rig.client.on("opened", (opened) => heard.push(opened?.holdings.stacks.get("gold")));
  const deliver = (entity: bigint, count: bigint): void => {
    const value = { entity, holdings: { stacks: [{ name: "gold", count }] } };
    rig.end.receive({ notices: [{ kind: { case: "opened", value } }] });
    rig.frame();
  };

  deliver(0n, 0n);
  deliver(7n, 40n);
  deliver(7n, 40n);
  deliver(7n, 25n);
  expect(rig.client.opened?.entity).toBe(7n);
  deliver(0n, 0n);

  expect(heard).toEqual([40n, 25n, undefined]);
  expect(rig.client.opened).toBeUndefined();
});
