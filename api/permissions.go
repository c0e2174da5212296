package api

import "time"

// Commands that show all that is allowed in one list.
var (
	PermissionList = declare[None, PermissionListResult](Command{
		Name: "permission.list", Group: "admin", Scope: ScopeAdmin, ReadOnly: true, Traits: ForPerson,
		Summary: "List all that is allowed: the grants of agents and pages, also passing ones, keys and watched sites.",
	})
	PermissionRevoke = declare[PermissionParams, Done](Command{
		Name: "permission.revoke", Group: "admin", Scope: ScopeAdmin, Args: []string{"id"}, Traits: ForPerson,
		Summary: "Take back one entry of permission.list, at once.",
	})
)

// Permission is one thing that is allowed.
type Permission struct {
	ID      string `json:"id"`
	Kind    string `json:"kind" enum:"agent,page,key,watch,setting" doc:"A setting is changed in config.toml, and cannot be revoked."`
	Key     string `json:"key,omitempty" doc:"A key's name, or * for every key."`
	Session string `json:"session,omitempty" doc:"The only one that it holds for."`
	Browser string `json:"browser,omitempty"`
	TabID   int    `json:"tabId,omitempty" doc:"The only one that it holds in."`
	Site    string `json:"site,omitempty"`
	Scope   string `json:"scope,omitempty"`
	Text    string `json:"text" doc:"What it allows, in the words of the question."`
	// IsDenial is listed so that it can be cleared.
	IsDenial bool      `json:"isDenial,omitempty" doc:"The person has said no to a page, which cannot ask again until this is revoked."`
	Expires  time.Time `json:"expires,omitzero"`
}

// PermissionListResult is the result of PermissionList.
type PermissionListResult struct {
	Permissions []Permission `json:"permissions"`
}

// PermissionParams name an entry of PermissionList.
type PermissionParams struct {
	ID string `json:"id"`
}
