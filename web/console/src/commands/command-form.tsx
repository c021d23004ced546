import { useState } from "preact/hooks";
import type { Command, Field, Outcome } from "../api/responses.js";
import { causeOf, mayHaveTakenEffect, post } from "../api/request.js";
import { refreshAll } from "../api/use-poll.js";
import { dateAndTime } from "../format.js";
import { submitting, ErrorMessage, Value } from "../widgets.js";
import { pendingCommands, type PendingCommand } from "./pending-commands.js";
import { bodyOf, takesJson } from "./command-body.js";
import { CommandOutcome } from "./command-outcome.js";

// crypto.randomUUID is missing on a page that came over plain HTTP.
const newKey = () => `console-${(crypto.getRandomValues(new BigUint64Array(1))[0] ?? 0n).toString(36)}`;

interface State {
  key: string;
  values: Record<string, string>;
  /** An earlier request with this key, whose outcome is unknown. */
  unresolved?: PendingCommand;
  waiting?: boolean;
  error?: string;
  /** While it is shown nothing can be sent, so a second click or Enter does nothing. */
  outcome?: Outcome;
}

const resuming = (unresolved: PendingCommand | undefined): State =>
  unresolved ? { key: unresolved.key, values: unresolved.values, unresolved } : { key: newKey(), values: {} };

/** A form made from a command's fields. It keeps them and its key until there is an outcome, also across a reload. */
export function CommandForm({ command, recent }: { command: Command; recent: Outcome[] }) {
  const ownPending = () => pendingCommands.all().filter((attempt) => attempt.command === command.name);
  const [state, setState] = useState(() => resuming(ownPending()[0]));
  const { values, unresolved, waiting, outcome } = state;
  const typed = (field: Field) => (Object.hasOwn(values, field.name) ? values[field.name] : undefined) ?? "";
  const edit = (change: Partial<State>) => setState({ ...state, ...change, error: undefined, outcome: undefined });

  const send = async () => {
    if (waiting || outcome) return;
    let attempt: PendingCommand;
    let earlier: PendingCommand | undefined;
    try {
      const body = bodyOf(command.fields, typed);
      // Another tab may have sent the same.
      earlier = unresolved ?? ownPending().find((other) => other.body === body);
      attempt = earlier ?? { command: command.name, key: state.key, values, body, sentMs: Date.now() };
      attempt = { ...attempt, values, body };
      pendingCommands.keep(attempt);
    } catch (error) {
      setState({ ...state, error: causeOf(error) });
      return;
    }
    const { key, body } = attempt;
    setState({ key, values, unresolved: earlier, waiting: true });
    try {
      const outcome = await post<Outcome>(`commands/${command.name}`, body, { "Idempotency-Key": key });
      pendingCommands.forget(key);
      setState({ key: newKey(), values: outcome.accepted ? {} : values, outcome });
    } catch (error) {
      // That this request was rejected says nothing about an earlier one.
      const unresolved = mayHaveTakenEffect(error) ? attempt : earlier;
      if (unresolved) pendingCommands.keep(unresolved);
      else pendingCommands.forget(key);
      setState({ key, values, unresolved, error: causeOf(error) });
    }
    refreshAll();
  };
  const discard = () => {
    pendingCommands.forget(state.key);
    setState(resuming(ownPending()[0]));
  };

  return (
    <form class="stack" autocomplete="off" onSubmit={submitting(() => void send())}>
      {command.fields.map((field) => (
        <label key={field.name}>
          <span>
            {field.name} <span class="faint">{field.repeated ? `list of ${field.type}` : field.type}</span>
          </span>
          <FieldInput
            field={field}
            value={typed(field)}
            locked={waiting}
            type={(text) => edit({ values: { ...values, [field.name]: text } })}
          />
        </label>
      ))}
      <label>
        <span>
          Idempotency key <span class="faint">takes effect once</span>
        </span>
        <input
          value={state.key}
          readOnly={waiting === true || unresolved !== undefined}
          onInput={(event) => edit({ key: event.currentTarget.value })}
          pattern="[ -~]{1,128}"
          required
        />
      </label>
      <button class="primary" disabled={waiting === true || outcome !== undefined}>
        Send
      </button>
      <ErrorMessage cause={state.error} />
      <output>
        {waiting && <span class="faint">Sent. Waiting for the outcome…</span>}
        {outcome && <CommandOutcome outcome={outcome} />}
      </output>
      {outcome && (
        <button type="button" onClick={() => edit({})}>
          New command
        </button>
      )}
      {unresolved && !waiting && (
        <UnknownOutcome
          attempt={unresolved}
          known={recent.find(({ key }) => key === unresolved.key)}
          discard={discard}
        />
      )}
    </form>
  );
}

function UnknownOutcome({
  attempt,
  known,
  discard,
}: {
  attempt: PendingCommand;
  known?: Outcome;
  discard: () => void;
}) {
  const command = `The command of ${dateAndTime(attempt.sentMs)}`;
  return (
    <div class="caution stack" role="alert">
      {known ? (
        <>
          <p>
            {command} has gone through: <CommandOutcome outcome={known} />
          </p>
          <Value of={known.body} />
        </>
      ) : (
        <p>{command} may have gone through. Send it again to find out: under this key it takes effect only once.</p>
      )}
      <button type="button" onClick={discard}>
        {known ? "New command" : "Discard it"}
      </button>
    </div>
  );
}

function FieldInput(props: { field: Field; value: string; locked?: boolean; type: (text: string) => void }) {
  const { field, value, locked } = props;
  const onInput = (event: { currentTarget: { value: string } }) => props.type(event.currentTarget.value);
  if (takesJson(field)) {
    const placeholder = field.repeated ? "[JSON]" : "{JSON}";
    return <textarea rows={2} readOnly={locked} {...{ value, onInput, placeholder }} />;
  }
  const choices = field.type === "bool" ? ["true", "false"] : field.values;
  if (choices.length === 0) {
    const placeholder = field.type === "bytes" ? "Base64" : undefined;
    return <input readOnly={locked} {...{ value, onInput, placeholder }} />;
  }
  return (
    <select disabled={locked} {...{ value, onInput }}>
      {["", ...choices].map((choice) => (
        <option key={choice}>{choice}</option>
      ))}
    </select>
  );
}
