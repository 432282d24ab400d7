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
	scheme := "http"
	if c.Address.TLSCert != "" {
		scheme = "https"
	}
	url := scheme + "://" + c.Address.Listen + "/readyz" // dialling an empty or unspecified host reaches this machine
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	// The certificate is for the server's public name, and nothing secret is sent.
	transport := &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}
	client := &http.Client{Transport: transport, Timeout: 5 * time.Second}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s", url, response.Status)
	}
	return nil
}
