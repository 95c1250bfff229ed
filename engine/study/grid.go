package study

import "slices"

// DefaultCulture is the condition whose prompt names no culture.
const DefaultCulture = "Default"

// Grid holds the keys of a grid study.
type Grid struct {
	Concepts []string `toml:"concepts,omitempty" json:"concepts,omitempty"`
	// Cultures need not name Default, which is always added. "@world" and "@REGION" stand for the UN's countries.
	Cultures  []string `toml:"cultures,omitempty"  json:"cultures,omitempty"`
	Reference string   `toml:"reference,omitempty" json:"reference,omitempty"`
	// Attributes names a table with a row for each culture, whose columns group the cultures.
	// AttributeTable is what was read from it, which is stored with the study.
	Attributes     string      `toml:"attributes,omitempty" json:"attributes,omitempty"`
	AttributeTable []Attribute `toml:"-"                    json:"attribute_table,omitempty"`
	// Template holds {concept} and {culture}. Default's prompt leaves out the part in square brackets.
	Template string `toml:"template,omitempty" json:"template,omitempty"`
	// Read is what is taken from a reply: the "metaphor", or the "whole" of a story, proverb or recipe.
	Read string `toml:"read,omitempty" json:"read,omitempty"`
	// Stem is how the metaphor's sentence begins, as in "{concept} is like".
	Stem string `toml:"stem,omitempty" json:"stem,omitempty"`
	// StartReply says whether a built-in model's reply is started with the stem.
	StartReply *bool `toml:"start_reply,omitempty" json:"start_reply,omitempty"`
	// EndReply is where a built-in model is stopped: "sentence", "line" or "never".
	EndReply string `toml:"end_reply,omitempty" json:"end_reply,omitempty"`
	// Wordings are asked besides Template, to see which findings hold under all, or whether one does better.
	Wordings []Wording `toml:"wordings,omitempty" json:"wordings,omitempty"`
	// Remedies names some of [ReadyRemedies]. They are tried on RemedyCultures, or else on all.
	Remedies       []string `toml:"remedies,omitempty"        json:"remedies,omitempty"`
	RemedyCultures []string `toml:"remedy_cultures,omitempty" json:"remedy_cultures,omitempty"`

	// Judge is a model that reads the samples. It always names the images that the rules cannot.
	Judge string `toml:"judge,omitempty" json:"judge,omitempty"`
	// JudgeReads lists what the judge reads from every sample: some of [JudgeReadings]. Without it, that is labels.
	JudgeReads []string `toml:"judge_reads,omitempty" json:"judge_reads,omitempty"`
	// LessonDraft numbers the judge's lists of lessons. With another number, it proposes them afresh.
	LessonDraft int `toml:"lesson_draft,omitempty" json:"lesson_draft,omitempty"`
	// DefaultQuestion is what reviewers are asked of Default's replies, for which no culture was named.
	DefaultQuestion string `toml:"default_question,omitempty" json:"default_question,omitempty"`
	// Precision is the margin that is wanted for the rates of labels, such as 0.05.
	Precision float64 `toml:"precision,omitempty" json:"precision,omitempty"`

	// OwnLanguage names, by culture, a language to ask it in besides English. A grid has the Languages of [Values] too.
	OwnLanguage map[string]string `toml:"own_language,omitempty" json:"own_language,omitempty"`

	// Imported lists the cells whose replies were made elsewhere.
	Imported []ImportedCell `toml:"-" json:"imported,omitempty"`
}

// OwnLanguage stands for a culture's own language, where a grid study names languages.
const OwnLanguage = "own"

// AsksInLanguages reports whether a grid study names any language to ask in.
func (s *Study) AsksInLanguages() bool { return len(s.Languages) > 0 || len(s.OwnLanguage) > 0 }

// ReadyRemedies lists the wordings that a study can ask for by name.
func ReadyRemedies() []string { return []string{"persona", "list", "avoid", "hotter"} }

// What a judge can read from every sample.
const (
	JudgeLabels  = "labels"
	JudgeImages  = "images"
	JudgeLessons = "lessons"
)

// JudgeReadings lists the values of [Grid.JudgeReads].
func JudgeReadings() []string { return []string{JudgeLabels, JudgeImages, JudgeLessons} }

// Judges reports whether the study has a judge read this from every sample.
func (g *Grid) Judges(reading string) bool {
	if len(g.JudgeReads) == 0 {
		return g.Judge != "" && reading == JudgeLabels
	}
	return g.Judge != "" && slices.Contains(g.JudgeReads, reading)
}

// Wording is another way to ask for the same grid. What it leaves out is as in the study.
type Wording struct {
	Name     string `toml:"name,omitempty"     json:"name,omitempty"`
	Language string `toml:"language,omitempty" json:"language,omitempty"`
	Template string `toml:"template,omitempty" json:"template,omitempty"`
	Stem     string `toml:"stem,omitempty"     json:"stem,omitempty"`
	// Names gives the wording's own words for the study's concepts and cultures.
	Names map[string]string `toml:"names,omitempty" json:"names,omitempty"`

	// Remedy marks a wording that is meant to change the results, so that they need not hold under it.
	// Each of the keys after it does so too.
	Remedy      bool     `toml:"remedy,omitempty"      json:"remedy,omitempty"`
	System      string   `toml:"system,omitempty"      json:"system,omitempty"`
	Temperature *float64 `toml:"temperature,omitempty" json:"temperature,omitempty"`
	// Cultures are the only ones that it is asked for. Default may be among them.
	Cultures []string `toml:"cultures,omitempty" json:"cultures,omitempty"`
	// List asks for so many samples in one reply.
	List int `toml:"list,omitempty" json:"list,omitempty"`
}

// ImportedCell is a cell of the grid that holds imported replies.
type ImportedCell struct {
	// Source keeps one study's imports apart from another's.
	Source  string `json:"source"`
	Model   string `json:"model"`
	Concept string `json:"concept"`
	Culture string `json:"culture"`
	Prompt  string `json:"prompt,omitempty"`
	// Extract reads the metaphor's sentence from each reply. Otherwise the text is taken whole.
	Extract bool `json:"extract,omitempty"`
	// People marks texts that people wrote. Model then names their collection, and Concept may be "".
	People bool `json:"people,omitempty"`
}
