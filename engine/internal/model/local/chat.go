package local

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/ardanlabs/jinja"

	"github.com/troposcope/troposcope/engine/internal/model/local/tokenizer"
)

// chat writes a prompt as the conversation that the model was trained on.
type chat struct {
	tokenizer  *tokenizer.Tokenizer
	template   *jinja.Template
	begin, end string
	// thinks says that the template can turn thinking on, and afterThought is what it puts between thought and answer.
	thinks       bool
	afterThought string
}

// tokenText is a token as tokenizer_config.json writes it: a string, or an object with its content.
type tokenText struct{ Content string }

func (t *tokenText) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		return json.Unmarshal(data, (*struct{ Content string })(t))
	}
	return json.Unmarshal(data, &t.Content)
}

// templateText is a chat template: a string, or the default of a list of named ones.
type templateText string

func (t *templateText) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(t))
	}
	var named []struct{ Name, Template string }
	err := json.Unmarshal(data, &named)
	for _, entry := range named {
		if entry.Name == "default" {
			*t = templateText(entry.Template)
		}
	}
	return err
}

func (f files) chat(ctx context.Context) (*chat, error) {
	var config struct {
		Template templateText `json:"chat_template"`
		Begin    tokenText    `json:"bos_token"`
		End      tokenText    `json:"eos_token"`
	}
	if err := f.readJSON(ctx, "tokenizer_config.json", &config); err != nil {
		return nil, err
	}
	if config.Template == "" || f.Has("chat_template.jinja") {
		source, err := f.read(ctx, "chat_template.jinja")
		if errors.Is(err, fs.ErrNotExist) {
			return nil, f.cannotRun(errors.New("it has no chat template, so it is not a chat model"))
		} else if err != nil {
			return nil, err
		}
		// Git on Windows changes line ends, and Jinja reads both kinds alike.
		config.Template = templateText(strings.ReplaceAll(string(source), "\r\n", "\n"))
	}
	c := &chat{begin: config.Begin.Content, end: config.End.Content}
	var err error
	if c.tokenizer, err = f.tokenizer(ctx); err != nil {
		return nil, err
	}
	if !c.tokenizer.Writes() {
		return nil, f.cannotRun(errors.New("its tokenizer is not byte-level BPE"))
	}
	if err := c.setTemplate(string(config.Template)); err != nil {
		return nil, f.cannotRun(fmt.Errorf("its chat template fails (%w)", err))
	}
	return c, nil
}

// setTemplate compiles a template, and tries it with and without thinking.
func (c *chat) setTemplate(source string) (err error) {
	if c.template, err = jinja.Compile(source); err != nil {
		return err
	}
	plain, err := c.render("", "Hello", false)
	if err != nil {
		return err
	}
	thinking, err := c.render("", "Hello", true)
	if err != nil {
		return err
	}
	// Such a template turns thinking off by writing an empty thought.
	end := strings.LastIndex(plain, thoughtEnd)
	if end >= 0 && thinking != plain && len(c.tokenizer.EncodeTemplate(thoughtEnd)) == 1 {
		c.thinks, c.afterThought = true, plain[end+len(thoughtEnd):]
	}
	return nil
}

// render returns the conversation up to where the model's reply begins.
func (c *chat) render(system, prompt string, thinking bool) (string, error) {
	var messages []any
	if system != "" {
		messages = append(messages, map[string]any{"role": "system", "content": c.tokenizer.Escape(system)})
	}
	messages = append(messages, map[string]any{"role": "user", "content": c.tokenizer.Escape(prompt)})
	return c.template.RenderValues(map[string]jinja.Value{
		"messages":              jinja.FromGoValue(messages),
		"add_generation_prompt": jinja.NewBool(true),
		"enable_thinking":       jinja.NewBool(thinking),
		"bos_token":             jinja.NewString(c.begin),
		"eos_token":             jinja.NewString(c.end),
		// Templates that write today's date get a fixed one, or replies would change with the day.
		// The first is Llama 3's own fallback.
		"date_string":  jinja.NewString("26 Jul 2024"),
		"strftime_now": jinja.NewCallable("strftime_now", formatFixedDay),
	})
}

// fixedDay writes 8 July 2025, the day on which SmolLM3 was published, for strftime's codes.
var fixedDay = strings.NewReplacer("%d", "08", "%m", "07", "%b", "Jul", "%B", "July", "%Y", "2025")

func formatFixedDay(args []jinja.Value, _ map[string]jinja.Value) (jinja.Value, error) {
	if len(args) != 1 || !args[0].IsString() {
		return jinja.None(), errors.New("strftime_now takes one format")
	}
	return jinja.NewString(fixedDay.Replace(args[0].AsString())), nil
}

// tokens encodes a rendered conversation, followed by the opening of the reply.
func (c *chat) tokens(conversation, opening string) []int32 {
	return c.tokenizer.EncodeTemplate(conversation + c.tokenizer.Escape(opening))
}
