package corpus

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strconv"
)

// Voice is a synthesiser and one of its voices.
type Voice struct {
	Program string // espeak-ng or flite
	Name    string
}

// Say synthesises a text, at a tempo and a pitch that are drawn anew for each take.
func (v Voice) Say(ctx context.Context, text string, random *rand.Rand) (Sound, error) {
	tempo := 0.85 + 0.3*random.Float64()
	pitch := 0.88 + 0.24*random.Float64()
	args := []string{
		"-v", v.Name, "-s", strconv.Itoa(int(160 * tempo)), "-p", strconv.Itoa(int(150*pitch - 100)), "--stdout", text,
	}
	if v.Program == "flite" {
		args = []string{
			"-voice", v.Name,
			"--setf", fmt.Sprint("duration_stretch=", 1.1/tempo),
			"--setf", fmt.Sprint("f0_shift=", pitch),
			"-t", text, "-o", "/dev/stdout",
		}
	}
	wav, err := exec.CommandContext(ctx, v.Program, args...).Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", v.Program, err)
	}
	sound, err := decode(wav, nil)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", v.Program, err)
	}
	return sound.Levelled(), nil
}
