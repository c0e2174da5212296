// Pages copy what is typed into addresses, attributes and logs. What a secret field has held is
// taken out of those. It lives only in this worker's memory.

const MAX_SECRETS = 50;
/** What a person sees on the page stays: a password such as "password" would be cut out of every label. */
const UNTOUCHED = new Set(["lines", "outline", "regions", "matched", "html", "title", "data", "value", "field"]);

export class Secrets {
  private values: string[] = [];
  private pattern: RegExp | undefined;

  add(values: string[]): void {
    const forms = values.flatMap((value) => [
      value,
      encodeURIComponent(value.toWellFormed()),
      new URLSearchParams({ v: value }).toString().slice(2),
      JSON.stringify(value).slice(1, -1),
    ]);
    this.values = [...new Set([...this.values, ...forms])].slice(-MAX_SECRETS);
    const longestFirst = this.values.toSorted((a, b) => b.length - a.length);
    const any = longestFirst.map((value) => value.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
    // Only a whole value counts, and not a name or a part of a path.
    this.pattern = new RegExp(`(?<=^|[=:"'\\s])(${any})(?![\\w=]|":)`, "g");
  }

  hide<T>(result: T): T {
    const { pattern } = this;
    if (!pattern || !result) return result;
    if (typeof result === "string") return result.replace(pattern, "(masked)") as T;
    if (Array.isArray(result)) return result.map((item) => this.hide(item)) as T;
    if (typeof result !== "object") return result;
    const entries = Object.entries(result).map(([key, value]) => [key, UNTOUCHED.has(key) ? value : this.hide(value)]);
    return Object.fromEntries(entries) as T;
  }
}
