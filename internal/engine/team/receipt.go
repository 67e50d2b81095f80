package team

import (
	"encoding/json"
	"reflect"
	"time"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/engine/db"
	"github.com/afterword/afterword/internal/engine/op"
)

// receiptLife is how long after a write its retry is still recognised.
const receiptLife = time.Hour

// Once runs a write's handler, unless a call with the same key has committed: then it returns that call's response.
func Once(c *op.Call, operation op.Operation, key string, body []byte, request any) (response any, err error) {
	caller, err := json.Marshal(c.Caller)
	if err != nil {
		return nil, err
	}
	key, fingerprint := digest(c.Principal.Name, key), digest(operation.Name, string(caller), string(body))
	// A retry may arrive, at another server too, while the first try is still running.
	if err := c.Lock("receipt:" + key); err != nil {
		return nil, err
	}
	earlier, found, err := db.One(c.Tx, func(row db.Row) (columns [2]string, err error) {
		err = row.Scan(&columns[0], &columns[1])
		return columns, err
	}, `SELECT request, response FROM receipts WHERE key = $1`, key)
	switch {
	case err != nil:
		return nil, err
	case found && earlier[0] != fingerprint:
		return nil, afterword.Errorf(afterword.Conflict, "this Idempotency-Key was used for another request: give each write a new one")
	case found && earlier[1] == "":
		return nil, afterword.Errorf(afterword.Conflict, "this write was applied already, but its response was not kept")
	case found:
		response = reflect.New(operation.Response).Interface()
		return response, json.Unmarshal([]byte(earlier[1]), response)
	}
	if response, err = operation.Handle(c, request); err != nil {
		return nil, err
	}
	var kept any = db.JSON{Pointer: response}
	if operation.SecretResponse {
		kept = ""
	}
	return response, c.Exec(`INSERT INTO receipts (key, request, created_at, response) VALUES ($1, $2, $3, $4)`, key, fingerprint, db.Time(c.Now), kept)
}

// ExpireReceipts deletes the receipts that no retry needs any more.
func ExpireReceipts(tx *db.Tx, now time.Time) error {
	return tx.Exec(`DELETE FROM receipts WHERE created_at < $1`, db.Time(now.Add(-receiptLife)))
}

// forgetResponses is for a purge: any response may quote what is being erased.
func forgetResponses(c *op.Call) error {
	return c.Exec(`UPDATE receipts SET response = '' WHERE response <> ''`)
}
