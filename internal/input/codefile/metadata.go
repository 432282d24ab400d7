package codefile

import (
	"bytes"
	"slices"
	"unicode/utf16"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/limits"
)

var errLargeMetadata = fault.Invalidf("metadata: is larger than the limit of %d bytes", limits.MetadataBytes)

// NormalMetadata sorts an object's keys and drops its spaces. Numbers keep
// their digits, since they may be ids that a float64 cannot hold.
func NormalMetadata(metadata jsontext.Value) (jsontext.Value, error) {
	if len(metadata) == 0 || metadata.Kind() == 'n' {
		return nil, nil
	}
	if err := checkMetadata(&metadata); err != nil {
		return nil, err
	}
	if err := metadata.Format(jsontext.ReorderRawObjects(true)); err != nil {
		return nil, err
	}
	if string(metadata) == "{}" {
		return nil, nil
	}
	return metadata, nil
}

// compareNames orders keys as NormalMetadata does, by their UTF-16 (RFC 8785).
func compareNames(a, b string) int {
	return slices.Compare(utf16.Encode([]rune(a)), utf16.Encode([]rune(b)))
}

// checkMetadata refuses what would cost much to sort or to merge. It may compact the metadata.
func checkMetadata(metadata *jsontext.Value) error {
	if metadata.Kind() != '{' {
		return fault.Invalidf("metadata: must be an object")
	}
	if len(*metadata) > limits.MetadataBytes {
		if err := metadata.Format(); err != nil {
			return err
		}
	}
	if len(*metadata) > limits.MetadataBytes {
		return errLargeMetadata
	}
	if bytes.Count(*metadata, []byte("{"))+bytes.Count(*metadata, []byte("[")) <= limits.MetadataDepth {
		return nil
	}
	dec := jsontext.NewDecoder(bytes.NewBuffer(*metadata))
	for {
		if _, err := dec.ReadToken(); err != nil || dec.StackDepth() == 0 {
			return err
		}
		if dec.StackDepth() > limits.MetadataDepth {
			return fault.Invalidf("metadata: is nested deeper than the limit of %d levels", limits.MetadataDepth)
		}
	}
}

// PatchMetadata applies a JSON merge patch (RFC 7396) to a code's metadata.
func PatchMetadata(metadata []byte, patch jsontext.Value) ([]byte, error) {
	if patch.Kind() == 'n' {
		return nil, nil
	}
	if err := checkMetadata(&patch); err != nil {
		return nil, err
	}
	merged, err := merge(metadata, patch)
	if err != nil {
		return nil, err
	}
	return NormalMetadata(merged)
}

func merge(target, patch jsontext.Value) (jsontext.Value, error) {
	if patch.Kind() != '{' {
		return patch, nil
	}
	members := map[string]jsontext.Value{}
	changes := map[string]jsontext.Value{}
	if target.Kind() == '{' {
		if err := json.Unmarshal(target, &members); err != nil {
			return nil, err
		}
	}
	if err := json.Unmarshal(patch, &changes); err != nil {
		return nil, err
	}
	for name, change := range changes {
		if change.Kind() == 'n' {
			delete(members, name)
			continue
		}
		merged, err := merge(members[name], change)
		if err != nil {
			return nil, err
		}
		members[name] = merged
	}
	return json.Marshal(members)
}
