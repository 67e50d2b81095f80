// Package op is the vocabulary of the engine's parts: how an operation is declared, and what its handler is given.
package op

import (
	"context"
	"encoding/json"
	"reflect"

	"github.com/afterword/afterword"
)

// Operation is one thing that the engine can do, in one transaction. Every door reaches it by its name.
type Operation struct {
	Name     string
	Summary  string
	Role     Role
	Request  reflect.Type
	Response reflect.Type
	// Handle takes a pointer to a Request, and returns a pointer to a Response.
	Handle func(c *Call, request any) (any, error)
	// Prepare, if set, runs before the handler's transaction.
	Prepare func(context.Context, Steps) error

	// Writes says whether the call needs a write transaction.
	Writes func(caller afterword.Caller) bool
	// WholeStore marks an operation that needs no project, makes none, and checks access with [Call.Projects].
	WholeStore bool
	// Housekeeping marks a write that does not make its day an active one for decay.
	Housekeeping bool
	// SecretResponse marks a write whose response must not be stored for a retry.
	SecretResponse bool
	// Streams marks an operation that was declared with [Stream].
	Streams bool
}

// Read declares an operation that only reads.
func Read[Request, Response any](name, summary string, handler func(*Call, Request) (Response, error)) Operation {
	return Operation{
		Name: name, Summary: summary, Role: RoleRead, Request: reflect.TypeFor[Request](), Response: reflect.TypeFor[Response](),
		Writes: func(afterword.Caller) bool { return false },
		Handle: func(c *Call, request any) (any, error) {
			response, err := handler(c, *request.(*Request))
			return &response, err
		},
	}
}

// Write declares an operation that writes. Its handler gets the request with all secrets masked and the project
// locked, and may be run again after a clash with another writer. A request with a field DryRun can ask for a rollback.
func Write[Request, Response any](name, summary string, handler func(*Call, Request) (Response, error)) Operation {
	operation := Read(name, summary, handler)
	operation.Role = RoleWrite
	operation.Writes = func(afterword.Caller) bool { return true }
	return operation
}

// DryRun reports whether a pointer to a request asks for the response alone, with nothing stored.
func DryRun(request any) bool {
	field := reflect.ValueOf(request).Elem().FieldByName("DryRun")
	return field.IsValid() && field.Bool()
}

// ForAdmins keeps the operation from other tokens.
func (o Operation) ForAdmins() Operation {
	o.Role = RoleAdmin
	return o
}

// WritingInRuns lets a read record something when its caller is in a run and may write: see [db.Tx.Writable].
func (o Operation) WritingInRuns() Operation {
	o.Writes = func(caller afterword.Caller) bool { return caller.Run != "" }
	return o
}

// PreparedBy sets [Operation.Prepare]. Since steps may write, the operation then needs the write role.
func (o Operation) PreparedBy(prepare func(context.Context, Steps) error) Operation {
	o.Prepare, o.Role = prepare, RoleWrite
	return o
}

// OnWholeStore sets [Operation.WholeStore].
func (o Operation) OnWholeStore() Operation {
	o.WholeStore = true
	return o
}

// AsHousekeeping sets [Operation.Housekeeping].
func (o Operation) AsHousekeeping() Operation {
	o.Housekeeping = true
	return o
}

// WithSecretResponse sets [Operation.SecretResponse].
func (o Operation) WithSecretResponse() Operation {
	o.SecretResponse = true
	return o
}

// Part is one area of the engine: its operations, and its share of those that span all areas. Any field may be nil.
type Part struct {
	Operations []Operation
	// Records are the sorts of line that the part adds to an export, in an order in which they can be imported.
	Records []Record
	// Purge erases the thing with this id, and returns the ids of all that it erased: none if the id is not the part's.
	Purge func(c *Call, id string) ([]string, error)
	// Forget drops what the part holds about something that another part has just purged.
	Forget func(c *Call, id string) error
	// Move gives all that another project holds to the call's project.
	Move func(c *Call, fromProjectID string) error
	// AfterWrite follows a committed write, so it can only warn of a failure.
	AfterWrite func(context.Context, Steps)
}

// Record is one sort of line in an export.
type Record struct {
	Name string
	// Export emits all that the call's project holds, in a stable order.
	Export func(c *Call, emit func(value any) error) error
	// Check refuses what Import would, and writes nothing. Its claims are settled against the file's other lines.
	Check func(c *Call, line json.RawMessage) ([]afterword.ImportClaim, error)
	// Import stores a line in the call's project, unless it is there already.
	Import func(c *Call, line json.RawMessage) (added bool, err error)
}

// RecordOf declares a record whose lines are the JSON of T, which must leave the fields "record" and "project" free.
func RecordOf[T any](name string, export func(*Call, func(T) error) error, check func(T) error, store func(*Call, T) (bool, error)) Record {
	return GuardedRecordOf(name, export, check, func(*Call, T) ([]afterword.ImportClaim, error) { return nil, nil }, store)
}

// GuardedRecordOf is [RecordOf] for a record whose well-formed lines can still be refused, because of the token or
// of what is stored. admit must find all such refusals without writing. It gets the line unmasked, which saves time.
func GuardedRecordOf[T any](name string, export func(*Call, func(T) error) error, check func(T) error,
	admit func(*Call, T) ([]afterword.ImportClaim, error), store func(*Call, T) (bool, error),
) Record {
	return Record{
		Name: name,
		Export: func(c *Call, emit func(any) error) error {
			return export(c, func(value T) error { return emit(value) })
		},
		Check: func(c *Call, line json.RawMessage) ([]afterword.ImportClaim, error) {
			var value T
			if err := Decode(line, &value); err != nil {
				return nil, err
			}
			if err := check(value); err != nil {
				return nil, err
			}
			return admit(c, value)
		},
		Import: func(c *Call, line json.RawMessage) (bool, error) {
			var value T
			if err := Decode(line, &value); err != nil {
				return false, err
			}
			if err := check(value); err != nil {
				return false, err
			}
			c.Sanitize(&value)
			return store(c, value)
		},
	}
}
