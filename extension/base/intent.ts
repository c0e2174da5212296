// What the words on a control say that it does.

import type { Ask } from "./wire.gen";

/** An action that needs approval. state is what else its approval depends on, and is shown to nobody. */
export type Risk = Pick<Ask, "kind" | "action" | "details"> & { state?: string };

function anyOf(spaced: string, unspaced: string): RegExp {
  return new RegExp(`(?<![\\p{L}\\d])(${spaced})(?![\\p{L}\\d])|${unspaced}`, "iu");
}

const PAYS = anyOf(
  "pay|buy|purchase|check ?out|(place|complete|confirm|submit) (\\w+ )?(order|payment|booking|bid)|(order|book|rent) now|pre-?order|" +
    "donate|transfer|withdraw|top up|(send|add) (money|funds)|kaufen|bezahlen|bestellen|acheter|payer|commander|comprar|pagar",
  "支付|付款|[购購][买買]|下[单單]|提交[订訂][单單]|[结結][算账帳]|充值|[转轉][账帳]|[抢搶][购購]|打[赏賞]|購入|注文する|支払",
);
const SUBMITS = anyOf(
  "submit|send|post|repost|publish|tweet|retweet|reply|comment|share|invite|follow|unfollow|like|upvote|vote|save|update|create|" +
    "delete|remove|erase|destroy|discard|trash|archive|deactivate|terminate|revoke|confirm|approve|authori[sz]e|merge|deploy|" +
    "(un)?subscribe|upgrade|register|sign ?(up|in)|log ?in|book|reserve|order|(cancel|close) (\\w+ )?(account|subscription|order|plan|booking)|" +
    "(ab)?senden|löschen|speichern|envoyer|supprimer|publier|enregistrer|enviar|eliminar|borrar|publicar|guardar",
  "提交|[发發][送布佈表帖]|送出|傳送|回[复覆]|[评評][论論]|[转轉][发發]|[删刪]除|移除|清空|保存|儲存|[确確][认認]|[注註][册冊销銷]|登[录入]|" +
    "[关關]注|退[订訂]|取消[订訂]|送信|投稿|削除",
);
const DOWNLOADS = anyOf("download|export|herunterladen|télécharger|descargar", "下[载載]|[导導匯]出|ダウンロード");
const SEARCHES = anyOf(
  "search|find|filter|query|q|suchen?|rechercher?|buscar",
  "搜[索尋]|查[找询詢]|[筛篩][选選]|百度一下|検索",
);
/** These only show something, whatever it is called. */
const LOOKS =
  /^\W*(view|show|hide|see|read|open|expand|collapse|sort|load|learn|more|back|how|why|what)\b|^(查看|展[开開]|收起|返回)/i;

export function kindMeantBy(label: string): "pay" | "submit" | "download" | undefined {
  if (LOOKS.test(label)) return undefined;
  if (PAYS.test(label)) return "pay";
  if (SUBMITS.test(label)) return "submit";
  return DOWNLOADS.test(label) ? "download" : undefined;
}

export function meansSearch(label: string): boolean {
  return SEARCHES.test(label);
}

/** Whether pressing it on the wrong record would do little harm. */
export function isHarmless(label: string): boolean {
  const kind = kindMeantBy(label);
  return (
    kind === undefined ||
    (kind === "submit" && /^\W*(like|upvote|vote|save|update|comments?|reply)\b[^a-z]*$/i.test(label))
  );
}
