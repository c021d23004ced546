import type { Character } from "../api/responses.js";
import { post } from "../api/request.js";
import { count } from "../format.js";
import { linkTo } from "../route.js";

/** An operator action, such as a kick, with the texts of its confirmation dialog. */
export interface OperatorAction {
  verb: string;
  question: string;
  consequence: string;
  destructive?: boolean;
  /** The text field that it needs, if any. */
  text?: { label: string; maxLength: number };
  /** The word that must be typed to confirm an action that cannot be undone. */
  confirmWord?: string;
  /** Performs the action, and resolves to a description of the result. */
  perform: (text: string) => Promise<string>;
}

const REASON = { label: "Reason, which the player is told", maxLength: 256 };

const send = <T>(route: string, body: object) => post<T>(route, JSON.stringify(body));

export const kick = ({ id, name }: Character): OperatorAction => ({
  verb: "Kick",
  question: `Kick ${name}?`,
  consequence: "The login ends at once. The player may log in again.",
  destructive: true,
  text: REASON,
  async perform(reason) {
    const { kicked } = await send<{ kicked: boolean }>("kick", { player: id, reason });
    return kicked ? `Kicked ${name}.` : `${name} was not logged in.`;
  },
});

export const ban = (account: string): OperatorAction => ({
  verb: "Ban",
  question: `Ban ${account}?`,
  consequence: "All of the account's characters are kicked, and none can log in until the ban is lifted.",
  destructive: true,
  text: REASON,
  async perform(reason) {
    await send("ban", { account, reason });
    return `Banned ${account}.`;
  },
});

export const unban = (account: string): OperatorAction => ({
  verb: "Unban",
  question: `Lift the ban of ${account}?`,
  consequence: "The account can log in again.",
  async perform() {
    const { lifted } = await send<{ lifted: boolean }>("unban", { account });
    return lifted ? `Lifted the ban of ${account}.` : `${account} was not banned.`;
  },
});

export const deleteAccount = ({ id, account, ban }: Character): OperatorAction => ({
  verb: "Delete account",
  question: `Delete ${account}?`,
  consequence:
    "This cannot be undone. All of the account's characters are kicked and deleted, with their saves and inventories. " +
    (ban === null ? "Its owner can log in again and start anew, unless you ban it first." : "Its ban stays."),
  destructive: true,
  text: REASON,
  confirmWord: "delete",
  async perform(reason) {
    const { characters } = await send<{ characters: string[] }>("delete-account", { account, reason });
    if (location.hash === linkTo("players", id)) location.replace(linkTo("players"));
    if (characters.length === 0) return `${account} had been deleted already.`;
    return `Deleted ${account} with ${count(characters.length, "character")}.`;
  },
});

export const announce = (): OperatorAction => ({
  verb: "Announce",
  question: "Announce to everyone",
  consequence: "Every client that is connected gets this, in every world.",
  text: { label: "Text", maxLength: 1000 },
  async perform(text) {
    const { clients, silent } = await send<{ clients: number; silent: string[] }>("announce", { text });
    return `Announced to ${count(clients, "client")}.${silent.length > 0 ? ` No answer from ${silent.join(", ")}.` : ""}`;
  },
});

export const drain = (node: string, servesConsole: boolean): OperatorAction => ({
  verb: "Drain",
  question: `Drain ${node}?`,
  consequence:
    "It hands its zones and clients to the other nodes, and exits." +
    (servesConsole ? " This console is served by that node, so you will have to open another's." : ""),
  destructive: true,
  async perform() {
    await send("drain", { node });
    return `${node} is draining.`;
  },
});
