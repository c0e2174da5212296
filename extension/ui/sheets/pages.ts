// The settings of the API that web pages get: its features, and what each site has been granted or denied.

import "./sheet";
import type { WebSettingsResult } from "../../base/wire.gen";
import { onState } from "../shared/connection";
import { call } from "../shared/daemon";
import { element, onSubmit, reporting } from "../shared/dom";
import { showAllowed } from "./allowed";

const FEATURES = ["browserInteraction", "screenshots"] as const;

const grants = showAllowed("grants", ["page"], "No site has been granted or denied anything.");

function showFeatures(settings: WebSettingsResult | undefined): void {
  for (const feature of FEATURES)
    Object.assign(element(feature), { checked: settings?.[feature], indeterminate: !settings, disabled: !settings });
}

function settle(change = {}): void {
  void reporting(call<WebSettingsResult>("web.settings", change).then(showFeatures));
}

for (const feature of FEATURES) element(feature).onchange = () => settle({ [feature]: element(feature).checked });
onSubmit("adding", async (form) => {
  const host = element("host").value.trim();
  await call("grant.set", { origin: element("site").value, scopes: host ? ["api", `fetch=${host}`] : ["api"] });
  form.reset();
  await grants.load();
});
onState(({ connected }, hasJoined) => (hasJoined ? settle() : connected || showFeatures(undefined)));
document.addEventListener("visibilitychange", () => document.hidden || element("screenshots").disabled || settle());
