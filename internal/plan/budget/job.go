package budget

import (
	"context"
	"math"
	"runtime"
	"sync"
)

// A Job is work on another core.
//
// Its owner never asks whether it has ended, which would depend on timing, but whether it ends within so much counted work.
// So an answer is the same on every machine, however the cores keep pace.
type Job struct {
	cancel context.CancelFunc
	mutex  sync.Mutex
	moved  *sync.Cond
	spent  int
	isOver bool
}

// Start begins a job with the time and memory that a budget has left. The caller must call [Job.Stop].
func (b *Budget) Start(work func(*Budget)) *Job {
	ctx, cancel := context.WithCancel(b.ctx)
	j := &Job{cancel: cancel}
	j.moved = sync.NewCond(&j.mutex)
	own := &Budget{deadline: b.deadline, effort: math.MaxInt, err: b.err}
	publish := func(isOver bool) {
		j.mutex.Lock()
		j.spent, j.isOver = own.spent, isOver
		j.mutex.Unlock()
		j.moved.Signal()
		if runtime.GOMAXPROCS(0) == 1 {
			runtime.Gosched() // under WebAssembly nothing else would give the owner a turn
		}
	}
	own.question = &question{Limits: Limits{Timeout: b.Timeout, MaxMemory: b.MaxMemory}, ctx: ctx, allHeld: b.allHeld}
	own.report = func() { publish(false) }
	go func() {
		defer publish(true)
		defer own.Release()
		work(own)
	}()
	return j
}

// EndsWithin waits until the job has ended or done more than so much work, and reports whether it has ended within that.
func (j *Job) EndsWithin(work int) bool {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	for !j.isOver && j.spent <= work {
		j.moved.Wait()
	}
	return j.isOver && j.spent <= work
}

// Stop ends the job soon. It does not wait for that.
func (j *Job) Stop() { j.cancel() }
