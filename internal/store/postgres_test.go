package store

import (
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/testenv/pgtest"
)

func TestAReplicaFindsThePrimaryAfterAFailover(t *testing.T) {
	t.Parallel()
	primary, err := pgtest.New(pgtest.NoSync)
	pgtest.Require(t, err)
	t.Cleanup(func() { succeed(t, primary.Close()) })
	url, err := primary.NewDatabase()
	succeed(t, err)
	proxy := primary.Proxy(t, url)
	s := openAt(t, proxy.URL)
	putCodes(t, s, 0, 1, 1)
	standby := primary.Standby(t)

	// For a while the name leads to the standby, and then to the primary again.
	proxy.Redirect(standby)
	proxy.Disconnect()
	refused(t, s.Ready(t.Context()), fault.Unavailable, "standby")
	refused(t, s.DeleteNetwork(t.Context(), "n"), fault.Unavailable, "nothing was changed")
	proxy.Redirect(primary)
	putCodes(t, s, 1, 1, 1)

	// Of several hosts, the primary is chosen, and the standby once it is promoted.
	both := openAt(t, strings.Replace(url, primary.Address(), standby.Address()+","+primary.Address(), 1))
	putCodes(t, both, 2, 1, 1)
	onStandby := strings.Replace(url, primary.Address(), standby.Address(), 1)
	eventually(t, "the standby has the writes", func() bool {
		return pgtest.Exec(onStandby, `SELECT 1/count(*) FROM engram_rows WHERE number = 4`) == nil
	})
	primary.Crash()
	runSQL(t, onStandby, `SELECT pg_promote()`)
	putCodes(t, both, 3, 1, 1)
	if got := countCodes(t, both); got != 4 {
		t.Errorf("%d codes", got)
	}
}

func TestAConnectionThatCannotWriteIsDropped(t *testing.T) {
	t.Parallel()
	url := newDatabase(t)
	putCodes(t, openAt(t, url), 0, 1, 1)
	setReadOnly := func(value string) {
		runSQL(t, url+"&default_transaction_read_only=off", `DO $$ BEGIN
			EXECUTE format('ALTER DATABASE %I SET default_transaction_read_only = `+value+`', current_database());
			END $$`)
	}
	setReadOnly("on")
	s := openAt(t, url)
	refused(t, s.DeleteNetwork(t.Context(), "n"), fault.Unavailable, "25006")
	if got := countCodes(t, s); got != 1 {
		t.Errorf("%d codes", got)
	}
	setReadOnly("off")
	eventually(t, "a write works", func() bool { return s.DeleteNetwork(t.Context(), "n") == nil })
}

func TestReplicasShareAPgBouncer(t *testing.T) {
	t.Parallel()
	direct := newDatabase(t)
	cluster, _ := sharedCluster()
	url := cluster.PgBouncer(t, direct)
	var seen observations
	replicas := make([]*Store, 3)
	for i := range replicas {
		replicas[i] = openWith(t, Config{Location: url, Observer: &seen})
	}
	makeNetwork(t, replicas[0], "n", shape256)
	var writing sync.WaitGroup
	for i, replica := range replicas {
		writing.Go(func() {
			for seed := range uint64(8) {
				if _, err := replica.UpsertCodes(t.Context(), "n", randomCodes(t, 2_000*i, 2_000, seed)); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writing.Wait()
	eventually(t, "the log is compacted", func() bool { return seen.count("compact") > 0 })
	want := contentsOf(t, openAt(t, direct))
	for _, replica := range replicas {
		wantContents(t, replica, want)
	}
	if got := len(want["n"]); got != 6_000 {
		t.Errorf("%d codes", got)
	}
}

func TestAStoreKeepsToTheFirstSchemaOfTheSearchPath(t *testing.T) {
	t.Parallel()
	url := newDatabase(t)
	production := openAt(t, url)
	putCodes(t, production, 0, 3, 1)
	runSQL(t, url, `CREATE SCHEMA staging; CREATE SCHEMA "Odd, ""one"""`)

	for _, path := range []string{"Staging,public", `"Odd,%20""one""",public`} {
		other := openAt(t, url+"&search_path="+path)
		wantContents(t, other, contents{})
		putCodes(t, other, 10, 1, 1)
	}
	staging := openAt(t, url+"&search_path=staging,public")
	runSQL(t, url, `DROP TABLE staging.engram_head, staging.engram_rows`)
	refused(t, staging.DeleteNetwork(t.Context(), "n"), fault.Unavailable, "nothing was changed")

	_, err := Open(t.Context(), Config{Location: url + "&search_path=stagign,public"})
	refused(t, err, fault.Internal, `CREATE SCHEMA IF NOT EXISTS "stagign"`)
	if got := countCodes(t, production); got != 3 {
		t.Errorf("production has %d codes", got)
	}
}

func TestASlowLinkIsNoTimeout(t *testing.T) {
	t.Parallel()
	url := newDatabase(t)
	putCodes(t, openAt(t, url), 0, 120_000, 1) // 5 MB, which take twice the timeout
	proxy := newProxy(t, url)
	proxy.Throttle(10_000_000)
	s := openWith(t, Config{Location: proxy.URL, Timeout: 2 * time.Second})
	if got := countCodes(t, s); got != 120_000 {
		t.Errorf("%d codes", got)
	}
}

func TestARefusalNamesTheGrantThatCuresIt(t *testing.T) {
	t.Parallel()
	advice := regexp.MustCompile(`owner run: (.*)`)
	cluster, _ := sharedCluster()
	for role, prepare := range map[string]func(url string){
		"may_not_create": func(url string) { runSQL(t, url, `REVOKE CREATE ON SCHEMA public FROM PUBLIC`) },
		"may_not_use":    func(url string) { runSQL(t, url, `REVOKE ALL ON SCHEMA public FROM PUBLIC`) },
		"may_not_read":   func(url string) { succeed(t, openAt(t, url).Close()) },
	} {
		url := newDatabase(t)
		prepare(url)
		runSQL(t, url, `DROP ROLE IF EXISTS `+role+`; CREATE ROLE `+role+` LOGIN PASSWORD '`+cluster.Password+`'`)
		asRole := strings.Replace(url, "//engram:", "//"+role+":", 1)
		_, err := Open(t.Context(), Config{Location: asRole})
		refused(t, err, fault.Internal, "GRANT")
		runSQL(t, url, advice.FindStringSubmatch(err.Error())[1])
		putCodes(t, openAt(t, asRole), 0, 1, 1)
	}
}
