package bank

// valueRows holds analogue patterns. One whose values all fit in 32 bits, as an
// embedding's do, takes half the room, and is still read back exactly.
type valueRows struct {
	length int
	narrow []float32
	wide   []float64
	slots  []int32 // a narrow row's number, or the complement of a wide row's
}

func newValueRows(length int, room measure) valueRows {
	return valueRows{
		length: length,
		narrow: make([]float32, 0, (room.codes-room.wideCodes)*length),
		wide:   make([]float64, 0, room.wideCodes*length),
		slots:  make([]int32, 0, room.codes),
	}
}

// FitFloat32 reports whether all the values survive a change to float32.
func FitFloat32(values []float64) bool {
	for _, value := range values {
		if float64(float32(value)) != value {
			return false
		}
	}
	return true
}

func (r *valueRows) append(values []float64) {
	if !FitFloat32(values) {
		r.slots = append(r.slots, ^int32(r.wideCodes()))
		r.wide = append(r.wide, values...)
		return
	}
	start := len(r.narrow)
	r.slots = append(r.slots, int32(start/r.length))
	r.narrow = append(r.narrow, make([]float32, len(values))...)
	row := r.narrow[start:][:len(values)]
	for t, value := range values {
		row[t] = float32(value)
	}
}

func (r *valueRows) isWide(i int) bool { return len(r.wide) > 0 && r.slots[i] < 0 }

func (r *valueRows) wideCodes() int { return len(r.wide) / max(1, r.length) }

// at returns row i. A narrow row is widened into *buffer, which grows if need
// be, or into new memory if buffer is nil.
func (r *valueRows) at(i int, buffer *[]float64) []float64 {
	slot := r.slots[i]
	if slot < 0 {
		return record(r.wide, r.length, int(^slot))
	}
	if buffer == nil {
		buffer = new([]float64)
	}
	*buffer = resize(*buffer, r.length)
	values := *buffer
	for t, value := range record(r.narrow, r.length, int(slot))[:len(values)] {
		values[t] = float64(value)
	}
	return values
}

func (r *valueRows) trim() {
	r.narrow = trim(r.narrow)
	r.wide = trim(r.wide)
	r.slots = trim(r.slots)
}
