package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/engram/engram/bench/internal/harness"
)

// settling is how long a server is left idle before its memory is read.
const settling = time.Second

// loading is what one load of a file cost.
type loading struct {
	load, restart time.Duration
	ram, disk     int64 // in bytes; RAM beyond that of the empty server
}

func (b bench) loads(ctx context.Context) error {
	table := harness.NewTable("A CSV of 256-bit codes, stored durably",
		"Codes", "Store", "Load", "COPY", "Load / COPY", "Restart", "RAM a code", "File a code")
	for _, size := range []struct{ codes, rounds int }{{*codeCount, *rounds}, {10 * *codeCount, 1}} {
		file := codeFile(size.codes, 1)
		for i, kind := range b.stores() {
			var runs []loading
			var copies []time.Duration
			for range size.rounds {
				run, err := loadOnce(ctx, kind, file, size.codes)
				if err != nil {
					return err
				}
				runs = append(runs, run)
				if i == 0 || size.rounds > 1 {
					copied, err := b.copyOnce(ctx, file)
					if err != nil {
						return err
					}
					copies = append(copies, copied)
				}
			}
			table.Row(loadRow(size.codes, kind.name, runs, copies)...)
		}
	}
	return nil
}

func loadRow(codes int, store string, runs []loading, copies []time.Duration) []string {
	var loads, restarts []time.Duration
	var rams []int64
	for _, run := range runs {
		loads, restarts, rams = append(loads, run.load), append(restarts, run.restart), append(rams, run.ram)
	}
	perCode := func(bytes int64) string { return fmt.Sprintf("%d B", bytes/int64(codes)) }
	load, copied, ratio, disk := harness.Quantile(loads, 0.5), "", "", ""
	if len(copies) > 0 {
		median := harness.Quantile(copies, 0.5)
		copied, ratio = harness.Duration(median), fmt.Sprintf("%.2f", load.Seconds()/median.Seconds())
	}
	if runs[0].disk > 0 {
		disk = perCode(runs[0].disk)
	}
	return []string{
		fmt.Sprint(codes), store, harness.Duration(load), copied, ratio,
		harness.Duration(harness.Quantile(restarts, 0.5)), perCode(harness.Quantile(rams, 0.5)), disk,
	}
}

func loadOnce(ctx context.Context, kind storeKind, file []byte, codes int) (run loading, err error) {
	server, location, err := kind.start(ctx)
	if err != nil {
		return run, err
	}
	run.load, run.ram, err = timeUpload(ctx, server, file)
	server.Stop()
	if err != nil {
		return run, err
	}
	if info, err := os.Stat(location); err == nil {
		run.disk = info.Size()
	}

	start := time.Now()
	if server, err = harness.Start(ctx, 0, "--store", location); err != nil {
		return run, err
	}
	defer server.Stop()
	shown, err := harness.Decode[struct {
		Count int `json:"count"`
	}](server.JSON(ctx, "GET", network, ""))
	run.restart = time.Since(start)
	if err == nil && shown.Count != codes {
		err = fmt.Errorf("%d of %d codes came back after a restart", shown.Count, codes)
	}
	return run, err
}

func timeUpload(ctx context.Context, server *harness.Server, file []byte) (took time.Duration, ram int64, err error) {
	empty, err := server.RSS()
	if err != nil {
		return 0, 0, err
	}
	start := time.Now()
	if err := upload(ctx, server, "POST", network, file); err != nil {
		return 0, 0, err
	}
	took = time.Since(start)
	time.Sleep(settling)
	full, err := server.RSS()
	return took, full - empty, err
}

// copyOnce times COPY of the same file into a new table with a primary key. The
// cluster has the C locale, in which PostgreSQL compares keys fastest.
func (b bench) copyOnce(ctx context.Context, file []byte) (time.Duration, error) {
	conn, err := pgx.Connect(ctx, b.cluster.URL("postgres"))
	if err != nil {
		return 0, err
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, `CREATE TABLE codes (id text PRIMARY KEY, hex text NOT NULL); CHECKPOINT`); err != nil {
		return 0, err
	}
	start := time.Now()
	const statement = `COPY codes FROM STDIN (FORMAT csv, HEADER)`
	if _, err := conn.PgConn().CopyFrom(ctx, bytes.NewReader(file), statement); err != nil {
		return 0, err
	}
	took := time.Since(start)
	_, err = conn.Exec(ctx, `DROP TABLE codes; CHECKPOINT`) // so that its writing does not slow the next run
	return took, err
}
