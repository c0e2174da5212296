package api

// Commands for secrets, which agents type by name and never see.
var (
	SecretSet = declare[SecretSetParams, Secret](Command{
		Name: "secret.set", Group: "admin", Scope: ScopeAdmin, Args: []string{"name", "sites"}, Traits: HoldsEverywhere,
		Summary: "Store a password, or a seed for one-time codes, for some sites. The CLI asks for the value, or reads standard input.",
	})
	SecretRemove = declare[NameParams, Done](Command{
		Name: "secret.remove", Group: "admin", Scope: ScopeAdmin, Args: []string{"name"}, Traits: HoldsEverywhere,
		Summary: "Delete a secret.",
	})
	SecretList = declare[None, SecretListResult](Command{
		Name: "secret.list", Group: "jobs", Scope: ScopeRead, ReadOnly: true, Traits: NotPageText | ForPanel | WhilePaused,
		Step:    "List the secrets",
		Summary: "List the names and sites of the secrets that you can type.",
	})
)

// NameParams are the parameters of a command that takes only a name.
type NameParams struct {
	Name string `json:"name"`
}

// SecretSetParams are the parameters of SecretSet.
type SecretSetParams struct {
	Name  string   `json:"name"`
	Value string   `json:"value" cli:"prompt" doc:"One line, of at most 2,000 bytes."`
	Sites []string `json:"sites" doc:"Where it may be typed, such as shop.example.com. Without a scheme it is https, except on this machine."`
	Keys  []string `json:"keys,omitempty" empty:"no" doc:"Who may type it, besides the owner: names of keys, local, and \"side panel\". Default: those two."`
	TOTP  bool     `json:"totp,omitempty" doc:"The value is a seed, in base32 or as an otpauth:// address, and the current code is typed."`
}

// Secret is all that is told of a secret.
type Secret struct {
	Name  string   `json:"name"`
	Sites []string `json:"sites"`
	TOTP  bool     `json:"totp,omitempty"`
	Keys  []string `json:"keys,omitempty" doc:"Only an admin is told."`
}

// SecretListResult is the result of SecretList.
type SecretListResult struct {
	Secrets []Secret `json:"secrets"`
}
