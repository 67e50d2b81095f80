package embed

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/afterword/afterword/internal/embed/safetensors"
	"github.com/afterword/afterword/internal/embed/wordpiece"
)

// Open loads the model in folder. It maps the weights rather than reads them, so it takes a few milliseconds.
func Open(folder string) (*Model, error) {
	m := &Model{folder: folder}
	if err := guard(m.load); err != nil {
		_ = m.Close() // err is the one to report
		return nil, m.fail(err)
	}
	return m, nil
}

// CheckSettings reports whether the small files in folder describe a supported model.
// It lets a download stop before the weights.
func CheckSettings(folder string) error {
	if _, err := readConfig(folder); err != nil {
		return err
	}
	_, _, err := readTokenizer(folder)
	return err
}

func (m *Model) load() error {
	if info, err := os.Stat(m.folder); errors.Is(err, fs.ErrNotExist) {
		return errors.New("no such folder")
	} else if err == nil && !info.IsDir() {
		return fmt.Errorf("not a folder: name the one that holds %s", WeightsFile)
	}
	manifest, err := ReadManifest(m.folder)
	if err != nil {
		return err
	}
	if err := manifest.checkChanged(m.folder); err != nil {
		return err
	}
	m.manifest = manifest
	c, err := readConfig(m.folder)
	if err != nil {
		return err
	}
	var tokenizerSum uint32
	if m.tokenizer, tokenizerSum, err = readTokenizer(m.folder); err != nil {
		return err
	}
	return inFile(WeightsFile, m.loadWeights(c, tokenizerSum))
}

func readTokenizer(folder string) (t *wordpiece.Tokenizer, checksum uint32, err error) {
	data, err := os.ReadFile(filepath.Join(folder, tokenizerFile))
	if err == nil {
		t, err = wordpiece.Parse(data)
	}
	return t, crc32.ChecksumIEEE(data), inFile(tokenizerFile, err)
}

func (m *Model) loadWeights(c config, tokenizerSum uint32) error {
	f, err := os.Open(filepath.Join(m.folder, WeightsFile))
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	if info.Size() == 0 || info.IsDir() {
		return errors.New("empty, or not a file")
	}
	data, unmap, err := mapFile(f, int(info.Size()))
	if err != nil {
		return err
	}
	m.unmap = unmap
	tensors, err := safetensors.Parse(data)
	if err != nil {
		return err
	}
	if c.static() {
		m.encoder, err = loadStatic(tensors, m.tokenizer)
	} else {
		m.encoder, err = loadBERT(tensors, m.tokenizer, c)
	}
	if err != nil {
		return err
	}
	m.maxTokens = c.maxTokens
	m.id, err = fingerprint(c, tokenizerSum, f, info.Size())
	return err
}

// fingerprint hashes all that decides a model's vectors, but only samples of the weights:
// reading them all would cost more than a prompt's embedding, and training changes them throughout.
func fingerprint(c config, tokenizerSum uint32, weights io.ReaderAt, size int64) (string, error) {
	const samples, sampleSize = 64, 512
	hash := sha256.New()
	hash.Write(fmt.Appendln(nil, c.Layers, c.Heads, c.Epsilon, c.maxTokens, c.poolFirst, tokenizerSum, size))
	sample := make([]byte, min(sampleSize, size))
	for i := range int64(samples) {
		if _, err := weights.ReadAt(sample, (size-int64(len(sample)))*i/(samples-1)); err != nil {
			return "", err
		}
		hash.Write(sample)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:8]), nil
}
