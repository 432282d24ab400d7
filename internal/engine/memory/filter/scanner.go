package filter

import "github.com/go-json-experiment/json/jsontext"

// scanner walks JSON that was checked when it was stored. It only finds where
// values end, which is several times quicker than a decoder that checks them again.
// On anything else it still comes to an end.
type scanner struct{ rest []byte }

// peek passes over spaces and separators, and returns the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	for ; len(s.rest) > 0; s.rest = s.rest[1:] {
		if c := s.rest[0]; !isSeparator(c) {
			return c
		}
	}
	return 0
}

func isSeparator(c byte) bool { return c <= ' ' || c == ',' || c == ':' }

func isCloser(c byte) bool { return c == '}' || c == ']' }

// enter goes into the next value, if it starts with this bracket.
func (s *scanner) enter(bracket byte) bool {
	if s.peek() != bracket {
		return false
	}
	s.rest = s.rest[1:]
	return true
}

// more reports whether the current object or array goes on, and otherwise leaves it.
func (s *scanner) more() bool {
	c := s.peek()
	if isCloser(c) {
		s.rest = s.rest[1:]
		return false
	}
	return c != 0
}

// read returns the next value, which is empty if there is none.
func (s *scanner) read() jsontext.Value {
	var length int
	switch s.peek() {
	case '"':
		length = stringLength(s.rest)
	case '{', '[':
		length = nestLength(s.rest)
	default:
		for length < len(s.rest) && !isSeparator(s.rest[length]) && !isCloser(s.rest[length]) {
			length++
		}
	}
	value := s.rest[:length]
	s.rest = s.rest[length:]
	return value
}

// stringLength measures the string that text starts with.
func stringLength(text []byte) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '"':
			return i + 1
		case '\\':
			i++
		}
	}
	return len(text)
}

// nestLength measures the object or the array that text starts with.
func nestLength(text []byte) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i += stringLength(text[i:]) - 1
		case '{', '[':
			depth++
		case '}', ']':
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}
