package fit

import "math/rand/v2"

// Each kind of draw has a random stream of its own, so that runs with one seed share whichever draws they both make.
const (
	streamOrder = iota + 1
	streamMask
	streamNoise
	streamLabels
	streamSupport
)

// stream draws from a generator whose state can be saved and restored.
type stream struct {
	*rand.Rand
	*rand.PCG
}

func newStream(seed, kind uint64) stream {
	source := rand.NewPCG(seed, kind)
	return stream{rand.New(source), source}
}

// feed makes one member's random draws. They are made on the host, and so are the same on every backend.
type feed struct {
	Settings
	data         *Data
	maskRows     int
	order, noise stream
	// samples holds the first snapshot of each sample, and next is how many of them this pass has used.
	samples []int32
	next    int
	// examples is nil unless the model reads support sets, of which an update has sets.
	examples *examples
	sets     int
}

func newFeed(j Job) *feed {
	s, d := j.Settings, j.program.data
	f := &feed{Settings: s, data: d, maskRows: j.program.maskRows(), order: newStream(s.Seed, streamOrder), noise: newStream(s.Seed, streamNoise)}
	if j.program.layout.Support > 0 {
		f.examples, f.sets = newExamples(d, s), j.program.sets()
	}
	for snapshot := range d.trajectories * d.times {
		if snapshot%d.times+s.Steps < d.times {
			f.samples = append(f.samples, int32(snapshot))
		}
	}
	return f
}

// sample returns the first snapshot of the next sample. Each pass over the data has a new order.
func (f *feed) sample() int32 {
	if f.next %= len(f.samples); f.next == 0 {
		f.order.Shuffle(len(f.samples), func(i, j int) { f.samples[i], f.samples[j] = f.samples[j], f.samples[i] })
	}
	f.next++
	return f.samples[f.next-1]
}

// mask fills [snapshot, x] with the weights of the observed points.
func (f *feed) mask(weights []float32) {
	rng, points := newStream(f.Seed, streamMask), make([]int, f.data.grid.Points())
	for i := range points {
		points[i] = i
	}
	observed := f.observed(len(points))
	for row := 0; row < len(weights); row += len(points) {
		for i := range observed {
			j := i + rng.IntN(len(points)-i)
			points[i], points[j] = points[j], points[i]
			weights[row+points[i]] = float32(len(points)) / float32(observed)
		}
	}
}

// labelErrors fills [snapshot, x] with the errors of the targets.
func (f *feed) labelErrors(errors []float32) {
	rng := newStream(f.Seed, streamLabels)
	for i := range errors {
		errors[i] = float32(f.LabelNoise * rng.NormFloat64())
	}
}

// draws holds the draws of some updates of a stack.
type draws struct {
	// rows is [update, table, member, batch]. It indexes the input, then each step's target and mask.
	rows []int32
	// knobs is [update, member, knob], and noise is [update, member, batch, x].
	knobs, noise []float32
	// support is [update, member, pair, 2, x], with perMember values for each member in each update.
	support   []float32
	perMember int
}

// fill makes member m's draws of one update, in the given slot of d.
func (d draws) fill(feeds []*feed, m, slot, update int) {
	f := feeds[m]
	table := len(feeds) * f.Batch
	rows := d.rows[slot*(1+2*f.Steps)*table+m*f.Batch:]
	member := slot*len(feeds) + m
	for b := range f.Batch {
		rows[b] = f.sample()
	}
	if f.examples != nil {
		f.examples.draw(f.Settings, update, rows[:f.Batch], f.sets, d.support[member*d.perMember:][:d.perMember])
	}
	for b := range f.Batch {
		for k := range f.Steps {
			target := rows[b] + int32(k+1)
			rows[b+(1+2*k)*table], rows[b+(2+2*k)*table] = target, int32(m*f.maskRows+int(target)%f.maskRows)
		}
	}
	values := f.knobs(update)
	copy(d.knobs[member*knobs:], values[:])
	if size := f.Batch * f.data.grid.Points(); d.noise != nil {
		for i := range size {
			d.noise[member*size+i] = float32(f.Noise * f.noise.NormFloat64())
		}
	}
}
