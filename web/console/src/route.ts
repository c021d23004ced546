import { useEffect, useState } from "preact/hooks";

/** What the address after `#` names: a page, and perhaps a player or an entity on it. */
export interface Route {
  page: "overview" | "players" | "bans" | "commands" | "data";
  id?: string;
}

export const linkTo = (page: Route["page"], id?: string): string => `#/${page}${id ? `/${id}` : ""}`;

function current(): Route {
  const [, page, id] = /^#\/(\w+)(?:\/(\d+))?$/.exec(location.hash) ?? [];
  return {
    page: page === "players" || page === "bans" || page === "commands" || page === "data" ? page : "overview",
    id,
  };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(current);
  useEffect(() => {
    const follow = () => setRoute(current());
    follow();
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}
