package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

// download is a file, or a .tar.gz or .zip archive.
type download struct {
	url    string
	sha256 string // empty where none is published
	// wanted matches the end of the name of each member to keep. That end is the name that it is saved under.
	wanted string
}

// unpack downloads into scratch, checks the download, and puts what is wanted of it in dir.
func (f fetcher) unpack(ctx context.Context, d download, scratch, dir string) error {
	file, err := os.CreateTemp(scratch, "download-")
	if err != nil {
		return err
	}
	defer file.Close()
	size, err := f.get(ctx, d, file)
	if err != nil {
		return err
	}
	content := io.NewSectionReader(file, 0, size)
	wanted := regexp.MustCompile(`(?:^|/)(` + d.wanted + `)$`)
	keep := func(name string, member io.Reader) error {
		if found := wanted.FindStringSubmatch(name); found != nil {
			return save(dir, found[1], member)
		}
		return nil
	}
	switch {
	case strings.HasSuffix(d.url, ".tar.gz"):
		return eachInTar(content, keep)
	case strings.HasSuffix(d.url, ".zip"):
		return eachInZip(content, keep)
	}
	return save(dir, path.Base(d.url), content)
}

// get downloads a file into to, and verifies its checksum if one is known.
func (f fetcher) get(ctx context.Context, d download, to io.Writer) (size int64, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, d.url, nil)
	if err != nil {
		return 0, err
	}
	response, err := f.client.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return 0, errors.New(response.Status)
	}
	fmt.Fprintf(f.log, "  downloading %s\n", d.url)
	digest := sha256.New()
	size, err = io.Copy(io.MultiWriter(to, digest), response.Body)
	if err != nil {
		return 0, err
	}
	sum := fmt.Sprintf("%x", digest.Sum(nil))
	if d.sha256 == "" {
		fmt.Fprintf(f.log, "  no checksum is published; its SHA-256 is %s\n", sum)
	} else if sum != d.sha256 {
		return 0, fmt.Errorf("its SHA-256 is %s, not %s", sum, d.sha256)
	}
	return size, nil
}

func eachInTar(archive io.Reader, use func(name string, member io.Reader) error) error {
	expanded, err := gzip.NewReader(archive)
	if err != nil {
		return err
	}
	members := tar.NewReader(expanded)
	for {
		header, err := members.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil && header.Typeflag == tar.TypeReg {
			err = use(header.Name, members)
		}
		if err != nil {
			return err
		}
	}
}

func eachInZip(archive *io.SectionReader, use func(name string, member io.Reader) error) error {
	members, err := zip.NewReader(archive, archive.Size())
	if err != nil {
		return err
	}
	for _, file := range members.File {
		member, err := file.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(use(file.Name, member), member.Close()); err != nil {
			return err
		}
	}
	return nil
}

// save writes a file under dir, and its folders.
func save(dir, name string, content io.Reader) error {
	if !filepath.IsLocal(name) {
		return fmt.Errorf("%q leads out of its folder", name)
	}
	target := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	file, err := os.Create(target)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
