package handlers

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/store"
)

// listenQuery names the query parameters that say how to listen, and for what.
var listenQuery = []string{"model", "threshold", "words"}

// listenOptions returns how the query says to listen, and for what.
func listenOptions(r *request, stored *store.Recogniser) (o recogniser.Options, err error) {
	o, err = modelOptions(r)
	if err != nil {
		return o, err
	}
	o.Threshold, err = r.queryFloat("threshold")
	if err != nil {
		return o, err
	}
	o.Rules = stored.Rules
	if r.query.Has("words") {
		o.Words = splitWords(norm.NFC.String(r.query.Get("words")), stored)
	}
	return o, store.CheckThreshold(o.Threshold)
}

func modelOptions(r *request) (o recogniser.Options, err error) {
	o.Model = cmp.Or(recogniser.Model(r.query.Get("model")), recogniser.Coincidence)
	switch {
	case o.Model != recogniser.Coincidence && o.Model != recogniser.Spiking:
		return o, fault.Invalidf("query parameter model: must be %s or %s, not %.64q",
			recogniser.Coincidence, recogniser.Spiking, o.Model)
	case o.Model != recogniser.Spiking && (r.query.Has("seed") || r.query.Has("lateral")):
		return o, fault.Invalidf("query parameters seed and lateral need model=%s", recogniser.Spiking)
	}
	o.Seed, err = strconv.ParseUint(cmp.Or(r.query.Get("seed"), "0"), 10, 64)
	if err != nil {
		return o, fault.Invalidf("query parameter seed: must be a whole number from 0 to %d", uint64(math.MaxUint64))
	}
	lateral, err := strconv.ParseBool(cmp.Or(r.query.Get("lateral"), "true"))
	if err != nil {
		return o, fault.Invalidf("query parameter lateral: must be true or false")
	}
	o.CutLateral = !lateral
	return o, nil
}

// splitWords cuts a list at its commas, except those within a taught word.
func splitWords(list string, stored *store.Recogniser) (listed []string) {
	var withCommas []string
	for _, e := range stored.Examples {
		if strings.Contains(e.Word, ",") {
			withCommas = append(withCommas, e.Word)
		}
	}
	for more := true; more; {
		list = strings.TrimSpace(list)
		word, _, _ := strings.Cut(list, ",")
		for _, taught := range withCommas {
			rest, found := strings.CutPrefix(list, taught)
			if found && len(taught) > len(word) && (rest == "" || rest[0] == ',') {
				word = taught
			}
		}
		listed = append(listed, strings.TrimSpace(word))
		list, more = strings.CutPrefix(list[len(word):], ",")
	}
	return listed
}
