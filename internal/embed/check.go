package embed

// Info describes a model that works.
type Info struct {
	Name       string `json:"name"`
	ID         string `json:"id"`
	Folder     string `json:"folder"`
	Kind       string `json:"kind"` // "transformer" or "static"
	Dimensions int    `json:"dimensions"`
}

// Check is a slower and more thorough Open: it also reads every pulled file in full, and embeds a text.
func Check(folder string) (Info, error) {
	m, err := Open(folder)
	if err != nil {
		return Info{}, err
	}
	defer m.Close()
	if err := m.manifest.Verify(folder); err != nil {
		return Info{}, m.fail(err)
	}
	if _, err := m.Embed("a first sentence", 0); err != nil {
		return Info{}, err
	}
	info := Info{Name: m.Name(), ID: m.ID(), Folder: folder, Kind: "transformer", Dimensions: m.Dim()}
	if m.Static() {
		info.Kind = "static"
	}
	return info, nil
}
