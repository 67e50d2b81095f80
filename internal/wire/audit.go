package wire

import (
	"context"

	"github.com/afterword/afterword"
)

// StoreFault is one thing that is wrong with a store.
type StoreFault struct {
	// Part is "file" for the database's own structure, else the sort of derived data.
	Part   string `json:"part"`
	Detail string `json:"detail"`
	// Repaired is set by repair_store, for what it has rebuilt.
	Repaired bool `json:"repaired,omitempty"`
}

// PartFile is the [StoreFault.Part] of damage that only a backup may mend.
const PartFile = "file"

// StoreReport is the result of checking a whole store.
type StoreReport struct {
	Notes  int          `json:"notes"`
	Faults []StoreFault `json:"faults"`
}

// CheckStore compares all that is derived with its source, and with repair rebuilds what disagrees.
func CheckStore(ctx context.Context, client *afterword.Client, repair bool) (StoreReport, error) {
	if repair {
		return call[StoreReport](ctx, client, "repair_store", None{})
	}
	return call[StoreReport](ctx, client, "check_store", None{})
}
