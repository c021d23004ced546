import { useState } from "preact/hooks";
import type { Command, Commands, Field, Outcome } from "../api/answers.js";
import { causeOf, post } from "../api/request.js";
import { refreshAll, usePoll } from "../api/use-poll.js";
import { dateAndTime, shortName } from "../format.js";
import { Badge, Card, Empty, submitting, Table, Trouble, Value } from "../widgets.js";
import { bodyOf, takesJson } from "./command-body.js";

/** The game's own commands: a form made from each one's fields, and the last outcomes. */
export function CommandsPage() {
  const { data, error } = usePoll<Commands>("commands", 5000);
  const [chosen, choose] = useState<string>();
  const command = data?.commands.find(({ name }) => name === chosen) ?? data?.commands[0];
  return (
    <div class="split">
      <Card title="Give a command">
        <Trouble cause={error} />
        {data && !command && <Empty>This game declares no commands.</Empty>}
        {command && (
          <>
            <select aria-label="Command" value={command.name} onChange={(event) => choose(event.currentTarget.value)}>
              {data?.commands.map(({ name }) => (
                <option key={name}>{name}</option>
              ))}
            </select>
            <CommandForm key={command.name} command={command} />
          </>
        )}
      </Card>
      <Card title="Recent outcomes">
        {data?.recent.length === 0 && <Empty>No command has been given.</Empty>}
        {!!data?.recent.length && (
          <Table heads={["Time", "Command", "Outcome", "Key and caller"]}>
            {data.recent.map((outcome) => (
              <tr key={outcome.key}>
                <td>{dateAndTime(outcome.time_ms)}</td>
                <td class="prose">
                  <div>
                    <b>{shortName(outcome.command)}</b>
                  </div>
                  <Value of={outcome.body} />
                </td>
                <td class="prose">
                  <Ruling outcome={outcome} />
                </td>
                <td class="prose faint">
                  <code>{outcome.key}</code>
                  <div>{outcome.source}</div>
                </td>
              </tr>
            ))}
          </Table>
        )}
      </Card>
    </div>
  );
}

const Ruling = ({ outcome }: { outcome: Outcome }) => (
  <>
    <Badge word={outcome.accepted ? "accepted" : "refused"} /> <bdi>{outcome.reason}</bdi>
    {outcome.reply !== null && <Value of={outcome.reply} />}
    {outcome.repeated && " This key was used before, so nothing was done again."}
  </>
);

// crypto.randomUUID is missing on a page that came over plain HTTP.
const newKey = () => `console-${(crypto.getRandomValues(new BigUint64Array(1))[0] ?? 0n).toString(36)}`;

/** Apart from the form's own input, and from the properties that a form's inputs would hide. */
const inputName = (field: Field) => `field:${field.name}`;

function CommandForm({ command }: { command: Command }) {
  const [key, setKey] = useState(newKey);
  const [state, setState] = useState<{ waiting?: boolean; error?: string; outcome?: Outcome }>({});

  const give = async (typed: (name: string) => string, form: HTMLFormElement) => {
    setState({ waiting: true });
    try {
      const body = bodyOf(command.fields, (field) => typed(inputName(field)));
      const outcome = await post<Outcome>(`commands/${command.name}`, body, { "Idempotency-Key": key });
      if (outcome.accepted) form.reset();
      // Only an outcome uses the key up. After an error the same key makes it safe to send again.
      setKey(newKey());
      setState({ outcome });
    } catch (error) {
      setState({ error: causeOf(error) });
    }
    refreshAll();
  };
  return (
    <form class="stack" autocomplete="off" onSubmit={submitting((typed, form) => void give(typed, form))}>
      {command.fields.map((field) => (
        <label key={field.name}>
          <span>
            {field.name} <span class="faint">{field.repeated ? `list of ${field.type}` : field.type}</span>
          </span>
          <FieldInput field={field} />
        </label>
      ))}
      <label>
        <span>
          Idempotency key <span class="faint">takes effect once</span>
        </span>
        <input value={key} onInput={(event) => setKey(event.currentTarget.value)} pattern="[ -~]{1,128}" required />
      </label>
      <button class="primary" disabled={state.waiting}>
        Send
      </button>
      <Trouble cause={state.error} />
      <output>{state.outcome && <Ruling outcome={state.outcome} />}</output>
    </form>
  );
}

function FieldInput({ field }: { field: Field }) {
  const name = inputName(field);
  if (takesJson(field)) return <textarea name={name} rows={2} placeholder={field.repeated ? "[JSON]" : "{JSON}"} />;
  const choices = field.type === "bool" ? ["true", "false"] : field.values;
  if (choices.length === 0) return <input name={name} placeholder={field.type === "bytes" ? "Base64" : undefined} />;
  return (
    <select name={name}>
      {["", ...choices].map((choice) => (
        <option key={choice}>{choice}</option>
      ))}
    </select>
  );
}
