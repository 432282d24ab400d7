package main

import (
	"context"
	"crypto/tls"
	"fmt"
	"net/http"
	"time"
)

// healthcheckCommand lets an image with no shell and no curl check itself.
type healthcheckCommand struct {
	Address addressFlags `embed:""`
}

// Run asks /readyz.
func (c *healthcheckCommand) Run(ctx context.Context) error {
	url := "http://" + c.Address.Listen + "/readyz" // dialling an empty or unspecified host reaches this machine
	if c.Address.TLSCert != "" {
		url = "https" + url[len("http"):]
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	// The certificate is for the server's public name, and nothing secret is sent.
	transport := &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}
	response, err := (&http.Client{Transport: transport, Timeout: 5 * time.Second}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s", url, response.Status)
	}
	return nil
}
