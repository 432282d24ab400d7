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
//
// # Format
//
// This is version 3. The testdata folder has a store and a backup of each version.
//
// The table engram_rows has the columns stream (0 for the log, another number for
// a snapshot), number (from 1), checksum and chunk (up to 256 KiB). A row's
// checksum is the XXH64 of its chunk, seeded with the checksum of the row before.
// The one row of engram_head has format, and head, which says where the log ends
// and which snapshot is current, under a checksum of its own.
//
// A backup is "Engram backup\n", the format as 4 bytes, and then the chunks of a
// snapshot, each after its length (4 bytes) and chained checksum (8 bytes). An
// empty chunk ends it. Fixed-size numbers are little-endian.
//
// The chunks of a stream, joined, are a series of records. Counts, lengths and
// kinds are varints, and text follows its length. The kinds and their fields are:
//
//   - 1 deletes a network or a recogniser: family (0 or 1), name.
//   - 2 makes a network, or sets its defaults: name, length, kind, defaults as JSON.
//     From format 3 on a measure may follow the kind, as in "binary tanimoto".
//   - 3 upserts codes: name, length, kind, count; for each code its id, its pattern
//     as 64-bit words or floats, and its output and metadata as JSON.
//   - 4 replaces all codes, with the fields of 3.
//   - 5 deletes codes: name, count, ids.
//   - 6 is as 2, whose place it takes from format 2 on.
//   - 7 and 8 are as 3 and 4, for analogue codes: a pattern is 1 and 32-bit floats,
//     or 0 and 64-bit ones.
//   - 9 notes that a network's searches use indexes: name.
//   - 16 makes a recogniser, or changes its settings: name, channels (0 for audio),
//     resolution, threshold (−1 for the default).
//   - 17 teaches examples: name, count; for each its id, word (empty for a
//     counter-example), clip, raw encoding (then rate and channels, unless it is
//     empty), start, end and derived size.
//   - 18 deletes examples: name, count, ids.
//   - 19 is as 16, followed by the phrases and the wake words.
//   - 20 sets a word's own threshold and metadata.
//   - 21 is as 19, followed by the rate (0 unless it hears samples) and the columns.
//     It takes the place of 16 and 19 from format 3 on.
//
// # Acknowledged writes in SQLite
//
// After each commit the file's header notes how far the log was acknowledged, so
// that a lost write-ahead log is noticed. The note adds about 70 µs to a commit.
package store
