package main

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// probeCount is how many probes a group makes, and how many times it sends a quick request.
const probeCount = 200

// catalogue is hashes with ids in no order, and metadata.
type catalogue [][]byte

func (catalogue) id(i int) string { return fmt.Sprintf("%08x", uint32(i)*2654435761) }

// price runs evenly from 0 to 9,999, in no order.
func (catalogue) price(i int) int { return i * 7919 % 10_000 }

func (catalogue) video(i int) int { return i / 100 }

func timeHashes(s *session, count int) {
	random := newRandom()
	c := catalogue(newHashes(random, count))
	probes := make([]string, probeCount)
	for i := range probes {
		probes[i] = fmt.Sprintf(`{"hex":"%x"}`, flipped(random, c[i], 3))
	}
	s.start()
	s.send(put(network, `{"length":256}`))
	c.timeLoading(s)
	timeFilters(s, probes)
	c.timeProbes(s, probes)
	timeRecallAfterWrites(s, probes, func(i int) string { return fmt.Sprintf(`"hex":"%x"`, flipped(random, c[i], 2)) })
	c.timeListing(s)
	c.timeChanges(s)
}

func (c catalogue) timeLoading(s *session) {
	bare := s.send(upload("text/csv", lines("id,hex\n", len(c), func(dst []byte, i int) []byte {
		return fmt.Appendf(dst, "%s,%x", c.id(i), c[i])
	})))
	table := upload("text/csv", lines("id,hex,video,price\n", len(c), func(dst []byte, i int) []byte {
		return fmt.Appendf(dst, "%s,%x,v%d,%d", c.id(i), c[i], c.video(i), c.price(i))
	}))
	plain := s.send(table)
	s.report("Load a CSV with two more columns", plain, "Without them", bare)
	s.report("The same, gzipped", s.send(s.gzipped(table)), "Not gzipped", plain)
	documents := lines("", len(c), func(dst []byte, i int) []byte {
		return fmt.Appendf(dst, `{"id":%q,"hex":"%x","metadata":{"video":"v%d","price":%d}}`,
			c.id(i), c[i], c.video(i), c.price(i))
	})
	s.report("The same as NDJSON", s.send(upload("application/x-ndjson", documents)), "As CSV", plain)
}

// recall returns the requests for each probe in turn. Each option has a comma before it.
func recall(probes []string, options string) func(int) request {
	return func(turn int) request { return post(network+"/recall", `{"probe":%s%s}`, probes[turn], options) }
}

// priced returns a filter that passes so many in a hundred codes. It differs at
// every turn, so that the server remembers none.
func priced(percent, turn int) string {
	return fmt.Sprintf(`{"price":{"gte":%d,"lt":%d}}`, 3*turn, 3*turn+100*percent)
}

var export = request{
	method: http.MethodGet,
	path:   network + "/codes",
	header: http.Header{"Accept": {"application/x-ndjson"}},
}

func timeFilters(s *session, probes []string) {
	filtered := func(percent int) func(int) request {
		return func(turn int) request { return recall(probes, `,"filter":`+priced(percent, turn))(turn) }
	}
	s.report("The first filter on a key", s.send(filtered(50)(0)), "An export", s.send(export))
	for _, percent := range []int{90, 10, 1} {
		job := fmt.Sprintf("Recall with a new range that passes %d%%", percent)
		s.compare(probeCount, job, filtered(percent), "No filter", recall(probes, ""))
	}
}

func (c catalogue) timeProbes(s *session, probes []string) {
	stored := make([]string, len(probes))
	for i := range stored {
		stored[i] = fmt.Sprintf(`{"id":%q}`, c.id(i))
	}
	batch := func(probes []string) func(int) request {
		return always(post(network+"/recall/batch", `{"probes":[%s]}`, strings.Join(probes, ",")))
	}
	vote := post(network+"/recall/vote", `{"group_by":"video","probes":[%s]}`, strings.Join(stored, ","))
	s.compare(probeCount, "Recall by a stored id", recall(stored, ""), "By a pattern", recall(probes, ""))
	s.send(vote)
	s.compare(5, "A vote of 200 stored ids", always(vote), "Their batch", batch(stored))
	s.compare(20, "Recall at 33 shifts", recall(probes, `,"max_shift":16`), "A batch of 33", batch(probes[:33]))
}

// timeRecallAfterWrites gives means, since only some writes make the verdict fit its model again.
func timeRecallAfterWrites(s *session, probes []string, newPattern func(turn int) string) {
	var first, second time.Duration
	for turn := range probes {
		s.send(post(network+"/codes", `{"codes":[{"id":"new%d",%s}]}`, turn, newPattern(turn)))
		first += s.send(recall(probes, "")(turn))
		second += s.send(recall(probes, "")((turn + 1) % len(probes)))
	}
	s.report("Recall after a write (mean)", first/probeCount, "The next recall", second/probeCount)
}

func (c catalogue) timeListing(s *session) {
	const page = network + "/codes?limit=100"
	filtered := func(turn int) request { return get(page + "&filter=" + url.QueryEscape(priced(1, turn))) }
	s.compare(50, "A page of 100, filtered to 1%", filtered, "No filter", always(get(page)))
	s.download("An export", export)
}

func (c catalogue) timeChanges(s *session) {
	patch := func(i int) request {
		return request{method: http.MethodPatch, path: network + "/codes/" + c.id(i), body: []byte(`{"seen":true}`)}
	}
	replace := func(i int) request {
		return post(network+"/codes", `{"codes":[{"id":%q,"hex":"%x"}]}`, c.id(i), c[i])
	}
	s.compare(probeCount, "Patch a code's metadata", patch, "Post the code", replace)

	var ids []string
	for i := range c {
		if c.price(i) >= 9_500 {
			ids = append(ids, c.id(i))
		}
	}
	byIDs := s.send(post(network+"/codes/delete", `{"ids":["%s"]}`, strings.Join(ids, `","`)))
	byFilter := s.send(post(network+"/codes/delete", `{"filter":%s}`, priced(5, 0)))
	s.report("Delete 5% by a filter", byFilter, "By their ids", byIDs)
}
