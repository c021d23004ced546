import type { ComponentChildren } from "preact";
import type { Json } from "./api/responses.js";
import { nodeColour } from "./cluster/colours.js";

interface Parent {
  children?: ComponentChildren;
}

export function Card(props: Parent & { title: string; tools?: ComponentChildren; class?: string }) {
  return (
    <section class={`card ${props.class ?? ""}`} aria-label={props.title}>
      <header>
        <h2>{props.title}</h2>
        {props.tools}
      </header>
      {props.children}
    </section>
  );
}

const TONES: Record<string, string> = {
  up: "good",
  online: "good",
  accepted: "good",
  starting: "wary",
  draining: "wary",
  lingering: "wary",
  pending: "wary",
  unknown: "wary",
  silent: "bad",
  banned: "bad",
  refused: "bad",
};

export const Badge = ({ word }: { word: string }) => <span class={`badge ${TONES[word] ?? ""}`}>{word}</span>;

export const Swatch = ({ colour }: { colour: string }) => <i class="swatch" style={{ background: colour }} />;

export const NodeName = ({ address }: { address: string }) => (
  <span class="node-name">
    <Swatch colour={nodeColour(address)} />
    {address}
  </span>
);

export const Empty = ({ children }: Parent) => <p class="empty">{children}</p>;

export const ErrorMessage = ({ cause }: { cause: string | undefined }) =>
  cause === undefined ? null : (
    <p class="error" role="alert">
      {cause}
    </p>
  );

export const Facts = ({ children }: Parent) => <dl class="facts">{children}</dl>;

export const Fact = ({ name, children }: Parent & { name: string }) => (
  <>
    <dt>{name}</dt>
    <dd>{children}</dd>
  </>
);

export function Chips({ of }: { of: ComponentChildren[] }) {
  if (of.length === 0) return <span class="faint">none</span>;
  return (
    <ul class="chips">
      {of.map((chip, index) => (
        <li key={index}>{chip}</li>
      ))}
    </ul>
  );
}

/** A game's message, or a part of one, on one line. */
export function Value({ of }: { of: Json }) {
  if (typeof of !== "object" || of === null) return <bdi class={typeof of}>{of === "" ? '""' : String(of)}</bdi>;
  if (Array.isArray(of))
    return (
      <Chips
        of={of.map((item, index) => (
          <Value key={index} of={item} />
        ))}
      />
    );
  return (
    <span class="message">
      {Object.entries(of).map(([key, value]) => (
        <span key={key}>
          <span class="faint">{key}</span> <Value of={value} />
        </span>
      ))}
    </span>
  );
}

/** Scrolls by itself where it is too wide or too long. */
export function Table({ heads, children }: Parent & { heads: string[] }) {
  return (
    <div class="table">
      <table>
        <thead>
          <tr>
            {heads.map((head) => (
              <th key={head}>{head}</th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}

/** The buttons for cursor-based pagination. */
export function Pager(props: { starts: string[]; next?: string; turn: (starts: string[]) => void; words: string[] }) {
  const { starts, next, turn, words } = props;
  if (starts.length === 0 && next === undefined) return null;
  return (
    <span class="tools">
      <button disabled={starts.length === 0} onClick={() => turn(starts.slice(0, -1))}>
        {words[0]}
      </button>
      <button disabled={next === undefined} onClick={() => turn([...starts, next ?? ""])}>
        {words[1]}
      </button>
    </span>
  );
}

/** A submit handler that passes on the form's fields. The content security policy forbids real form submissions. */
export const submitting =
  (take: (field: (name: string) => string) => void) =>
  (event: Event): void => {
    event.preventDefault();
    const fields = new FormData(event.currentTarget as HTMLFormElement);
    take((name) => {
      const value = fields.get(name);
      return typeof value === "string" ? value : "";
    });
  };
