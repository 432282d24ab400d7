package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// patience is how long a browser may take over anything before a test gives up on it.
const patience = 40 * time.Second

// object is the parameters of a command, as https://w3c.github.io/webdriver-bidi/ names them.
type object = map[string]any

// message is the answer to a command, or an event.
type message struct {
	ID      int
	Result  json.RawMessage
	Error   string
	Message string
	Method  string
	Params  event
}

// event holds the fields that the tests read, of all the events that they subscribe to.
type event struct {
	Level string
	Text  string
	// Message is the question of a prompt.
	Message string
}

// session is a WebDriver BiDi connection, the protocol that Chromium and Firefox both speak.
// It takes one command at a time.
type session struct {
	socket  *websocket.Conn
	lastID  int
	answers chan message

	mu        sync.Mutex
	errors    []string
	questions int
	question  string
}

// dial connects to a browser that is starting, as soon as it listens.
func dial(url string) (*session, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	for {
		socket, _, err := websocket.Dial(ctx, url, nil) //nolint:bodyclose // Dial closes it.
		if err == nil {
			socket.SetReadLimit(-1)
			s := &session{socket: socket, answers: make(chan message, 1)}
			go s.read()
			return s, nil
		}
		if ctx.Err() != nil {
			return nil, err
		}
		time.Sleep(50 * time.Millisecond)
	}
}

func (s *session) read() {
	defer close(s.answers)
	for {
		var m message
		if wsjson.Read(context.Background(), s.socket, &m) != nil {
			return
		}
		if m.Method == "" {
			s.answers <- m
		} else {
			s.note(m.Method, m.Params)
		}
	}
}

func (s *session) note(method string, e event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case method == "log.entryAdded" && e.Level == "error":
		s.errors = append(s.errors, e.Text)
	case method == "browsingContext.userPromptOpened":
		s.question = e.Message
	case method == "browsingContext.userPromptClosed":
		s.questions++
	}
}

// takeErrors returns the errors that pages have logged or thrown since it was last called.
func (s *session) takeErrors() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	taken := s.errors
	s.errors = nil
	return taken
}

// questionsAnswered counts the confirmations that pages have asked for. The browser agrees to each.
func (s *session) questionsAnswered() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.questions
}

// lastQuestion returns the confirmation that a page asked for last.
func (s *session) lastQuestion() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.question
}

// send runs a command, and decodes its result unless result is nil.
func (s *session) send(method string, params object, result any) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	s.lastID++
	if err := wsjson.Write(ctx, s.socket, object{"id": s.lastID, "method": method, "params": params}); err != nil {
		return err
	}
	for {
		select {
		case <-ctx.Done():
			return fmt.Errorf("%s: %w", method, ctx.Err())
		case answer, open := <-s.answers:
			switch {
			case !open:
				return errors.New("the browser has gone")
			case answer.ID != s.lastID:
				// It answers a command that was given up on.
			case answer.Error != "":
				return fmt.Errorf("%s: %s: %s", method, answer.Error, answer.Message)
			case result == nil:
				return nil
			default:
				return json.Unmarshal(answer.Result, result)
			}
		}
	}
}
