package memfile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/afterword/afterword"
	"github.com/afterword/afterword/internal/textfile"
)

// MaxBytes is the size limit of a memory file.
const MaxBytes = 16 << 20

// Writable finds out, without changing anything, whether Append could write the file.
func Writable(path string) error {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if !errors.Is(err, fs.ErrNotExist) {
		if err != nil {
			return err
		}
		return file.Close()
	}
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s is a link to nothing", path)
	}
	if file, err = os.CreateTemp(filepath.Dir(path), ".afterword-*"); err != nil {
		return err
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}

// Append adds an entry at the end of the file, in the file's own encoding and
// line ends. A new file gets the title first.
func Append(ctx context.Context, path, title, entry string) error {
	return Locked(ctx, path, func(path string) error { return appendText(path, title, entry) })
}

func appendText(path, title, entry string) error {
	text, format, err := textfile.Read(path, MaxBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	switch {
	case text == "":
		entry = "# " + OneLine(title) + "\n\n" + entry
	case !strings.HasSuffix(text, "\n"):
		entry = "\n\n" + entry
	case !strings.HasSuffix(text, "\n\n"):
		entry = "\n" + entry
	}
	return appendBytes(path, format.Encode(escapeFor(format, entry)))
}

// escapeFor spells characters that the file's encoding lacks as Markdown's numeric references.
func escapeFor(format textfile.Format, text string) string {
	var out strings.Builder
	for _, r := range text {
		if r > unicode.MaxLatin1 && string(format.Encode(string(r))) == "?" {
			fmt.Fprintf(&out, "&#%d;", r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// appendBytes never rewrites what is there, so a kill cannot harm it, and
// writes once, so the entry does not interleave with another program's.
func appendBytes(path string, data []byte) (err error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666) //nolint:gosec // A file to commit and share.
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	before, err := file.Stat()
	if err != nil {
		return err
	}
	if before.Size()+int64(len(data)) > MaxBytes {
		return afterword.Errorf(afterword.Invalid, "%s would grow over the limit of %s; shorten or compact it", path, textfile.Size(MaxBytes))
	}
	if _, err := file.Write(data); err != nil {
		return errors.Join(err, os.Truncate(path, before.Size())) // a full disk leaves no half entry
	}
	return file.Sync()
}
