package show

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/janpfeifer/gonb/gonbui/protocol"
)

// ExportVariable is the environment variable that names a folder for the figures and tables that [It] shows in a notebook.
const ExportVariable = "PDEKIT_EXPORT"

type (
	drawable interface{ SVG() (string, error) }
	playable interface{ GIF() ([]byte, error) }
	saver    interface{ Save(path string) error }
)

// export saves a figure, an animation or a table in each of its formats, if there is a folder for that. It returns the files' common name, or "".
func export(value fmt.Stringer) (string, error) {
	switch v := value.(type) {
	case interface {
		drawable
		saver
	}:
		return saveAs("figure", v.Save, ".svg", ".pdf", ".png")
	case drawable:
		return saveAs("figure", func(path string) error { return os.WriteFile(path, []byte(Must(v.SVG())), 0o666) }, ".svg")
	case playable:
		return saveAs("animation", func(path string) error { return os.WriteFile(path, Must(v.GIF()), 0o666) }, ".gif")
	case interface {
		CSV() string
		saver
	}:
		return saveAs("table", v.Save, ".csv", ".tex")
	}
	return "", nil
}

// saveAs numbers on from the files that earlier cells have left.
func saveAs(kind string, save func(path string) error, extensions ...string) (string, error) {
	dir := os.Getenv(ExportVariable)
	if dir == "" {
		return "", nil
	}
	var name string
	for n := 1; ; n++ {
		name = fmt.Sprintf("%s-%02d", kind, n)
		if _, err := os.Stat(filepath.Join(dir, name+extensions[0])); err != nil {
			break
		}
	}
	for _, extension := range extensions {
		if err := save(filepath.Join(dir, name+extension)); err != nil {
			return "", fmt.Errorf("cannot export %s: %w", name, err)
		}
	}
	return name, nil
}

// labelled puts the name of an output's files under it, if it has any.
func labelled(output forms, name string) forms {
	if markup, ok := output[protocol.MIMETextHTML]; ok && name != "" {
		output[protocol.MIMETextHTML] = fmt.Sprintf(`%s<div style="font-size:smaller;opacity:0.6;break-before:avoid">Saved as %s</div>`, markup, name)
	}
	return output
}
