package main

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path"
	"regexp"
	"slices"
	"strings"

	"charm.land/glamour/v2"
	glamouransi "charm.land/glamour/v2/ansi"
	"charm.land/glamour/v2/styles"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/troposcope/troposcope/engine/fault"
)

//go:embed manual/*.md
var manual embed.FS

// page is a page of the manual. Its first line is its title.
type page struct{ topic, title, text string }

func pages() (all []page) {
	files, _ := fs.Glob(manual, "manual/*.md") // the pattern is valid
	for _, file := range files {
		content, _ := manual.ReadFile(file) // it was just listed
		title, _, _ := strings.Cut(string(content), "\n")
		all = append(all, page{strings.TrimSuffix(path.Base(file), ".md"), strings.TrimPrefix(title, "# "), string(content)})
	}
	return all
}

func topicsOf(some []page) (topics []string) {
	for _, p := range some {
		topics = append(topics, p.topic)
	}
	return topics
}

// pagesAbout finds the pages that have the words in their title, or else in a heading, or else anywhere.
func pagesAbout(words string) []page {
	for _, place := range []string{`\A# .*`, `^##+ .*`, ``} {
		pattern, err := regexp.Compile(`(?im)` + place + `\b` + regexp.QuoteMeta(words))
		if err != nil { // the words are not UTF-8
			return nil
		}
		if found := slices.DeleteFunc(pages(), func(p page) bool { return !pattern.MatchString(p.text) }); len(found) > 0 {
			return found
		}
	}
	return nil
}

func installHelp(root *cobra.Command) {
	all := pages()
	topics := topicsOf(all)
	var index strings.Builder
	for _, p := range all {
		fmt.Fprintf(&index, "  %-13s %s\n", p.topic, p.title)
	}
	root.SetUsageTemplate(root.UsageTemplate() + "{{if not .HasParent}}\nThe manual (troposcope help TOPIC, or any word to look up):\n" +
		"" + index.String() + "{{end}}")
	root.SetHelpCommand(&cobra.Command{
		Use: "help [TOPIC]", Short: "Read a page of the manual, or a command's flags", ValidArgs: topics,
		RunE: func(cmd *cobra.Command, args []string) error {
			for _, p := range all {
				if len(args) == 1 && p.topic == args[0] {
					return showPage(cmd.OutOrStdout(), p)
				}
			}
			if about, rest, err := root.Find(args); err == nil && len(rest) == 0 {
				return about.Help()
			}
			switch about := pagesAbout(strings.Join(args, " ")); {
			case len(about) == 1:
				return showPage(cmd.OutOrStdout(), about[0])
			case len(about) > 1:
				return fault.Input("no page is named %q, but these speak of it: %s", strings.Join(args, " "), strings.Join(topicsOf(about), ", "))
			}
			if near := fault.Nearest(args[0], topics); near != "" {
				return fault.Input("unknown topic %q: did you mean %q?", args[0], near)
			}
			return fault.Input("unknown topic %q: choose from %s", args[0], strings.Join(topics, ", "))
		},
	})
}

// showPage sets a page for a terminal, and gives anything else its Markdown.
func showPage(w io.Writer, p page) error {
	terminal, ok := w.(*os.File)
	if !ok || !isTerminal(terminal) {
		_, err := io.WriteString(w, p.text)
		return err
	}
	const widest = 110
	width, height, _ := term.GetSize(int(terminal.Fd()))
	renderer, err := glamour.NewTermRenderer(glamour.WithStyles(pageStyle()), glamour.WithWordWrap(min(cmp.Or(width, 80), widest)-2))
	if err != nil {
		return err
	}
	text, err := renderer.Render(pageLink.ReplaceAllString(p.text, "$1 (`troposcope help $2`)"))
	if err != nil || strings.Count(text, "\n") >= height && showPaged(terminal, text) {
		return err
	}
	_, err = lipgloss.Fprint(w, text)
	return err
}

// showPaged reports whether there is a pager, and shows the text in it if so.
func showPaged(terminal *os.File, text string) bool {
	command := strings.Fields(cmp.Or(os.Getenv("PAGER"), "less"))
	if len(command) == 0 {
		return false
	}
	var styled bytes.Buffer
	_, _ = (&colorprofile.Writer{Forward: &styled, Profile: colorprofile.Detect(terminal, os.Environ())}).WriteString(text)
	pager := exec.Command(command[0], command[1:]...)
	pager.Stdin, pager.Stdout, pager.Stderr = &styled, terminal, os.Stderr
	pager.Env = append(os.Environ(), "LESS="+os.Getenv("LESS")+" -R")
	if pager.Start() != nil {
		return false
	}
	signal.Ignore(os.Interrupt) // Ctrl-C is the pager's, which must be left to restore the terminal
	_ = pager.Wait()
	return true
}

var pageLink = regexp.MustCompile(`\[([^]]+)\]\(([a-z-]+)\.md[^)]*\)`)

// pageStyle keeps to the terminal's own colours, so it suits any background without asking for it.
func pageStyle() glamouransi.StyleConfig {
	style, blue, cyan := styles.ASCIIStyleConfig, new("4"), new("6")
	style.Heading.Bold, style.Heading.Color = new(true), blue
	style.H1.Prefix, style.H2.Prefix, style.H3.Prefix = "", "", ""
	style.Strong = glamouransi.StylePrimitive{Bold: new(true)}
	style.Emph = glamouransi.StylePrimitive{Italic: new(true)}
	style.Code.StylePrimitive = glamouransi.StylePrimitive{Color: cyan}
	style.CodeBlock.Color = cyan
	style.Table = styles.DarkStyleConfig.Table
	return style
}
