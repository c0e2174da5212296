// Mocks through WebDriver BiDi, since webRequest can neither set a status nor keep a request from its server.

import { sleep } from "../../base/time";
import type { NetworkRequest } from "../../base/wire.gen";
import { mockHeaders, preflightFor } from "../mock";
import type { Router } from "../platform";
import { type BlockedRequest, bidi } from "./bidi";

export type OnMock = (method: string, url: string, reply: Partial<NetworkRequest>) => void;

/** Returns its end. */
export async function routeIn(
  context: string,
  router: Router,
  origin: string,
  onMock: OnMock,
): Promise<() => Promise<unknown>> {
  let page = origin;
  const hear = async ({
    context: from,
    navigation,
    request: { request, method, url, headers },
  }: BlockedRequest): Promise<unknown> => {
    const header = (wanted: string): string | undefined =>
      headers.find(({ name }) => name.toLowerCase() === wanted)?.value.value;
    if (from === context && navigation) page = new URL(url).origin;
    const asked = header("access-control-request-method");
    const found =
      from === context ? router({ method: asked ?? method, url, page, isPreflight: asked !== undefined }) : undefined;
    const route = asked ? preflightFor(found, asked, header("access-control-request-headers")) : found;
    if (route?.delay) await sleep(route.delay);
    if (!route?.status) return bidi.send(route?.abort ? "network.failRequest" : "network.continueRequest", { request });
    const replied = mockHeaders(route, header("origin") ?? page);
    onMock(method, url, {
      status: route.status,
      responseHeaders: Object.fromEntries(replied),
      responseBody: route.body ?? "",
    });
    const text = (value = ""): object => ({ type: "string", value });
    const given = replied.map(([name, value]) => ({ name, value: text(value) }));
    return bidi.send("network.provideResponse", {
      request,
      statusCode: route.status,
      reasonPhrase: "Mocked",
      headers: given,
      body: text(route.body),
    });
  };
  const contexts = [context];
  const { subscription } = await bidi.send<{ subscription: string }>("session.subscribe", {
    events: ["network.beforeRequestSent"],
    contexts,
  });
  const { intercept } = await bidi.send<{ intercept: string }>("network.addIntercept", {
    phases: ["beforeRequestSent"],
    contexts,
  });
  // The page may have given a request up.
  bidi.intercepts.set(intercept, (blocked) => void hear(blocked).catch(() => undefined));
  await bidi.send("network.setCacheBehavior", { cacheBehavior: "bypass", contexts });
  return () =>
    Promise.allSettled([
      bidi.send("network.removeIntercept", { intercept }).finally(() => bidi.intercepts.delete(intercept)),
      bidi.send("session.unsubscribe", { subscriptions: [subscription] }),
      bidi.send("network.setCacheBehavior", { cacheBehavior: "default", contexts }),
    ]);
}
