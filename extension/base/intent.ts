// What the words on a control say that it does.

import type { Ask } from "./wire.gen";

/** An action that needs approval. state is what else its approval depends on, and is shown to nobody. */
export type Risk = Pick<Ask, "kind" | "action" | "details"> & { state?: string };

/** What an agent's input looks meant to do, from the least to the most. Only a request shows what it does. */
export const INTENTS = ["reads", "unknown", "commits", "pays"] as const;
export type Intent = (typeof INTENTS)[number];

/** The input that a request is put down to, in words for the person. */
export interface Cause {
  intent: Intent;
  action: string;
  details: string[];
  /** An address, without its query, at which even a GET commits. */
  sendsTo?: string;
  /** It loads a page again, which may be the result of a POST. */
  isReload?: boolean;
  /** It changes a value, which the page may save at any later time. */
  isEdit?: boolean;
  /** It reads by what has been typed, as a search's button does. */
  takesInput?: boolean;
  /** It is a link, which only reads if the tab does go there. */
  leadsTo?: string;
}

function anyOf(spaced: string, unspaced: string): RegExp {
  return new RegExp(`(?<![\\p{L}\\d])(${spaced})(?![\\p{L}\\d])|${unspaced}`, "iu");
}

const PAYS = anyOf(
  "pay|buy|purchase|check ?out|(place|complete|confirm|submit) (\\w+ )?(order|payment|booking|bid)|(order|book|rent) now|pre-?order|" +
    "donate|transfer|withdraw|top up|(send|add) (money|funds)|kaufen|bezahlen|bestellen|überweisen|acheter|payer|commander|" +
    "comprar|pagar|transferir|(realizar|finalizar|confirmar) (el |la )?(pedido|compra)",
  "支付|付款|[购購][买買]|下[单單]|提交[订訂][单單]|[结結][算账帳]|充值|[转轉][账帳]|[抢搶][购購]|打[赏賞]|購入|注文(する|を確定)|支払|振込|送金",
);
const SUBMITS = anyOf(
  "submit|send|post|repost|publish|tweet|retweet|reply|comment|share|invite|follow|unfollow|like|upvote|vote|save|update|create|" +
    "run|execute|validate|watch|unwatch|add|accept|reject|decline|refund|star|join|leave|rename|upload|enable|disable|delete|remove|erase|destroy|discard|trash|archive|deactivate|terminate|revoke|confirm|approve|authori[sz]e|merge|deploy|" +
    "(un)?subscribe|upgrade|register|sign ?(up|in)|log ?in|book|reserve|order|(cancel|close) (\\w+ )?(account|subscription|order|plan|booking)|" +
    "(ab)?senden|löschen|speichern|envoyer|supprimer|publier|enregistrer|enviar|eliminar|borrar|publicar|guardar",
  "提交|[发發][送布佈表帖]|送出|傳送|回[复覆]|[评評][论論]|[转轉][发發]|[删刪]除|移除|清空|保存|儲存|[确確][认認]|[注註][册冊销銷]|登[录入]|" +
    "[关關]注|退[订訂]|取消[订訂]|送信|投稿|削除",
);
const DOWNLOADS = anyOf("download|export|herunterladen|télécharger|descargar", "下[载載]|[导導匯]出|ダウンロード");
const SEARCHES = anyOf(
  "search|find|filters?|facets?|query|q|keywords?|look ?up|suchen?|filtern|rechercher?|filtr(er|es?|ar|os?)|buscar|búsqueda|pesquisar|cerca|zoeken|поиск|найти|фильтры?",
  "搜[索尋]|查[找询詢]|[筛篩][选選]|[关關][键鍵][词詞字]|百度一下|検索|絞り込|キーワード|검색|조회|필터",
);
/** These only show something, whatever it is called. */
const LOOKS =
  /^\P{L}*(view|show|hide|see|read|open|expand|collapse|sort|load|learn|more|back|how|why|what)\b|^(查看|展[开開]|收起|返回)/iu;

const BROWSES = anyOf(
  "sort(ed)?( by)?|order by|(next|previous|prev|first|last|per) page|page \\d+|(load|show|view|see|read) (more|all|less|older|newer|details)|refresh(?! (token|key))|reload|preview|quick ?(view|look)|calculate|" +
    "\\d+ (more )?(replies|reply|comments?|results?|reviews?|more)|sortier(en|ung)|(nächste|vorherige) seite|mehr (laden|anzeigen)|vorschau|trier|" +
    "page (suivante|précédente)|(voir|afficher|charger) plus|ordenar|página (siguiente|anterior)|(ver|mostrar|cargar) más|показать (ещё|еще)",
  "排序|[上下]一[页頁]|[加載][载入]更多|查看|展[开開]|收起|刷新|[预預][览覽]|並び替え|[次前]のページ|もっと見る|さらに表示|더 ?보기",
);
const SHOWS = /^\P{L}*(view|show|see|expand|collapse|more|details|older|newer|back|previous|prev)\b/iu;
/** In a list these turn the page, and in a form they send it. */
const GOES_ON = /^\P{L}*(next|weiter|suivant|siguiente|próximo|далее|次へ|다음)\P{L}*$|^\s*[›»>‹«<→←]+(\s|$)/iu;
const ALTERS_A_VIEW = /^\W*(save|create|delete|subscribe|share)\b|speichern|löschen|保存|[删刪]除|削除/i;

/** Whether the words say that something is only looked for or shown. hasInput says that filled fields are near. */
export function meansReading(label: string, hasInput: boolean): boolean {
  if (SEARCHES.test(label) || BROWSES.test(label))
    return (
      !ALTERS_A_VIEW.test(label) &&
      !/\b(and|&) (save|pay|send|replace|delete)/i.test(label) &&
      (!kindMeantBy(label) || /filter|sort|order by|search|^\W*\d|replies|comments/i.test(label))
    );
  return (SHOWS.test(label) && !/\b(and|&)\b/.test(label)) || (GOES_ON.test(label) && !hasInput);
}

export function kindMeantBy(label: string): "pay" | "submit" | "download" | undefined {
  if (LOOKS.test(label)) return undefined;
  if (PAYS.test(label)) return "pay";
  if (SUBMITS.test(label)) return "submit";
  return DOWNLOADS.test(label) ? "download" : undefined;
}

/** Some sites delete by a plain link, which then names the verb and the thing. Gives a Cause's sendsTo. */
export function deletionAt(address: URL | null): string | undefined {
  if (!address || (address.search === "" && !/\/\d+(\/|$)/.test(address.pathname))) return undefined;
  const asked = [...address.searchParams].map(([name, value]) =>
    /^(action|op|do|cmd|task|mode)$/i.test(name) ? value : name,
  );
  const words = [...address.pathname.split("/").slice(-2), ...asked];
  return words.some((word) => /^(del|delete|remove|destroy|unsubscribe|vote)(\.\w+|[_-]?[A-Z]\w*|_\w+)?$/.test(word))
    ? address.origin + address.pathname
    : undefined;
}

export function meansSearch(label: string): boolean {
  return SEARCHES.test(label);
}

/** Whether pressing it on the wrong record would do little harm. */
export function isHarmless(label: string): boolean {
  const kind = kindMeantBy(
    label.replace(/^\W*(run|execute|validate|(un)?watch|add(?! (money|funds))|star|rename|upload)\b/i, ""),
  );
  return (
    kind === undefined ||
    (kind === "submit" && /^\W*(like|upvote|vote|save|update|comments?|reply)\b[^a-z]*$/i.test(label))
  );
}
