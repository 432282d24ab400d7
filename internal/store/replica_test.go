package store

import (
	"bytes"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/ram"
	"github.com/engram/engram/internal/testenv/pgtest"
)

func becomesReady(t *testing.T, s *Store) {
	t.Helper()
	eventually(t, "the replica is ready", func() bool { return s.Ready(t.Context()) == nil })
}

func TestReplicasStartTogetherAndSeeEachOthersWrites(t *testing.T) {
	t.Parallel()
	url := newDatabase(t)
	var (
		replicas [3]*Store
		seen     [3]observations
		opening  sync.WaitGroup
	)
	for i := range replicas {
		opening.Go(func() { replicas[i] = openWith(t, Config{Location: url, Observer: &seen[i]}) })
	}
	opening.Wait()

	for i := range 30 {
		putCodes(t, replicas[i%3], i, 1, 1)
		if got := countCodes(t, replicas[(i+1)%3]); got != i+1 {
			t.Fatalf("after write %d another replica has %d codes", i+1, got)
		}
	}
	succeed(t, replicas[0].DeleteNetwork(t.Context(), "n"))
	for i, replica := range replicas {
		wantContents(t, replica, contents{})
		if seen[i].count("deleted network n") != 1 || seen[i].count("load") != 1 {
			t.Errorf("replica %d observed %v", i, seen[i].counts)
		}
	}
}

func TestReplicaCatchesUpAfterMissingACompaction(t *testing.T) {
	t.Parallel()
	t.Run("with room for two copies", func(t *testing.T) { missCompaction(t, ram.NewAccount(1<<30)) })
	t.Run("with room for one", func(t *testing.T) { missCompaction(t, ram.NewAccount(256<<10)) })
}

func missCompaction(t *testing.T, memory *ram.Account) {
	t.Parallel()
	url := newDatabase(t)
	var writerSeen, absentSeen observations
	proxy := newProxy(t, url)
	writer := openWith(t, Config{Location: url, Observer: &writerSeen})
	makeNetwork(t, writer, "gone", shape256)
	absent := openWith(t, Config{Location: proxy.URL, Observer: &absentSeen, Memory: memory})

	proxy.Fail(pgtest.Cut, "")
	refused(t, absent.Ready(t.Context()), fault.Unavailable, "cannot be reached")
	succeed(t, writer.DeleteNetwork(t.Context(), "gone"))
	for seed := uint64(0); writerSeen.count("compact") == 0; seed++ {
		putCodes(t, writer, 0, 5_000, seed)
	}
	eventually(t, "the old rows are swept", func() bool {
		return pgtest.Exec(url, `SELECT 1/count(*) FROM engram_rows WHERE stream = 0 AND number = 2`) != nil
	})
	proxy.Heal()

	becomesReady(t, absent)
	wantContents(t, absent, contentsOf(t, writer))
	if absentSeen.count("load") != 2 || absentSeen.count("deleted network gone") != 1 {
		t.Errorf("%d loads and %d deletions", absentSeen.count("load"), absentSeen.count("deleted network gone"))
	}
}

func TestAReplicaThatLetGoOfItsNetworksServesNothingUntilItHasReloaded(t *testing.T) {
	t.Parallel()
	url := newDatabase(t)
	writer := openAt(t, url)
	putCodes(t, writer, 0, 10_000, 1)
	proxy := newProxy(t, url)
	replica := openWith(t, Config{Location: proxy.URL, LocalReads: true, Memory: ram.NewAccount(1 << 20)})

	view, err := replica.journal.View(t.Context())
	succeed(t, err)
	proxy.Fail(pgtest.Cut, "")
	replica.applying <- struct{}{}
	if replica.reload(t.Context(), view) == nil {
		t.Error("it reloaded without its database")
	}
	replica.unlock(nil)
	_, err = replica.Network(t.Context(), "n")
	refused(t, err, fault.Unavailable, "catching up")
	_, err = replica.Backup(t.Context())
	refused(t, err, fault.Unavailable, "catching up")

	proxy.Heal()
	becomesReady(t, replica)
	wantContents(t, replica, contentsOf(t, writer))
}

func TestReplicaNoticesARestoredDatabase(t *testing.T) {
	// The other history is shorter than, as long as, or longer than the replica's.
	for name, writes := range map[string]int{"shorter": 0, "as long": 1, "longer": 2} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			url := newDatabase(t)
			proxy := newProxy(t, url)
			replica := openAt(t, proxy.URL)
			putCodes(t, replica, 0, 10, 1)
			runSQL(t, url, `CREATE TABLE old_head AS TABLE engram_head; CREATE TABLE old_rows AS TABLE engram_rows`)
			putCodes(t, replica, 10, 10, 1)

			proxy.Fail(pgtest.Cut, "")
			runSQL(t, url, `DELETE FROM engram_head; INSERT INTO engram_head TABLE old_head;
				DELETE FROM engram_rows; INSERT INTO engram_rows TABLE old_rows`)
			other := openAt(t, url)
			for i := range writes {
				putCodes(t, other, 100+10*i, 10, 2)
			}
			proxy.Heal()

			becomesReady(t, replica)
			wantContents(t, replica, contentsOf(t, other))
		})
	}
}

func TestReplicaPicksUpARestoreIntoItsEmptiedDatabase(t *testing.T) {
	t.Parallel()
	url := newDatabase(t)
	replica := openAt(t, url)
	putCodes(t, replica, 0, 10, 1)
	want := contentsOf(t, replica)
	backup := backupOf(t, replica)
	putCodes(t, replica, 10, 10, 1)

	runSQL(t, url, `DROP TABLE engram_head, engram_rows`)
	refused(t, replica.Ready(t.Context()), fault.Unavailable, "")
	succeed(t, Restore(t.Context(), url, bytes.NewReader(backup)))
	wantContents(t, replica, want)
}

