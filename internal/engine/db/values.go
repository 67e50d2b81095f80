package db

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"time"
)

// Time stores a time as milliseconds since 1970, and the zero time as 0. Pass db.Time(t), and scan into (*db.Time)(&t).
type Time time.Time

// Value implements [driver.Valuer].
func (t Time) Value() (driver.Value, error) {
	if time.Time(t).IsZero() {
		return int64(0), nil
	}
	return time.Time(t).UnixMilli(), nil
}

// Scan implements sql.Scanner. NULL reads as the zero time.
func (t *Time) Scan(source any) error {
	milliseconds, ok := source.(int64)
	switch {
	case !ok && source != nil:
		return fmt.Errorf("a stored time is %T, not an integer", source)
	case milliseconds == 0:
		*t = Time{}
	default:
		*t = Time(time.UnixMilli(milliseconds).UTC())
	}
	return nil
}

// Flag stores a bool as 0 or 1, which both databases read alike. Scan it into a plain bool.
func Flag(set bool) int64 {
	if set {
		return 1
	}
	return 0
}

// JSON stores what its pointer refers to as JSON text, both as a parameter and as a destination.
type JSON struct{ Pointer any }

// Value implements [driver.Valuer].
func (j JSON) Value() (driver.Value, error) {
	encoded, err := json.Marshal(j.Pointer)
	return string(encoded), err
}

// Scan implements sql.Scanner.
func (j JSON) Scan(source any) error {
	text, ok := source.(string)
	if !ok {
		return fmt.Errorf("stored JSON is %T, not text", source)
	}
	return json.Unmarshal([]byte(text), j.Pointer)
}
