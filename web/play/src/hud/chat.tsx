import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Game } from "../game/game.js";
import { PartyChatSchema, SaySchema, WhisperSchema } from "../gen/arena/v1/arena_pb.js";
import { isTaken } from "../input/controls.js";
import { Icon } from "./icons.js";

/** The routes allow 256 bytes, of which three are not the text's. */
const MAX_BYTES = 253;

export type Audience = "nearby" | "party" | { readonly id: bigint; readonly name: string };

interface ChatProps {
  game: Game;
  party: string;
  /** On a narrow screen, it has its field only then. */
  isOpen: boolean;
  audience: Audience;
  setAudience: (audience: Audience) => void;
}

export function Chat({ game: { client, journal }, party, isOpen, audience: chosen, setAudience }: ChatProps) {
  const field = useRef<HTMLInputElement>(null);
  const log = useRef<HTMLDivElement>(null);
  const isFollowing = useRef(true);
  const audience = chosen === "party" && !party ? "nearby" : chosen;

  useEffect(() => {
    const press = (event: KeyboardEvent) => {
      if (event.key === "Escape") field.current?.blur();
      if (event.key !== "Enter" || isTaken(event)) return;
      event.preventDefault();
      field.current?.focus();
    };
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, []);
  useLayoutEffect(() => {
    if (isOpen) field.current?.focus();
  }, [isOpen]);
  useLayoutEffect(() => {
    if (isFollowing.current) log.current?.scrollTo(0, log.current.scrollHeight);
  }, [journal.lines, isOpen]);

  const send = (input: HTMLInputElement) => {
    const text = input.value.trim();
    const bytes = new TextEncoder().encode(text).length;
    if (bytes > MAX_BYTES) {
      journal.add("refusal", `A line has at most ${MAX_BYTES} bytes, and this one has ${bytes}.`);
      return;
    }
    input.value = "";
    input.blur();
    if (text === "") return;
    if (audience === "nearby") client.send(SaySchema, { text });
    else if (audience === "party") client.send(PartyChatSchema, { text }, { channel: `party/${party}` });
    else client.send(WhisperSchema, { text }, { to: audience.id });
  };

  return (
    <section class="chat" aria-label="Talk">
      <div
        ref={log}
        role="log"
        onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
          isFollowing.current = scrollHeight - scrollTop - clientHeight < 30;
        }}
      >
        {journal.lines.map(({ id, tone, from, text }) => (
          <p key={id} class={tone}>
            {from !== undefined && <bdi class="from">{from}</bdi>} <bdi>{text}</bdi>
          </p>
        ))}
      </div>
      <form
        class="card"
        onSubmit={(event) => {
          event.preventDefault();
          if (field.current) send(field.current);
        }}
      >
        <button
          type="button"
          class={`audience ${typeof audience === "string" ? audience : "whisper"}`}
          title={party ? "Who hears it" : "Join a party to talk to it"}
          onClick={() => setAudience(audience === "nearby" ? "party" : "nearby")}
        >
          {audience === "nearby" ? "Nearby" : audience === "party" ? "Party" : `To ${audience.name}`}
        </button>
        <input ref={field} aria-label="Message" placeholder="Say something" maxLength={MAX_BYTES} autocomplete="off" />
        <button aria-label="Send">
          <Icon name="send" />
        </button>
      </form>
    </section>
  );
}
