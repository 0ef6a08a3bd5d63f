package boost

import (
	"sync"
	"sync/atomic"
)

// share calls do for each task from 0 to tasks-1. Calls with the same worker, which is below workers, do not overlap.
func share(workers, tasks int, do func(worker, task int)) {
	if workers = min(workers, tasks); workers <= 1 {
		for task := range tasks {
			do(0, task)
		}
		return
	}
	var next atomic.Int64
	var group sync.WaitGroup
	work := func(worker int) {
		for task := int(next.Add(1)) - 1; task < tasks; task = int(next.Add(1)) - 1 {
			do(worker, task)
		}
	}
	for worker := 1; worker < workers; worker++ {
		group.Go(func() { work(worker) })
	}
	work(0)
	group.Wait()
}
