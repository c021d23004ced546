import type { Nodes } from "../api/responses.js";
import { timeOfDay } from "../format.js";
import { ErrorMessage } from "../widgets.js";

/** How far what is shown can be trusted. */
export interface Health {
  cluster: Nodes | undefined;
  /** Why the last request for the nodes has failed. */
  error: string | undefined;
  staleSinceMs: number | undefined;
}

export function HealthIndicator({ cluster, error, staleSinceMs }: Health) {
  const game = cluster?.nodes.find((node) => node.address === cluster.answered_by)?.game;
  const [tone, state] =
    error !== undefined
      ? ["bad", "No answer"]
      : staleSinceMs !== undefined
        ? ["wary", "Out of date"]
        : !cluster
          ? ["", "Connecting"]
          : cluster.silent.length > 0
            ? ["wary", "Incomplete"]
            : ["good", "Live"];
  return (
    <span class={`health ${tone}`} role="group" aria-label="Health">
      {state}
      {game && (
        <span class="faint">
          {game.name}, version {game.version}
        </span>
      )}
    </span>
  );
}

export function HealthWarning({ cluster, error, staleSinceMs }: Health) {
  if (error === undefined && staleSinceMs === undefined) {
    const silent = cluster?.silent.join(", ");
    return (
      <ErrorMessage cause={silent ? `no answer from ${silent}, whose zones and players are left out` : undefined} />
    );
  }
  const others = cluster?.nodes.filter((node) => node.address !== cluster.answered_by) ?? [];
  return (
    <p class="error" role="alert">
      {error ?? "an answer is overdue"}.{" "}
      {cluster && `What is shown is out of date${staleSinceMs ? `, as of ${timeOfDay(staleSinceMs)}` : ""}.`}{" "}
      {others.length > 0 && "Other nodes have this console too:"}
      {others.map((node) => (
        <a key={node.address} href={node.admin_url}>
          {node.admin_url}
        </a>
      ))}
    </p>
  );
}
