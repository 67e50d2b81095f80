package embed

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/afterword/afterword/internal/embed/panel"
	"github.com/afterword/afterword/internal/textfile"
)

// The files of a model's folder, as Hugging Face names them.
const (
	configFile    = "config.json"
	tokenizerFile = "tokenizer.json"
	modulesFile   = "modules.json"
	sentenceFile  = "sentence_bert_config.json"
	poolingFile   = "1_Pooling/config.json"

	// WeightsFile is the one large file.
	WeightsFile = "model.safetensors"
)

// SettingsFiles lists the small files that Open needs, and those that it reads if they are there.
func SettingsFiles() (required, optional []string) {
	return []string{configFile, tokenizerFile}, []string{modulesFile, sentenceFile, poolingFile}
}

// config is what a model's settings files say about its arithmetic.
type config struct {
	Type         string  `json:"model_type"`
	Hidden       int     `json:"hidden_size"`
	Intermediate int     `json:"intermediate_size"`
	Layers       int     `json:"num_hidden_layers"`
	Heads        int     `json:"num_attention_heads"`
	Positions    int     `json:"max_position_embeddings"`
	PositionType string  `json:"position_embedding_type"`
	Activation   string  `json:"hidden_act"`
	Epsilon      float32 `json:"layer_norm_eps"`

	maxTokens int
	poolFirst bool // the text's vector is its first token's, not the mean
}

// A model2vec configuration need not name its type.
func (c config) static() bool { return c.Type == "model2vec" || c.Type == "" }

func readConfig(folder string) (config, error) {
	c := config{PositionType: "absolute", Activation: "gelu", Epsilon: 1e-12, maxTokens: 512}
	if err := readJSON(folder, configFile, &c); err != nil || c.static() {
		return c, err
	}
	if err := c.checkBERT(); err != nil {
		return c, fmt.Errorf("%s: %w", configFile, err)
	}
	var sentence struct {
		MaxTokens int `json:"max_seq_length"`
	}
	if err := readOptionalJSON(folder, sentenceFile, &sentence); err != nil {
		return c, err
	}
	c.maxTokens = c.Positions
	if sentence.MaxTokens > bertMarks {
		c.maxTokens = min(c.maxTokens, sentence.MaxTokens)
	}
	if err := checkModules(folder); err != nil {
		return c, err
	}
	err := c.readPooling(folder)
	return c, err
}

func (c config) checkBERT() error {
	switch {
	case c.Type != "bert":
		return fmt.Errorf("models of type %q are not supported, only bert and model2vec", c.Type)
	case c.Activation != "gelu":
		return fmt.Errorf("the activation %q is not supported", c.Activation)
	case c.PositionType != "absolute":
		return fmt.Errorf("position embeddings of type %q are not supported", c.PositionType)
	case min(c.Hidden, c.Intermediate, c.Layers, c.Heads) <= 0 || c.Positions <= bertMarks:
		return errors.New("a size is missing or too small")
	case c.Hidden%panel.FeatureStep != 0 || c.Intermediate%panel.FeatureStep != 0:
		return fmt.Errorf("layer sizes must be multiples of %d", panel.FeatureStep)
	case c.Hidden%c.Heads != 0 || c.Hidden/c.Heads%panel.MixStep != 0:
		return fmt.Errorf("the size of an attention head must be a multiple of %d", panel.MixStep)
	}
	return nil
}

// checkModules refuses a model with a step that we would leave out, such as a final dense layer.
func checkModules(folder string) error {
	var modules []struct{ Type string }
	if err := readOptionalJSON(folder, modulesFile, &modules); err != nil {
		return err
	}
	for _, module := range modules {
		kind := module.Type[strings.LastIndex(module.Type, ".")+1:]
		if !slices.Contains([]string{"Transformer", "Pooling", "Normalize"}, kind) {
			return fmt.Errorf("%s: the module %q is not supported", modulesFile, kind)
		}
	}
	return nil
}

func (c *config) readPooling(folder string) error {
	var pooling map[string]any
	if err := readOptionalJSON(folder, poolingFile, &pooling); err != nil {
		return err
	}
	var modes []string
	for key, value := range pooling {
		if mode, ok := strings.CutPrefix(key, "pooling_mode_"); ok && value == true {
			modes = append(modes, mode)
		} else if key == "pooling_mode" {
			modes = append(modes, fmt.Sprint(value))
		}
	}
	slices.Sort(modes)
	switch mode := strings.Join(modes, "+"); mode {
	case "", "mean", "mean_tokens":
	case "cls", "cls_token":
		c.poolFirst = true
	default:
		return fmt.Errorf("%s: pooling by %q is not supported", poolingFile, mode)
	}
	return nil
}

func readJSON(folder, name string, into any) error {
	text, _, err := textfile.Read(filepath.Join(folder, name), 1<<20)
	if err == nil {
		err = json.Unmarshal([]byte(text), into)
	}
	return inFile(name, err)
}

func readOptionalJSON(folder, name string, into any) error {
	if err := readJSON(folder, name, into); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// inFile names the file that err is about, without its folder.
func inFile(name string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}
