package journal

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

// connector makes connections that work through a pooler and across a failover.
//
// Named statements make a read 40% quicker. But they belong to a connection to
// the server, which a pooler hands from one client to the next.
type connector struct {
	driver.Connector                  // for a server, with named statements
	pooled           driver.Connector // for a pooler, without
}

var errPooled = errors.New("the connection is to a pooler")

func newConnector(config pgx.ConnConfig) connector {
	if config.ValidateConnect == nil {
		config.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsPrimary
	}
	keep := config.OnPgError
	config.OnPgError = func(conn *pgconn.PgConn, failure *pgconn.PgError) bool {
		// A connection that cannot write stays so, and the next may reach the primary.
		return failure.Code != readOnlyCode && keep(conn, failure)
	}
	direct := stdlib.GetConnector(config, stdlib.OptionAfterConnect(refusePooler))
	if config.DefaultQueryExecMode == pgx.QueryExecModeCacheStatement {
		config.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	return connector{Connector: direct, pooled: stdlib.GetConnector(config)}
}

// Connect implements driver.Connector.
func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if errors.Is(err, errPooled) {
		return c.pooled.Connect(ctx)
	}
	return conn, err
}

// refusePooler knows a pooler by the process id that it makes up for each client.
func refusePooler(ctx context.Context, conn *pgx.Conn) error {
	var backend uint32
	err := conn.QueryRow(ctx, `SELECT pg_backend_pid()`, pgx.QueryExecModeExec).Scan(&backend)
	if err == nil && backend == conn.PgConn().PID() {
		return nil
	}
	_ = conn.Close(ctx) // nothing was done on it
	if err != nil {
		return fmt.Errorf("asking for the server's process: %w", err)
	}
	return errPooled
}
