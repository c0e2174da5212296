// Which fields hold values that no reply may show.

import { labelledBy } from "./attributes";
import { closest } from "./dom";

const SECRET_AUTOCOMPLETE = /password|one-time-code|cc-(number|csc)/i;
/** What a password, a one-time code, a card's numbers and a key are called. */
const SECRET_LABEL = new RegExp(
  [
    "pass(word|wd|code|phrase)|\\b(pwd|otp|totp|2fa|mfa|cvv2?|cvc|csc|ssn)\\b|\\bpin\\b(?! +(?!code|num)[a-z])",
    "card ?(number|num|no)\\b|cc ?num|(security|verification|confirmation|one ?time|auth\\w*|sms|login|access|recovery|backup|digit|factor) ?code",
    "\\b(api|access|secret|private|licen[sc]e|auth|bearer|recovery|signing|encryption) ?(key|token)\\b|\\b(secret|token)\\W*$|(seed|recovery) phrase",
    "passwort|kennwort|geheimzahl|(bestätigungs|sicherheits|einmal|verifizierungs|prüf|zugangs) ?code|(prüf|karten)(nummer|ziffer)|api ?schlüssel",
    "mot de passe|code (de |d['’])?(vérification|sécurité|confirmation|validation|accès|secret|à usage unique)|cryptogramme|numéro de (la )?carte|clé (d['’])?(api|secrète)",
    "contraseña|senha|palavra ?passe|c[óo]digo de (verifica|segur|confirma|acces|acess|autentica|un solo)|n[úu]mero d[eao] (la )?(tarjeta|cartão)|(clave|chave) (d[ea] )?(api|secreta|acces|acess)",
    "codice (di )?(verifica|sicurezza|conferma|accesso)|wachtwoord|(verificatie|beveiligings|bevestigings)code|lösenord|adgangskode|passord|salasana|engångskod|verifieringskod",
    "hasło|kod (weryfikacyjny|sms|bezpieczeństwa)|heslo|ověřovací kód|şifre|parola|doğrulama kodu|güvenlik kodu",
    "парол|код (из смс|из sms|подтверждения|підтвердження|безопасности)|(проверочный|одноразовый) код|номер карт|ключ api|api ?ключ|секретный ключ",
    "密[码碼钥鑰]|口令|(验证|驗證|校验|校驗|动态|動態|安全|认证|認證|确认|確認|授权|授權)[码碼]|[私秘]钥|金鑰|令牌|卡[号號]",
    "パスワード|パスコード|暗証番号|ワンタイム|(認証|確認|検証|セキュリティ)(コード|番号)|カード番号|api ?キー|シークレット|トークン",
    "비밀 ?번호|(인증|확인|보안) ?(번호|코드)|카드 ?번호|api ?키",
    "mật khẩu|mã (xác (minh|nhận|thực)|bảo mật)|kata sandi|kode verifikasi|รหัส(ผ่าน|ยืนยัน)|पासवर्ड|ओटीपी|सत्यापन कोड|كلمة (المرور|السر)|رمز (التحقق|التأكيد|الأمان)|סיסמה|קוד אימות",
  ].join("|"),
  "i",
);
/** Lists say new-password only to keep the browser's own suggestions away. */
const AUTOFILL_OFF = "[autocomplete=new-password]:is([role=combobox],[aria-autocomplete],[class*=select i] > *)";
/** In small letters this is a colour. */
const TAN = /(\b|[a-z])TAN\b/;
/** Keys that services hand out, which are known by how they begin. */
const KEY =
  /^((sk|rk)[-_]|gh[pousr]_|github_pat_|glpat-|xox[abp]-|AKIA|AIza|eyJ)[\w.-]{16,}$|^-----BEGIN [A-Z ]*PRIVATE KEY/;
/** A shorter value would be recognised by chance. */
const MIN_RECOGNISED = 4;
const MIN_KEY = 12;
const MIN_SHOWN_KEY = 20;
const MAX_ANNOUNCEMENT = 200;
const MAX_LABEL = 40;

// A "show password" toggle changes the field's type or replaces it, so both field and value are remembered.
const known = new WeakSet<Element>();
const values = new Map<string, WeakRef<Element>>();
let fresh: string[] = [];

export function markSecret(field: Element): void {
  known.add(field);
}

/** For a field that a stored secret goes into. It shows dots, also to a screenshot. */
export function conceal(field: Element): void {
  for (const box of [field, ...codeBoxesOf(field)]) {
    known.add(box);
    if (box instanceof HTMLInputElement && box.type !== "password")
      box.style.setProperty("-webkit-text-security", "disc", "important");
  }
}

