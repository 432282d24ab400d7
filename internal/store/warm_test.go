package store

import (
	"testing"

	"github.com/engram/engram/internal/engine/memory/search"
)

func builtExamples(t *testing.T, s *Store) int {
	r, err := s.Recogniser(t.Context(), "r")
	succeed(t, err)
	return r.vocabulary.nearest().Len()
}

func TestAStoreIsReadyOnlyOnceItsVocabulariesAreBuilt(t *testing.T) {
	t.Parallel()
	s := openAt(t, newFile(t))
	putRecogniser(t, s, "r", RecogniserSettings{})
	teach(t, s, "r", "lights", sampleClip(t, "lights-1"), sampleClip(t, "lights-2"))
	s = restart(t, s)
	eventually(t, "it is ready", func() bool { return s.Ready(t.Context()) == nil })
	if built := builtExamples(t, s); built != 2 {
		t.Errorf("it is ready with %d examples built", built)
	}
}

func TestAReplicaBuildsWhatAnotherWasTaught(t *testing.T) {
	t.Parallel()
	location := newDatabase(t)
	teacher := openAt(t, location)
	other := openAt(t, location)
	putRecogniser(t, teacher, "r", RecogniserSettings{})
	teach(t, teacher, "r", "lights", sampleClip(t, "lights-1"))
	eventually(t, "the example is built unasked", func() bool { return builtExamples(t, other) == 1 })
}

func TestIndexesThatWereInUseAreBuiltBeforeAStoreIsReady(t *testing.T) {
	t.Parallel()
	s := openAt(t, newFile(t))
	network := func() *Network {
		n, err := s.Network(t.Context(), "n")
		succeed(t, err)
		return n
	}
	indexedWhenReady := func() bool {
		s = restart(t, s)
		eventually(t, "it is ready", func() bool { return s.Ready(t.Context()) == nil })
		return search.Indexed(network().Codes)
	}
	putCodes(t, s, 0, 70_000, 1)
	if indexedWhenReady() {
		t.Fatal("a network that was never searched has indexes")
	}
	succeed(t, search.BuildIndexes(t.Context(), network().Codes))
	eventually(t, "the indexes are noted", func() bool { return network().indexed })
	if !indexedWhenReady() {
		t.Error("it is ready without its indexes")
	}
}
