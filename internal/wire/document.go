package wire

import (
	"context"
	"time"

	"github.com/afterword/afterword"
)

// MaxDocument is the limit on a document, in bytes.
const MaxDocument = 8 << 20

// Document is one version of a file of the repository. Lists leave its text out.
type Document struct {
	Path     string    `json:"path"`
	Version  int       `json:"version"`
	Bytes    int       `json:"bytes"`
	SyncedAt time.Time `json:"synced_at"`
	// State is "current" for the version that is searched, else "past" or "purged".
	State string `json:"state"`
	Text  string `json:"text,omitempty"`
}

// DocumentText is a file as it is in the working tree.
type DocumentText struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

// SyncDocumentsRequest stores new versions of documents.
type SyncDocumentsRequest struct {
	Documents []DocumentText `json:"documents"`
	// With Last, every document whose path is not in Present leaves search.
	Last    bool     `json:"last,omitempty"`
	Present []string `json:"present,omitempty"`
}

// SyncDocumentsResponse counts new versions, files that had not changed, and documents that left search.
type SyncDocumentsResponse struct {
	Added     int `json:"added"`
	Unchanged int `json:"unchanged"`
	Removed   int `json:"removed"`
	Masked    int `json:"masked,omitempty"`
}

// SyncDocuments stores new versions of documents.
func SyncDocuments(ctx context.Context, client *afterword.Client, request SyncDocumentsRequest) (SyncDocumentsResponse, error) {
	return call[SyncDocumentsResponse](ctx, client, "sync_documents", request)
}

// DocumentsResponse lists the current documents by path.
type DocumentsResponse struct {
	Documents []Document `json:"documents"`
}

// ListDocuments returns the documents that are searched.
func ListDocuments(ctx context.Context, client *afterword.Client) (DocumentsResponse, error) {
	return call[DocumentsResponse](ctx, client, "list_documents", None{})
}

// ShowDocumentRequest names a version of a document: by default the newest.
type ShowDocumentRequest struct {
	Path    string `json:"path"`
	Version int    `json:"version,omitempty"`
}

// DocumentResponse is one version with its text.
type DocumentResponse struct {
	Document Document `json:"document"`
}

// ShowDocument returns a version of a document.
func ShowDocument(ctx context.Context, client *afterword.Client, request ShowDocumentRequest) (DocumentResponse, error) {
	return call[DocumentResponse](ctx, client, "show_document", request)
}
