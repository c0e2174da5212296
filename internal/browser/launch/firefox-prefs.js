// WebDriver would otherwise switch off the popup blocker, saved logins and leave-page prompts.
user_pref("remote.prefs.recommended", false);
// WebDriver never hears of a dialog that follows another closely.
user_pref("dom.successive_dialog_time_limit", 0);

// Agents work in background tabs, which must get input, frames and timers.
user_pref("focusmanager.testmode", true);
user_pref("layout.testing.top-level-always-active", true);
user_pref("dom.min_background_timeout_value", 4);
user_pref("dom.min_background_timeout_value_without_budget_throttling", 4);
user_pref("dom.timeout.enable_budget_timer_throttling", false);
user_pref("browser.tabs.unloadOnLowMemory", false);
user_pref("browser.tabs.loadDivertedInBackground", true);

// Nothing may cover the page or take its input.
user_pref("browser.aboutwelcome.enabled", false);
user_pref("browser.preonboarding.enabled", false);
user_pref("termsofuse.bypassNotification", true);
user_pref("browser.shell.checkDefaultBrowser", false);
user_pref("browser.startup.homepage_override.mstone", "ignore");
user_pref("browser.startup.page", 0);
user_pref("browser.sessionstore.resume_from_crash", false);
user_pref("browser.download.alwaysOpenPanel", false);
user_pref("browser.translations.automaticallyPopup", false);
user_pref("browser.warnOnQuit", false);
user_pref("toolkit.startup.max_resumed_crashes", -1);

// No background networking, but for Remote Settings and Safe Browsing, which bring revoked certificates and dangerous sites.
user_pref("app.normandy.enabled", false);
user_pref("app.update.disabledForTesting", true);
user_pref("browser.newtabpage.enabled", false);
user_pref("browser.newtab.preload", false);
user_pref("browser.region.update.enabled", false);
user_pref("browser.region.network.url", "");
user_pref("browser.search.update", false);
user_pref("browser.topsites.contile.enabled", false);
user_pref("datareporting.healthreport.uploadEnabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("datareporting.usage.uploadEnabled", false);
user_pref("dom.push.connection.enabled", false);
user_pref("extensions.getAddons.cache.enabled", false);
user_pref("extensions.systemAddon.update.enabled", false);
user_pref("extensions.update.enabled", false);
user_pref("media.gmp-manager.updateEnabled", false);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
