package figure

// Intro is what a newcomer needs before a study's first figure.
type Intro struct {
	// Question is what the study asks, in a dozen ordinary words.
	Question string
	// Asked says in a line what the model was asked to do.
	Asked string
	// Example is a real exchange from the study: the prompt, the reply, and how it was read.
	Example []Line
}
