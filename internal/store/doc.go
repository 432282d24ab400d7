// Package store holds named networks and recognisers in RAM, and keeps every
// change to them in a durable log.
//
// # Guarantees
//
// A write returns nil only after it is synced and visible. It happens wholly
// or not at all, and after an error it has not happened, unless the error says
// that its fate is unknown. A read gives an immutable view that includes every
// write acknowledged before the read began, on any replica. Config.LocalReads
// trades that last promise for reads that never ask the database.
//
// # The mechanism
//
// The state is a set of resources, each with a name in its family. It changes
// only when a change is applied, and changes are applied in the order of the
// log, whether they were just committed here, come from another replica or are
// replayed at start-up. A write is a plan: with the log's head locked and the
// state caught up, it validates a request and proposes a change.
//
// A snapshot and a backup are both the changes that rebuild the state from
// nothing, so one encoding and one apply serve every purpose.
//
// # Caveats
//
// Plans and applies run one at a time for the whole store. Anything slow
// belongs before the write, or must be derived lazily by the resource's readers.
package store
