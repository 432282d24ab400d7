package main

import (
	"context"
	"fmt"

	"github.com/engram/engram/internal/store"
)

type salvageCommand struct {
	Where   storeFlag `embed:""`
	Damaged string    `arg:"" help:"A SQLite store that the server refuses. It is only read."`
}

// Run fills a new store with what is left of a damaged one.
func (c *salvageCommand) Run(ctx context.Context) error {
	salvaged, err := store.Salvage(ctx, c.Where.Store, c.Damaged)
	if err != nil {
		return err
	}
	fmt.Printf("The new store has the writes in the first %d of the log's %d rows. Send any later ones again.\n",
		salvaged.Kept, salvaged.Acknowledged)
	return nil
}
