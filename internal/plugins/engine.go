package plugins

import (
	"fmt"
	"runtime/metrics"
	"sync"
	"time"

	"github.com/dop251/goja"
)

const (
	// turnLimit is how long a script may run without waiting for anything.
	turnLimit    = 5 * time.Second
	watchEvery   = 100 * time.Millisecond
	maxGrowth    = 512 << 20
	maxCallDepth = 2000
)

// engine is one plugin's JavaScript runtime. Its calls take turns in it.
type engine struct {
	mu sync.Mutex
	vm *goja.Runtime
	// current is the task whose turn it is.
	current *task
	// expected counts the sends and timers that will give some task another turn.
	expected int
	live     []*task
	timers   map[int64]*timer
}

func newEngine() *engine {
	e := &engine{vm: goja.New(), timers: map[int64]*timer{}}
	e.vm.SetMaxCallStackSize(maxCallDepth)
	e.vm.SetPromiseRejectionTracker(func(promise *goja.Promise, what goja.PromiseRejectionOperation) {
		e.current.trackRejection(promise, what)
	})
	return e
}

// turn runs script for a task, with all the promise jobs that follow. It returns what stopped that.
func (e *engine) turn(t *task, work func() error) (err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.current = t
	defer e.watch()()
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case error:
			err = cause
		default:
			err = fmt.Errorf("%v", cause)
		}
	}()
	return work()
}

// watch interrupts a turn that takes too much time or memory.
func (e *engine) watch() (stop func()) {
	var mu sync.Mutex
	var timer *time.Timer
	var heapBefore uint64
	looks, isOver := 0, false
	look := func() {
		mu.Lock()
		defer mu.Unlock()
		heap := heapSize()
		if looks++; looks == 1 {
			heapBefore = heap
		}
		switch {
		case isOver:
		case heap > heapBefore+maxGrowth:
			e.vm.Interrupt(fmt.Sprintf("it was stopped after taking %d MiB of memory at once", maxGrowth>>20))
		case time.Duration(looks)*watchEvery >= turnLimit:
			e.vm.Interrupt(fmt.Sprintf("it was stopped after running for %v without a pause, as if in an endless loop", turnLimit))
		default:
			timer.Reset(watchEvery)
		}
	}
	mu.Lock()
	defer mu.Unlock()
	timer = time.AfterFunc(watchEvery, look)
	return func() {
		mu.Lock()
		defer mu.Unlock()
		isOver = true
		timer.Stop()
		e.vm.ClearInterrupt()
	}
}

func heapSize() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
