package embed

import (
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"time"
)

const manifestFile = "afterword.json"

// Manifest records where a pulled model came from, and its files as they were installed.
type Manifest struct {
	Name     string       `json:"name"`
	Revision string       `json:"revision,omitempty"`
	Files    []FileRecord `json:"files"`
}

// FileRecord is one file of a Manifest. Its checksum is a CRC because Open may have to compute it on a prompt.
type FileRecord struct {
	Name     string    `json:"name"`
	Size     int64     `json:"size"`
	Modified time.Time `json:"modified"`
	CRC32    uint32    `json:"crc32"`
}

// ReadManifest returns the folder's manifest, which is empty unless the model was pulled.
func ReadManifest(folder string) (Manifest, error) {
	var m Manifest
	err := readOptionalJSON(folder, manifestFile, &m)
	return m, err
}

// WriteManifest records the named files of folder as they are now.
func WriteManifest(folder, name, revision string, files []string) error {
	m := Manifest{Name: name, Revision: revision}
	for _, file := range files {
		record, err := recordFile(folder, file)
		if err != nil {
			return inFile(file, err)
		}
		m.Files = append(m.Files, record)
	}
	data, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	return replaceFile(filepath.Join(folder, manifestFile), append(data, '\n'))
}

// Verify reads every recorded file in full, and reports the first that has changed.
func (m Manifest) Verify(folder string) error {
	for _, want := range m.Files {
		if err := want.verify(folder); err != nil {
			return err
		}
	}
	return nil
}

// checkChanged is Verify for only the files whose size or time is no longer as recorded.
func (m Manifest) checkChanged(folder string) error {
	for _, want := range m.Files {
		info, err := os.Stat(filepath.Join(folder, want.Name))
		if err == nil && info.Size() == want.Size && want.modifiedAt(info.ModTime()) {
			continue
		}
		if err := want.verify(folder); err != nil {
			return err
		}
	}
	return nil
}

// modifiedAt allows for archives, which keep whole seconds only.
func (r FileRecord) modifiedAt(t time.Time) bool {
	return t.Equal(r.Modified) || t.Equal(r.Modified.Truncate(time.Second))
}

func (r FileRecord) verify(folder string) error {
	got, err := recordFile(folder, r.Name)
	if err == nil && (got.Size != r.Size || got.CRC32 != r.CRC32) {
		err = errors.New("damaged: it has changed since it was downloaded")
	}
	return inFile(r.Name, err)
}

func recordFile(folder, name string) (FileRecord, error) {
	f, err := os.Open(filepath.Join(folder, name))
	if err != nil {
		return FileRecord{}, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return FileRecord{}, err
	}
	hash := crc32.NewIEEE()
	size, err := io.Copy(hash, f)
	return FileRecord{Name: name, Size: size, Modified: info.ModTime().UTC(), CRC32: hash.Sum32()}, err
}

// replaceFile writes path so that a reader sees either all of the old contents or all of the new.
func replaceFile(path string, data []byte) error {
	f, err := os.CreateTemp(filepath.Dir(path), ".new-*")
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err = errors.Join(err, f.Chmod(0o644), f.Sync(), f.Close()); err == nil {
		err = os.Rename(f.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(f.Name()))
	}
	return nil
}
