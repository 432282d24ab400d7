package handlers

import (
	"fmt"
	"reflect"
	"sync"
	"testing"
)

// The network is large enough for recalls to share scans, and for a batch to be screened.
func TestConcurrentRecallsEqualABatch(t *testing.T) {
	const count, length, clients = 40_000, 256, 16
	n := newTestNetwork(t, fmt.Sprintf(`{'length':%d}`, length))
	codes := randomHexCodes(1, count, length)
	copy(codes[count-clients/2:], codes) // half the probes have two best codes
	n.addHex(codes)
	probes := randomHexCodes(2, clients, length)
	for i := range probes {
		noisy := i * i / 4 // hex digits
		probes[i] = probes[i][:noisy] + codes[i][noisy:]
	}

	topKs := []int{1, 2, 10, 150}
	batches := map[int][]seenResult{}
	for _, topK := range topKs {
		batches[topK] = n.recallAll(probes, fmt.Sprintf(`,'top_k':%d`, topK))
	}
	var wg sync.WaitGroup
	for client, probe := range probes {
		wg.Go(func() {
			t.Run(fmt.Sprint(client), func(t *testing.T) {
				server := *n.testServer
				server.t = t
				for turn := range 3 * len(topKs) {
					topK := topKs[(client+turn)%len(topKs)]
					got := testNetwork{&server}.recall(`{'probe':{'hex':'%s'},'top_k':%d}`, probe, topK)
					if want := batches[topK][client]; len(got.Candidates) != topK || !reflect.DeepEqual(got, want) {
						t.Fatalf("top_k %d gives %s, and in a batch %s", topK, got, want)
					}
				}
			})
		})
	}
	wg.Wait()
}
