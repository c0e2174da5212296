package api

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Code says what kind of failure an Error is.
type Code string

// The error codes.
const (
	CodeBadRequest          Code = "bad_request"
	CodeBadConfig           Code = "bad_config"
	CodeUnauthorized        Code = "unauthorized"
	CodeForbidden           Code = "forbidden"
	CodeDenied              Code = "denied"
	CodeUnknownCommand      Code = "unknown_command"
	CodeTabBusy             Code = "tab_busy"
	CodeDialogOpen          Code = "dialog_open"
	CodeConfirmationPending Code = "confirmation_pending"
	CodeStillRunning        Code = "still_running"
	CodeTooLarge            Code = "too_large"
	CodeRateLimited         Code = "rate_limited"
	CodeNoBrowser           Code = "no_browser"
	CodeBrowserLost         Code = "browser_lost"
	CodeTimeout             Code = "timeout"
	CodeInternal            Code = "internal"
	CodeNoTab               Code = "no_tab"
	CodeNotFound            Code = "not_found"
	CodeAmbiguous           Code = "ambiguous"
	CodeStaleRef            Code = "stale_ref"
	CodeNotActionable       Code = "not_actionable"
	CodeNavigationFailed    Code = "navigation_failed"
	CodeScriptError         Code = "script_error"
	CodeUnsupported         Code = "unsupported"
	CodeNoProvider          Code = "no_provider"
	CodeModelFailed         Code = "model_failed"
	CodeToolFailed          Code = "tool_failed"
	CodeBudgetExceeded      Code = "budget_exceeded"
	CodeStopped             Code = "stopped"
)

var statuses = map[Code]int{
	CodeBadRequest: 400, CodeUnauthorized: 401, CodeForbidden: 403, CodeDenied: 403, CodeUnknownCommand: 404,
	CodeTabBusy: 409, CodeDialogOpen: 409, CodeConfirmationPending: 409, CodeStillRunning: 409,
	CodeTooLarge: 413,
	CodeNoTab:    422, CodeNotFound: 422, CodeAmbiguous: 422, CodeStaleRef: 422, CodeNotActionable: 422, CodeNavigationFailed: 422,
	CodeScriptError: 422, CodeUnsupported: 422, CodeToolFailed: 422, CodeBudgetExceeded: 422, CodeStopped: 422,
	CodeRateLimited: 429,
	CodeInternal:    500, CodeBadConfig: 500, CodeModelFailed: 502,
	CodeNoBrowser: 503, CodeBrowserLost: 503, CodeNoProvider: 503, CodeTimeout: 504,
}

// Codes lists the error codes, sorted.
func Codes() []Code { return slices.Sorted(maps.Keys(statuses)) }

// HTTPStatus is the status with which REST reports the code.
func (c Code) HTTPStatus() int { return cmp.Or(statuses[c], 500) }

// Outcome says what became of an action's input.
type Outcome string

// The outcomes.
const (
	// OutcomeDone has the evidence in its reply.
	OutcomeDone Outcome = "done"
	// OutcomeNotDone gave the page no input, so a retry is safe.
	OutcomeNotDone Outcome = "not_done"
	// OutcomeUnconfirmed may have taken effect. Look before you repeat it.
	OutcomeUnconfirmed Outcome = "unconfirmed"
)

// Error is a failed call.
type Error struct {
	Code       Code      `json:"code"`
	Message    string    `json:"message" mask:"address"`
	Hint       string    `json:"hint,omitempty" mask:"address" doc:"What to do next."`
	Outcome    Outcome   `json:"outcome,omitempty" enum:"not_done,unconfirmed" doc:"For an action, or a batch's last step. not_done: the page got no input, so a retry is safe. unconfirmed: it did or may have, so look first."`
	RetryAfter int       `json:"retryAfter,omitempty" doc:"Seconds until a rate-limited call may be sent again."`
	Result     *Partial  `json:"result,omitempty" doc:"What was done before the failure."`
	Approval   *Approval `json:"approval,omitempty" doc:"The request that a pending call waits for."`
}

// Partial is the part of a failed call that did happen.
type Partial struct {
	Effects
	Fields []FieldOutcome `json:"fields,omitempty"`
	Steps  []StepResult   `json:"steps,omitempty"`
}

// Errorf makes an Error.
func Errorf(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// WithHint sets the hint and returns the same Error.
func (e *Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

func (e *Error) Error() string {
	if e.Hint == "" {
		return string(e.Code) + ": " + e.Message
	}
	return string(e.Code) + ": " + e.Message + "\n" + e.Hint
}

// AsError returns the Error in err's chain, or err as an internal Error. It returns nil for nil.
func AsError(err error) *Error {
	if err == nil {
		return nil
	}
	if found, ok := errors.AsType[*Error](err); ok {
		return found
	}
	return &Error{Code: CodeInternal, Message: err.Error()}
}
