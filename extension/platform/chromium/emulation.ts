// Each override ends when the debugger detaches.

import { messageOf, refusal } from "../../base/failure";
import type { Emulation } from "../../base/wire.gen";
import type { Connection } from "./cdp";

/** Milliseconds of latency, and bytes a second down and up, as DevTools has them. */
const NETWORKS: Record<string, [number, number, number]> = {
  "slow-3g": [2000, 50_000, 50_000],
  "fast-3g": [562.5, 180_000, 84_375],
  "4g": [165, 1_012_500, 168_750],
};

/** Runs in the page. The browser's own override needs the site to have a permission, which an extension cannot give. */
function standInForPlace(latitude?: number, longitude?: number): void {
  const position = () => ({
    coords: { latitude, longitude, accuracy: 10, altitude: null, altitudeAccuracy: null, heading: null, speed: null },
    timestamp: Date.now(),
  });
  const value = (found: (at: object) => void): number => Number(setTimeout(() => found(position())));
  for (const name of ["getCurrentPosition", "watchPosition"])
    if (latitude === undefined) Reflect.deleteProperty(navigator.geolocation, name);
    else Object.defineProperty(navigator.geolocation, name, { value, configurable: true });
}

export function emulator(cdp: Connection): (emulation: Emulation) => Promise<void> {
  let placeScript: string | undefined;
  return async ({
    phone,
    colorScheme = "",
    reducedMotion,
    locale,
    timezone = "",
    latitude,
    longitude,
    network = "",
    cpu = 1,
  }) => {
    const [latency, downloadThroughput, uploadThroughput] = NETWORKS[network] ?? [0, -1, -1];
    const version = /Chrome\/([\d.]+)/.exec(navigator.userAgent)?.[1] ?? "";
    const userAgent = phone?.userAgent.replace("{version}", version) ?? (locale ? navigator.userAgent : "");
    const motion = reducedMotion === undefined ? "" : reducedMotion ? "reduce" : "no-preference";
    const features = [
      { name: "prefers-color-scheme", value: colorScheme },
      { name: "prefers-reduced-motion", value: motion },
    ];
    const commands = {
      "Emulation.setTimezoneOverride": { timezoneId: timezone },
      "Emulation.setLocaleOverride": { locale },
      "Emulation.setUserAgentOverride": { userAgent, acceptLanguage: locale },
      "Emulation.setTouchEmulationEnabled": { enabled: phone !== undefined, maxTouchPoints: 5 },
      "Emulation.setEmulatedMedia": { features },
      "Emulation.setCPUThrottlingRate": { rate: cpu },
      "Network.emulateNetworkConditions": {
        offline: network === "offline",
        latency,
        downloadThroughput,
        uploadThroughput,
      },
    };
    for (const [method, params] of Object.entries(commands))
      await cdp.send(method, params).catch((error) => {
        if (!/already in effect/.test(messageOf(error))) throw error;
        throw refusal(
          "unsupported",
          "Another tab of this site has a locale or a time zone in force, and the two share a process.",
          "Reset it there.",
        );
      });
    if (placeScript === undefined && latitude === undefined) return;
    await cdp.tell("Page.removeScriptToEvaluateOnNewDocument", { identifier: placeScript });
    const source = `(${standInForPlace})(${latitude}, ${longitude})`;
    placeScript = (
      await cdp.send<{ identifier: string }>("Page.addScriptToEvaluateOnNewDocument", { source, runImmediately: true })
    ).identifier;
  };
}