func TestReplicaStopsServingALogThatItCannotRead(t *testing.T) {
	t.Parallel()
	url := newDatabase(t)
	replica := openWith(t, Config{Location: url, LocalReads: true})
	runSQL(t, url, `UPDATE engram_head SET format = 99`)
	eventually(t, "the replica is not ready", func() bool { return replica.Ready(t.Context()) != nil })
	refused(t, replica.Ready(t.Context()), fault.Unavailable, "upgrade")
	_, _, err := replica.PutNetwork(t.Context(), "n", NetworkSettings{Length: new(8)})
	refused(t, err, fault.Unavailable, "newer")
}

func TestLostConnectionLeavesRAMAndLogInAgreement(t *testing.T) {
	for name, c := range map[string]struct {
		failure   pgtest.Failure
		statement string
		says      string
		codes     int
	}{
		"before the commit": {pgtest.Cut, "0000001", "nothing was changed", 1},
		"commit is lost":    {pgtest.Cut, "COMMIT\x00", "fate is unknown", 1},
		"reply is lost":     {pgtest.LoseReply, "COMMIT\x00", "fate is unknown", 2},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			proxy := newProxy(t, newDatabase(t))
			s := openAt(t, proxy.URL)
			putCodes(t, s, 0, 1, 1)

			proxy.Fail(c.failure, c.statement)
			_, err := s.UpsertCodes(t.Context(), "n", randomCodes(t, 1, 1, 1))
			refused(t, err, fault.Unavailable, c.says)
			proxy.Heal()

			inRAM := countCodes(t, s)
			inLog := countCodes(t, openAt(t, proxy.URL))
			if inRAM != c.codes || inLog != c.codes {
				t.Errorf("%d codes in RAM and %d in the log, want %d", inRAM, inLog, c.codes)
			}
			putCodes(t, s, 1, 1, 1)
		})
	}
}

func TestReplicaThatHangsWithTheLockIsThrownOut(t *testing.T) {
	t.Parallel()
	url := newDatabase(t)
	proxy := newProxy(t, url)
	hung := openWith(t, Config{Location: proxy.URL, Timeout: time.Second})
	healthy := openWith(t, Config{Location: url, Timeout: 2 * time.Second})
	putCodes(t, healthy, 0, 1, 1)

	proxy.Fail(pgtest.BlackHole, "COMMIT\x00")
	refused(t, hung.DeleteNetwork(t.Context(), "n"), fault.Unavailable, "fate is unknown")
	putCodes(t, healthy, 1, 1, 1)
	if got := countCodes(t, healthy); got != 2 {
		t.Errorf("%d codes", got)
	}
}

func TestBlackHoleTimesOutAndOnlyLocalReadsGoOn(t *testing.T) {
	t.Parallel()
	url := newDatabase(t)
	proxy := newProxy(t, url)
	writer := openAt(t, url)
	putCodes(t, writer, 0, 1, 1)
	strict := openWith(t, Config{Location: proxy.URL, Timeout: time.Second})
	local := openWith(t, Config{Location: proxy.URL, Timeout: time.Second, LocalReads: true})

	proxy.Fail(pgtest.BlackHole, "")
	_, err := strict.Network(t.Context(), "n")
	refused(t, err, fault.Unavailable, "")
	refused(t, local.DeleteNetwork(t.Context(), "n"), fault.Unavailable, "nothing was changed")
	putCodes(t, writer, 1, 1, 1)
	succeed(t, local.Ready(t.Context()))
	if codes, lag := countCodes(t, local), local.Stats().Lag; codes != 1 || lag < time.Second {
		t.Errorf("%d codes and a lag of %v", codes, lag)
	}

	proxy.Heal()
	becomesReady(t, strict)
	eventually(t, "both have caught up", func() bool { return countCodes(t, strict) == 2 && countCodes(t, local) == 2 })
}

func TestPasswordIsNeverShown(t *testing.T) {
	t.Parallel()
	url := newDatabase(t)
	cluster, _ := sharedCluster()
	secret := cluster.Password
	address := cluster.Address()
	for _, location := range []string{
		"postgres://engram:wrong" + secret + "@" + address + "/postgres",
		"postgres://engram@" + address + "/absent?password=" + secret,
		"postgres://engram:" + secret + "@" + address + "/postgres?sslmode=misspelt",
		"postgres://engram:" + secret + "%zz@" + address + "/postgres",
		"postgres://engram:x@" + address + "/" + secret + "@" + address + "/postgres",
		"postgres://" + address + "/" + secret + "@" + address + "/postgres",
		"postgres:/engram:" + secret + "@" + address + "/postgres",
		"mysql://engram:" + secret + "@" + address + "/postgres",
		"host=127.0.0.1 password=" + secret,
	} {
		_, err := Open(t.Context(), Config{Location: location})
		if err == nil || strings.Contains(err.Error(), secret) {
			t.Errorf("%s gave %v", location, err)
		}
	}

	var log bytes.Buffer
	proxy := newProxy(t, url)
	s := openWith(t, Config{Location: proxy.URL, Logger: slog.New(slog.NewTextHandler(&log, nil))})
	proxy.Fail(pgtest.Cut, "")
	said := s.Ready(t.Context()).Error() + s.DeleteNetwork(t.Context(), "n").Error()
	succeed(t, s.Close())
	said += log.String()
	if strings.Contains(said, secret) || !strings.Contains(said, "cannot follow") {
		t.Errorf("the store said: %s", said)
	}
}
