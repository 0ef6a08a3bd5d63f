package jupyter

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/setup"
)

const (
	mathJaxVersion = "4.1.3"
	// mathJaxScript is made of all of mathJaxParts, so its hash checks each of them.
	mathJaxScript = "mathjax-parts.js"
	mathJaxSHA256 = "2da0a3a050980ff7075069a412abe19a2be4f1117e43c824443506695cbed6d4"
)

// MathJax is the typesetter that each report carries within it.
const MathJax setup.Package = "mathjax-" + mathJaxVersion

// mathJaxParts are the scripts that a report needs, by npm package. MathJax's own bundles fetch
// extensions, ranges of a 10 MB font, and a worker for speech. The TeX font is whole in one file.
var mathJaxParts = []struct{ pkg, folder, names string }{
	{"mathjax", "", "startup core input/tex-base output/svg a11y/assistive-mml"},
	{"mathjax", "input/tex/extensions/", `action ams amscd bbox boldsymbol braket bussproofs cancel cases centernot color
		colortbl colorv2 configmacros empheq enclose extpfeil gensymb html mathtools mhchem newcommand noerrors noundefined
		physics require tagformat textcomp textmacros unicode upgreek verb`},
	{"@mathjax/mathjax-tex-font", "", "svg"},
	{"@mathjax/mathjax-mhchem-font-extension", "", "svg"},
}

// installMathJax returns a folder that holds mathJaxScript.
func installMathJax(ctx context.Context) (string, error) {
	return install(ctx, MathJax, "connect to the network for the first report",
		func(dir string) error { return checkHash(filepath.Join(dir, mathJaxScript), mathJaxSHA256) },
		joinMathJax(func(pkg, _ string) source { return fromNPM(pkg + "@" + mathJaxVersion) }),
		joinMathJax(func(pkg, file string) source {
			return fromWeb("https://cdn.jsdelivr.net/npm/"+pkg+"@"+mathJaxVersion+"/"+file, filepath.Join("node_modules", pkg, file))
		}))
}

// joinMathJax returns a source that writes mathJaxScript: a table of the parts, each as a function
// that runs it. A part that is not yet in node_modules is put there by the source that from gives.
func joinMathJax(from func(pkg, file string) source) source {
	return func(ctx context.Context, dir string) error {
		script, modules := []byte("const mathJaxParts = {\n"), filepath.Join(dir, "node_modules")
		for _, part := range mathJaxParts {
			for name := range strings.FieldsSeq(part.names) {
				file := part.folder + name + ".js"
				path := filepath.Join(modules, part.pkg, file)
				if _, err := os.Stat(path); err != nil {
					if err := from(part.pkg, file)(ctx, dir); err != nil {
						return err
					}
				}
				code, err := os.ReadFile(path)
				if err != nil {
					return err
				}
				script = fmt.Appendf(script, "%q() {%s\n},\n", part.pkg+"/"+file, code)
			}
		}
		return errors.Join(os.RemoveAll(modules), os.WriteFile(filepath.Join(dir, mathJaxScript), append(script, "};\n"...), 0o644))
	}
}

func checkHash(path, want string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if got := fmt.Sprintf("%x", sha256.Sum256(data)); got != want {
		return fmt.Errorf("%s has SHA-256 %s, not %s", path, got, want)
	}
	return nil
}
