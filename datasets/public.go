package datasets

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"
)

// Public is a published data file, pinned by its address and its hash.
type Public struct {
	Name, About string
	// File is its place under the data folder, with slashes.
	File, URL, SHA256 string
	Bytes             int64
}

// Wildfire is the table of the wildfire study.
var Wildfire = Public{
	Name: "wildfire", About: "26,681 fires in Russia with their weather, from sparcus-technologies/FiresRu (Apache-2.0)",
	File: "wildfire/FiresRu.csv", Bytes: 1528084,
	URL:    "https://raw.githubusercontent.com/sparcus-technologies/FiresRu/64db37269768e52b6613915bf72870a159bcae0a/FiresRu.csv",
	SHA256: "60d5318756465f5054ba408a95467ccef9ad26ff38138b397877d0d7426ee835",
}

// PublicFiles lists what can be downloaded.
var PublicFiles = []Public{Wildfire, {
	Name: "burgers_sine", About: "a Chebfun solution of u_t = -u*u_x + 0.1*u_xx, from maziarraissi/DeepHPMs (MIT)",
	File: "chebfun/burgers_sine.mat", Bytes: 287462,
	URL:    "https://raw.githubusercontent.com/maziarraissi/DeepHPMs/7b579dbdcf5be4969ebefd32e65f709a8b20ec44/Data/burgers_sine.mat",
	SHA256: "8813fcd8af70f4e4c2c5ee228a06c3ca7e37be1189accaa2681a2d3a29190d64",
}, {
	Name: "kdv", About: "a Chebfun solution of u_t = -u*u_x - 0.0025*u_xxx, from maziarraissi/PINNs (MIT)",
	File: "chebfun/KdV.mat", Bytes: 788239,
	URL:    "https://raw.githubusercontent.com/maziarraissi/PINNs/932f50a2d8ef4e80d1456bbae6887a73ff5166ef/main/Data/KdV.mat",
	SHA256: "7c04e89a0c65692105dbe7fc8ba52cb90ce01a64e47e995a5736fbf1c06be220",
}}

// ErrNotFetched is in the error of [Public.Find] when the file is not there.
var ErrNotFetched = errors.New("has not been fetched")

// Find returns the path of the file, under PDEKIT_DATA or else the user's cache folder, having checked its hash.
// It downloads nothing.
func (p Public) Find() (string, error) {
	folder := os.Getenv("PDEKIT_DATA")
	if folder == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("there is no place for data (%w): set PDEKIT_DATA to a folder", err)
		}
		folder = filepath.Join(cache, "pdekit", "data")
	}
	path := filepath.Join(folder, filepath.FromSlash(p.File))
	content, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = fmt.Errorf("%s %w: run `pdekit data get %s`", path, ErrNotFetched, p.Name)
	case err == nil && !p.matches(content):
		err = fmt.Errorf("%s is not the published file, whose SHA-256 is %s: move it away, and run `pdekit data get %s`", path, p.SHA256, p.Name)
	}
	return path, err
}

func (p Public) matches(content []byte) bool {
	return fmt.Sprintf("%x", sha256.Sum256(content)) == p.SHA256
}

// Get downloads the file unless it is there, and returns its path. It keeps only a file with the right hash, and replaces none.
func (p Public) Get(ctx context.Context) (path string, downloaded bool, err error) {
	if path, err = p.Find(); !errors.Is(err, ErrNotFetched) {
		return path, false, err
	}
	content, err := p.download(ctx)
	if err != nil {
		return path, false, fmt.Errorf("cannot download %s (%w): try again, or save it as %s by other means", p.URL, err, path)
	}
	if err = os.MkdirAll(filepath.Dir(path), 0o777); err == nil {
		err = renameio.WriteFile(path, content, 0o666)
	}
	if err != nil {
		return path, false, fmt.Errorf("cannot keep the download (%w): set PDEKIT_DATA to a folder that you can write to", err)
	}
	return path, true, nil
}

func (p Public) download(ctx context.Context) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, p.URL, nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Client{Timeout: 5 * time.Minute}).Do(request)
	if err != nil {
		return nil, errors.Unwrap(err) // A url.Error would repeat the address.
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %s", response.Status)
	}
	content, err := io.ReadAll(io.LimitReader(response.Body, p.Bytes+1))
	if err == nil && !p.matches(content) {
		err = fmt.Errorf("what came does not have the SHA-256 %s", p.SHA256)
	}
	return content, err
}
