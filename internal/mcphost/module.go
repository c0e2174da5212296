package mcphost

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/experimental/sysfs"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/tabwire/tabwire/internal/mcphost/wasifs"
)

const (
	cacheFolder   = "mcp-cache"
	wasmPageBytes = 64 << 10
)

// newRuntimeConfig chooses the compiler where there is one, and else the interpreter.
var newRuntimeConfig = wazero.NewRuntimeConfig

func (s *server) launchModule(streams streams) (program, error) {
	ctx, cancel := context.WithCancel(context.Background())
	exit := make(chan error, 1)
	go func() {
		defer cancel()
		defer streams.close()
		exit <- s.runModule(ctx, streams)
	}()
	return program{wait: func() error { return <-exit }, terminate: cancel, kill: cancel}, nil
}

func (s *server) runModule(ctx context.Context, streams streams) error {
	code, err := os.ReadFile(s.spec.Program)
	if err != nil {
		return err
	}
	files := wazero.NewFSConfig()
	for _, guest := range slices.Sorted(maps.Keys(s.spec.Mounts)) {
		mount := s.spec.Mounts[guest]
		folder, closer, err := wasifs.Open(mount.Folder, mount.ReadOnly)
		if err != nil {
			return fmt.Errorf("dirs: %w", err)
		}
		defer closer.Close()
		files = files.(sysfs.FSConfig).WithSysFSMount(folder, guest)
	}

	config := newRuntimeConfig().WithCloseOnContextDone(true).WithMemoryLimitPages(maxModuleBytes / wasmPageBytes)
	if cache, err := wazero.NewCompilationCacheWithDir(filepath.Join(s.folder, cacheFolder)); err != nil {
		s.log.Warn("compiling without a cache", "error", err)
	} else {
		defer cache.Close(ctx)
		config = config.WithCompilationCache(cache)
	}
	engine := wazero.NewRuntimeWithConfig(ctx, config)
	defer engine.Close(ctx)
	if _, err := wasi_snapshot_preview1.Instantiate(ctx, engine); err != nil {
		return err
	}
	// Only with several workers does compiling heed the context.
	module, err := engine.CompileModule(experimental.WithCompilationWorkers(ctx, max(runtime.GOMAXPROCS(0), 2)), code)
	if err != nil {
		return fmt.Errorf("compiling it as a WASI preview 1 module: %w", err)
	}
	_, err = engine.InstantiateModule(ctx, module, s.moduleConfig(ctx, streams).WithFSConfig(files))
	return err
}

func (s *server) moduleConfig(ctx context.Context, streams streams) wazero.ModuleConfig {
	sleep := func(nanoseconds int64) {
		select {
		case <-time.After(time.Duration(nanoseconds)):
		case <-ctx.Done():
		}
	}
	config := wazero.NewModuleConfig().
		WithArgs(append([]string{filepath.Base(s.spec.Program)}, s.spec.Args...)...).
		WithStdin(streams.stdin).WithStdout(streams.stdout).WithStderr(streams.stderr).
		WithSysWalltime().WithSysNanotime().WithNanosleep(sleep).WithRandSource(rand.Reader)
	for name, value := range s.spec.Env {
		config = config.WithEnv(name, value)
	}
	return config
}
