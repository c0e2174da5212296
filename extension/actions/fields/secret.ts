// Typing a stored secret. The daemon gives its value only for a frame of its own site.

import { refusal } from "../../base/failure";
import type { PageOperation } from "../../tab/page-operation";
import { insertion } from "../keyboard";
import type { Located } from "../locate";
import type { Entry } from "./typing";

/** From here on the field counts as secret, whatever it is called. */
export async function secretEntry(op: PageOperation, found: Located, name: string): Promise<Entry> {
  const { frame, ref, mention } = found;
  const field = await op.ask(frame, "fitForSecret", ref);
  if (!field)
    throw refusal(
      "not_actionable",
      `${mention} is no field of one line, so no secret is typed there.`,
      "Name the field that asks for it.",
    );
  const text = await op.secretFor(name, field.origin);
  await op.ask(frame, "concealField", ref);
  op.tab.sawSecrets(frame.site, [text]);
  found.isSecret = true;
  // A code's boxes take a character each.
  const keys = field.isInBoxes ? [...text].map((key) => ({ key, code: "", keyCode: 0, text: key })) : insertion(text);
  return { text, keys, caret: "all", isStored: true };
}
