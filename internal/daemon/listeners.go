package daemon

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tabwire/tabwire/api"
	"github.com/tabwire/tabwire/internal/base/store"
	"github.com/tabwire/tabwire/internal/door/rest"
)

const (
	// defaultLoopback is next to the relay's port, so that the relay can be added to a running daemon.
	defaultLoopback = "127.0.0.1:7891"
	loopbackSetting = "loopback"
	drainLimit      = 2 * time.Second
)

type listeners struct {
	db    *store.Store
	hosts []string
	log   *slog.Logger
	doors *rest.Server
	// loopback is the plain address at which the extension and the CLI reach the daemon.
	loopback string
	// calls is the context of every request, the extension's socket included.
	calls  context.Context
	hangUp func()

	mu      sync.Mutex
	servers []*http.Server
	urls    map[rest.ControlRequest]string
}

func newListeners(db *store.Store, hosts []string, log *slog.Logger, doors *rest.Server) *listeners {
	l := &listeners{db: db, hosts: hosts, log: log, doors: doors, urls: map[rest.ControlRequest]string{}}
	l.calls, l.hangUp = context.WithCancel(context.Background())
	return l
}

// start opens the listener that was asked for, if any, and sees to a plain loopback one.
func (l *listeners) start(ctx context.Context, asked rest.ControlRequest) (url string, err error) {
	if asked.Address != "" {
		if url, err = l.add(ctx, asked); err != nil {
			return "", err
		}
	}
	// A paired extension knows one address, so the last one is used again.
	last, err := l.db.Setting(ctx, loopbackSetting)
	if err != nil {
		return "", err
	}
	bound, notPlain := netip.ParseAddrPort(strings.TrimPrefix(url, "http://"))
	switch {
	case notPlain == nil && bound.Addr().IsLoopback():
		l.loopback = bound.String()
	case notPlain == nil && bound.Addr().IsUnspecified() && strings.HasSuffix(last, ":"+strconv.Itoa(int(bound.Port()))):
		l.loopback = last
	default:
		local, err := l.add(ctx, rest.ControlRequest{Address: cmp.Or(last, defaultLoopback)})
		if err != nil {
			l.log.Warn("the usual port is taken, so another is used; an extension paired by hand needs the new address", "cause", err)
			if local, err = l.add(ctx, rest.ControlRequest{Address: "127.0.0.1:0"}); err != nil {
				return "", err
			}
		}
		l.loopback = strings.TrimPrefix(local, "http://")
		if last != "" {
			return cmp.Or(url, local), nil
		}
	}
	return cmp.Or(url, "http://"+l.loopback), l.db.SetSetting(ctx, loopbackSetting, l.loopback)
}

// add opens a listener, unless the same one is open, and returns its URL.
func (l *listeners) add(ctx context.Context, request rest.ControlRequest) (string, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	request.Action = ""
	if url, isOpen := l.urls[request]; isOpen {
		return url, nil
	}
	secure, names, err := loadTLS(request)
	if err != nil {
		return "", err
	}
	listener, err := listen(ctx, request.Address)
	if err != nil {
		return "", err
	}
	url := "http://" + listener.Addr().String()
	if !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		if machine, err := os.Hostname(); err == nil {
			names = append(names, machine, strings.TrimSuffix(machine, ".local")+".local")
		}
	}
	if secure != nil {
		listener, url = tls.NewListener(listener, secure), "https://"+listener.Addr().String()
	}
	server := &http.Server{
		Handler:           l.doors.Handler(strings.Fields(strings.ToLower(strings.Join(append(names, l.hosts...), " ")))),
		BaseContext:       func(net.Listener) context.Context { return l.calls },
		ErrorLog:          slog.NewLogLogger(l.log.Handler(), slog.LevelDebug),
		ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 5 * time.Minute,
	}
	l.servers, l.urls[request] = append(l.servers, server), url
	go func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			l.log.Error("listener failed", "url", url, "error", err)
		}
	}()
	l.log.Info("listening", "url", url)
	return url, nil
}

func listen(ctx context.Context, address string) (net.Listener, error) {
	network := "tcp"
	// Go would take 0.0.0.0 to mean IPv6 as well.
	if strings.HasPrefix(address, "0.0.0.0:") {
		network = "tcp4"
	}
	listener, err := new(net.ListenConfig).Listen(ctx, network, address)
	if err == nil {
		return listener, nil
	}
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		err = failed.Err
	}
	return nil, api.Errorf(api.CodeBadRequest, "Cannot listen on %s: %v.", address, err).
		WithHint("If another program holds the port, stop that program or choose another port, as in --listen 127.0.0.1:7900. Port 0 picks a free one.")
}

func loadTLS(request rest.ControlRequest) (*tls.Config, []string, error) {
	if request.TLSCert == "" && request.TLSKey == "" {
		return nil, nil, nil
	}
	pair, err := tls.LoadX509KeyPair(request.TLSCert, request.TLSKey)
	if err != nil {
		return nil, nil, api.Errorf(api.CodeBadRequest, "Cannot load the TLS certificate: %v.", err).WithHint("Give both --tls-cert and --tls-key, as PEM files.")
	}
	return &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}, pair.Leaf.DNSNames, nil
}

// close ends the calls in flight, and lets their replies out.
func (l *listeners) close() {
	l.hangUp()
	ctx, cancel := context.WithTimeout(context.Background(), drainLimit)
	defer cancel()
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, server := range l.servers {
		if server.Shutdown(ctx) != nil {
			_ = server.Close()
		}
	}
}

func (l *listeners) hasPort(port string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.ContainsFunc(slices.Collect(maps.Values(l.urls)), func(url string) bool { return strings.HasSuffix(url, ":"+port) })
}
