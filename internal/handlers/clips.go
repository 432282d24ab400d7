package handlers

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"strings"
	"time"

	"github.com/engram/engram/internal/engine/recogniser"
	"github.com/engram/engram/internal/fault"
	"github.com/engram/engram/internal/input/audio"
	"github.com/engram/engram/internal/input/clip"
	"github.com/engram/engram/internal/limits"
	"github.com/engram/engram/internal/store"
)

// These constants estimate for admission how long work on clips takes.
const (
	decodeTimePerByte = 30 * time.Nanosecond
	timePerComparison = 20 * time.Microsecond
)

// rawQuery names the query parameters that describe raw samples.
var rawQuery = []string{"encoding", "rate", "channels"}

// rawFormat returns what the query says of raw samples, or nil if it says nothing.
func rawFormat(r *request) (*audio.Raw, error) {
	if !r.query.Has("encoding") {
		if r.query.Has("rate") || r.query.Has("channels") {
			return nil, fault.Invalidf("query parameter encoding: raw samples need it, " +
				"such as encoding=s16le, and a file needs no rate or channels")
		}
		return nil, nil
	}
	rate, err := r.queryInt("rate", 0, limits.MinSampleRate, limits.MaxSampleRate)
	if err != nil {
		return nil, err
	}
	channels, err := r.queryInt("channels", 1, 1, limits.AudioChannels)
	if err != nil {
		return nil, err
	}
	raw := &audio.Raw{Encoding: r.query.Get("encoding"), Rate: rate, Channels: channels}
	return raw, raw.Validate()
}

// sentClip is a request's body, or one part of its form.
type sentClip struct {
	clip.Clip
	part        int // from 1, or 0 for a whole body
	field, file string
}

// place adds the clip's part of the form to a fault about the clip.
func (c sentClip) place(err error) error {
	switch {
	case c.part == 0:
		return err
	case c.file == "":
		return fault.At(err, "part %d (the field %.100q, which is not a file)", c.part, c.field)
	}
	return fault.At(err, "part %d (%.200q)", c.part, c.file)
}

// clipsCost estimates how long it takes to decode some clips and make a number of comparisons.
func clipsCost(clips []sentClip, comparisons int) time.Duration {
	cost := time.Duration(comparisons) * timePerComparison
	for _, c := range clips {
		cost += time.Duration(len(c.Data)) * decodeTimePerByte
	}
	return cost
}

// readClips returns the parts of a form, or else the body, whatever its type is said to be.
func readClips(r *request, columns []string, most int) ([]sentClip, error) {
	raw, err := rawFormat(r)
	if err != nil {
		return nil, err
	}
	clips := []sentClip{{Clip: clip.Clip{Raw: raw}}}
	if r.mediaType() == "multipart/form-data" {
		clips, err = readForm(r, raw, most)
	} else {
		clips[0].Data, err = r.readBody(limits.ClipBytes)
	}
	if err != nil {
		return nil, err
	}
	for i, c := range clips {
		clips[i].Columns = columns
		if raw == nil {
			continue
		}
		if err := audio.CheckRaw(bufio.NewReaderSize(bytes.NewReader(c.Data), audio.RawPeekBytes)); err != nil {
			return nil, c.place(err)
		}
	}
	return clips, nil
}

func readForm(r *request, raw *audio.Raw, most int) (clips []sentClip, err error) {
	_, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type")) // a missing boundary fails below
	// The multipart package takes an end within a part's header for the form's
	// own end, so the body must never give io.EOF.
	body := io.MultiReader(r.body(limits.ClipBytes), strings.NewReader("\r\n"), failingReader{io.ErrUnexpectedEOF})
	form := multipart.NewReader(body, parameters["boundary"])
	for {
		part, err := form.NextPart()
		switch {
		case errors.Is(err, io.EOF) && len(clips) == 0:
			return nil, fault.Invalidf("the form holds no file")
		case errors.Is(err, io.EOF):
			return clips, nil
		case err != nil:
			return nil, formFault(err)
		case len(clips) == most && most == 1:
			return nil, fault.Invalidf("the form must hold one clip and nothing else; options go in the query")
		case len(clips) == most:
			return nil, fault.New(fault.TooLarge, "a form may hold at most %d clips", most)
		}
		data, err := readAll(r.Context(), part, -1)
		if err != nil {
			return nil, formFault(err)
		}
		clips = append(clips, sentClip{
			Clip:  clip.Clip{Data: data, Raw: raw},
			part:  len(clips) + 1,
			field: part.FormName(),
			file:  part.FileName(),
		})
	}
}

// formFault blames the form for any error but the body's own.
func formFault(err error) error {
	if fault.KindOf(err) != fault.Internal {
		return err
	}
	return fault.Invalidf("the form is malformed or cut short: %.200v", err)
}

// heardClip is a request's one clip, decoded.
type heardClip struct {
	clip      clip.Clip
	utterance *recogniser.Utterance
	began     time.Time // when the request's turn came
}

// readUtterance reads a request's one clip, waits for the request's turn, and decodes the
// clip. The turn also covers its comparison with each example.
func readUtterance(r *request, stored *store.Recogniser) (heard heardClip, err error) {
	clips, err := readClips(r, stored.Columns, 1)
	if err != nil {
		return heard, err
	}
	if err := r.admit(clipsCost(clips, len(stored.Examples))); err != nil {
		return heard, err
	}
	heard = heardClip{clip: clips[0].Clip, began: time.Now()}
	heard.utterance, err = heard.clip.Utterance(r.Context(), stored.Settings)
	return heard, clips[0].place(err)
}
