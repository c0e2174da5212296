package webagent

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/browser/wire"
)

// The API's codes.
const (
	permissionDenied = "ERR_PERMISSION_DENIED"
	scopeRequired    = "ERR_SCOPE_REQUIRED"
	featureDisabled  = "ERR_FEATURE_DISABLED"
	toolNotAllowed   = "ERR_TOOL_NOT_ALLOWED"
	toolNotFound     = "ERR_TOOL_NOT_FOUND"
	toolTimeout      = "ERR_TOOL_TIMEOUT"
	unavailable      = "ERR_SERVER_UNAVAILABLE"
	sessionNotFound  = "ERR_SESSION_NOT_FOUND"
	rateLimited      = "ERR_RATE_LIMITED"
	timedOut         = "ERR_TIMEOUT"
	invalidRequest   = "ERR_INVALID_REQUEST"
	elementNotFound  = "ERR_ELEMENT_NOT_FOUND"
	agentNotFound    = "ERR_AGENT_NOT_FOUND"
)

var codes = map[api.Code]string{
	api.CodeBadRequest: invalidRequest, api.CodeTooLarge: invalidRequest, api.CodeNoTab: invalidRequest, api.CodeNotFound: invalidRequest,
	api.CodeNotActionable: invalidRequest, api.CodeNavigationFailed: invalidRequest, api.CodeDialogOpen: invalidRequest, api.CodeTabBusy: invalidRequest,
	api.CodeForbidden: permissionDenied, api.CodeDenied: permissionDenied, api.CodeConfirmationPending: permissionDenied, api.CodeStopped: permissionDenied,
	api.CodeStaleRef: elementNotFound, api.CodeRateLimited: rateLimited, api.CodeTimeout: timedOut, api.CodeUnsupported: "ERR_NOT_IMPLEMENTED",
	api.CodeNoProvider: "ERR_MODEL_FAILED", api.CodeModelFailed: "ERR_MODEL_FAILED", api.CodeToolFailed: "ERR_TOOL_FAILED",
	api.CodeBudgetExceeded: "ERR_BUDGET_EXCEEDED", api.CodeBadConfig: unavailable,
}

// told is what a page hears in place of messages that tell of the person's machine or their other tabs.
var told = map[api.Code]string{
	api.CodeInternal: "Tabwire failed.", api.CodeBadConfig: "The person's MCP servers are not set up correctly.",
	api.CodeForbidden: "Permission denied: that is closed to this site.", api.CodeModelFailed: "The model failed. Tabwire's log says why.",
}

func refusal(code, format string, args ...any) *wire.PageError {
	return &wire.PageError{Code: code, Message: fmt.Sprintf(format, args...)}
}

func pageErrorOf(err error) *wire.PageError {
	if own, isOwn := errors.AsType[*wire.PageError](err); isOwn || err == nil {
		return own
	}
	failure := api.AsError(err)
	return refusal(cmp.Or(codes[failure.Code], "ERR_INTERNAL"), "%s", cmp.Or(told[failure.Code], failure.Message))
}

// recoded gives the failures with one code of Tabwire's another of the API's.
func recoded(err error, from api.Code, to string) error {
	if failure, isOwn := errors.AsType[*api.Error](err); isOwn && failure.Code == from {
		return refusal(to, "%s", failure.Message)
	}
	return err
}
