package cli

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/dev/expect"
)

func TestOnlyARequestThatArrivedMayHaveBeenCarriedOut(t *testing.T) {
	t.Setenv("TABWIRE_KEY", "bby_test")
	hangUp := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	plain, secure := httptest.NewServer(hangUp), httptest.NewUnstartedServer(hangUp)
	defer plain.Close()
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	defer secure.Close()
	for _, c := range []struct {
		url  string
		code api.Code
		want string
	}{
		{secure.URL, api.CodeNoBrowser, "certificate is not trusted"},
		{"https://" + plain.Listener.Addr().String(), api.CodeNoBrowser, "does not speak TLS"},
		{plain.URL + "/mcp", api.CodeBrowserLost, "before you repeat it"},
	} {
		response := connection{url: c.url}.send(t.Context(), api.Request{Command: "click"})
		expect.Failure(t, response.Error, c.code, c.want)
	}
}
