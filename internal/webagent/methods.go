package webagent

import "sync"

const (
	interaction = "browserInteraction"
	screenshots = "screenshots"

	readTab     = "browser:activeTab.read"
	interact    = "browser:activeTab.interact"
	capture     = "browser:activeTab.screenshot"
	readTabs    = "browser:tabs.read"
	manageTabs  = "browser:tabs.manage"
	listTools   = "mcp:tools.list"
	callTools   = "mcp:tools.call"
	invokeScope = "agents:invoke"
	suggest     = "addressBar:suggest"
)

// methods are all that a page can ask of the daemon, each with what it needs.
var methods = sync.OnceValue(func() map[string]method {
	return map[string]method{
		"permissions.request": with(requestPermissions),
		"permissions.list":    with(listPermissions),
		"capabilities":        with(capabilities),

		"session.create":    with(createSession, "model:prompt"),
		"session.prompt":    with(promptSession, "model:prompt"),
		"session.destroy":   with(destroySession),
		"providers.list":    with(listProviders, "model:list"),
		"providers.add":     with(addProvider, "model:list"),
		"providers.change":  with(changeProvider, "model:list"),
		"tools.list":        with(listAllTools, listTools),
		"tools.call":        with(callTool, callTools),
		"run":               with(runTask, "model:tools", listTools, callTools),
		"mcp.register":      with(registerServer, "mcp:servers.register"),
		"mcp.unregister":    with(unregisterServer),
		"chat.open":         with(openChat, "chat:open"),
		"chat.close":        with(closeChat),
		"agents.register":   with(registerAgent, "agents:register"),
		"agents.unregister": with(unregisterAgent, "agents:register"),
		"agents.list":       with(listAgents),
		"agents.invoke":     with(invokeAgent, invokeScope),
		"agents.send":       with(sendMessage, "agents:message"),
		"fetch":             with(fetch, "web:fetch"),
		"automation":        with(automate),

		// A page reads its own document itself, once it has been told that it may.
		"tab.mayRead":     with(func(*request, struct{}) (any, error) { return true, nil }, readTab),
		"tab.readability": with(readability, readTab),
		"tab.act":         with(actInOwnTab, interact).needing(interaction),
		"tab.screenshot":  with(screenshot, capture).needing(screenshots),
		"navigate":        with(navigate, "browser:navigate"),
		"tabs.list":       with(listTabs, readTabs),
		"tabs.create":     with(createTab, manageTabs),
		"tabs.update":     with(updateTab, manageTabs),
		"tabs.close":      with(closeTab, manageTabs),
		"tabs.click":      with(clickInOpenedTab, manageTabs).needing(interaction),
		"windows.create":  with(createWindow, manageTabs),
		"windows.list":    with(listWindows, manageTabs),
		"windows.close":   with(closeWindow, manageTabs),

		"history.search":     with(searchHistory, "browser:history.read"),
		"history.getVisits":  with(listVisits, "browser:history.read"),
		"bookmarks.search":   with(searchBookmarks, "browser:bookmarks.read"),
		"bookmarks.get":      with(getBookmark, "browser:bookmarks.read"),
		"bookmarks.create":   with(createBookmark, "browser:bookmarks.write"),
		"downloads.search":   with(searchDownloads, "browser:downloads.read"),
		"downloads.download": with(download, "browser:downloads.write"),

		"addressBar.register":   with(registerSuggester, suggest),
		"addressBar.mayExecute": with(func(*request, struct{}) (any, error) { return true, nil }, suggest, "addressBar:execute"),
		"addressBar.list":       with(listSuggesters),
		"addressBar.unregister": with(unregisterSuggester),
		"addressBar.setDefault": with(setDefaultSuggester, suggest),
	}
})

// chatMethods are for the extension's chat window, which speaks for the person in the page's name.
var chatMethods = map[string]method{"send": with(sendChat, "chat:open"), "closed": with(closeChat)}
