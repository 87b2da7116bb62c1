package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/nextkey/nextkey/internal/page"
)

// htmlFlag is the file that --html names, or "".
type htmlFlag string

func (h *htmlFlag) addFlag(command *cobra.Command) {
	command.Flags().StringVar((*string)(h), "html", "", "also write a self-contained page to `FILE`")
}

// check refuses what would lose a page or an input. Call it before the work begins.
func (h htmlFlag) check(inputs ...string) error {
	if h == "" {
		return nil
	}
	if len(inputs) > 1 {
		return errors.New("--html takes one scenario at a time")
	}
	// A forgotten name, as in "--html a.sql", must not cost the scenario.
	if old, err := os.Stat(string(h)); err == nil && old.Mode().IsRegular() {
		if text, _ := os.ReadFile(string(h)); len(text) > 0 && !bytes.HasPrefix(bytes.ToLower(text), []byte("<!doctype html")) {
			return fmt.Errorf("--html would overwrite %s, which is not a page", h)
		}
	}
	return nil
}

// write makes the page and writes it, if one was asked for.
func (h htmlFlag) write(build func() (*page.Page, error)) error {
	if h == "" {
		return nil
	}
	p, err := build()
	if err != nil {
		return err
	}
	var document bytes.Buffer
	if err := p.Write(&document); err != nil {
		return err
	}
	return os.WriteFile(string(h), document.Bytes(), 0o666)
}

// pageTitle leaves out the folders, since a page gets passed around.
func pageTitle(file string) string { return filepath.Base(displayName(file)) }
