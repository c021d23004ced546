import { useState } from "preact/hooks";
import type { Commands } from "../api/responses.js";
import { usePoll } from "../api/use-poll.js";
import { dateAndTime, shortName } from "../format.js";
import { Card, Empty, Table, ErrorMessage, Value } from "../widgets.js";
import { pendingCommands } from "./pending-commands.js";
import { CommandForm } from "./command-form.js";
import { CommandOutcome } from "./command-outcome.js";

/** The game's own commands: a form made from each one's fields, and the last outcomes. */
export function CommandsPage() {
  const { data, error } = usePoll<Commands>("commands", 2500);
  const [chosen, choose] = useState(() => pendingCommands.all()[0]?.command);
  const command = data?.commands.find(({ name }) => name === chosen) ?? data?.commands[0];
  return (
    <div class="split">
      <Card title="Give a command">
        <ErrorMessage cause={error} />
        {data && !command && <Empty>This game declares no commands.</Empty>}
        {data && command && (
          <>
            <select aria-label="Command" value={command.name} onChange={(event) => choose(event.currentTarget.value)}>
              {data.commands.map(({ name }) => (
                <option key={name}>{name}</option>
              ))}
            </select>
            <CommandForm key={command.name} command={command} recent={data.recent} />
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
                  <CommandOutcome outcome={outcome} />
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
