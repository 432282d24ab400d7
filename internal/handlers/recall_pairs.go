package handlers

import (
	"math"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/engine/memory"
	"github.com/engram/engram/internal/engine/memory/bank"
	"github.com/engram/engram/internal/engine/memory/search"
	"github.com/engram/engram/internal/fault"
)

// progressInterval is how often a long search for pairs says how far it is.
const progressInterval = time.Second

// clustersAtOnce is how many lines of clusters are sent together.
const clustersAtOnce = 1 << 10

type pairsRequest struct {
	MaxDistance    *int           `json:"max_distance"`
	MinCorrelation *float64       `json:"min_correlation"`
	MinSimilarity  *float64       `json:"min_similarity"`
	MaxShift       *int           `json:"max_shift"`
	Filter         jsontext.Value `json:"filter"`
	Clusters       bool           `json:"clusters"`
}

type progressLine struct {
	Type string  `json:"type"`
	Done float64 `json:"done"`
}

type pairsEnd struct {
	Type     string `json:"type"`
	Pairs    *int   `json:"pairs,omitzero"`
	Clusters *int   `json:"clusters,omitzero"`
}

func (s *Server) findPairs(r *request) (response, error) {
	body, err := readJSON[pairsRequest](r)
	if err != nil {
		return nil, err
	}
	network, err := s.network(r)
	if err != nil {
		return nil, err
	}
	given := recallOptions{Filter: body.Filter, Options: memory.Options{
		MaxDistance:    body.MaxDistance,
		MinCorrelation: body.MinCorrelation,
		MinSimilarity:  body.MinSimilarity,
		MaxShift:       body.MaxShift,
	}}
	options, err := given.options(r)
	if err != nil {
		return nil, err
	}
	options = options.Over(network.Defaults)
	if err := options.Validate(network.Shape); err != nil {
		return nil, err
	}
	query := options.Query(0)
	if !query.Bounded() {
		return nil, fault.Invalidf(
			"the body or the network's defaults must have max_distance, min_correlation or min_similarity, to say what is near")
	}
	codes, err := r.where(network.Codes, options.Filter)
	if err != nil {
		return nil, err
	}
	if err := r.admit(search.PairsCost(codes, query)); err != nil {
		return nil, err
	}
	name := network.Name
	return streamed(func(lines *lineWriter) error {
		send := sendPairs
		if body.Clusters {
			send = sendClusters
		}
		end, err := send(lines, codes, query)
		if err != nil {
			return err
		}
		s.metrics.RecallRequest(name, string(memory.ThreeLayer), "pairs", time.Since(r.began))
		return sendLine(lines, end)
	}), nil
}

func sendPairs(lines *lineWriter, codes *bank.Snapshot, query search.Query) (pairsEnd, error) {
	count := 0
	err := search.Pairs(lines.request.Context(), codes, query, sendProgress(lines), func(pairs []search.Pair) error {
		count += len(pairs)
		return sendEach(lines, codes.Shape(), pairs, func(w *codeWriter, pair search.Pair) {
			w.string(`{"type":"pair","a":`, pair.A)
			w.string(`,"b":`, pair.B)
			w.fit(pair.Fit)
			if query.MaxShift > 0 {
				w.int(`,"shift":`, pair.Shift)
			}
			w.raw("}")
		})
	})
	return pairsEnd{Type: "end", Pairs: &count}, err
}

func sendClusters(lines *lineWriter, codes *bank.Snapshot, query search.Query) (pairsEnd, error) {
	clusters, err := search.Clusters(lines.request.Context(), codes, query, sendProgress(lines))
	if err != nil {
		return pairsEnd{}, err
	}
	for some := range slices.Chunk(clusters, clustersAtOnce) {
		err := sendEach(lines, codes.Shape(), some, func(w *codeWriter, ids []string) {
			before := `{"type":"cluster","ids":[`
			for _, id := range ids {
				w.string(before, id)
				before = ","
			}
			w.raw("]}")
		})
		if err != nil {
			return pairsEnd{}, err
		}
	}
	return pairsEnd{Type: "end", Clusters: new(len(clusters))}, nil
}

func sendProgress(lines *lineWriter) search.Progress {
	last := time.Now()
	return func(done float64) error {
		if time.Since(last) < progressInterval {
			return nil
		}
		last = time.Now()
		return sendLine(lines, progressLine{Type: "progress", Done: math.Floor(done*1e4) / 1e4})
	}
}
