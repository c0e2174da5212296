package a2a

import (
	"cmp"
	"context"
	"errors"
	"sync"

	sdk "github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/a2aproject/a2a-go/v2/a2asrv/taskstore"
)

// generationSize is more than the runs that can be going on or queued.
const generationSize = 1100

type generation struct {
	*taskstore.InMemory
	size int
	// runs has each conversation's last run.
	runs map[string]string
}

// tasks keeps the newest tasks. The SDK's own store never forgets one, so two of them take turns.
type tasks struct {
	mu           sync.Mutex
	newer, older *generation
}

func newGeneration() *generation {
	return &generation{InMemory: taskstore.NewInMemory(&taskstore.InMemoryStoreConfig{Authenticator: a2asrv.NewTaskStoreAuthenticator()}), runs: map[string]string{}}
}

func newTasks() *tasks { return &tasks{newer: newGeneration(), older: newGeneration()} }

func inEither[T any](t *tasks, try func(*generation) (T, error)) (T, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	found, err := try(t.newer)
	if errors.Is(err, sdk.ErrTaskNotFound) {
		return try(t.older)
	}
	return found, err
}

func (t *tasks) Create(ctx context.Context, task *sdk.Task) (taskstore.TaskVersion, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.newer.size++; t.newer.size > generationSize {
		t.newer, t.older = newGeneration(), t.newer
	}
	return t.newer.Create(ctx, task)
}

func (t *tasks) Update(ctx context.Context, update *taskstore.UpdateRequest) (taskstore.TaskVersion, error) {
	return inEither(t, func(g *generation) (taskstore.TaskVersion, error) { return g.Update(ctx, update) })
}

func (t *tasks) Get(ctx context.Context, id sdk.TaskID) (*taskstore.StoredTask, error) {
	return inEither(t, func(g *generation) (*taskstore.StoredTask, error) { return g.Get(ctx, id) })
}

func (t *tasks) List(ctx context.Context, request *sdk.ListTasksRequest) (*sdk.ListTasksResponse, error) {
	return inEither(t, func(g *generation) (*sdk.ListTasksResponse, error) { return g.List(ctx, request) })
}

func (t *tasks) lastRun(conversation string) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return cmp.Or(t.newer.runs[conversation], t.older.runs[conversation])
}

func (t *tasks) noteRun(conversation, runID string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.newer.runs[conversation] = runID
}