export function isSecret(field: Element): boolean {
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return false;
  const { value } = field;
  if (!known.has(field)) {
    if (!/^(password|text|textarea|tel|number|hidden)$/.test(field.type)) return false;
    // Prose about a password is none.
    if (field.type === "textarea" && !KEY.test(value) && !/^\s*\S*\s*$/.test(value)) return false;
    const isSuccessor = values.has(value) && !values.get(value)?.deref()?.checkVisibility();
    if (field instanceof HTMLTextAreaElement) {
      if (!KEY.test(value) && (value.length < MIN_KEY || !isLabelledSecret(field))) return false;
    } else if (isSuccessor || asksForSecret(field)) known.add(field);
    else if (!isCardNumber(value) && !KEY.test(value)) return false;
  }
  if (value.length >= MIN_RECOGNISED) remember(value, field);
  return true;
}

function remember(value: string, holder: Element): void {
  if (values.has(value)) return;
  values.set(value, new WeakRef(holder));
  fresh.push(value);
}

/** A site shows a new key once, as a text by itself after the words that announce it. */
export function withoutKey(text: string, holder: Element): string {
  const value = text.length < MIN_SHOWN_KEY || text.length > 1000 ? "" : text.trim();
  if (!/^(?=.*\d)(?=.*[a-z])[\w+=-]+(\.[\w-]{10,})*$/i.test(value) || value.length < MIN_SHOWN_KEY) return text;
  const before = closest(
    holder,
    (at) => at.previousElementSibling !== null || at.parentElement?.textContent.trim() !== value,
  );
  const words = (before?.previousElementSibling ?? before?.parentElement)?.textContent.replace(value, "").trim() ?? "";
  const isAnnounced =
    words.length < MAX_ANNOUNCEMENT &&
    (SECRET_LABEL.test(words) || /\b(new|your) (\w+ ){0,2}(token|secret)\b/i.test(words));
  if (!KEY.test(value) && (!isAnnounced || holder.closest("a"))) return text;
  remember(value, holder);
  return "(a secret key)";
}

/** The values seen since the last call. The background keeps them out of addresses and logs. */
export function takeSecrets(): string[] | undefined {
  if (fresh.length === 0) return undefined;
  const taken = fresh;
  fresh = [];
  return taken;
}

/** The boxes that one code is spread over, or none. */
export function codeBoxesOf(field: Element): HTMLInputElement[] {
  if (!(field instanceof HTMLInputElement) || field.maxLength !== 1) return [];
  for (let at = field.parentElement, climbed = 0; at && climbed < 3; at = at.parentElement, climbed++) {
    const boxes = at.querySelectorAll<HTMLInputElement>('input[maxlength="1"]');
    if (boxes.length >= 4) return [...boxes];
  }
  return [];
}

function asksForSecret(field: HTMLInputElement): boolean {
  return (
    field.type === "password" ||
    (SECRET_AUTOCOMPLETE.test(field.getAttribute("autocomplete") ?? "") && !field.matches(AUTOFILL_OFF)) ||
    isLabelledSecret(field) ||
    codeBoxesOf(field).length > 0 ||
    /disc|circle|square/.test(getComputedStyle(field).getPropertyValue("-webkit-text-security"))
  );
}

function isLabelledSecret(field: HTMLInputElement | HTMLTextAreaElement): boolean {
  return wordsOn(field).some((words) => SECRET_LABEL.test(words.replace(/[-_]/g, " ")) || TAN.test(words));
}

function wordsOn(field: HTMLInputElement | HTMLTextAreaElement): string[] {
  const identifiers = [field.name, field.id].map((name) => name.replace(/([a-z])([A-Z])/g, "$1 $2"));
  const labels = [...labelledBy(field), ...(field.labels ?? [])].map((label) => label.textContent);
  if (labels.length > 0 || field.ariaLabel) return [...identifiers, ...labels, field.ariaLabel ?? ""];
  // Many forms only put the label's text before the field.
  const before = closest(field, (at) => at.parentElement?.textContent.trim() !== "")?.parentElement;
  const isAlone =
    before &&
    before.textContent.length < MAX_LABEL &&
    before.querySelectorAll("input:not([type=hidden]),textarea").length === 1;
  return [...identifiers, field.placeholder, field.title, isAlone ? before.textContent : ""];
}

/** Card numbers have 13 to 19 digits, begin with 2 to 6, and pass the Luhn check. */
function isCardNumber(value: string): boolean {
  const digits = value.replace(/[ -]/g, "");
  if (!/^[2-6]\d{12,18}$/.test(digits)) return false;
  const sum = [...digits].reverse().reduce((total, digit, at) => {
    const weighted = Number(digit) * (at % 2 ? 2 : 1);
    return total + (weighted > 9 ? weighted - 9 : weighted);
  }, 0);
  return sum % 10 === 0;
}
