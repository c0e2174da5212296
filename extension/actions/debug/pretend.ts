// Making a tab other than it is: emulation, and mocked requests.

import { refusal } from "../../base/failure";
import { quote } from "../../base/text";
import type {
  EmulateParams,
  EmulateResult,
  Emulation,
  NetworkUnrouteParams,
  RouteParams,
  RoutesResult,
} from "../../base/wire.gen";
import { remember } from "../../policy/memory";
import type { PageOperation } from "../../tab/page-operation";

const MAX_ROUTES = 100;

export async function emulate(op: PageOperation, { change, reset }: EmulateParams): Promise<EmulateResult> {
  const { memory, lease } = op.tab;
  const before = memory.emulation ?? {};
  const next = checked({ ...(reset ? {} : before), ...change });
  const resizes = Boolean(change.width ?? change.height) || Boolean(reset && before.width);
  const hasPage = op.tab.url !== "about:blank";
  if (Boolean(next.width) !== Boolean(next.height)) {
    const { width = 1280, height = 720 } = await chrome.tabs.get(op.tab.id);
    Object.assign(next, { width: next.width ?? width, height: next.height ?? height });
  }
  await op.mustDrive("emulate", async (driver) => {
    // What fails midway is not left in force unsaid.
    await driver.emulate(next).catch(async (error) => {
      await driver.emulate(before).catch(() => undefined);
      throw error;
    });
    const viewport = {
      width: next.width ?? 0,
      height: next.height ?? 0,
      scale: next.phone?.scale,
      mobile: next.phone !== undefined,
    };
    memory.emulation = Object.keys(next).length > 0 ? next : undefined;
    remember();
    if (!resizes) return;
    await driver.setViewport(viewport);
    lease.keepViewport(viewport);
  });
  const { phone: _, ...inForce } = next;
  if (!resizes || !next.width || !hasPage) return inForce;
  const top = await op.top().catch(() => undefined);
  if (top) await op.ask(top, "nextFrame");
  return { ...inForce, overflow: top && (await op.ask(top, "overflowOfPage")) };
}

function checked(emulation: Emulation): Emulation {
  const { locale, timezone: timeZone, network, cpu } = emulation;
  if (network === "online") delete emulation.network;
  if (cpu === 1) delete emulation.cpu;
  const spelt = (what: string, given: string, like: string, spell: () => string | undefined): string | undefined => {
    try {
      return spell();
    } catch {
      throw refusal("bad_request", `${quote(given)} is no ${what}.`, `Write it as ${like}.`);
    }
  };
  if (locale)
    emulation.locale = spelt("locale", locale, "de-DE", () => Intl.getCanonicalLocales(locale.replaceAll("_", "-"))[0]);
  if (timeZone)
    emulation.timezone = spelt(
      "time zone",
      timeZone,
      "Europe/Berlin",
      () => new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone,
    );
  return emulation;
}

export async function route(op: PageOperation, { route, expression }: RouteParams): Promise<RoutesResult> {
  const { rights, tab } = op;
  const { routes } = tab.lease;
  const origin = URL.parse(tab.url)?.origin;
  await rights.need(tab.url, {
    kind: "evaluate",
    action: "Answer this site's requests in place of its server, which can do anything that a script can.",
    details: [JSON.stringify(route)],
  });
  routes.remove(({ pattern, method }) => pattern === route.pattern && method === route.method);
  if (routes.all.length === MAX_ROUTES)
    throw refusal("too_large", `A tab has at most ${MAX_ROUTES} routes.`, "End some with network.unroute.");
  const holdsOn = (page: string): boolean =>
    /^https?:/.test(page) && (page === origin || (rights.reaches(page) && rights.isUnasked(page, "evaluate")));
  routes.add({ route, expression: new RegExp(expression), holdsOn });
  await applyRoutes(op).catch((error) => {
    routes.remove((other) => other === route);
    throw error;
  });
  return { routes: routes.all };
}

export async function unroute(op: PageOperation, { pattern, method }: NetworkUnrouteParams): Promise<RoutesResult> {
  const { routes } = op.tab.lease;
  const ended = routes.remove(
    (one) => (pattern ?? one.pattern) === one.pattern && (method ?? one.method) === one.method,
  );
  if (ended > 0) await applyRoutes(op);
  else if (pattern && routes.all.length > 0)
    throw refusal(
      "not_found",
      `No route has the pattern ${quote(pattern)}.`,
      `There are: ${routes.all.map((one) => one.pattern).join(", ")}.`,
    );
  return { routes: routes.all };
}

function applyRoutes(op: PageOperation): Promise<void> {
  return op.mustDrive("network.route", (driver) =>
    driver.route(op.tab.lease.routes.router, URL.parse(op.tab.url)?.origin ?? ""),
  );
}
