// Package deploy checks the image, the release archives and the files under
// deploy/ with the programs that read them.
package deploy

import (
	"testing"

	"github.com/engram/engram/acceptance/internal/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }
