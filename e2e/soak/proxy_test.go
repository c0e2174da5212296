package soak

import (
	"io"
	"net"
	"sync"
	"testing"

	"github.com/tabwire/tabwire/internal/dev/expect"
)

// linkProxy stands between the extension and the daemon, so that a test can cut the link.
type linkProxy struct {
	address string

	mu    sync.Mutex
	isCut bool
	open  map[net.Conn]bool
}

// newLinkProxy listens on the daemon's port at another loopback address, since the handshake's proofs cover the port.
func newLinkProxy(t *testing.T, daemonAddress string) *linkProxy {
	t.Helper()
	_, port, err := net.SplitHostPort(daemonAddress)
	expect.OK(t, err)
	listener, err := net.Listen("tcp", "127.0.0.2:"+port)
	if err != nil {
		listener, err = net.Listen("tcp", "[::1]:"+port) // macOS has no 127.0.0.2
	}
	expect.OK(t, err)
	p := &linkProxy{address: listener.Addr().String(), open: map[net.Conn]bool{}}
	t.Cleanup(func() {
		_ = listener.Close()
		p.cut()
	})
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go p.relay(conn, daemonAddress)
		}
	}()
	return p
}

func (p *linkProxy) relay(extension net.Conn, daemonAddress string) {
	defer extension.Close()
	if !p.admit(extension) {
		return
	}
	defer p.forget(extension)
	daemon, err := net.Dial("tcp", daemonAddress)
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(daemon, extension)
		_ = daemon.Close()
	}()
	_, _ = io.Copy(extension, daemon)
}

func (p *linkProxy) admit(conn net.Conn) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.isCut {
		p.open[conn] = true
	}
	return !p.isCut
}

func (p *linkProxy) forget(conn net.Conn) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.open, conn)
}

// cut ends every connection, and turns new ones away until mend.
func (p *linkProxy) cut() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.isCut = true
	for conn := range p.open {
		_ = conn.Close()
	}
}

func (p *linkProxy) mend() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.isCut = false
}
