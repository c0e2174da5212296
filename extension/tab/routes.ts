// The mocks of one tab. A mocked reply is as good as a script, so each holds only on the site that it was allowed for.

import type { Route } from "../base/wire.gen";
import type { Driver, Router } from "../platform/platform";

const REPLY_MS = 1000;

interface Entry {
  route: Route;
  expression: RegExp;
  holdsOn(origin: string): boolean;
}

export class Routes {
  private entries: Entry[] = [];

  constructor(private readonly tab: { url: string; driver: Driver | undefined }) {}

  get all(): Route[] {
    return this.entries.map(({ route }) => ({ ...route, body: undefined, headers: undefined }));
  }

  get router(): Router | undefined {
    return this.entries.length > 0 ? this.find : undefined;
  }

  add(entry: Entry): void {
    this.entries.push(entry);
  }

  /** Says how many it has ended. */
  remove(test: (route: Route) => boolean = () => true): number {
    const before = this.entries.length;
    this.entries = this.entries.filter(({ route }) => !test(route));
    return before - this.entries.length;
  }

  /** A page that comes back from the history makes no request, so the tab's address counts too. */
  private readonly find: Router = ({ method, url, page, isPreflight }) => {
    const shown = URL.parse(this.tab.url)?.origin ?? "null";
    const { route } =
      this.entries.findLast(
        ({ route, expression, holdsOn }) =>
          (route.method ?? method) === method &&
          expression.test(url) &&
          holdsOn(page) &&
          (shown === "null" || holdsOn(shown)),
      ) ?? {};
    if (!route?.times || isPreflight || --route.times > 0) return route;
    this.remove((other) => other === route);
    // The cache comes back once the last route's reply has been given.
    setTimeout(
      () => this.router || this.tab.driver?.route(undefined, "").catch(() => undefined),
      (route.delay ?? 0) + REPLY_MS,
    );
    return route;
  };
}
