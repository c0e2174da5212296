// Lists of what is allowed, each row with Revoke.

import type { Permission, PermissionListResult } from "../../base/wire.gen";
import { callerOf } from "../shared/cards";
import { onState } from "../shared/connection";
import { call, undoable } from "../shared/daemon";
import { make, timeOf } from "../shared/dom";
import { List } from "../shared/list";

function subjectOf({ kind, key = "", site = "" }: Permission): string {
  const place = site === "*" ? "every site" : site;
  if (kind === "agent") return `${callerOf(key)}, on ${place}`;
  return kind === "key" ? key : place.replace(/^every/, "Every");
}

function termOf({ kind, session, browser, tabId, isDenial, expires }: Permission): string {
  const until = expires ? `until ${timeOf(expires)}` : "";
  if (kind === "setting") return "A setting, which config.toml changes";
  if (kind === "watch") return `In the browser ${browser}`;
  if (kind === "key") return expires ? `Works ${until}` : "Does not expire";
  if (isDenial) return "You said no, and it cannot ask again";
  if (tabId) return `Allowed once, in one tab, ${until}`;
  return expires ? `For the session ${session}, ${until}` : "Always";
}

export function showAllowed(id: string, kinds: Permission["kind"][], empty: string): List<Permission> {
  const list: List<Permission> = new List(id, {
    empty,
    keyOf: (permission) => permission.id,
    fetch: async () =>
      (await call<PermissionListResult>("permission.list")).permissions.filter(({ kind }) => kinds.includes(kind)),
    row(permission) {
      const { id, kind, text, isDenial } = permission;
      const subject = subjectOf(permission);
      const revoke = list.remover(permission, {
        ...(isDenial ? { verb: "Clear", done: "Cleared" } : { verb: "Revoke", done: "Revoked" }),
        what: `${text} (${subject})`,
        remove: () => undoable("permission.revoke", { id }),
      });
      const about = make(
        "div",
        {},
        make("strong", {}, subject),
        make("p", {}, isDenial ? `May not: ${text}` : text),
        make("small", {}, termOf(permission)),
      );
      return make("li", {}, about, ...(kind === "setting" ? [] : [revoke]));
    },
  });
  onState((state) => list.follow(state));
  return list;
}
