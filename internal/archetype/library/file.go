package library

import (
	"bytes"

	"github.com/azscope/terraform-provider-azscope/internal/archetype/document"
	"github.com/azscope/terraform-provider-azscope/internal/archetype/template"
)

// LocationPlaceholder stands for default_location in an ALZ assignment, which is otherwise no template.
const LocationPlaceholder = "${default_location}"

// File is a library file whose name says what it holds.
type File struct {
	fileType
	Library int    // The position of its library, from 0.
	Path    string // With the library's folder in front, as messages show it.

	content  []byte // Nil if it could not be read.
	template *template.Template
}

func (f *File) place() document.Place { return document.Place{Source: f.Path} }

// render returns a file's content as the group sees it. ALZ files need no group.
func (l *Loader) render(f *File, g template.Group) ([]byte, bool) {
	if f.Format == CAF && f.template == nil && template.IsTemplate(f.content) {
		if f.template = l.templates.Parse(f.content, f.Path); f.template == nil {
			return nil, false
		}
	}
	switch {
	case f.content == nil:
		return nil, false
	case f.template != nil:
		return f.template.Render(g)
	case f.Format == ALZ && f.Kind == KindAssignment && l.location != "":
		return bytes.ReplaceAll(f.content, []byte(LocationPlaceholder), []byte(l.location)), true
	}
	return f.content, true
}

const (
	// maxGrowth bounds what templates and YAML aliases add to all the files, for all the groups. Without it, many
	// small files could fill memory though each is within its own limits.
	maxGrowth = 128 << 20
	// ordinaryGrowth is how many times its length a file may take in memory before that counts.
	ordinaryGrowth = 8
)

// allowGrowth counts the bytes that a file gained, and reports the file that passes maxGrowth.
func (l *Loader) allowGrowth(f *File, bytes int) bool {
	if l.growth += max(bytes, 0); l.growth > maxGrowth {
		l.problems.Errorf(f.place(), "With this file, templates and YAML aliases add more than %d MiB to the libraries, over all the groups.", maxGrowth>>20)
	}
	return l.growth <= maxGrowth
}

// parse returns the one object that a file holds for the group.
func (l *Loader) parse(f *File, g template.Group) (document.Node, bool) {
	if l.growth > maxGrowth {
		return document.Node{}, false
	}
	content, ok := l.render(f, g)
	if !ok {
		return document.Node{}, false
	}
	parse := document.ParseJSON
	if f.yaml {
		parse = document.ParseYAML
	}
	value, err := parse(content)
	if (f.template != nil || f.yaml) && !l.allowGrowth(f, document.Size(value)-ordinaryGrowth*len(f.content)) {
		return document.Node{}, false
	}
	n := document.Root(value, f.Path, l.problems)
	_, isObject := value.(map[string]any)
	advice := ""
	if err != nil && f.template != nil {
		advice = f.template.QuotingAdvice()
	}
	if err != nil && advice == "" && !document.IsPastLimit(err) {
		advice = syntaxAdvice(content, f.yaml)
	}
	switch newline := []byte("\n"); {
	case err != nil && bytes.Count(content, newline) != bytes.Count(f.content, newline):
		n.Errorf("The file is not valid once rendered, which moves its lines: %v.%s", err, advice)
	case err != nil:
		n.Errorf("The file is not valid: %v.%s", err, advice)
	case !isObject:
		n.Errorf("The file must hold one object.")
	}
	return n, err == nil && isObject
}
