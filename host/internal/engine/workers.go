package engine

import "time"

// workerPatience is how long a worker waits for another job.
const workerPatience = time.Second

// workers hands a job to a goroutine that has done one before. A new one
// would have to grow its stack several times, which is a tenth of a decision.
type workers chan func()

// run is like a go statement.
func (idle workers) run(job func()) {
	select {
	case idle <- job:
	default:
		go idle.work(job)
	}
}

func (idle workers) work(job func()) {
	for patience := time.NewTimer(workerPatience); ; {
		job()
		patience.Reset(workerPatience)
		select {
		case job = <-idle:
		case <-patience.C:
			return
		}
	}
}
