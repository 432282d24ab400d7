package main

import (
	"context"
	"fmt"
	"os"

	"github.com/engram/engram/internal/store"
)

type restoreCommand struct {
	Where  storeFlag `embed:""`
	Backup *os.File  `arg:"" help:"A file from GET /v1/backup, or - for standard input."`
}

// Run fills a new store from a backup.
func (c *restoreCommand) Run(ctx context.Context) error {
	defer c.Backup.Close()
	if err := store.Restore(ctx, c.Where.Store, c.Backup); err != nil {
		return err
	}
	fmt.Println("The backup is restored.")
	return nil
}
