import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Game } from "../game/game.js";
import type { Line, Person } from "../game/chat-log.js";
import { MAX_BYTES, SENDING, type Audience } from "../game/chat-controller.js";
import { isForFocusedElement } from "../input/controls.js";
import { Icon } from "./icons.js";

function ChatLine({ line, whisper }: { line: Line; whisper: (to: Person) => void }) {
  const { tone, from, to, text, deliveryNote, replyTo } = line;
  return (
    <p class={deliveryNote ? `${tone} unconfirmed` : tone}>
      {from !== undefined && <bdi class="from">{from}</bdi>}
      {to !== undefined && (
        <span class="from">
          {" to "}
          <bdi>{to}</bdi>
        </span>
      )}{" "}
      <bdi>{text}</bdi>
      {deliveryNote && <em class={deliveryNote === SENDING ? "" : "failed"}> {deliveryNote}</em>}
      {replyTo && <button onClick={() => whisper(replyTo)}>Reply</button>}
    </p>
  );
}

interface ChatProps {
  game: Game;
  party: string;
  /** On a narrow screen, it has its field only then. */
  isOpen: boolean;
  audience: Audience;
  setAudience: (audience: Audience) => void;
  whisper: (to: Person) => void;
}

export function Chat({ game: { chat, log }, party, isOpen, audience, setAudience, whisper }: ChatProps) {
  const field = useRef<HTMLInputElement>(null);
  const logElement = useRef<HTMLDivElement>(null);
  const isFollowing = useRef(true);

  useEffect(() => {
    const press = (event: KeyboardEvent) => {
      if (event.key === "Escape") field.current?.blur();
      if (event.key !== "Enter" || isForFocusedElement(event)) return;
      event.preventDefault();
      field.current?.focus();
    };
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, []);
  useLayoutEffect(() => {
    if (isOpen) field.current?.focus();
  }, [isOpen, audience]);
  useLayoutEffect(() => {
    if (isFollowing.current) logElement.current?.scrollTo(0, logElement.current.scrollHeight);
  }, [log.lines, isOpen]);

  // A line that cannot be sent stays in the field.
  const send = (input: HTMLInputElement) => {
    const text = input.value.trim();
    if (text !== "" && !chat.send(audience, text)) return;
    input.value = "";
    input.blur();
  };

  return (
    <section class="chat" aria-label="Talk">
      <div
        ref={logElement}
        role="log"
        onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
          isFollowing.current = scrollHeight - scrollTop - clientHeight < 30;
        }}
      >
        {log.lines.map((line) => (
          <ChatLine key={line.id} {...{ line, whisper }} />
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
          onClick={() => setAudience(audience === "nearby" && party ? "party" : "nearby")}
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
