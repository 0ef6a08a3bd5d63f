package jupyter

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/pdekit/lab/pdekit/cmd/pdekit/internal/setup"
)

const (
	mathJaxVersion = "3.2.2"
	// mathJaxScript holds every TeX extension and draws glyphs as paths, so it loads nothing more.
	mathJaxScript = "tex-svg-full.js"
	mathJaxSHA256 = "a4354ff94fd868aea0cc6eaaa79a57fda0588646fc46ee3700a349ee0a11cbe6"
)

// MathJax is the typesetter that each report carries within it.
const MathJax setup.Package = "mathjax-" + mathJaxVersion

// installMathJax returns a folder that holds mathJaxScript.
func installMathJax(ctx context.Context) (string, error) {
	return install(ctx, MathJax, "connect to the network for the first report",
		func(dir string) error { return checkHash(filepath.Join(dir, mathJaxScript), mathJaxSHA256) },
		lift(fromConda("mathjax="+mathJaxVersion), "lib/mathjax/es5/"+mathJaxScript),
		lift(fromNPM("mathjax@"+mathJaxVersion), "node_modules/mathjax/es5/"+mathJaxScript),
		fromWeb("https://cdn.jsdelivr.net/npm/mathjax@"+mathJaxVersion+"/es5/"+mathJaxScript, mathJaxScript))
}

// lift returns a source that also copies the file at path to the top of the folder.
func lift(fill source, path string) source {
	return func(ctx context.Context, dir string) error {
		if err := fill(ctx, dir); err != nil {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, path))
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(dir, filepath.Base(path)), data, 0o644)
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
