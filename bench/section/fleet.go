package section

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/tabwire/tabwire/bench/arena"
)

// The size of the fleet section, and its rows.
const (
	poolNodes      = 20
	browsersOfNode = 25
	fleetCalls     = 2000

	RowDirect   = "tab.list on the browser's own node"
	RowHop      = "tab.list through another node, with 1 browser"
	RowPoolHop  = "tab.list through another node, at random among 500 browsers"
	rowPoolList = "browser.list of 500 browsers"
	rowPoolUse  = "Asking for a free browser among 500"
)

// fleetNode is a daemon without a browser of its own.
type fleetNode struct {
	arena.RESTClient
	Address, Token string
	home           string
}

func startNATS(ctx context.Context, a *arena.Arena) (url string, err error) {
	program, err := exec.CommandContext(ctx, "go", "-C", "../e2e/nats", "tool", "-n", "nats-server").Output()
	if err == nil {
		_, err = a.Spawn(nil, strings.TrimSpace(string(program)), "-a", "127.0.0.1", "-p", "-1", "--ports_file_dir", a.Dir)
	}
	if err != nil {
		return "", err
	}
	var ports struct{ Nats [1]string }
	err = arena.Poll(ctx, arena.StartLimit, func() error {
		files, _ := filepath.Glob(filepath.Join(a.Dir, "*.ports"))
		content, _ := os.ReadFile(strings.Join(files, ""))
		return json.Unmarshal(content, &ports)
	})
	return ports.Nats[0], err
}

func startNode(ctx context.Context, a *arena.Arena, name, nats string) (node fleetNode, err error) {
	node.home = filepath.Join(a.Dir, name)
	daemon, err := a.Spawn([]string{"TABWIRE_HOME=" + node.home}, a.Tabwire, "serve", "--listen", "127.0.0.1:0", "--json", "--nats", nats, "--node", name)
	if err != nil {
		return node, err
	}
	ready, err := daemon.ReadLine(ctx)
	if err == nil {
		err = json.Unmarshal(ready, &node)
	}
	return node, err
}

// pool is the nodes that have browsers, and the one through which they are called.
type pool struct {
	*arena.Arena
	nats, keys string
	entry      fleetNode
	members    []fleetNode
	browsers   []string
}

// grow adds a node. It has a key as a user would make it, so that both gates do all their work.
func (p *pool) grow(ctx context.Context) error {
	name := fmt.Sprint("node", len(p.members))
	node, err := startNode(ctx, p.Arena, name, p.nats)
	if err != nil {
		return err
	}
	keygen := exec.CommandContext(ctx, p.Tabwire, "keygen", "--name", "entry", "--rate", "0")
	keygen.Env = arena.Environment([]string{"TABWIRE_HOME=" + node.home})
	key, err := keygen.Output()
	if err != nil {
		return err
	}
	node.Key = strings.TrimSpace(string(key))
	p.members, p.keys = append(p.members, node), p.keys+fmt.Sprintf("%s = %q\n", name, node.Key)
	return os.WriteFile(filepath.Join(p.entry.home, "config.toml"), []byte("[fleet.keys]\n"+p.keys), 0o600)
}

func (p *pool) addBrowser(ctx context.Context, member int) error {
	name := fmt.Sprint("b", len(p.browsers))
	p.browsers = append(p.browsers, fmt.Sprintf("node%d/%s", member, name))
	return simulateBrowser(ctx, p.members[member].Address, p.members[member].Token, name)
}

// timeTabList checks that the browser that was named has answered.
func timeTabList(ctx context.Context, through fleetNode, browser string) (float64, error) {
	started := time.Now()
	result, err := through.Call(ctx, arena.Object{"command": "tab.list", "session": "bench", "browser": browser})
	took := milliseconds(time.Since(started))
	if _, name, _ := strings.Cut(browser, "/"); err == nil && !strings.Contains(string(result), `"title":"`+name+`"`) {
		err = fmt.Errorf("%s answered %s", browser, arena.Excerpt(string(result)))
	}
	return took, err
}

func runFleet(ctx context.Context, a *arena.Arena) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	small, err := startPool(ctx, a, "small", 1, 1)
	if err != nil {
		return err
	}
	large, err := startPool(ctx, a, "large", poolNodes, browsersOfNode)
	if err != nil {
		return err
	}
	// They take turns, so that a drift in the machine's speed falls on all.
	direct, hop, poolHop := a.Record(RowDirect), a.Record(RowHop), a.Record(RowPoolHop)
	for range int(fleetCalls * a.Effort) {
		direct.Sample(timeTabList(ctx, small.members[0], small.browsers[0]))
		hop.Sample(timeTabList(ctx, small.entry, small.browsers[0]))
		poolHop.Sample(timeTabList(ctx, large.entry, large.browsers[rand.N(len(large.browsers))]))
	}
	list, use := a.Record(rowPoolList), a.Record(rowPoolUse)
	for i := range 50 {
		list.Sample(large.timeCounting(ctx, arena.Object{"command": "browser.list"}, len(large.browsers)))
		use.Sample(large.timeCounting(ctx, arena.Object{"command": "browser.use", "session": fmt.Sprint("worker", i), "params": arena.Object{"labels": []string{}}}, 1))
	}
	return nil
}

func (p *pool) timeCounting(ctx context.Context, call arena.Object, want int) (float64, error) {
	started := time.Now()
	result, err := p.entry.Call(ctx, call)
	took := milliseconds(time.Since(started))
	if count := strings.Count(string(result), `"product"`); err == nil && count != want {
		err = fmt.Errorf("it gave %d browsers", count)
	}
	return took, err
}

func startPool(ctx context.Context, a *arena.Arena, name string, nodes, browsersEach int) (p *pool, err error) {
	// Each has a folder, and so a server, of its own.
	p = &pool{Arena: &arena.Arena{Bench: a.Bench, Dir: filepath.Join(a.Dir, name)}}
	a.OnClose(p.Close)
	if err = os.Mkdir(p.Dir, 0o700); err == nil {
		p.nats, err = startNATS(ctx, p.Arena)
	}
	if err == nil {
		p.entry, err = startNode(ctx, p.Arena, "entry", p.nats)
	}
	for member := 0; member < nodes && err == nil; member++ {
		err = p.grow(ctx)
		for i := 0; i < browsersEach && err == nil; i++ {
			err = p.addBrowser(ctx, member)
		}
	}
	return p, err
}
