package journal

import (
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5"
)

// postgresHome is where a store's tables are, and who uses them.
type postgresHome struct{ schema, role string }

func quote(name ...string) string { return pgx.Identifier(name).Sanitize() }

// findHome returns the first schema of the search path. Statements then name it,
// so that they can never reach another store's tables further along the path.
func findHome(s session) (postgresHome, error) {
	var (
		home postgresHome
		path string
	)
	scan := func(rows *sql.Rows) error { return rows.Scan(&home.schema, &home.role, &path) }
	err := s.each(scan, `SELECT coalesce(current_schema(), ''), current_user, current_setting('search_path')`)
	if err != nil {
		return home, err
	}
	for _, name := range splitSearchPath(path) {
		switch {
		case name == home.schema, name == "$user" && home.schema == home.role:
			return home, nil
		case name != "$user": // the default path starts with that, and few roles have a schema
			// PostgreSQL would pass over it in silence.
			return home, fmt.Errorf("the search path starts with the schema %[1]s, "+
				"which does not exist or may not be used; have the database's owner run: "+
				"CREATE SCHEMA IF NOT EXISTS %[1]s; GRANT USAGE, CREATE ON SCHEMA %[1]s TO %[2]s",
				quote(name), quote(home.role))
		}
	}
	return home, errors.New("the search path names no schema; add ?search_path=public to the URL")
}

var pathElement = regexp.MustCompile(`"((?:[^"]|"")*)"|[^,\s]+`)

// splitSearchPath returns the names in a search path, as PostgreSQL reads them.
func splitSearchPath(path string) (names []string) {
	for _, element := range pathElement.FindAllStringSubmatch(path, -1) {
		name := strings.ToLower(element[0])
		if strings.HasPrefix(name, `"`) {
			name = strings.ReplaceAll(element[1], `""`, `"`)
		}
		if name != "" {
			names = append(names, name)
		}
	}
	return names
}

// hasTables reports whether the store's tables exist. It first waits for any replica that is making them.
func (h postgresHome) hasTables(s session) (bool, error) {
	const creationLock int64 = 0x656e6772616d // "engram"
	if err := s.exec(`SELECT pg_advisory_xact_lock($1)`, creationLock); err != nil {
		return false, err
	}
	const query = `SELECT count(*) FROM pg_tables WHERE schemaname = $1 AND tablename IN ($2, $3)`
	tables, err := s.number(query, h.schema, headTable, rowsTable)
	if tables == 1 {
		err = errTableMissing
	}
	return tables > 0, err
}

// grants returns the statements that give the role what it lacks: the right to
// make the tables, or to use those that another role made.
func (h postgresHome) grants(making bool) string {
	if making {
		return fmt.Sprintf(`GRANT CREATE ON SCHEMA %s TO %s`, quote(h.schema), quote(h.role))
	}
	return fmt.Sprintf(`GRANT SELECT, INSERT, UPDATE, DELETE ON %s, %s TO %s`,
		quote(h.schema, headTable), quote(h.schema, rowsTable), quote(h.role))
}
